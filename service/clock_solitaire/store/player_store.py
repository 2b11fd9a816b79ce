"""Players in Redis. The Lua scripts write a player's tally, and this module reads it."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..engine.daily import Calendar
from ..engine.game import Game, Summary
from . import records
from .database import Database
from .errors import BadTokenError, UnreadableError
from .names import DELETED, MERGED, PLAYER, SEEDS, USER, is_id, key

# lua/tally.lua has the same two values.
_FORMAT = b"1"
DAYS_A_PAGE = 64


class Counts(NamedTuple):
    games_created: int
    random_played: int
    random_won: int
    losing_run: int
    longest_losing_run: int
    winnable_played: int
    guesses_made: int
    guesses_correct: int


class Player(NamedTuple):
    counts: Counts
    calendar: Calendar
    user_id: str = ""  # of the app's user whom the player stands for


class Standing(NamedTuple):
    player: Player
    games: dict[datetime.date, Game]  # the player's stored dailies, for the dates asked about


NEWCOMER = Player(Counts(**dict.fromkeys(Counts._fields, 0)), Calendar())


class PlayerStore:
    """Methods raise BadTokenError for an unknown player, besides what Database raises."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, player_id: str) -> bool:
        """Returns False, having changed nothing, if the player exists."""
        keys = [key(pattern, player_id) for pattern in (PLAYER, SEEDS, DELETED, MERGED)]
        verdict: bytes = self._database.run("create_player", keys)
        if verdict == b"refused":
            raise why_missing(self._database, player_id)
        return verdict == b"created"

    def enrol(self, user_id: str, new_player_id: str) -> str:
        """Returns the id of an app user's player, and creates one under the new id if needed.

        A user who was deleted gets another id, so nothing of the old player's reaches the new.
        """
        keys = [key(USER, user_id), key(PLAYER, new_player_id)]
        return _read_id(self._database.run("enrol_user", keys, user_id, new_player_id))

    def of_user(self, user_id: str) -> str | None:
        found = self._database.fetch("GET", [key(USER, user_id)])
        return _read_id(found) if found else None

    def exists(self, player_id: str) -> bool:
        return bool(self._database.fetch("EXISTS", [key(PLAYER, player_id)]))

    def standing(self, player_id: str, dates: Sequence[datetime.date]) -> Standing:
        days = map(records.day_number, dates)
        keys = [key(PLAYER, player_id)]
        found = self._database.run("read_dailies", keys, "player", player_id, *days)
        if not found:
            raise why_missing(self._database, player_id)
        return _read_standing(found, dates)

    def standings(self, user_ids: Sequence[str], dates: Sequence[datetime.date]) -> list[Standing]:
        """A standing for each of an app's users, including those who have no player.

        It has no counts. Its calendar has those dates, and the runs around the last of them.
        """
        days = map(records.day_number, dates)
        keys = [key(USER, user_id) for user_id in user_ids]
        found = self._database.run_on_each("read_dailies", keys, "user", "", *days)
        return [_read_standing(each, dates) if each else Standing(NEWCOMER, {}) for each in found]

    def summaries(self, player_id: str) -> list[Summary]:
        """The player's latest games, newest first."""
        found = self._database.run("list_games", [key(PLAYER, player_id)])
        if not found:
            raise why_missing(self._database, player_id)
        games = []
        # A game that was deleted and then delivered again is listed twice under one id.
        for game_id, record in dict(zip(*found, strict=True)).items():
            with suppress(UnreadableError):  # an expired or damaged game must not hide the rest
                games.append(records.summarise(game_id.decode(), record or b""))
        return games

    def missing_seeds(self, player_id: str, seeds: Sequence[str]) -> list[str]:
        """Those that have not counted. The seeds must come oldest first."""
        missing = self._database.run("find_missing", [key(PLAYER, player_id)], player_id, *seeds)
        if missing is None:
            raise why_missing(self._database, player_id)
        return [seed.decode() for seed in missing]

    def delete(self, player_id: str, now: float) -> None:
        keys = [key(PLAYER, player_id)]
        if not self._database.run("delete_player", keys, player_id, "", int(now)):
            raise why_missing(self._database, player_id)

    def delete_user(self, user_id: str, now: float) -> None:
        """Note the time of a user's deletion, and delete their player if they have one."""
        self._database.run("delete_player", [key(USER, user_id)], "", user_id, int(now))

    def deleted_at(self, user_id: str) -> int | None:
        noted = self._database.fetch("GET", [key(DELETED, user_id)])
        return int(noted) if noted else None


def why_missing(database: Database, player_id: str) -> BadTokenError:
    deleted, merged = database.fetch("MGET", [key(DELETED, player_id), key(MERGED, player_id)])
    if deleted:
        return BadTokenError("deleted")
    return BadTokenError("merged" if merged else "unknown")


def _read_id(stored: bytes) -> str:
    text = stored.decode(errors="replace")
    if not is_id(text):
        raise UnreadableError
    return text


def _read_standing(found: list[Any], dates: Sequence[datetime.date]) -> Standing:
    fields, dailies = found
    games = {}
    for date, daily in zip(dates, dailies, strict=True):
        if daily:
            game_id, record = daily
            with suppress(UnreadableError):  # a damaged game must not hide its player's record
                games[date] = records.unpack(_read_id(game_id), record)
    return Standing(_read_player(dict(zip(fields[::2], fields[1::2], strict=True))), games)


def _read_player(fields: dict[bytes, bytes]) -> Player:
    if fields.get(b"format") != _FORMAT:
        raise UnreadableError
    try:
        return _read_format_1(fields)
    except (KeyError, ValueError) as error:
        raise UnreadableError from error


def _read_format_1(fields: dict[bytes, bytes]) -> Player:
    counts = Counts(*(int(fields.get(name.encode(), 0)) for name in Counts._fields))
    pages = {
        int(name.removeprefix(b"days:")): page.decode()
        for name, page in fields.items()
        if name.startswith(b"days:")
    }
    first = min(pages, default=0)
    numbers = range(first, max(pages, default=-1) + 1)
    marks = "".join(pages.get(number, "").ljust(DAYS_A_PAGE, ".") for number in numbers)
    user_id = fields.get(b"user", b"").decode()
    return Player(counts, Calendar(records.date_of(first * DAYS_A_PAGE), marks), user_id)
