"""The Problem reply, and which one answers each exception."""

from flask import Flask
from marshmallow.fields import Integer, List, Nested, String
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from ..logs import describe, redact
from ..metrics import STORE_ERRORS
from ..store.errors import (
    BadTokenError,
    RefusedError,
    TooManyKeysError,
    UnavailableError,
    UnreadableError,
)
from .games.replies import GameSchema, etag, show_game
from .http.context import request
from .http.headers import RETRY_AFTER
from .http.problems import ProblemError, bad_token
from .http.replies import Reply, always, sometimes

_BAD_HEADER = "The Host, Range or Upgrade header cannot be honoured. Mend it or leave it out."
_TOO_MANY_KEYS = (
    "This game has taken 1,000 idempotency keys in 24 hours. Wait for Retry-After seconds, or "
    "start another game. Use `count` to send many taps with one key."
)
_UNREADABLE = (
    "The stored record is damaged, or was written by a newer release. It has been left as it is, "
    "and others are not affected. Start another, or give the operator the X-Request-Id."
)


class FieldErrorSchema(Reply):
    field = always(String, "The name of a field or a query parameter, or `body`.")
    detail = always(String, "What to send instead.")


class ProblemSchema(Reply):
    type = always(String, "A URI that stands for `code`.")
    title = always(String, "A few words, the same for each problem with this code.")
    status = always(Integer, "The HTTP status.")
    detail = always(String, "The cause and the cure, for a developer to read.")
    code = always(String, "Stable: branch on this. More may be added.")
    reason = sometimes(String, "For a token: `unknown`, `deleted`, `merged` or `wrong_user`.")
    errors = sometimes(List, "With `invalid_request`: up to 20 faults.", Nested(FieldErrorSchema))
    game = Nested(GameSchema)


def install(service: Flask) -> None:
    # Naming HTTPException replaces flask-smorest's handler, which has a format of its own.
    for kind in (Exception, HTTPException):
        service.register_error_handler(kind, lambda error: problem_for(error).response())


def problem_for(error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case BadTokenError(reason=reason):
            return bad_token(reason)
        case TooManyKeysError(seconds_to_wait=seconds):
            return ProblemError(error.code, _TOO_MANY_KEYS, {RETRY_AFTER.name: str(seconds)})
        case RefusedError(game=game) if game:
            return ProblemError(error.code, headers=etag(game), game=show_game(game))
        case RefusedError():
            return ProblemError(error.code)
        case NotFound():
            return ProblemError("not_found")
        case MethodNotAllowed():
            allowed = ", ".join(sorted(error.valid_methods or ()))
            return ProblemError("method_not_allowed", headers={"Allow": allowed})
        case HTTPException(code=int(status)) if status < 500:  # werkzeug's own, all about headers
            return ProblemError("invalid_header", _BAD_HEADER)
        case UnavailableError():
            STORE_ERRORS.labels("unavailable").inc()
            request.cause = redact(str(error))
            return ProblemError("store_unavailable")
        case UnreadableError():
            STORE_ERRORS.labels("unreadable").inc()
            request.cause = "a stored record is damaged or in an unknown format"
            return ProblemError("internal_error", _UNREADABLE)
    request.cause = describe(error)
    return ProblemError("internal_error")
