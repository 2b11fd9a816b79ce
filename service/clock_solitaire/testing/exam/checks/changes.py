"""Checks that each change happens exactly once."""

from collections import defaultdict
from collections.abc import Hashable

from ..rules import NO_REPLY
from .check import Evidence, check
from .sent import Sent, last_use_of_keys, polled_games

_LOSE_A_MOVE = "Strike a turn with the fault cut-reply."


@check(
    "failed",
    about="makes each move safe to resend",
    wrong="A turn or undo had no Idempotency-Key and no version in If-Match, so a resend would "
    "move twice, and some HTTP libraries resend by themselves. Make a random Idempotency-Key for "
    "each tap, and send it with the request and with each retry.",
    untested="Turn a card.",
    in_exam="Turn a card.",
)
def unprotected_change(journal: list[Sent]) -> Evidence:
    moves = [sent for sent in journal if sent.is_move]
    taps = [sent for sent in moves if not sent.is_progress]
    keyless = [sent for sent in taps if sent.key is None]
    bare = [sent for sent in keyless if sent.entry.get("if_match", "*") == "*"]
    return Evidence(occasions=moves, mistakes=bare)


@check(
    "failed",
    about="does not repeat a move whose reply was lost",
    wrong="A move was applied and its reply was lost. The same move then came as a new one, and "
    "was applied too. Either the client makes a new Idempotency-Key for a retry, or it never "
    "retries and so drops taps. Make the key once, and resend it until an answer comes.",
    untested=f"{_LOSE_A_MOVE} For a client that polls its game, use the exam.",
    in_exam="Resend a move that meets a fault, with its key or as progress.",
)
def applied_twice(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    last_use = last_use_of_keys(journal)
    polled = polled_games(journal)
    unseen: dict[str, dict[Hashable, Sent]] = defaultdict(dict)  # lost moves, by their game
    for sent in journal:
        if sent.is_move and sent.applied:
            lost = unseen[sent.game].pop(sent.asked, None)
            # A move that names the version after the lost move cannot be taken for that move.
            if lost and sent.version is None:
                evidence.mistakes.extend([lost, sent])
            # A client that resends the key, however late, knows that a move in between is another.
            if sent.lost and last_use.get(sent.receipt, 0) > sent.number:
                evidence.occasions.append(sent)
            elif sent.lost:
                unseen[sent.game][sent.asked] = sent
        for game in sent.positions_shown:
            settled = unseen.pop(game, {}).values()
            # A poll may have shown the move by chance, so it excuses the client and proves nothing.
            if game not in polled or sent.status == 412:
                evidence.occasions.extend(settled)
    return evidence


@check(
    "failed",
    about="gives each action a key of its own",
    wrong="One Idempotency-Key was used for more than one action, so the later ones were refused "
    "or did nothing. Make a new random key for each tap and each deal.",
    untested="Make two changes that each have an Idempotency-Key.",
    in_exam="Make two changes that each have an Idempotency-Key.",
)
def key_reused(journal: list[Sent]) -> Evidence:
    keyed = [sent for sent in journal if sent.key and (sent.is_move or sent.is_deal)]
    evidence = Evidence(occasions=keyed if len(keyed) > 1 else [])
    answered: dict[Hashable, Sent] = {}
    replays: dict[Hashable, list[Sent]] = defaultdict(list)
    for sent in keyed:
        first = answered.get(sent.receipt)
        # Before the key's first answer, another request under it is a retry that has changed.
        if first and sent.code == "idempotency_key_reused":
            evidence.mistakes.extend([first, sent])
        if first is None:
            if sent.succeeded:
                answered[sent.receipt] = sent
        elif sent.came_after(first):
            if first.version is not None and (sent.version or 0) > first.version:
                evidence.mistakes.extend([first, sent])
            if sent.succeeded and sent.entry["replayed"]:
                replays[sent.receipt].append(sent)
    for receipt, again in replays.items():
        if len(again) >= 3:
            evidence.mistakes.extend([answered[receipt], *again])
    return evidence


@check(
    "doubtful",
    about="sends one move at a time",
    wrong="Two changes to one game were in flight at once, so they could have arrived in either "
    "order. Keep new taps in a queue until the last request is answered.",
    untested="Strike a turn with the fault slow=1500, and tap again while it lasts.",
)
def changes_overlap(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    latest: dict[Hashable, Sent] = {}  # each caller's latest move in a game that overlapped none
    for sent in journal:
        if not sent.is_move or sent.fault == NO_REPLY:  # a client may leave that one open
            continue
        earlier = latest.get((sent.caller, sent.game))
        if earlier and earlier.fault.startswith("slow="):
            evidence.occasions.extend([earlier, sent])
        if earlier and (earlier.is_in_flight or sent.arrived < earlier.ended):
            is_a_retry = sent.identity == earlier.identity and sent.key is not None
            # The service may hear that a client has given up only after its next request.
            may_come_in_any_order = sent.is_progress and earlier.is_progress
            if not (is_a_retry or earlier.lost or may_come_in_any_order):
                evidence.mistakes.extend([earlier, sent])
        else:
            latest[sent.caller, sent.game] = sent
    return evidence


@check(
    "doubtful",
    about="deals once when a deal's reply is lost",
    wrong="A new game's reply was lost, and the retry dealt a second game. Send an "
    "Idempotency-Key with each deal, and the same one with its retries.",
    untested="Strike createGame with the fault cut-reply.",
    in_exam="Deal a game.",
)
def dealt_twice(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    last_use = last_use_of_keys(journal)
    forgotten: dict[Hashable, Sent] = {}  # lost deals whose keys never came again
    for sent in journal:
        if not (sent.is_deal and sent.applied):
            continue
        if sent.asked in forgotten:
            evidence.mistakes.extend([forgotten.pop(sent.asked), sent])
        if sent.lost:
            evidence.occasions.append(sent)
            was_resent = last_use.get(sent.receipt, 0) > sent.number
            if not (was_resent or _finds_its_game(sent)):
                forgotten[sent.asked] = sent
    return evidence


def _finds_its_game(deal: Sent) -> bool:
    """Whether the same deal would find this game again, for as long as the game lasts."""
    has_player = deal.caller.startswith(("player:", "user:"))
    return has_player and (deal.operation == "createDailyGame" or bool(deal.field("dealt_at")))
