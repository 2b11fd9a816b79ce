"""A request's body, read strictly."""

import codecs
import re
from collections.abc import Callable, Sequence
from typing import Any

import flask
import orjson
from werkzeug.utils import cached_property

from ...greenlets import deadline
from ...store.apps import App
from ...store.game_store import Attempt, Outcome
from .problems import ProblemError, invalid_request

View = Callable[..., flask.Response]

BODY_READ = "clock.body_read"  # in the environ: none of the body is left on the connection
BODY_PROBLEMS = ["malformed_json", "request_timeout", "body_too_large", "unsupported_media_type"]
MAX_BODY_BYTES = 16 * 1024
_LARGE_BODY_BYTES = 128 * 1024  # 100 of the longest ids, even if each character is escaped
_BODY_SECONDS = 10
# What Go, Java, Lua, PHP and shells send when they have nothing to say.
_NO_BODY = re.compile(rb"\s*+(null|\[\s*+\])?\s*+")
_BROKEN_BODY = "The body was cut short, or its chunks are malformed. Send it again, whole."


def takes_large_body(view: View) -> View:
    vars(view)["most_body_bytes"] = _LARGE_BODY_BYTES
    return view


class Request(flask.Request):
    # What the guards have read from this request.
    attempt: Attempt | None = None
    version: int | None = None
    app: App | None = None
    player_id = ""
    user_id = ""
    # What became of this request.
    outcome: Outcome | None = None
    reply_headers: Sequence[tuple[str, str]] = ()
    cause: str | None = None  # of a failure, for the log
    _body: bytes | ProblemError | None = None

    @cached_property  # functools's has a lock, so one stalled body would block every request
    def fields(self) -> dict[str, Any]:
        """The JSON object in the body. No body is an empty one. Raises ProblemError."""
        body = self.body.removeprefix(codecs.BOM_UTF8)
        if _NO_BODY.fullmatch(body):
            return {}
        try:
            # orjson, unlike json, refuses deep nesting, huge numbers and lone surrogates.
            fields = orjson.loads(body)
        except orjson.JSONDecodeError as error:
            encoding = self.content_encoding or "identity"
            if encoding.lower() != "identity":
                detail = f"The body has Content-Encoding {encoding!r:.40}. Send it uncompressed."
                raise ProblemError("unsupported_media_type", detail) from None
            self._check_marked_as_json(body)
            detail = f"The body is not valid JSON: {error}. Send one JSON object in UTF-8."
            raise ProblemError("malformed_json", detail) from None
        self._check_marked_as_json(body)
        if not isinstance(fields, dict):
            raise invalid_request([("body", "Send a JSON object, or no body.")])
        return fields

    @property
    def body(self) -> bytes:
        """The stream can be read only once, so a failure is cached too. Raises ProblemError."""
        if self._body is None:
            try:
                self._body = self._read_body()
            except ProblemError as problem:
                self._body = problem
        if isinstance(self._body, ProblemError):
            raise self._body
        return self._body

    def _check_marked_as_json(self, body: bytes) -> None:
        if self.environ.get("CONTENT_TYPE") != "application/json":
            charset = self.mimetype_params.get("charset", "utf-8").lower()
            # Older Java stacks name Latin-1, which agrees with UTF-8 on plain ASCII.
            readable = charset in ("utf-8", "utf8") or (body.isascii() and b"\0" not in body)
            if self.mimetype != "application/json" or not readable:
                raise ProblemError("unsupported_media_type")

    def _read_body(self) -> bytes:
        unsized = self.environ.get("CONTENT_LENGTH", "") in ("", "0")
        if unsized and "HTTP_TRANSFER_ENCODING" not in self.environ:
            return b""
        view = flask.current_app.view_functions.get(self.endpoint or "")
        most_bytes = getattr(view, "most_body_bytes", MAX_BODY_BYTES)
        length = self.content_length  # None if it is chunked
        if length and length > most_bytes:
            raise _too_large(most_bytes)
        try:
            with deadline(_BODY_SECONDS):
                body = self.stream.read(most_bytes + 1)
        except TimeoutError:
            raise ProblemError("request_timeout") from None
        except Exception:  # each WSGI server has its own errors for broken chunks
            raise ProblemError("malformed_json", _BROKEN_BODY) from None
        if len(body) > most_bytes:
            raise _too_large(most_bytes)
        if length and len(body) < length:
            raise ProblemError("malformed_json", _BROKEN_BODY)
        self.environ[BODY_READ] = True
        return body


def _too_large(most_bytes: int) -> ProblemError:
    detail = f"The body is over {most_bytes // 1024} KiB. Send only what the route takes."
    return ProblemError("body_too_large", detail)
