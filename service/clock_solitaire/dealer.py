"""Dealing: which cards a request gets, and whether its game counts."""

import datetime
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .engine import daily, deals
from .engine.cards import Cards
from .engine.game import Game, Mode, Rigged
from .engine.rules import Deal, Position
from .store import names
from .store.game_store import Attempt, GameStore, Outcome, creation_id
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
    rigged: Rigged = Rigged.NO


class Dealer:
    """Methods raise what the store raises: see store/errors.py."""

    def __init__(self, store: GameStore, entropy: Entropy) -> None:
        self._store = store
        self._entropy = entropy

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
        rigged = Rigged.SEED if rigging.seed and not seed else Rigged.NO
        if ends_on_move:
            mode = "scripted"
        elif mode == "winnable":
            ends_on_move = 52
            tally = Tally.WINNABLE if is_by_chance else Tally.NOTHING
        elif is_by_chance:
            tally = Tally.RANDOM
            if rigging.ends_on_move and not seed:
                ends_on_move = rigging.ends_on_move
                rigged = Rigged.LENGTH
        seed = seed or rigging.seed or names.letters(self._entropy(32), _SEED_LENGTH)
        deal = deals.ending_on(ends_on_move, seed) if ends_on_move else deals.shuffled(seed)
        created_at = _believed(dealt_at, caller.now)
        return self._start(caller, _Setup(mode, deal, created_at, seed, tally, rigged=rigged))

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

    def _start(self, caller: Caller, setup: _Setup, resume: bool = False) -> Outcome:
        now, attempt, player_id = caller
        mode, deal, created_at, seed, tally, date, rigged = setup
        if player_id and tally in (Tally.RANDOM, Tally.WINNABLE) and not rigged:
            # A second deal of this seed then finds the game. The player's id keeps the id secret.
            game_id = names.hashed_id(f"game {player_id} {mode} {seed}", beside=player_id)
        else:
            neighbour = player_id or creation_id(attempt, player_id=None)
            game_id = names.make_id(self._entropy(32), beside=neighbour)
        start = Position(deal, move_count=0)
        ttl = self._store.ttl
        game = Game(game_id, mode, start, seed, date, created_at, now, ttl, rigged=rigged)
        if not player_id:
            tally = Tally.NOTHING
        return self._store.create(game, tally, player_id, attempt, resume)


def _believed(dealt_at: float | None, now: float) -> float:
    """When a game counts as dealt. A device's clock may be far wrong."""
    if dealt_at is not None and now - _OLDEST_DEAL_SECONDS <= dealt_at <= now:
        return dealt_at
    return now
