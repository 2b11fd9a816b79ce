"""Giving a new player a past, which a test cannot do, since only the client has the token."""

from datetime import date, timedelta
from itertools import chain
from math import ceil

from ..api.http.fields import read_zone
from ..api.http.replies import Json
from ..engine.daily import FIRST_DATE, today
from ..store.database import Database
from ..store.names import PLAYER, hashed_id, key
from ..store.player_store import DAYS_A_PAGE
from ..store.records import day_number


def give_past(database: Database, token: str, past: Json, now: float) -> None:
    fields = _tally(played=past.get("played", 0), won=past.get("won", 0))
    fields |= _streak(past.get("streak", 0), before=today(now, read_zone(past.get("tz", "UTC"))))
    database.change("HSET", [key(PLAYER, hashed_id(token))], *chain(*fields.items()))


def _tally(played: int, won: int) -> Json:
    """As if the losses were spread evenly, and the last game was a win if any was."""
    return {
        "random_played": played,
        "random_won": won,
        "longest_losing_run": ceil((played - won) / max(won, 1)),
        "losing_run": 0 if won else played,
    }


def _streak(length: int, before: date) -> Json:
    pages: dict[int, list[str]] = {}
    longest_possible = (before - FIRST_DATE).days
    for days_ago in range(1, min(length, longest_possible) + 1):
        page, place = divmod(day_number(before - timedelta(days_ago)), DAYS_A_PAGE)
        marks = pages.setdefault(page, ["."] * DAYS_A_PAGE)
        marks[place] = "S"
    return {f"days:{page}": "".join(marks) for page, marks in pages.items()}
