"""Pages for people: the web client at / and the API's reference at /docs."""

import re
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, request
from flask_swagger_ui.flask_swagger_ui import get_swaggerui_blueprint

from .http.files import FOR_EVER, send

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the client. A checkout serves the original.
_WEB = _PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parents[1] / "clients/web"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="assets/([\w.]+)">')
_API_SETTING = 'name="clock-api" content="'
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src {styles}; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {ancestors}"
)
_SWAGGER_UI: dict[str, object] = {
    "app_name": "Clock Solitaire API",
    "layout": "BaseLayout",
    "displayOperationId": True,
    "validatorUrl": None,  # it would call out to the internet
    "oauth2RedirectUrl": "",  # it would copy the Host header into a script
}


def install(service: Flask, frame_ancestors: frozenset[str]) -> None:
    client = _WebClient(frame_ancestors)
    service.add_url_rule("/", "page", client.page)
    service.add_url_rule("/assets/<name>", "asset", client.asset)
    service.add_url_rule("/assets/<edition>/<name>", "asset", client.asset)
    docs = get_swaggerui_blueprint("/docs", "/openapi.json", _SWAGGER_UI)
    docs.after_request(_rebase_docs)
    service.register_blueprint(docs)


class _WebClient:
    """Its files as they were when the worker started."""

    def __init__(self, frame_ancestors: frozenset[str]) -> None:
        files = sorted(file for file in (_WEB / "assets").iterdir() if file.suffix in _MEDIA_TYPES)
        self._assets = {file.name: file.read_text("utf-8") for file in files}
        # It changes with any asset, so that a browser can keep each edition for ever.
        self._edition = sha256(repr(self._assets).encode()).hexdigest()[:12]

        html = (_WEB / "index.html").read_text("utf-8")
        # Pasted in, the style sheets leave the browser's few connections to the scripts.
        self._html = _STYLE_SHEET.sub(lambda link: f"<style>{self._assets[link[1]]}</style>", html)
        styles = [self._assets[name] for name in _STYLE_SHEET.findall(html)]
        self._policy = _policy(styles, frame_ancestors)

    def page(self) -> Response:
        response = send(_rebased(self._html, request.script_root, self._edition), "text/html")
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["Content-Security-Policy"] = self._policy
        return response

    def asset(self, name: str, edition: str | None = None) -> Response:
        # During an upgrade another edition may be asked for, and must not be cached as this one.
        if name not in self._assets or edition not in (None, self._edition):
            abort(404)
        media_type = _MEDIA_TYPES[Path(name).suffix]
        return send(self._assets[name], media_type, seconds=FOR_EVER if edition else 0)


def _policy(styles: list[str], frame_ancestors: frozenset[str]) -> str:
    digests = [b64encode(sha256(style.encode()).digest()).decode() for style in styles]
    ancestors = ["'self'" if each == "self" else each for each in sorted(frame_ancestors)]
    return _POLICY.format(
        styles=" ".join(f"'sha256-{digest}'" for digest in digests),
        ancestors=" ".join(ancestors) or "'none'",
    )


@lru_cache(maxsize=16)  # a service has one root, and in test mode one more for each scenario
def _rebased(html: str, script_root: str, edition: str) -> str:
    """Links are made absolute, since a proxy may have dropped the slash after a base path."""
    root = quote(script_root)
    html = html.replace('"assets/', f'"{root}/assets/{edition}/')
    return html.replace(_API_SETTING, _API_SETTING + root)


def _rebase_docs(response: Response) -> Response:
    if response.mimetype == "text/html" and not response.direct_passthrough:  # not a mere file
        html = response.get_data(as_text=True)
        response.set_data(html.replace('"/', f'"{quote(request.script_root)}/'))
    return response
