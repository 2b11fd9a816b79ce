"""What every request gets, whatever becomes of it: an id, CORS, a log line and a count."""

import os
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from ..logs import log
from ..metrics import count_request

CAUSE = "clock.cause"  # in the environ: why the request failed, for the log

Headers = list[tuple[str, str]]

_METHODS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Allow, ETag, Idempotent-Replayed, Location, RateLimit, RateLimit-Policy, Retry-After, "
    "WWW-Authenticate, X-Request-Id",
)
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", ", ".join(_METHODS)),
    (
        "Access-Control-Allow-Headers",
        # The wildcard admits tracing headers and the like, but never covers Authorization.
        "Authorization, Content-Type, Idempotency-Key, If-Match, Test-Ends-On-Move, Test-Fault, "
        "Test-Now, Test-Seed, X-Request-Id, *",
    ),
    ("Access-Control-Max-Age", "86400"),
]


def install(app: Flask, origins: frozenset[str]) -> None:
    """Wraps the WSGI app, which unlike Flask's hooks sees every answer and costs little."""
    flask_app = app.wsgi_app

    def envelope(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()

        def start(status: str, headers: Headers, *error: Any) -> Callable[[bytes], object]:
            request_id = os.urandom(8).hex()
            headers.append(("X-Request-Id", request_id))
            if environ["PATH_INFO"].startswith("/v1"):
                headers.append(("Cache-Control", "no-store"))
            headers += _cors(origins, environ)
            _record(environ, request_id, int(status[:3]), perf_counter() - began)
            return start_response(status, headers, *error)

        # Passed for any path, so that a page can read the 404 or 405 that follows.
        if "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ and _method(environ) == "OPTIONS":
            start("204 No Content", [*_PREFLIGHT])
            return []
        return flask_app(environ, start)

    app.wsgi_app = envelope  # type: ignore[method-assign]


def _cors(origins: frozenset[str], environ: WSGIEnvironment) -> Headers:
    if "*" in origins:
        return [("Access-Control-Allow-Origin", "*"), _EXPOSED]
    if (origin := environ.get("HTTP_ORIGIN")) in origins:
        return [("Access-Control-Allow-Origin", origin), _EXPOSED, ("Vary", "Origin")]
    return [("Vary", "Origin")]


def _method(environ: WSGIEnvironment) -> str:
    return method if (method := environ["REQUEST_METHOD"]) in _METHODS else "OTHER"


def _record(environ: WSGIEnvironment, request_id: str, status: int, seconds: float) -> None:
    # The route's pattern and never the path, which holds a game's id.
    rule = getattr(environ.get("werkzeug.request"), "url_rule", None)
    route = rule.rule if rule else "none"
    method = _method(environ)
    count_request(method, route, status, seconds)
    log(
        "error" if status >= 500 else "info",
        "request",
        request_id=request_id,
        method=method,
        route=route,
        status=status,
        duration_ms=round(seconds * 1000, 2),
        **({"cause": environ[CAUSE]} if CAUSE in environ else {}),
    )
