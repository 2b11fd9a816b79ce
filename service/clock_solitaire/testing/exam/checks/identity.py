"""Checks that a client keeps its player, and knows what day it is."""

from datetime import date

from .check import Evidence, check
from .sent import Sent


@check(
    "failed",
    about="gets the daily of the device's own date",
    wrong="The client asked for today's daily, and got another date than it is on the device. "
    "Send the device's time zone as tz.",
    untested="Give the scenario the device's tz, and a now at which the date there is not UTC's. "
    "Then ask for today's daily.",
    in_exam="Ask for today's daily, while the device's date is not UTC's.",
    doubt="The client got UTC's date, or a date that has not begun on the device. Unless your "
    "product goes by UTC on purpose, send the device's time zone as tz, and leave out the date.",
)
def wrong_day(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    dailies = [sent for sent in journal if "device_date" in sent.entry]
    dates_asked = {sent.entry["daily_date"] for sent in dailies}
    for sent in dailies:
        days_behind = (_date(sent, "device_date") - _date(sent, "daily_date")).days
        utc_date = sent.entry["time"][:10]
        resumed_yesterdays = days_behind == 1 and sent.field("resume") and not sent.applied
        if days_behind == 0:
            # While the two dates agree, a client that ignores its time zone looks right too.
            if sent.entry["device_date"] != utc_date:
                evidence.occasions.append(sent)
        elif sent.entry.get("date_was_sent"):
            goes_by_utc = (
                sent.entry["daily_date"] == utc_date
                and sent.entry["device_date"] not in dates_asked
            )
            if days_behind < 0 or (goes_by_utc and not sent.field("dealt_at")):
                evidence.doubts.append(sent)
        elif not resumed_yesterdays:
            may_be_meant = "utc_allowed" in sent.entry and sent.entry["daily_date"] == utc_date
            if may_be_meant:
                evidence.doubts.append(sent)
            else:
                evidence.mistakes.append(sent)
        if "dates_differ_at" in sent.entry:
            now = sent.entry["dates_differ_at"]
            evidence.advice = (
                f"Ask for today's daily while the device's date is not UTC's: set now to {now}."
            )
    return evidence


@check(
    "failed",
    about="keeps its token when reading the record fails",
    wrong="After a fault that said nothing about its token, the client never used that token "
    "again, and went on as someone else. So a record was lost. Replace a token only after a 401.",
    untested="Have the client fetch its player's record during the exam.",
    in_exam="Make a player, and fetch the player's record.",
)
def token_dropped(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    failed: dict[str, Sent] = {}  # for each player, a failed request that is their latest so far
    replaced: dict[str, list[Sent]] = {}
    for sent in (sent for sent in journal if not sent.game):  # a move ignores its token
        replaced.pop(sent.caller, None)
        if sent.caller in failed:
            evidence.occasions.extend([failed.pop(sent.caller), sent])
        reads_own_record = sent.caller.startswith("player:") and sent.operation == "getPlayer"
        if reads_own_record and sent.met_retryable_fault:
            failed[sent.caller] = sent
        elif not sent.caller and (sent.is_deal or sent.operation == "createPlayer"):
            for caller, fault in failed.items():
                if sent.came_after(fault):
                    replaced.setdefault(caller, [fault, sent])
    evidence.mistakes = [sent for pair in replaced.values() for sent in pair]
    return evidence


@check(
    "doubtful",
    about="keeps to the player that it has",
    wrong="The client made a second player while its first still worked, so a record and a "
    "streak were left behind. Save the token, and replace it only after a 401.",
    untested="Have the client make a player, and deal a game with the token.",
    in_exam="Make a player, and deal a game with the token.",
)
def player_remade(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    working: dict[str, Sent] = {}  # each player, and the request that first showed it to work
    for sent in journal:
        if "player_made" in sent.entry and not sent.caller.startswith("app:"):
            first = next(iter(working.values()), None)
            if first and sent.came_after(first):
                evidence.mistakes.extend([first, sent])
            working[sent.entry["player_made"]] = sent
        elif sent.caller.startswith("player:") and not sent.game:  # a move ignores its token
            if sent.status == 401 or sent.operation == "deletePlayer":
                working.pop(sent.caller, None)
            elif sent.succeeded:
                evidence.occasions.append(sent)
                working.setdefault(sent.caller, sent)
    return evidence


def _date(sent: Sent, field: str) -> date:
    return date.fromisoformat(sent.entry[field])
