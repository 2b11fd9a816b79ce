"""Errors as RFC 9457 problem documents, each naming its cause and its cure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from flask import Response

from .headers import AUTHENTICATE, ETAG, RATE_LEFT, RATE_POLICY, RETRY_AFTER, Header
from .replies import respond

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 20
# In bytes. Each fault stands twice in an answer, which is to stay under 8 KB.
_ROOM_FOR_FAULTS = 3900
_LONGEST_FIELD = 64
_LONGEST_DETAIL = 1600


class Kind(NamedTuple):
    status: int
    title: str
    detail: str
    headers: Sequence[Header] = ()


RESEND = "The change may or may not have been made, so resend it with the same Idempotency-Key."
# fmt: off
KINDS = {
    "malformed_json": Kind(400, "Malformed JSON",
        "The body is not valid JSON. Send one JSON object in UTF-8, or no body."),
    "invalid_header": Kind(400, "Invalid header",
        'If-Match is malformed. Send the ETag that you last saw, such as "3", or *.'),
    "unauthorized": Kind(401, "Token or key not accepted",
        "This needs a player's token, and got none that it knows. Send Authorization: Bearer "
        "<token>, with a token from POST /v1/players.", [AUTHENTICATE]),
    "game_not_found": Kind(404, "Game not found",
        "No game has this id. It may have expired or been deleted. Check the id, or start "
        "another game with POST /v1/games."),
    "not_found": Kind(404, "No such route",
        "Nothing is served at this path. /docs lists the routes."),
    "method_not_allowed": Kind(405, "Method not allowed",
        "This route does not take this method. Use one that the Allow header lists."),
    "request_timeout": Kind(408, "Request timed out",
        "The body had not arrived after 10 seconds. Send the request again."),
    "game_over": Kind(409, "The game is over",
        "The fourth king has been turned. Undo a move, or start another game."),
    "nothing_to_undo": Kind(409, "Nothing to undo",
        "No card is face up. Turn one first."),
    "version_mismatch": Kind(412, "The game has changed",
        "The game is not at the version in If-Match. Show the `game` in this answer, and use "
        "its version next.", [ETAG]),
    "body_too_large": Kind(413, "Body too large",
        "The body is over 16 KiB. Send only the fields that the route takes."),
    "unsupported_media_type": Kind(415, "The body must be JSON",
        "The body is not marked as JSON in UTF-8. Add the header Content-Type: application/json."),
    "invalid_request": Kind(422, "Invalid request",
        "count: Send a whole number from 1 to 52."),
    "idempotency_key_reused": Kind(422, "Idempotency key reused",
        "This Idempotency-Key was used with another route or other fields. Make a new key for "
        "each new request."),
    "daily_not_open": Kind(422, "That daily is not open",
        "Dailies run from 2000-01-01 to today at UTC+14. Choose a date in that range, or leave "
        "it out for today's."),
    "rate_limited": Kind(429, "Too many requests",
        "This address has made too many new games or players. Wait for Retry-After seconds.",
        [RETRY_AFTER, RATE_POLICY, RATE_LEFT]),
    "internal_error": Kind(500, "Internal error",
        f"The service has a fault; give its operator the X-Request-Id. {RESEND}"),
    "store_unavailable": Kind(503, "The store is unavailable",
        f"Redis is down, slow or full. Wait for Retry-After seconds. {RESEND}", [RETRY_AFTER]),
    "test_mode_off": Kind(403, "Test mode is off",
        "The request has a Test-* header. Remove it, or start the service with --test-mode."),
    "reply_lost": Kind(504, "Reply lost",
        f"A test's fault, lost-reply, threw the answer away. {RESEND}"),
}
# fmt: on
_BAD_TOKENS = {
    "unknown": "The service does not know this token. For a guest's token that once worked, send "
    "PUT /v1/players/me. A user token may be expired or revoked, so ask your app for another.",
    "deleted": "This token's player was deleted. Erase what the device holds for that player.",
    "merged": "This token's player was merged into another. Use that player's token.",
    "wrong_user": "This token is not for the user in Clock-User. Get a token for that user, and "
    "send the same id that the app sent when it made the token.",
}
_USUAL_VALUES = [(AUTHENTICATE, "Bearer"), (RETRY_AFTER, "1")]


class ProblemError(Exception):
    """Raise it anywhere in a request to answer with that problem."""

    def __init__(
        self,
        code: str,
        detail: str | None = None,
        headers: dict[str, str] | None = None,
        **members: Any,
    ) -> None:
        status, title, usual_detail, sent = KINDS[code]
        usual_headers = {header.name: value for header, value in _USUAL_VALUES if header in sent}
        self.headers = usual_headers | (headers or {})
        self.document = {
            "type": f"urn:clock-solitaire:problem:{code}",
            "title": title,
            "status": status,
            "detail": detail or usual_detail,
            "code": code,
            **members,
        }

    def response(self) -> Response:
        return respond(self.document, self.document["status"], self.headers, MEDIA_TYPE)


def bad_token(reason: str, detail: str | None = None) -> ProblemError:
    return ProblemError("unauthorized", detail or _BAD_TOKENS[reason], reason=reason)


def invalid_request(errors: list[tuple[str, str]]) -> ProblemError:
    """From pairs of a field and what is wrong with it. The answer is small whatever was sent."""
    named = []
    room = _ROOM_FOR_FAULTS
    for field, detail in errors[:_MOST_FAULTS]:
        fault = {"field": _cut(field, _LONGEST_FIELD), "detail": _cut(detail, _LONGEST_DETAIL)}
        room -= len(orjson.dumps(fault))
        if room < 0:
            break
        named.append(fault)
    sentences = [f"{fault['field']}: {fault['detail']}" for fault in named]
    if len(errors) > len(named):
        sentences.append(f"And {len(errors) - len(named)} more.")
    return ProblemError("invalid_request", " ".join(sentences), errors=named)


def _cut(text: str, most_bytes: int) -> str:
    """Shorten the text to fit `most_bytes` of JSON, in which a character may take six bytes."""
    if len(orjson.dumps(text)) <= most_bytes:
        return text
    text = text[:most_bytes]
    while len(orjson.dumps(f"{text}...")) > most_bytes:
        text = text[:-1]
    return f"{text}..."
