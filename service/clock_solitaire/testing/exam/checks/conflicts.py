"""The check that a client takes the game from the service's answers."""

from collections import defaultdict
from collections.abc import Hashable

from .check import Evidence, check
from .sent import Sent

_STALE_REQUESTS_ALLOWED = 1  # one may have been built before the answer was read
_COPIES_BEHIND = (
    "An answer was ahead of the client's copy, and the client went on sending copies that were "
    "behind that answer, so those taps did nothing. Unless another tab sent them, compare each "
    "answer with the copy, and take the answer if it is ahead."
)
_VERSION_USED_TWICE = (
    "Two moves in a row had the same If-Match, though nobody else had moved, so one got a 412. "
    "Unless they came from two tabs, this is a double submit, in which one tap is sent twice, or "
    "the client does not keep the version of its own last answer."
)


@check(
    "failed",
    about="takes the newer game from an answer",
    wrong="After a 412, the same stale If-Match came twice more. The 412 holds the game as it "
    "stands: show that, and use its version next.",
    untested="Send moves with If-Match or as progress, and strike one with the fault overtaken.",
    in_exam="Send each move with If-Match, or send progress a few cards at a time.",
)
def conflict_ignored(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    conflicts: dict[Hashable, list[Sent]] = defaultdict(list)
    for sent in journal:
        if sent.status == 412:
            evidence.occasions.append(sent)
            conflicts[sent.caller, sent.game, sent.version].append(sent)
        elif sent.shows_more_than(sent):
            evidence.occasions.append(sent)
    for first, *again in conflicts.values():
        if sum(sent.came_after(first) for sent in again) > _STALE_REQUESTS_ALLOWED:
            evidence.mistakes.extend([first, *again])

    behind = _copies_behind_an_answer(journal)
    if behind:
        evidence.doubts = behind
        evidence.doubt = _COPIES_BEHIND
    else:
        evidence.doubts = _versions_used_twice(journal)
        evidence.doubt = _VERSION_USED_TWICE
    return evidence


def _copies_behind_an_answer(journal: list[Sent]) -> list[Sent]:
    found = []
    runs: dict[str, list[Sent]] = {}  # for each game, an answer and the copies behind it since
    for sent in journal:
        if not (sent.copy and sent.succeeded):
            continue
        run = runs.get(sent.game)
        if run and sent.came_after(run[0]) and run[0].shows_more_than(sent):
            run.append(sent)
            if len(run) == _STALE_REQUESTS_ALLOWED + 2:
                found.extend(run)
        else:
            runs[sent.game] = [sent]
    return found


def _versions_used_twice(journal: list[Sent]) -> list[Sent]:
    found = []
    latest: dict[str, Sent] = {}  # each game's latest move
    keys_seen: set[Hashable] = set()
    for sent in journal:
        if not sent.is_move:
            continue
        earlier = latest.get(sent.game)
        latest[sent.game] = sent
        is_retry = sent.receipt in keys_seen
        if sent.key:
            keys_seen.add(sent.receipt)
        if is_retry or not earlier or sent.version is None or sent.version != earlier.version:
            continue
        lost_the_race = earlier.status == 412 and not earlier.fault and not sent.came_after(earlier)
        if earlier.succeeded or lost_the_race:
            found.extend([earlier, sent])
    return found
