"""One game as it stands, secrets included."""

import datetime
from enum import IntEnum
from typing import Literal, NamedTuple

from .cards import HOME
from .rules import Position, Status

Mode = Literal["random", "winnable", "daily", "scripted", "custom"]


class Rigged(IntEnum):
    """What test mode chose, where the request had left the deal to chance."""

    NO = 0
    SEED = 1
    LENGTH = 2  # and perhaps the seed too


class Summary(NamedTuple):
    """As much of a game as a list needs."""

    id: str
    mode: Mode
    status: Status
    move_count: int
    updated_at: float
    date: datetime.date | None


class Game(NamedTuple):
    id: str
    mode: Mode
    position: Position
    seed: str | None
    date: datetime.date | None
    created_at: float  # in seconds since 1970, like every time in the service
    updated_at: float
    ttl: int  # seconds from the latest change to expiry
    version: int = 0
    elapsed_ms: int = 0
    guesses: bytes = b""  # the pile guessed for each move, or 0; ends at the last guess
    furthest: int = 0  # the most cards that have ever been face up
    rigged: Rigged = Rigged.NO
    counts: bool = False  # whether its result adds to a player's record

    def summary(self) -> Summary:
        status = self.position.status
        move_count = self.position.move_count
        return Summary(self.id, self.mode, status, move_count, self.updated_at, self.date)

    @property
    def chosen_length(self) -> int | None:
        """The `ends_on_move` that the seed needs, to give these cards again."""
        is_chosen = self.mode == "scripted" or self.rigged == Rigged.LENGTH
        return len(self.position.deal.turned) if is_chosen else None

    def guess_for(self, move_number: int) -> int | None:
        if move_number > len(self.guesses):
            return None
        return self.guesses[move_number - 1] or None

    def score(self) -> tuple[int, int]:
        """How many guesses were made, and how many were correct."""
        if not self.guesses:
            return 0, 0
        pairs = zip(self.guesses, self.position.deal.turned, strict=False)
        correct = sum(guess == HOME[card] for guess, card in pairs)
        return len(self.guesses) - self.guesses.count(0), correct
