"""Timing a read's answer so that it reaches a polling client just after a newer move's answer."""

import time
from collections.abc import Callable

from ...api.http.replies import Json
from .checks.sent import Sent

LONGEST_SECONDS = 3  # for the next tap, and for its retry
_STEP_SECONDS = 0.01


def is_poll(journal: list[Json], game_id: str) -> bool:
    """A read that follows a fault is no poll, since the client may be waiting for its answer."""
    return not any(move.met_retryable_fault for move in _moves(journal, game_id)[-1:])


def wait_for_newer(journal: Callable[[], list[Json]], game_id: str, version: int) -> bool:
    """Returns whether a move was answered with a later version."""
    give_up = time.time() + LONGEST_SECONDS
    while time.time() < give_up:
        has_moved = any(move.version_shown > version for move in _moves(journal(), game_id))
        time.sleep(_STEP_SECONDS)  # the journal has an answer a moment before the client does
        if has_moved:
            return True
    return False


def _moves(journal: list[Json], game_id: str) -> list[Sent]:
    return [sent for sent in map(Sent, journal) if sent.is_move and sent.game == game_id]
