"""Checks of what a client does after a request has failed."""

from collections import defaultdict, deque
from collections.abc import Hashable

from ...faults import READ_REFUSED
from .check import Evidence, check
from .sent import Sent, last_use_of_keys

_TIMER_SLACK_SECONDS = 0.02  # a timer may wake a little early
_RETRY_WITHIN_SECONDS = 2  # of the end of a wait
_MOST_IN_A_BURST = 15
_BURST_SECONDS = 2


@check(
    "failed",
    about="waits for Retry-After",
    wrong="A request was sent again before its Retry-After had passed. Wait that many seconds, "
    "and a random fraction more, before you retry.",
    untested="Strike a request with the fault rate-limited, and retry it with the same key.",
    doubt="A request like the refused one came before its Retry-After had passed, with no key or a "
    "new key. Unless that was another tab's, wait that many seconds, and then resend the same key.",
)
def ignored_retry_after(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    told_to_wait: dict[Hashable, Sent] = {}
    too_soon: dict[Sent, Sent] = {}  # for a refusal, the first request that did not wait
    for sent in journal:
        identity = sent.identity
        refused = told_to_wait.get(identity)
        if refused and sent.came_after(refused):
            late_by = _seconds_late(sent, refused)
            if late_by < 0:
                too_soon.setdefault(refused, sent)
            else:
                evidence.occasions.extend([refused, sent])
                del told_to_wait[identity]
                # With no key, the early one may have been another tab's, and this is the retry.
                if sent.key is None and late_by < _RETRY_WITHIN_SECONDS and refused in too_soon:
                    early = too_soon.pop(refused)
                    if sent.version is None:
                        evidence.doubts.extend([refused, early])
        # Of two tabs that are both told to wait, the first may come back before the second's time.
        if "retry_at" in sent.entry:
            told_to_wait.setdefault(identity, sent)
    for refused, sent in too_soon.items():
        # Any tab may send a game's progress, and the tab that was told to wait then need not.
        if sent.is_progress:
            evidence.doubts.extend([refused, sent])
        else:
            evidence.mistakes.extend([refused, sent])
    evidence.doubts.extend(_early_under_a_new_key(journal))
    return evidence


def _seconds_late(retry: Sent, refused: Sent) -> float:
    """How long after the end of Retry-After the retry came. It is negative for an early one."""
    retry_at: float = refused.entry["retry_at"]
    return retry.arrived - retry_at + _TIMER_SLACK_SECONDS


def _early_under_a_new_key(journal: list[Sent]) -> list[Sent]:
    """Changes that were told to wait and never resent, each with the change that took its place."""
    found: list[Sent] = []
    last_use = last_use_of_keys(journal)
    replaced: dict[Hashable, Sent] = {}
    for sent in (sent for sent in journal if sent.is_move or sent.is_deal):
        route = (sent.caller, sent.path)
        refused = replaced.pop(route, None)
        if refused and sent.came_after(refused) and _seconds_late(sent, refused) < 0:
            found.extend([refused, sent])
        # An app that names no user or game may be acting for anyone.
        is_one_players = bool(sent.game) or not sent.caller.startswith("app:")
        was_never_resent = last_use.get(sent.receipt) == sent.number
        if "retry_at" in sent.entry and is_one_players and was_never_resent:
            replaced[route] = sent
    return found


@check(
    "failed",
    about="retries at a gentle pace",
    wrong=f"One failing request came more than {_MOST_IN_A_BURST} times in {_BURST_SECONDS} "
    "seconds. Wait before each retry, and twice as long each time.",
    untested="Strike a request with the fault outage=2000.",
)
def no_backoff(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    bursts: dict[Hashable, deque[Sent]] = defaultdict(lambda: deque(maxlen=_MOST_IN_A_BURST + 1))
    for sent in journal:
        if (sent.met_retryable_fault or sent.was_refused) and sent.fault != READ_REFUSED:
            burst = bursts[sent.identity]
            burst.append(sent)
            if len(burst) > 1:
                evidence.occasions.extend([burst[-2], sent])
            if len(burst) > _MOST_IN_A_BURST and sent.arrived - burst[0].arrived <= _BURST_SECONDS:
                evidence.mistakes.extend(burst)
    return evidence


@check(
    "failed",
    about="does not retry a final refusal",
    wrong="A request that was refused for good came three more times with the same key. Retry "
    "only after no answer, a 408, a 429 or a 5xx, and tell the player of any other error.",
    untested="Send moves with an Idempotency-Key, and strike one with the fault expired.",
    in_exam="Send turns with an Idempotency-Key, until the game has expired.",
)
def refusal_retried(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    refusals: dict[Hashable, list[Sent]] = defaultdict(list)
    for sent in journal:
        if sent.key and sent.was_refused and sent.status != 412:  # which has a check of its own
            evidence.occasions.append(sent)
            refusals[sent.identity].append(sent)
    for first, *again in refusals.values():
        if sum(sent.came_after(first) for sent in again) >= 3:
            evidence.mistakes.extend([first, *again])
    return evidence
