"""What can be done with games: the engine deals them and the store keeps them."""

import datetime
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .engine import daily, deals
from .engine.cards import Cards
from .engine.game import Game, Mode
from .engine.odds import Odds, odds
from .engine.rules import Deal, Position
from .store import names
from .store.errors import RefusedError
from .store.games import Attempt, GameStore, Movement, Outcome, creation_id
from .store.records import Tally

Entropy = Callable[[int], bytes]

_SEED_LENGTH = 17  # letters and digits: 101 bits
_OLDEST_DEAL_SECONDS = 60 * 24 * 60 * 60
_daily_deal = lru_cache(maxsize=8)(deals.winnable)  # everyone asks for the same few


class Caller(NamedTuple):
    """Who is asking, and when."""

    now: float
    attempt: Attempt | None = None
    player_id: str | None = None


class Rigging(NamedTuple):
    """Test mode's choice of seed and length, for a request that leaves the deal to chance."""

    seed: str | None = None
    ends_on_move: int | None = None


class _Setup(NamedTuple):
    """What is fixed when a game is dealt."""

    mode: Mode
    deal: Deal
    created_at: float
    seed: str | None = None
    tally: Tally = Tally.NOTHING
    date: datetime.date | None = None


class Games:
    """Methods raise what the store raises: see store/errors.py."""

    def __init__(self, store: GameStore, entropy: Entropy, ttl: int) -> None:
        self._store = store
        self._entropy = entropy
        self._ttl = ttl

    def create(
        self,
        caller: Caller,
        rigging: Rigging,
        mode: Mode = "random",
        seed: str | None = None,
        ends_on_move: int | None = None,
        deck: Cards | None = None,
        dealt_at: float | None = None,
    ) -> Outcome:
        """With `dealt_at`, the caller's device drew the seed and dealt the game at that time."""
        if deck:
            return self._start(caller, _Setup("custom", Deal.from_deck(deck), caller.now))
        # A deal that the caller chose says nothing about their luck, so it is not tallied.
        is_by_chance = not seed or dealt_at is not None
        tally = Tally.NOTHING
        if ends_on_move:
            mode = "scripted"
        elif mode == "winnable":
            ends_on_move = 52
            tally = Tally.WINNABLE if is_by_chance else Tally.NOTHING
        elif is_by_chance:
            ends_on_move = None if seed else rigging.ends_on_move
            tally = Tally.RANDOM
        seed = seed or rigging.seed or names.letters(self._entropy(32), _SEED_LENGTH)
        deal = deals.ending_on(ends_on_move, seed) if ends_on_move else deals.shuffled(seed)
        created_at = _believed(dealt_at, caller.now)
        return self._start(caller, _Setup(mode, deal, created_at, seed, tally))

    def create_daily(
        self,
        caller: Caller,
        date: datetime.date,
        resume: bool = False,
        dealt_at: float | None = None,
    ) -> Outcome:
        """With `resume`, return the player's unfinished daily of the day before, if any."""
        if not daily.is_open(date, caller.now):
            return self._store.replay_closed_daily(caller.player_id, caller.attempt)
        seed = daily.seed_for(date)
        created_at = _believed(dealt_at, caller.now)
        tally = Tally.STREAK_DAILY if daily.is_on_time(date, created_at) else Tally.LATE_DAILY
        setup = _Setup("daily", _daily_deal(seed), created_at, seed, tally, date)
        return self._start(caller, setup, resume)

    def get(self, game_id: str) -> Game:
        return self._store.load(game_id)

    def delete(self, game_id: str, version: int | None = None) -> None:
        self._store.delete(game_id, version)

    def move(self, caller: Caller, game_id: str, movement: Movement) -> Outcome:
        return self._store.move(game_id, movement, caller.attempt, caller.now, self._ttl)

    def hint(self, game_id: str) -> int:
        return self._in_play(game_id).position.current_pile

    def odds(self, game_id: str) -> Odds:
        game = self._in_play(game_id)
        return odds(game.position, known_winnable=game.mode in ("winnable", "daily"))

    def _in_play(self, game_id: str) -> Game:
        game = self._store.load(game_id)
        if game.position.status != "playing":
            raise RefusedError("game_over")
        return game

    def _start(self, caller: Caller, setup: _Setup, resume: bool = False) -> Outcome:
        now, attempt, player_id = caller
        mode, deal, created_at, seed, tally, date = setup
        neighbour = player_id or creation_id(attempt, player_id=None)
        game_id = names.make_id(self._entropy(32), beside=neighbour)
        start = Position(deal, move_count=0)
        game = Game(game_id, mode, start, seed, date, created_at, updated_at=now, ttl=self._ttl)
        if not player_id:
            tally = Tally.NOTHING
        return self._store.create(game, tally, player_id, attempt, resume)


def _believed(dealt_at: float | None, now: float) -> float:
    """When a game counts as dealt. A device's clock may be far wrong."""
    if dealt_at is not None and now - _OLDEST_DEAL_SECONDS <= dealt_at <= now:
        return dealt_at
    return now
