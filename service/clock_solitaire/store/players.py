"""Players in Redis. The Lua scripts write a player's tally, and this module reads it."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..engine.game import Game, Summary
from . import records
from .database import Database
from .errors import RefusedError, UnreadableError
from .names import DAILY, GAME, PLAYER, USER, is_id, key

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
    dailies: dict[datetime.date, bool]  # each finished date, and whether it adds to a streak

    def streak_dates(self) -> list[datetime.date]:
        return [date for date, on_time in self.dailies.items() if on_time]


class Standing(NamedTuple):
    player: Player
    games: dict[datetime.date, Game]  # the player's stored dailies, for the dates asked about


NEWCOMER = Player(Counts(**dict.fromkeys(Counts._fields, 0)), dailies={})


class PlayerStore:
    """Methods raise RefusedError for an unknown player, besides what Database raises."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, player_id: str) -> None:
        self._database.run("create_player", [key(PLAYER, player_id)])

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

    def load(self, player_id: str) -> Player:
        fields = self._database.fetch("HGETALL", [key(PLAYER, player_id)])
        if not fields:
            raise RefusedError("unauthorized")
        return _read_player(fields)

    def standing(self, player_id: str, dates: Sequence[datetime.date]) -> Standing:
        days = map(records.day_number, dates)
        keys = [key(PLAYER, player_id)]
        found = self._database.run("read_dailies", keys, "player", player_id, *days)
        if not found:
            raise RefusedError("unauthorized")
        return _read_standing(found, dates)

    def standings(self, user_ids: Sequence[str], dates: Sequence[datetime.date]) -> list[Standing]:
        """A standing for each of an app's users, including those who have no player."""
        days = map(records.day_number, dates)
        keys = [key(USER, user_id) for user_id in user_ids]
        found = self._database.run_on_each("read_dailies", keys, "user", "", *days)
        return [_read_standing(each, dates) if each else Standing(NEWCOMER, {}) for each in found]

    def summaries(self, player_id: str) -> list[Summary]:
        """The player's latest games, newest first."""
        found = self._database.run("list_games", [key(PLAYER, player_id)])
        if not found:
            raise RefusedError("unauthorized")
        games = []
        for game_id, record in zip(*found, strict=True):
            with suppress(UnreadableError):  # an expired or damaged game must not hide the rest
                games.append(records.summarise(game_id.decode(), record or b""))
        return games

    def daily_game_id(self, player_id: str, date: datetime.date) -> str | None:
        self.load(player_id)
        found = self._database.fetch("GET", [key(DAILY, player_id, records.day_number(date))])
        if not found:
            return None
        game_id = _read_id(found)
        return game_id if self._database.fetch("EXISTS", [key(GAME, game_id)]) else None

    def delete(self, player_id: str) -> None:
        if not self._database.run("delete_player", [key(PLAYER, player_id)], "player"):
            raise RefusedError("unauthorized")

    def delete_user(self, user_id: str) -> None:
        """Delete the player of an app's user, if the user has one."""
        self._database.run("delete_player", [key(USER, user_id)], "user")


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
    dailies = {}
    for name, page in fields.items():
        if name.startswith(b"days:"):
            first_day = int(name.removeprefix(b"days:")) * DAYS_A_PAGE
            for day, mark in enumerate(page.decode(), first_day):
                if mark != ".":
                    dailies[records.date_of(day)] = mark == "S"
    return Player(counts, dailies)
