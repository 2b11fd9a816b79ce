"""Test mode, plugged into the service: its clock, its choice of deal, and each request's answer."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, g

from ..api.guards.guard import RouteDocs
from ..api.http.context import Service, current_service, request
from ..api.http.middleware import mount
from ..api.http.problems import ProblemError
from ..api.http.replies import Json
from ..api.openapi import document
from ..api.openapi.conventions import operation_id
from ..dealer import Rigging
from ..store.apps import App
from ..store.errors import RefusedError
from ..store.names import is_id
from . import faults, journal, routes
from .contract import SCENARIOS
from .exam import additions, late_reads
from .exam.rules import GAME_LENGTH, HIDDEN_SECONDS, LATE_READ, READS_OF_A_POSITION
from .fault_names import kind_of, seconds_of
from .inputs import read_headers
from .past_play import give_past
from .scenarios import Arrival, RuleUpdate, Scenarios

_BASE_URL = re.compile(f"{SCENARIOS}/([0-9A-Za-z]+)/app(?=/|$)")
_SCENARIO_ID = "clock.scenario_id"  # in the environ
_GONE = f"This scenario was deleted, or unused for a day. Make another with POST {SCENARIOS}."


def install(service: Service) -> None:
    real_clock = service.clock
    find_real_app = service.find_app
    service.clock = lambda: g.get("now") or real_clock()
    service.rigging = lambda: g.rigging
    service.settings = replace(service.settings, rate_limit=0)
    service.find_app = partial(_find_app, find_real_app)
    service.find_app_by_digest = partial(_find_app_by_digest, service.find_app_by_digest)
    service.before_request(_apply_test_mode)
    service.wsgi_app = partial(_mount_scenario, service.wsgi_app)  # type: ignore[method-assign]
    about = document.About("Clock Solitaire scenarios", routes.INTRODUCTION, "/test/openapi.json")
    document.install(service, [routes.blueprint], _route_docs, about, config_prefix="TESTING")


def _route_docs(route: str, _: str) -> RouteDocs:
    problems = ["test_mode_off", "store_unavailable"]
    if "<scenario_id>" in route:
        problems.append("not_found")
    return RouteDocs(problems=problems)


def _find_app(find_real_app: Callable[[str], App | None], app_key: str) -> App | None:
    """`test_APP` needs no set-up, and the colon keeps its app apart from any real one."""
    named = re.fullmatch("test_([a-z0-9-]{1,40})", app_key)
    if named:
        return _test_app(f"test:{named[1]}")
    app = find_real_app(app_key)
    return app._replace(quota=0) if app else None


def _find_app_by_digest(find_real_app: Callable[[str], App | None], digest: str) -> App | None:
    return _test_app(digest) if digest.startswith("test:") else find_real_app(digest)


def _test_app(name: str) -> App:
    """Its key is not stored, so its name stands in for the key's digest."""
    return App(name, quota=0, key_digest=name)


