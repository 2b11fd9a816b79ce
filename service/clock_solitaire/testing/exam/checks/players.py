"""Checks that a client keeps its player, and knows what day it is."""

from datetime import date, timedelta

from .check import Evidence, check
from .sent import Sent


@check(
    "failed",
    wrong="The client asked for today's daily, and got another date than it is on the device. "
    "Send the device's time zone as tz.",
    right="Today's daily had the date that it is on the device.",
    untested="Give the scenario the device's tz, and a now at which the date there is not UTC's. "
    "Then ask for today's daily, with no date.",
)
def wrong_day(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    for sent in journal:
        if "device_date" not in sent.entry:
            continue
        evidence.occasions.append(sent)
        days_behind = _date(sent, "device_date") - _date(sent, "daily_date")
        body = sent.entry.get("body")
        may_be_resumed = isinstance(body, dict) and body.get("resume") and not sent.applied
        if days_behind and not (may_be_resumed and days_behind == timedelta(days=1)):
            evidence.mistakes.append(sent)
    return evidence


@check(
    "doubtful",
    wrong="The client made a second player while its first still worked, so a record and a "
    "streak were left behind. Save the token, and replace it only after a 401.",
    right="The client kept to the player that it had.",
    untested="Have the client make a player, and deal a game with the token.",
)
def player_remade(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    working: dict[str, Sent] = {}  # each player, and the request that first showed it to work
    for sent in journal:
        if "player_made" in sent.entry and not sent.caller.startswith("app:"):
            first = next(iter(working.values()), None)
            if first and sent.arrived > first.ended:
                evidence.mistakes += first, sent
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
