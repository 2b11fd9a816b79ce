"""Games and players for the document's examples. Routes show them as they show real ones."""

import datetime

from ...engine import deals
from ...engine.daily import Calendar, seed_for
from ...engine.game import Game
from ...engine.odds import odds
from ...engine.rules import Position
from ...store.player_store import Counts, Player, Standing

GAME_ID = "5e1Kq7ZxW2mB9tRc4LhV0nYdA"
DATE = datetime.date(2026, 10, 25)
NOW = datetime.datetime.combine(DATE, datetime.time(9, 30), datetime.UTC).timestamp()


def game(move_count: int) -> Game:
    """The random game with the seed "clock", with a card turned every two seconds."""
    position = Position(deals.shuffled("clock"), move_count)
    ttl = 30 * 24 * 60 * 60
    now = NOW + 2 * move_count
    elapsed_ms = 2000 * max(0, move_count - 1)
    dealt = Game(GAME_ID, "random", position, "clock", None, NOW, now, ttl)
    return dealt._replace(version=move_count, furthest=move_count, elapsed_ms=elapsed_ms)


def daily(move_count: int) -> Game:
    position = Position(deals.winnable(seed_for(DATE)), move_count)
    return game(move_count)._replace(mode="daily", position=position, date=DATE)


DEALS = {
    "seeded": {"summary": "A repeatable shuffle", "value": {"seed": "clock"}},
    "winnable": {"summary": "A deal that is won", "value": {"mode": "winnable"}},
    "scripted": {"summary": "A loss on the last move but one", "value": {"ends_on_move": 51}},
    "custom": {"summary": "Your own deck", "value": {"deck": [*deals.shuffled("9").deck()]}},
}
PROGRESS = {"move_count": 2, "furthest": 2, "version": 2, "elapsed_ms": 2000}
UNDONE = game(2)._replace(position=game(0).position)
ODDS = odds(game(2).position, known_winnable=False)
NEW_PLAYER = {"token": "0123456789abcdef0123456789abcdef"}
_COUNTS = Counts(
    games_created=30,
    random_played=26,
    random_won=3,
    losing_run=4,
    longest_losing_run=11,
    winnable_played=2,
    guesses_made=120,
    guesses_correct=14,
)
_PLAYER = Player(_COUNTS, Calendar(DATE - datetime.timedelta(days=1), "S"))
STANDING = Standing(_PLAYER, games={DATE: daily(9)})
