"""What every request gets, whatever becomes of it: the base path, an id, CORS and a log line."""

import os
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from apispec import APISpec
from flask import Flask

from ...config import Settings
from ...greenlets import yield_to_ready_requests
from ...logs import log
from ...metrics import LOG_LINES_DROPPED, count_request
from .cors import Cors, Headers
from .headers import CACHE_CONTROL, REQUEST_ID


def install(service: Flask, spec: APISpec, settings: Settings) -> None:
    """Wrap the WSGI app. Unlike Flask's hooks, a wrapper sees every response and costs little."""
    inner = service.wsgi_app
    methods = {method for rule in service.url_map.iter_rules() for method in rule.methods or ()}
    cors = Cors(spec, methods, settings.cors_origins, trusts_any=settings.test_mode)

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = perf_counter()
        environ["PATH_INFO"] = _with_one_slash_first(environ["PATH_INFO"])
        if settings.base_path:
            mount(environ, settings.base_path)
        if settings.trusted_proxies:
            _take_scheme_from_proxy(environ)
        method = environ["REQUEST_METHOD"] if environ["REQUEST_METHOD"] in methods else "OTHER"

        def start(status: str, headers: Headers, *error: Any) -> Callable[[bytes], object]:
            yield_to_ready_requests()
            request_id = os.urandom(8).hex()
            headers.append((REQUEST_ID.name, request_id))
            if environ["PATH_INFO"].startswith("/v1") or status >= "400":
                headers.append((CACHE_CONTROL.name, "no-store"))
            headers += getattr(environ.get("werkzeug.request"), "reply_headers", ())
            headers += cors.for_any_answer(environ)
            _record(environ, request_id, method, int(status[:3]), perf_counter() - began)
            return start_response(status, headers, *error)

        # A preflight passes for any path, so that a page can read the 404 or 405 that follows.
        if method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            start("204 No Content", cors.for_a_preflight(environ))
            return []
        return inner(environ, start)

    service.wsgi_app = middleware  # type: ignore[method-assign]


def mount(environ: WSGIEnvironment, prefix: str) -> None:
    """Put the service under a prefix, which a proxy may or may not have taken off the path."""
    environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "").removesuffix(prefix) + prefix
    if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = _with_one_slash_first(environ["PATH_INFO"].removeprefix(prefix))


def _take_scheme_from_proxy(environ: WSGIEnvironment) -> None:
    """Of several entries, the first is from the proxy that the visitor connected to."""
    scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip().lower()
    if scheme in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme


def _with_one_slash_first(path: str) -> str:
    """The router reads //v1 as /v1, so code that runs before the router must do the same."""
    return "/" + path.lstrip("/")


def _record(
    environ: WSGIEnvironment, request_id: str, method: str, status: int, seconds: float
) -> None:
    request = environ.get("werkzeug.request")  # a preflight has none
    # The route's pattern and never the path, which holds a game's id.
    route = str(getattr(request, "url_rule", None) or "none")
    count_request(method, route, status, seconds)
    facts = {"request_id": request_id, "method": method, "route": route, "status": status}
    facts |= {"duration_ms": round(seconds * 1000, 2), "cause": getattr(request, "cause", None)}
    app = getattr(request, "app", None)
    if app:
        facts["app"] = app.name
    if not log("error" if status >= 500 else "info", "request", **facts):
        LOG_LINES_DROPPED.inc()