def _mount_scenario(
    inner: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    match = _BASE_URL.match(environ["PATH_INFO"])
    if match:
        environ[_SCENARIO_ID] = match[1]
        mount(environ, match[0])
    return inner(environ, start_response)


def _apply_test_mode() -> Response | None:
    """Faults strike only under /v1, since a browser test's page must still load."""
    asked = read_headers()  # a header overrides the scenario
    store = Scenarios(current_service.database)
    operation = operation_id(request.endpoint or "")
    arrival = _arrive(store, operation)
    fields = arrival.fields if arrival else {}
    # One moment for the whole request, so that its journal and its answer agree on the date.
    g.now = asked.now or current_service.clock() + (fields.get("seconds_ahead") or 0)
    length = GAME_LENGTH if arrival and arrival.is_exam else fields.get("ends_on_move")
    g.rigging = Rigging(asked.seed or fields.get("seed"), asked.ends_on_move or length)
    if arrival:
        return _answer_and_record(store, arrival, operation, asked.fault)
    if asked.fault and request.path.startswith("/v1"):
        response, _ = faults.answer([asked.fault], operation)
        faults.client_waits(asked.fault)
        return response
    return None


def _arrive(store: Scenarios, operation: str) -> Arrival | None:
    scenario_id = request.environ.get(_SCENARIO_ID)
    counted = request.path.startswith("/v1")
    if not scenario_id:
        return store.arrive_at_default(operation, _game_named()) if counted else None
    try:
        if counted:
            return store.arrive(scenario_id, operation, _game_named())
        store.keep(scenario_id)
    except RefusedError:
        raise ProblemError("not_found", _GONE) from None
    return None


def _game_named() -> str:
    game_id: str = (request.view_args or {}).get("game_id", "")
    return game_id if is_id(game_id) else ""


def _answer_and_record(
    store: Scenarios, arrival: Arrival, operation: str, asked: str | None
) -> Response:
    entry = journal.sent(arrival.number, operation, arrival.arrived)
    forced = asked or arrival.outage or _refusal_to_show(arrival, operation)
    read_journal = partial(store.journal, arrival.scenario_id)
    is_read = arrival.is_exam and operation == "getGame"
    is_spared = is_read and not late_reads.is_poll(read_journal(), _game_named())
    response, fault, rule_update = _strike(arrival, operation, forced, is_spared)
    past = arrival.fields.get("player")
    if past and operation == "createPlayer" and response.status_code == 201:
        give_past(current_service.database, response.get_json()["token"], past, g.now)

    entry |= journal.handled(response, fault)
    if arrival.fields.get("tz"):
        entry |= journal.dates(response, operation, device_tz=arrival.fields["tz"])
    if "device_date" in entry and arrival.fields.get("allow_utc"):
        entry["utc_allowed"] = True
    if fault == LATE_READ and response.status_code == 200:
        # Other reads are refused meanwhile, since a fresh answer would hide what this one did.
        store.record(arrival, entry, RuleUpdate(hidden=_hidden_for(late_reads.LONGEST_SECONDS)))
        if late_reads.wait_for_newer(read_journal, _game_named(), response.get_json()["version"]):
            rule_update = RuleUpdate(hidden=_hidden_for(HIDDEN_SECONDS))
    if kind_of(fault) == "slow":
        store.record(arrival, entry, rule_update)  # other requests must not wait for this one
        rule_update = RuleUpdate()
    if faults.client_waits(fault):
        entry |= journal.received(response, fault)
    else:
        entry["reply_lost"] = True
    entry["ended_at"] = time.time()
    store.record(arrival, entry, rule_update)
    return response


def _strike(
    arrival: Arrival, operation: str, forced: str | None, is_spared: bool
) -> tuple[Response, str | None, RuleUpdate]:
    """A fault that is forced takes the place of the rules."""
    rules = arrival.fields["faults"]["rules"]
    due = [] if is_spared else [rules[place]["fault"] for place in arrival.due]
    if forced:
        due = [forced]
    if arrival.is_exam:
        response, struck = faults.answer(due, operation, amend=additions.add_to)
    else:
        response, struck = faults.answer(due, operation)
    fault = None if struck is None else due[struck]
    unused = [place for turn, place in enumerate(arrival.due) if forced or turn != struck]
    outage = None
    if fault and kind_of(fault) == "outage" and not forced:
        outage = {"fault": fault, "ends_at": time.time() + seconds_of(fault)}
    outcome = request.outcome
    has_ended = outcome and outcome.game.position.status != "playing"
    ended = _game_named() if has_ended else None
    hidden = None
    if fault in faults.SPOIL_A_REPLY and _game_named():
        hidden = _hidden_for(HIDDEN_SECONDS)
    return response, fault, RuleUpdate(unused, outage, ended, hidden)


def _hidden_for(seconds: float) -> Json:
    return {"game_id": _game_named(), "ends_at": time.time() + seconds}


def _refusal_to_show(arrival: Arrival, operation: str) -> str | None:
    may_show_it = operation in READS_OF_A_POSITION and _game_named() in ("", arrival.hidden_game)
    return faults.READ_REFUSED if arrival.hidden_game and may_show_it else None
