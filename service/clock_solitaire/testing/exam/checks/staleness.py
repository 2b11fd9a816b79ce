"""Checks that a client keeps up with what has become of its game."""

from collections import defaultdict

from ..rules import LATE_READ
from .check import Evidence, check
from .sent import Sent

_MOST_CALLS_AFTER_THE_END = 3
_MOST_LATE_READS = 10  # so that the work stays in step with the journal


@check(
    "doubtful",
    about="stops calling a game that is over or gone",
    wrong="The client went on calling a game after it was told that the game was over or gone. "
    "Stop its polls and drop its waiting taps, and tell the player.",
    untested="Strike a turn with the fault expired.",
)
def ended_game_called(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    refusals: dict[str, list[Sent]] = defaultdict(list)
    for sent in journal:
        if sent.code in ("game_not_found", "game_over"):
            refusals[sent.game].append(sent)
        elif sent.applied:  # an undo reopens a game
            refusals.pop(sent.game, None)
    for first, *again in refusals.values():
        evidence.occasions.append(first)
        if sum(sent.came_after(first) for sent in again) > _MOST_CALLS_AFTER_THE_END:
            evidence.mistakes.extend([first, *again])
    return evidence


@check(
    "doubtful",
    about="ignores a poll's answer that is out of date",
    wrong="A read was answered late, after a newer move, and the client then went back to that "
    "read's version. Of two copies of a game, keep the copy with the higher version.",
    untested="Send moves with If-Match, strike getGame with slow=1200, and move meanwhile.",
    in_exam="Poll the game with getGame while you send moves with If-Match or as progress.",
)
def late_answer_kept(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    went_back: list[Sent] = []
    for read in list(filter(_is_late_read, journal))[:_MOST_LATE_READS]:
        moves = [sent for sent in journal if sent.is_move and sent.game == read.game]
        before = [move for move in moves if move.arrived < read.ended]
        after = moves[len(before) :]
        if not (before and after) or before[-1].version_shown <= read.version_shown:
            continue
        version = _version_held(after[0])
        if version is None or before[-1].ended > read.ended:
            continue
        if version > read.version_shown:
            evidence.occasions.extend([read, after[0]])
        else:
            went_back.extend([read, after[0]])
    if _may_have_two_tabs(journal, besides=went_back):
        return Evidence()
    evidence.mistakes = went_back
    return evidence


def _is_late_read(sent: Sent) -> bool:
    is_late = sent.fault == LATE_READ or sent.fault.startswith("slow=")
    return sent.operation == "getGame" and is_late and sent.version_shown >= 0


def _version_held(move: Sent) -> int | None:
    """The version of the client's game before the tap."""
    return move.copy.version - 1 if move.copy else move.version


def _may_have_two_tabs(journal: list[Sent], besides: list[Sent]) -> bool:
    """Whether a move had a stale version that no fault explains."""
    explained = {sent.version for sent in journal if sent.fault or sent in besides}
    return any(sent.status == 412 and sent.version not in explained for sent in journal)
