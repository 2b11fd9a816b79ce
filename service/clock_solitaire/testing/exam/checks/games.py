"""Checks that a client keeps up with what has become of its game."""

from collections import defaultdict

from .check import Evidence, check
from .sent import Sent

_MOST_CALLS_AFTER_THE_END = 3


@check(
    "doubtful",
    wrong="The client went on calling a game after it was told that the game was over or gone. "
    "Stop its polls and drop its waiting taps, and tell the player.",
    right="The client stopped calling a game that was over or gone.",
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
        if sum(sent.arrived > first.ended for sent in again) > _MOST_CALLS_AFTER_THE_END:
            evidence.mistakes += first, *again
    return evidence


@check(
    "doubtful",
    wrong="A read was answered late, after a newer move, and the client then went back to that "
    "read's version. Of two copies of a game, keep the copy with the higher version.",
    right="A late answer did not replace a newer copy of the game.",
    untested="Send moves with If-Match, strike getGame with slow=1200, and move meanwhile.",
)
def late_answer_kept(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    late_reads = [sent for sent in journal if sent.operation == "getGame" and _is_slow(sent)]
    for read in late_reads[:1]:
        moves = [sent for sent in journal if sent.is_move and sent.game == read.game]
        before = [sent for sent in moves if sent.ended < read.ended]
        old_version = read.entry["version_shown"]
        if not any(sent.entry.get("version_shown", 0) > old_version for sent in before):
            continue
        known = {sent.identity for sent in before}
        after = [sent for sent in moves if sent.arrived > read.ended and sent.identity not in known]
        went_back = [sent for sent in after if sent.version == old_version]
        if went_back and not _may_have_two_tabs(moves, besides=went_back):
            evidence.mistakes += read, went_back[0]
        elif not went_back and after and after[0].version is not None:
            evidence.occasions += read, after[0]
    return evidence


def _is_slow(read: Sent) -> bool:
    return read.fault.startswith("slow=") and "version_shown" in read.entry


def _may_have_two_tabs(moves: list[Sent], besides: list[Sent]) -> bool:
    """Whether a move had a stale version that no fault explains."""
    explained = {sent.version for sent in moves if sent.fault or sent in besides}
    return any(sent.status == 412 and sent.version not in explained for sent in moves)
