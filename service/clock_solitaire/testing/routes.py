"""The routes with which a test steers a scenario, and asks what its client did."""

import time
from pathlib import Path
from typing import Any

from flask import Response, render_template_string
from marshmallow import Schema
from marshmallow.fields import List, Nested, String

from ..api.http.context import current_service, request
from ..api.http.parser import Blueprint
from ..api.http.replies import Json, Reply, always, no_content, respond
from ..store.names import hashed_id, make_id
from .contract import SCENARIOS
from .exam.report import FindingSchema, ReportSchema, findings, report
from .exam.rules import RULES
from .fault_names import in_words
from .inputs import ScenarioRequest
from .journal import SentRequestSchema
from .scenarios import MOST_JUDGED, MOST_REQUESTS, Scenarios

INTRODUCTION = """\
In test mode a scenario gives a client a base URL of its own. Under it the whole service answers, \
with the scenario's clock, deals and faults. The client sends nothing special, and the test steers \
with these routes. A scenario goes a day after its last use.
"""
_EXAMPLE = {"ends_on_move": 51, "faults": [{"fault": "drop-reply", "operation": "turnCard"}]}
_NEW_RULE = {"after": 0, "times": 1, "every": 1, "seen": 0, "struck": 0, "due": False}

blueprint = Blueprint("Scenarios", __name__, url_prefix=SCENARIOS, description="For tests.")


class ScenarioSchema(Reply):
    id = always(String, "Names the scenario in these routes.")
    path = always(String, "For an emulator, which puts its own name for the host before this.")
    url = always(String, "The client's base URL: `path`, on the host that was asked.")
    app_key = always(String, "A `Clock-Key` whose users no other scenario's key reaches.")


class JournalSchema(Reply):
    requests = always(List, f"The latest {MOST_REQUESTS}, oldest first.", Nested(SentRequestSchema))


class FindingListSchema(Reply):
    findings = always(List, "At most one for each code.", Nested(FindingSchema))


@blueprint.post("")
@blueprint.arguments(ScenarioRequest(), as_kwargs=True, example=_EXAMPLE)
@blueprint.response(201, ScenarioSchema, description="The scenario.")
def create_scenario(**fields: Any) -> Response:
    """Create a scenario"""
    scenario_id = make_id(current_service.entropy(32))
    _store().save(scenario_id, _to_store({"faults": None} | fields), is_new=True)
    return respond(_show(scenario_id), status=201)


@blueprint.patch("/<scenario_id>")
@blueprint.arguments(ScenarioRequest(), as_kwargs=True, example={"now": "2027-01-05T15:00:00Z"})
@blueprint.response(200, ScenarioSchema, description="The scenario.")
def update_scenario(scenario_id: str, **fields: Any) -> Response:
    """Change a scenario

    Each field given replaces the old one, and `null` clears it. New `faults`, or an `exam`,
    replace the rules and count from zero.
    """
    fields = dict.fromkeys(request.fields) | fields
    ends_an_exam = "exam" in fields and "exam" in _store().faults(scenario_id)
    if ends_an_exam:
        fields.setdefault("faults", None)
    _store().save(scenario_id, _to_store(fields))
    return respond(_show(scenario_id))


@blueprint.delete("/<scenario_id>")
@blueprint.response(204, description="The scenario is gone. Its games and players are kept.")
def delete_scenario(scenario_id: str) -> Response:
    """Delete a scenario"""
    _store().delete(scenario_id)
    return no_content()


@blueprint.get("/<scenario_id>/requests")
@blueprint.response(200, JournalSchema, description="The journal.")
def list_requests(scenario_id: str) -> Response:
    """List what the client sent

    Requests under `/v1`, without preflights. Each is here by the time the client has its answer.
    """
    return respond({"requests": _store().latest_requests(scenario_id)})


@blueprint.get("/<scenario_id>/findings")
@blueprint.response(200, FindingListSchema, description="The findings.")
def list_findings(scenario_id: str) -> Response:
    """List what the client did wrong

    These are the report's failed checks.
    """
    return respond({"findings": findings(_store().journal(scenario_id))})


@blueprint.get("/<scenario_id>/report")
@blueprint.response(200, ReportSchema, description="The report.")
def get_report(scenario_id: str) -> Response:
    """Judge the client

    Worked out from the journal, with each token and each of an app's users judged apart.
    """
    return respond(_report(scenario_id, _store().journal(scenario_id)))


class TimelineQuery(Schema):
    failure = String(metadata={"description": "A reason of your own that the run was not OK."})


@blueprint.get("/<scenario_id>")
@blueprint.arguments(TimelineQuery(), location="query", as_kwargs=True)
@blueprint.response(200, {"type": "string"}, content_type="text/html", description="A page.")
def get_timeline(scenario_id: str, failure: str = "") -> Response:
    """Show the report and the requests to a person"""
    journal = _store().journal(scenario_id)
    page = Path(__file__).parent / "exam/timeline.html"
    shown = {
        "requests": journal[:MOST_JUDGED],
        "report": _report(scenario_id, journal)
        | ({"ok": False, "detail": failure} if failure else {}),
        "in_words": in_words,
        **_show(scenario_id),
    }
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return Response(render_template_string(page.read_text("utf-8"), **shown), headers=policy)


def _store() -> Scenarios:
    return Scenarios(current_service.database)


def _report(scenario_id: str, journal: list[Json]) -> Json:
    faults = _store().faults(scenario_id)
    rules = list(faults["rules"])  # Lua writes an empty array as an object
    return report(journal, rules, is_exam="exam" in faults)


def _show(scenario_id: str) -> Json:
    path = f"{request.script_root}{SCENARIOS}/{scenario_id}/app"
    url = request.host_url.rstrip("/") + path
    app_key = f"test_{hashed_id(scenario_id).lower()}"
    return {"id": scenario_id, "path": path, "url": url, "app_key": app_key}


def _to_store(fields: Json) -> Json:
    if "now" in fields:
        now = fields.pop("now")
        fields["seconds_ahead"] = None if now is None else now - time.time()
    player = fields.get("player")
    if player and "tz" in player:
        fields["player"] = player | {"tz": str(player["tz"])}
    if fields.get("tz"):
        fields["tz"] = str(fields["tz"])
    if fields.pop("exam", None):
        fields["faults"] = _new_faults(RULES) | {"exam": {"is_resting": False}}
    elif "faults" in fields:
        fields["faults"] = _new_faults(fields["faults"] or [])
    return fields


def _new_faults(rules: list[Json]) -> Json:
    """The random `edition` lets a request in flight see that its rules have been replaced."""
    edition = current_service.entropy(8).hex()
    return {"edition": edition, "rules": [_NEW_RULE | rule for rule in rules]}
