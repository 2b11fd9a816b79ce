"""Examples for the OpenAPI document, made by the code that makes real answers."""

import datetime

from ..engine import deals
from ..engine.daily import seed_for
from ..engine.game import Game
from ..engine.odds import odds
from ..engine.rules import Position
from ..store.players import Counts, Player
from . import views
from .fields import read_zone
from .problems import ProblemError, invalid_request

GAME_ID = "5e1Kq7ZxW2mB9tRc4LhV0nYdA"
_DEALT_AT = datetime.datetime(2026, 10, 25, 9, 30, tzinfo=datetime.UTC)
_DATE = _DEALT_AT.date()


def _played(move_count: int, version: int) -> Game:
    """The random game with the seed "clock", changed every two seconds."""
    return Game(
        id=GAME_ID,
        mode="random",
        position=Position(deals.shuffled("clock"), move_count),
        seed="clock",
        date=None,
        created_at=_DEALT_AT.timestamp(),
        updated_at=_DEALT_AT.timestamp() + 2 * version,
        ttl=30 * 24 * 60 * 60,
        version=version,
        elapsed_ms=2000 * max(0, version - 1),
    )


def game(move_count: int, version: int | None = None) -> views.Json:
    return views.game(_played(move_count, version or move_count))


def daily(move_count: int) -> views.Json:
    position = Position(deals.winnable(seed_for(_DATE)), move_count)
    played = _played(move_count, move_count)
    return views.game(played._replace(mode="daily", position=position, date=_DATE))


def problem(code: str) -> views.Json:
    if code == "invalid_request":
        return invalid_request([("count", "Send a whole number from 1 to 52.")]).document
    if code == "version_mismatch":
        return ProblemError(code, game=game(1)).document
    return ProblemError(code).document


CREATE_GAME_REQUESTS = {
    "seeded": {"summary": "A repeatable shuffle", "value": {"seed": "clock"}},
    "winnable": {"summary": "A deal that is won", "value": {"mode": "winnable"}},
    "scripted": {"summary": "A loss on the last move but one", "value": {"ends_on_move": 51}},
    "custom": {"summary": "Your own deck", "value": {"deck": [*deals.shuffled("9").deck()]}},
}
HINT = views.hint(_played(1, 1).position.current_pile)
MOVES = views.moves(_played(2, 2), upcoming=False)
ODDS = views.odds(odds(_played(2, 2).position, known_winnable=False))
DAILY = views.daily(_DATE, read_zone("Europe/London"), None)
NEW_PLAYER = {"token": "0123456789abcdef0123456789abcdef"}
PLAYER = views.player(Player(Counts(30, 26, 3, 4, 11, 2, 120, 14), {_DATE: True}, []), _DATE)
GAME_LIST = views.game_list([_played(2, 2)])
