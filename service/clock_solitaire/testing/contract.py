"""The part of test mode that is always loaded: its headers, and the refusal of them when off."""

from typing import NoReturn

from flask import Flask

from ..api.guards.guard import RouteDocs
from ..api.http.context import request
from ..api.http.headers import Header
from ..api.http.problems import ProblemError


def _header(name: str, description: str) -> Header:
    return Header(name, f"Test mode only. {description}", component=name.replace("-", ""))


NOW = _header("Test-Now", "An RFC 3339 time, from 2000 to 2099, for this request to see.")
SEED = _header("Test-Seed", "The seed to use, in UTF-8, where one would be drawn.")
ENDS_ON_MOVE = _header(
    "Test-Ends-On-Move",
    "Makes a new `random` game end on this move, 4 to 52, unless the request gives a seed.",
)
FAULT = _header(
    "Test-Fault",
    "`unavailable` (503) and `rate-limited` (429) apply nothing. `slow=<ms>` applies the request "
    "and answers up to 10000 ms late. `lost-reply` applies a new game or a move and answers "
    "504. `drop-reply` and `cut-reply` apply one, and then reset the connection or close it in "
    "mid-answer. `drop-request` (a reset) and `bad-gateway` (an HTML 502) apply nothing. `expired` "
    "first deletes the game, and `overtaken` first turns one of its cards. `outage=<ms>` is a "
    "reset, and as a scenario's rule it goes on for that long.",
)
FAULTS = (
    *("unavailable", "rate-limited", "bad-gateway", "drop-request"),
    *("lost-reply", "drop-reply", "cut-reply", "expired", "overtaken"),
)
SCENARIOS = "/test/scenarios"
_ENVIRON_KEYS = {header.environ_key for header in (NOW, SEED, ENDS_ON_MOVE, FAULT)}
CHANGES = ("createGame", "createDailyGame", "turnCard", "undoMove", "putProgress")


def route_docs(route: str, operation: str) -> RouteDocs:
    if not route.startswith("/v1"):
        return RouteDocs(problems=["test_mode_off"])
    rigging = [SEED, ENDS_ON_MOVE] if operation == "createGame" else []
    lost = ["reply_lost"] if operation in CHANGES else []
    return RouteDocs([*rigging, NOW, FAULT], problems=["test_mode_off", "rate_limited", *lost])


def turn_off(service: Flask) -> None:
    service.before_request(_refuse_headers)
    for rule in (SCENARIOS, f"{SCENARIOS}/<path:rest>"):
        service.add_url_rule(
            rule, None, _refuse_scenarios, methods=["GET", "POST", "PATCH", "DELETE"]
        )


def _refuse_scenarios(**_: str) -> NoReturn:
    raise ProblemError("test_mode_off", "Scenarios need a service started with --test-mode.")


def _refuse_headers() -> None:
    if not request.environ.keys().isdisjoint(_ENVIRON_KEYS):
        raise ProblemError("test_mode_off")
