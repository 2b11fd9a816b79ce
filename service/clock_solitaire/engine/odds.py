"""Exact chances, from what a player can see."""

from math import comb
from typing import NamedTuple

from .rules import Position


class Odds(NamedTuple):
    win: float
    next_card: list[float]  # that it belongs to pile 1, 2, ... 13


def chance_of_length(moves: int) -> float:
    """That a fair shuffle ends on this move: one king there, and three anywhere before."""
    return comb(moves - 1, 3) / comb(52, 4)


def odds(position: Position, *, known_winnable: bool) -> Odds:
    """The odds in a game that is still being played."""
    *hours, kings = (4 - len(face_up) for _, face_up in position.piles())
    unseen = 52 - position.move_count
    win = 1.0 if known_winnable else kings / unseen
    if known_winnable and unseen > 1:
        # One king is known to come last, so it cannot come next.
        kings = kings - 1
        unseen = unseen - 1
    return Odds(win, [count / unseen for count in (*hours, kings)])
