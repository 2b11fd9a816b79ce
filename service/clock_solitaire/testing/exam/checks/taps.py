"""Checks that a request which meets a fault is sent again, and just as it was."""

from collections import Counter
from collections.abc import Hashable

from ..rules import NO_REPLY
from .check import Evidence, check
from .sent import Sent, polled_games


@check(
    "failed",
    about="resends a tap that meets a fault, or looks at the game",
    wrong="A move met a fault, and the client went on without resending it or looking at the game. "
    "So a tap was lost. Retry after no answer, a 408, a 429 or any 5xx, and go by the status "
    "alone, since a gateway's error is not JSON.",
    untested="Send moves with an Idempotency-Key or as progress, and strike one with bad-gateway.",
    in_exam="Send moves with an Idempotency-Key or as progress, until the game has expired.",
    doubt="A move met a fault, and it never came again with the same Idempotency-Key. Either the "
    "client dropped the tap, or it makes a new key for each retry. Keep each tap until it is "
    "answered, and make its key once, outside the retry loop.",
)
def tap_dropped(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    polled = polled_games(journal)
    moves = [sent for sent in journal if sent.is_move]
    last_try = {_tap(move): move for move in moves}
    tries = Counter(map(_tap, moves))
    resends_keys = any(move.key and move is not last_try[_tap(move)] for move in moves)
    unsent: dict[str, Sent] = {}  # for each game, a move that met a fault and never came again
    for sent in journal:
        failed = unsent.pop(sent.game, None) if sent.is_move else None
        if failed and not _carries(sent, failed):
            is_only_try = tries[_tap(failed)] == 1
            is_another_tap = resends_keys or _differ(failed, sent)
            if is_only_try and is_another_tap and not failed.applied:
                evidence.mistakes.extend([failed, sent])
            else:
                evidence.doubts.extend([failed, sent])
        if sent.code == "game_not_found" or sent.operation == "deleteGame":
            unsent.pop(sent.game, None)
        for game in unsent.keys() & sent.positions_shown:
            looked_into = unsent.pop(game)
            if game not in polled:  # a poll excuses the client, and proves nothing
                evidence.occasions.append(looked_into)
        if not (sent.is_move and sent.met_retryable_fault):
            continue
        if sent is last_try[_tap(sent)]:
            unsent[sent.game] = sent
        elif sent.key or sent.is_progress:  # with only If-Match, the next tap looks like a retry
            evidence.occasions.append(sent)
    evidence.doubts.extend(unsent.values())
    return evidence


def _tap(move: Sent) -> Hashable:
    """The same for a move and its retries."""
    return move.receipt if move.key else move.identity


def _carries(later: Sent, failed: Sent) -> bool:
    """A later move with more cards may include the tap."""
    counts = [move.field("count") or 1 for move in (later, failed)]
    return not failed.applied and counts[0] != counts[1]


def _differ(one: Sent, other: Sent) -> bool:
    return one.operation != other.operation or one.field("guess") != other.field("guess")


@check(
    "failed",
    about="retries a request just as it was",
    wrong="A retry differed from its original in its {}. Build the request once, and send the same "
    "address, headers and body each time.",
    untested="Strike a request that has an Idempotency-Key with the fault drop-request.",
)
def retry_changed(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    unanswered: dict[Hashable, Sent] = {}
    answered: set[Hashable] = set()
    for sent in journal:
        name = (sent.entry["method"], sent.path, sent.key)
        # Two callers may use one key, but a request with no caller may have lost its token.
        original = unanswered.get((name, sent.caller or None))
        # With no key, only a refusal shows that a request was a retry, and not a new action.
        if original and (sent.key or sent.status in (401, 415, 422)):
            changed = _changed_parts(original, sent)
            evidence.note([original, sent], is_mistake=bool(changed))
            evidence.name_parts(changed)
        for caller in (sent.caller, None):
            if not sent.met_retryable_fault:
                unanswered.pop((name, caller), None)
            elif sent.receipt not in answered:
                unanswered.setdefault((name, caller), sent)
        if sent.key and not sent.met_retryable_fault:
            answered.add(sent.receipt)
    return evidence


def _changed_parts(original: Sent, retry: Sent) -> list[str]:
    is_changed = {
        "body": (original.entry.get("body") or {}) != (retry.entry.get("body") or {}),
        "query": original.entry.get("query") != retry.entry.get("query"),
        "token": original.caller != retry.caller and not retry.game,  # a move ignores its token
        "If-Match": original.version is not None and retry.version is None,
    }
    return [part for part in is_changed if is_changed[part]]


@check(
    "failed",
    about="gives up on a reply that never comes",
    wrong="A reply never came, and the client was still waiting after 75 seconds. Give each "
    "request a timeout, such as 12 seconds, and then retry it.",
    untested="Have the client sit the exam.",
)
def no_timeout(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    for held in (sent for sent in journal if sent.fault == NO_REPLY):
        later = [sent for sent in journal if sent.path == held.path and sent.number > held.number]
        # A client may give up on a request and leave its connection open.
        has_gone_on = any(held.is_in_flight or sent.arrived < held.ended for sent in later)
        if held.lost or has_gone_on:
            evidence.occasions.append(held)
        elif held.status:
            evidence.mistakes.append(held)
    return evidence
