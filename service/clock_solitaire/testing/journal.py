"""A scenario's journal: what the client sent, and what became of it."""

import re
import time
from contextlib import suppress

import orjson
from flask import Response
from marshmallow.fields import Boolean, DateTime, Float, Integer, List, Raw, String

from ..api.guards.preconditions import IF_MATCH, MOVE_KEY
from ..api.http.context import current_service, request
from ..api.http.headers import REPLAYED, RETRY_AFTER
from ..api.http.problems import ProblemError
from ..api.http.replies import Json, Reply, always, show_time, sometimes
from . import faults

_LONGEST_TEXT = 300
_LONGEST_BODY = 2048
_SECRET = re.compile("(clock_)?[0-9a-f]{32,}")  # a token or a client key, put in a URL by mistake


class SentRequestSchema(Reply):
    number = always(Integer, "Counted from 1, in the order of arrival.")
    time = always(DateTime, "When it arrived, by the scenario's clock.")
    real_time = always(Float, "When it arrived, in seconds since 1970 by the real clock.")
    operation = sometimes(String, "Its operationId, unless it matched no route.")
    method = always(String, "Its HTTP method.")
    path = always(String, "From `/v1` on.")
    query = sometimes(String, "What followed the `?`.")
    body = sometimes(Raw, f"As JSON, or as text if it is no JSON or over {_LONGEST_BODY} bytes.")
    idempotency_key = sometimes(String, "That header.")
    if_match = sometimes(String, "That header.")
    fault = sometimes(String, "The fault that struck it.")
    status = sometimes(Integer, "Left out if the client never got one.")
    replayed = always(Boolean, "Whether it was answered from a receipt.")
    applied = always(Boolean, "Whether it created or changed a game.")
    reply_lost = always(Boolean, "Whether the client never got the whole of the service's answer.")
    retry_at = sometimes(Float, "When its `Retry-After` runs out, in the manner of `real_time`.")
    games_shown = sometimes(List, "The ids of the games that the client saw in the answer.", String)


def sent(number: int, operation: str, arrived: float) -> Json:
    """An entry for this request, which has yet to be answered."""
    texts = {
        "operation": operation or None,
        "method": request.method,
        "path": request.path,
        "query": _SECRET.sub("[hidden]", request.query_string.decode(errors="replace")) or None,
        "idempotency_key": request.environ.get(MOVE_KEY.environ_key),
        "if_match": request.environ.get(IF_MATCH.environ_key),
    }
    return {
        "number": number,
        "time": show_time(current_service.clock()),
        "real_time": arrived,
        **{name: text[:_LONGEST_TEXT] for name, text in texts.items() if text is not None},
        **_body(),
    }


def handled(response: Response, fault: str | None) -> Json:
    """What the service did."""
    return {
        "replayed": REPLAYED.name in response.headers,
        "applied": faults.changed_a_game(),
        "reply_lost": fault in (*faults.SPOIL_A_REPLY, *faults.RESET),
        **({"fault": fault} if fault else {}),
    }


def received(response: Response, fault: str | None) -> Json:
    """What reached the client."""
    if fault in faults.RESET:
        return {}
    entry: Json = {"status": response.status_code}
    wait = response.headers.get(RETRY_AFTER.name)
    if wait:
        entry["retry_at"] = time.time() + int(wait)
    shown = [] if fault in faults.SPOIL_A_REPLY else _games_shown(response)
    if shown:
        entry["games_shown"] = shown
    return entry


def _body() -> Json:
    try:
        body = request.body
    except ProblemError:  # it is too large or unfinished, as the route will say
        return {}
    if 0 < len(body) <= _LONGEST_BODY:
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            parsed = orjson.loads(body)
            orjson.dumps([[[parsed]]])  # orjson reads deeper nesting than it can write in a journal
            if parsed is not None:
                return {"body": parsed}
    return {"body": body[:_LONGEST_BODY].decode(errors="replace")} if body else {}


def _games_shown(response: Response) -> list[str]:
    if response.status_code not in (200, 201, 412):
        return []
    game_id = (request.view_args or {}).get("game_id")
    if game_id:
        return [game_id]
    answer = response.get_json(silent=True) or {}
    return [game["id"] for game in answer.get("games", [answer]) if "id" in game]
