"""The routes that serve the web page at /."""

from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, request
from werkzeug.exceptions import NotFound

from ..api.errors import problem_for
from .caching import A_DAY, FOR_EVER, send
from .page_files import MEDIA_TYPES, PageFiles

# A site that is cross-origin isolated may frame only a page that sends these.
_FOR_ISOLATED_SITES = {
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "cross-origin",
}
_API_PATHS = ("/v1", "/test")
_NO_SUCH_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>There is no such page</title>
<h1>There is no such page</h1>
<p><a href="{home}">Play Clock Solitaire</a>,
or <a href="{home}?daily=today">today&rsquo;s daily</a>.
"""


def install(service: Flask, frame_ancestors: frozenset[str]) -> None:
    files = PageFiles()
    headers = _page_headers(files, frame_ancestors)

    def html() -> str:
        # Links are absolute, since a proxy may have dropped the slash after a base path.
        root = quote(request.script_root)
        return files.html(f"{root}/", api=root, service_url=request.host_url.rstrip("/") + root)

    @service.get("/")
    @service.get("/index.html")
    def page() -> Response:
        response = send(html(), "text/html")
        response.headers.update(headers)
        return response

    @service.get("/assets/<path:name>")
    def asset(name: str) -> Response:
        # During an upgrade another revision may be asked for, and must not be cached as this one.
        bare_name = name.removeprefix(f"{files.revision}/")
        if bare_name not in files.assets:
            abort(404)
        seconds = 0 if bare_name == name else FOR_EVER
        return send(files.assets[bare_name], MEDIA_TYPES[Path(name).suffix], seconds)

    @service.get("/sw.js")
    def worker() -> Response:
        return send(files.worker(html()), "text/javascript")

    @service.get("/icon.png")
    def icon() -> Response:
        return send(files.icon, "image/png", A_DAY)

    @service.get("/manifest.webmanifest")
    def manifest() -> Response:
        return send(files.manifest, "application/manifest+json")

    @service.errorhandler(NotFound)
    def not_found(error: NotFound) -> Response:
        wanted = request.accept_mimetypes.best_match(["application/json", "text/html"])
        if wanted != "text/html" or request.path.startswith(_API_PATHS):
            return problem_for(error).response()
        html = _NO_SUCH_PAGE.format(home=f"{quote(request.script_root)}/")
        return Response(html, 404, {"Cache-Control": "no-store"}, mimetype="text/html")


def _page_headers(files: PageFiles, frame_ancestors: frozenset[str]) -> dict[str, str]:
    ancestors = ["'self'" if each == "self" else each for each in sorted(frame_ancestors)]
    allowed = " ".join(ancestors) or "'none'"
    headers = {"Content-Security-Policy": f"{files.policy()}; frame-ancestors {allowed}"}
    return headers | _FOR_ISOLATED_SITES if frame_ancestors else headers
