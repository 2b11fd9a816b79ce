"""A scenario's journal: what the client sent, and what became of it."""

import time
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any

import orjson
from flask import Response
from marshmallow.fields import Boolean, Date, DateTime, Float, Integer, List, Raw, String

from ..api.guards.preconditions import IF_MATCH, MOVE_KEY
from ..api.http.context import current_service, request
from ..api.http.fields import read_zone
from ..api.http.headers import REPLAYED, RETRY_AFTER, Header
from ..api.http.parser import has_value
from ..api.http.problems import ProblemError
from ..api.http.replies import Json, Reply, always, show_time, sometimes
from ..engine.daily import today
from ..store.user_tokens import is_user_token
from . import faults, secrets

_LONGEST_TEXT = 300
_LONGEST_BODY = 2048
_LONGEST_SECRET = 64


class SentRequestSchema(Reply):
    number = always(Integer, "Counted from 1, in the order of arrival.")
    time = always(DateTime, "When it arrived, by the scenario's clock.")
    real_time = always(Float, "When it arrived, in seconds since 1970 by the real clock.")
    operation = sometimes(String, "Its operationId, unless it matched no route.")
    caller = sometimes(String, "A label for its `player:`, its app's `user:`, or its `app:`.")
    method = always(String, "Its HTTP method.")
    path = always(String, "From `/v1` on.")
    query = sometimes(String, "What followed the `?`.")
    body = sometimes(Raw, f"As JSON, or as text if it is no JSON or over {_LONGEST_BODY} bytes.")
    idempotency_key = sometimes(String, "That header.")
    if_match = sometimes(String, "That header.")
    fault = sometimes(String, "The fault that struck it.")
    status = sometimes(Integer, "Left out if the client never got one.")
    code = sometimes(String, "That of the problem that the client got.")
    ended_at = sometimes(Float, "When it was answered or given up, in the manner of `real_time`.")
    replayed = always(Boolean, "Whether it was answered from a receipt.")
    applied = always(Boolean, "Whether it created or changed a game.")
    reply_lost = always(Boolean, "Whether the client never got the whole of the service's answer.")
    retry_at = sometimes(Float, "When its `Retry-After` runs out, in the manner of `real_time`.")
    games_shown = sometimes(List, "The ids of the games that the client saw in the answer.", String)
    player_made = sometimes(String, "The `caller` that the token in the answer will have.")
    daily_date = sometimes(Date, "If the scenario has a `tz`: the date of the daily that it got.")
    device_date = sometimes(Date, "Beside that, the date in the scenario's `tz`.")
    date_was_sent = sometimes(Boolean, "Beside that, whether the request named the date.")
    dates_differ_at = sometimes(DateTime, "Beside that, a time when that date is not UTC's.")
    utc_allowed = sometimes(Boolean, "Beside that, true if the scenario has `allow_utc`.")
    version_shown = sometimes(Integer, "The version of the game that the client saw in the answer.")
    furthest_shown = sometimes(Integer, "Beside that, the game's `furthest`.")
    move_count_shown = sometimes(Integer, "Beside that, the game's `move_count`.")
    game_over = sometimes(Boolean, "For a move that reached its game, whether that was then over.")


def sent(number: int, operation: str, arrived: float) -> Json:
    """An entry for this request, which has yet to be answered."""
    entry = {
        "number": number,
        "time": show_time(current_service.clock()),
        "real_time": arrived,
        "operation": operation or None,
        "caller": secrets.caller(),
        "method": request.method[:_LONGEST_TEXT],
        "path": secrets.hidden_in_url(request.path)[:_LONGEST_TEXT],
        "query": secrets.hidden_in_url(_query())[:_LONGEST_TEXT] or None,
        "idempotency_key": _header(MOVE_KEY),
        "if_match": _header(IF_MATCH),
        "body": _body(),
    }
    return {name: value for name, value in entry.items() if value is not None}


def handled(response: Response, fault: str | None) -> Json:
    """What the service did."""
    entry: Json = {
        "replayed": REPLAYED.name in response.headers,
        "applied": faults.changed_a_game(),
        "reply_lost": fault in faults.SPOIL_A_REPLY or faults.resets(fault),
    }
    if fault:
        entry["fault"] = fault
    if request.outcome and "game_id" in (request.view_args or {}):
        entry["game_over"] = request.outcome.game.position.status != "playing"
    return entry


def received(response: Response, fault: str | None) -> Json:
    """What reached the client."""
    if faults.resets(fault):
        return {}
    if fault == "cut-reply":
        return {"status": response.status_code}
    answer = response.get_json(silent=True) or {}
    facts = {"status": response.status_code, "code": answer.get("code")}
    wait = response.headers.get(RETRY_AFTER.name)
    if wait:
        facts["retry_at"] = time.time() + int(wait)
    if response.status_code in (200, 201, 412):
        facts["games_shown"] = _games_shown(answer)
        game = answer.get("game", answer)
        if "version" in game:
            facts |= {f"{name}_shown": game[name] for name in ("version", "furthest", "move_count")}
    if "token" in answer and not is_user_token(answer["token"]):
        facts["player_made"] = secrets.label("player", answer["token"])
    return {name: value for name, value in facts.items() if value not in (None, [])}


def dates(response: Response, operation: str, device_tz: str) -> Json:
    """If a daily was asked for: its date, and the device's."""
    outcome = request.outcome
    if operation == "getDaily" and response.status_code == 200:
        date = response.get_json()["date"]
        was_sent = "date" in request.args
    # A replay has the date on which it was first asked for, and that request has been judged.
    elif operation == "createDailyGame" and outcome and not outcome.replayed:
        date = str(outcome.game.date)
        was_sent = has_value(request.fields.get("date"))
    else:
        return {}
    zone = read_zone(device_tz)
    device_date = today(current_service.clock(), zone).isoformat()
    entry = {"daily_date": date, "device_date": device_date, "date_was_sent": was_sent}
    return entry | _when_dates_differ(zone)


def _when_dates_differ(zone: tzinfo) -> Json:
    """Some zones, such as London's, differ from UTC only in summer."""
    for month in (1, 7):
        midnight = datetime(2027, month, 6, tzinfo=UTC)
        offset = midnight.astimezone(zone).utcoffset()
        if offset:
            return {"dates_differ_at": show_time((midnight - offset / 2).timestamp())}
    return {}


def _query() -> str:
    return request.query_string.decode(errors="replace")


def _header(header: Header) -> str | None:
    text = request.environ.get(header.environ_key)
    return None if text is None else _cut(text, _LONGEST_TEXT)


def _body() -> Any:
    try:
        body = request.body
    except ProblemError:  # it is too large or unfinished, as the route will say
        return None
    text = _cut(body.decode(errors="replace"), _LONGEST_BODY)
    if len(body) <= _LONGEST_BODY:
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            parsed = orjson.loads(text)
            orjson.dumps([[[parsed]]])  # orjson reads deeper nesting than it can write in a journal
            if parsed is not None:
                return parsed
    return text or None


def _cut(text: str, length: int) -> str:
    """A secret that lies across the cut is hidden first."""
    return secrets.hidden(text[: length + _LONGEST_SECRET])[:length]


def _games_shown(answer: Json) -> list[str]:
    game_id = (request.view_args or {}).get("game_id")
    if game_id:
        return [game_id]
    return [game["id"] for game in answer.get("games", [answer]) if "id" in game]
