"""Giving a new player a past, which a test cannot do itself, since only the app has the token."""

from datetime import timedelta

from ..api.http.fields import read_zone
from ..api.http.replies import Json
from ..engine.daily import FIRST_DATE, today
from ..store.names import PLAYER, hashed_id, key
from ..store.players import DAYS_A_PAGE
from ..store.records import day_number
from .scenarios import Scenarios


def give_past(store: Scenarios, token: str, past: Json, now: float) -> None:
    played = past.get("played", 0)
    won = past.get("won", 0)
    # As if the losses were spread evenly, and the last game was a win if any was.
    longest = -(-(played - won) // max(won, 1))
    fields = ["random_played", played, "random_won", won, "longest_losing_run", longest]
    fields += ["losing_run", 0 if won else played]

    date = today(now, read_zone(past.get("tz", "UTC")))
    pages = dict[int, list[str]]()
    for days_ago in range(1, min(past.get("streak", 0), (date - FIRST_DATE).days) + 1):
        page, place = divmod(day_number(date - timedelta(days_ago)), DAYS_A_PAGE)
        pages.setdefault(page, ["."] * DAYS_A_PAGE)[place] = "S"
    for page, marks in pages.items():
        fields += [f"days:{page}", "".join(marks)]
    store.command([key(PLAYER, hashed_id(token))], ["HSET", *fields])
