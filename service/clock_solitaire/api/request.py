"""A request's body and headers, read strictly."""

import codecs
import re
from typing import Any

import flask
import gevent
import orjson
from werkzeug.utils import cached_property

from ..games import Rigging
from ..store.games import Attempt
from ..store.names import hashed_id
from .problems import ProblemError, invalid_request

BODY_READ = "clock.body_read"  # in the environ: none of the body is left on the connection
MAX_BODY_BYTES = 16 * 1024
_BODY_SECONDS = 10
_BROKEN_BODY = "The body was cut short, or its chunks are malformed. Send it again, whole."

# Compressing proxies turn a strong ETag into the weak form.
_IF_MATCH = re.compile(r'(?:W/)?"([0-9]{1,15})"|([0-9]{1,15})')
_BEARER = re.compile(r"bearer +([!-~]+)", re.ASCII | re.IGNORECASE)


class Request(flask.Request):
    """Its methods raise ProblemError."""

    # For test mode, which sets the first two and reads the last.
    rigging = Rigging()
    test_now: float | None = None
    changed_a_game = False

    @cached_property  # not functools's, whose lock would queue everyone behind a stalled body
    def fields(self) -> dict[str, Any]:
        """The JSON object in the body. No body is an empty one."""
        body = self._read_body()
        if not body:
            return {}
        if self.environ.get("CONTENT_TYPE") != "application/json":
            charset = self.mimetype_params.get("charset", "utf-8").lower()
            if self.mimetype != "application/json" or charset not in ("utf-8", "utf8"):
                raise ProblemError("unsupported_media_type")
        try:
            # orjson, unlike json, refuses deep nesting, huge numbers and lone surrogates.
            fields = orjson.loads(body.removeprefix(codecs.BOM_UTF8))
        except orjson.JSONDecodeError as error:
            detail = f"The body is not valid JSON: {error}. Send one JSON object in UTF-8."
            raise ProblemError("malformed_json", detail) from None
        if not isinstance(fields, dict):
            raise invalid_request([("body", "Send a JSON object, or no body.")])
        return fields

    def attempt(self, shortest_key: int = 1) -> Attempt | None:
        """The Idempotency-Key, with the route and fields that it was sent for."""
        key = self.environ.get("HTTP_IDEMPOTENCY_KEY")
        if key is None:
            return None
        if len(key) > 1 and key[0] == key[-1] == '"':
            key = key[1:-1]
        if not (shortest_key <= len(key) <= 255 and re.fullmatch("[!-~]+", key)):
            raise ProblemError(
                "invalid_header",
                f"Idempotency-Key must be {shortest_key} to 255 visible ASCII characters on this "
                "route. Send a random UUID.",
            )
        sent = {name: value for name, value in self.fields.items() if value is not None}
        # Receipts hold a digest of this, so it is part of the stored format.
        route = self.path.rstrip("/")
        return Attempt(key, orjson.dumps([route, sent], option=orjson.OPT_SORT_KEYS))

    def expected_version(self) -> int | None:
        """The version in If-Match, or None if any will do."""
        header = self.environ.get("HTTP_IF_MATCH")
        if header is None or header == "*":
            return None
        if not (match := _IF_MATCH.fullmatch(header)):
            raise ProblemError("invalid_header")
        return int(match[1] or match[2])

    def player_id(self) -> str | None:
        """A hash of the bearer token. Nothing past this point sees the token itself."""
        header = self.environ.get("HTTP_AUTHORIZATION")
        if header is None:
            return None
        if not (match := _BEARER.fullmatch(header)):
            raise ProblemError("unauthorized")
        return hashed_id(match[1])

    def _read_body(self) -> bytes:
        unsized = self.environ.get("CONTENT_LENGTH", "") in ("", "0")
        if unsized and "HTTP_TRANSFER_ENCODING" not in self.environ:
            return b""
        length = self.content_length  # None if it is chunked
        if length and length > MAX_BODY_BYTES:
            raise ProblemError("body_too_large")
        try:
            with gevent.Timeout(_BODY_SECONDS, TimeoutError):
                body = self.stream.read(MAX_BODY_BYTES + 1)
        except TimeoutError:
            raise ProblemError("request_timeout") from None
        except Exception:  # each WSGI server has its own errors for broken chunks
            raise ProblemError("malformed_json", _BROKEN_BODY) from None
        if len(body) > MAX_BODY_BYTES:
            raise ProblemError("body_too_large")
        if length and len(body) < length:
            raise ProblemError("malformed_json", _BROKEN_BODY)
        self.environ[BODY_READ] = True
        return body
