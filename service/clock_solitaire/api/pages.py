"""The web page at /, and what lets it be installed."""

import json
import re
from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, request
from markupsafe import escape
from resvg_py import svg_to_bytes

from ..engine.cards import CENTRE, PILES
from ..pictures import cards
from ..pictures.table import Table
from .http.files import A_DAY, FOR_EVER, send

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the client. A checkout serves the original.
_WEB = _PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parents[1] / "clients/web"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="assets/([\w.]+)">')
_FIRST_SCRIPT = '<script src="assets/boot.js"></script>'
_API_SETTING = 'name="clock-api" content="'
_WORKERS_BLANK = '{ edition: "", files: [] }'
_POLICY = (
    "default-src 'none'; script-src 'self' {script}; style-src {styles}; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors {ancestors}"
)
# A site that is cross-origin isolated may frame only a page that agrees to be.
_FOR_ISOLATED_SITES = {
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "cross-origin",
}
_FRESH_DEAL = Table(face_up=((),) * len(PILES), current_pile=CENTRE)  # it gives nothing away
# What a copy of the page on another host must do without, since the service makes these files.
_MORE_HEAD = """\
  <meta name="clock-worker" content="{root}/sw.js">
  <link rel="manifest" href="{root}/manifest.webmanifest" crossorigin="use-credentials">
  <link rel="apple-touch-icon" href="{root}/icon.png">
  <meta property="og:image" content="{host}{root}/pictures/tables/{fresh_deal}.png">
</head>"""
_ICON_SIZE = 512
_MANIFEST = {
    "name": "Clock Solitaire",
    "short_name": "Clock",
    "start_url": "./",
    "scope": "./",
    "display": "standalone",
    "background_color": "#f4efe3",
    "theme_color": "#17503f",
    "icons": [{"src": "icon.png", "type": "image/png", "sizes": f"{_ICON_SIZE}x{_ICON_SIZE}"}],
}


def install(service: Flask, frame_ancestors: frozenset[str]) -> None:
    client = _WebClient(frame_ancestors)
    service.add_url_rule("/", "page", client.page)
    service.add_url_rule("/index.html", "page", client.page)
    service.add_url_rule("/assets/<path:name>", "asset", client.asset)
    service.add_url_rule("/sw.js", "worker", client.worker)
    service.add_url_rule("/icon.png", "icon", client.icon)
    service.add_url_rule("/manifest.webmanifest", "manifest", _manifest)


class _WebClient:
    """Its files as they were when the worker started."""

    def __init__(self, frame_ancestors: frozenset[str]) -> None:
        folder = _WEB / "assets"
        files = sorted(file for file in folder.rglob("*") if file.suffix in _MEDIA_TYPES)
        assets = {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}
        html = (_WEB / "index.html").read_text("utf-8")
        self._assets = assets
        # It changes with any file, so that a browser can keep each edition for ever.
        self._edition = sha256(repr([html, assets, cards.sheet()]).encode()).hexdigest()[:12]

        # Pasted in, these leave the browser's few connections to the scripts, and always arrive.
        styles = [assets[name] for name in _STYLE_SHEET.findall(html)]
        html = _STYLE_SHEET.sub(lambda link: f"<style>{assets[link[1]]}</style>", html)
        self._html = html.replace(_FIRST_SCRIPT, f"<script>{assets['boot.js']}</script>")
        self._headers = {
            "Referrer-Policy": "no-referrer",
            "Content-Security-Policy": _policy(assets["boot.js"], styles, frame_ancestors),
        }
        if frame_ancestors:
            self._headers |= _FOR_ISOLATED_SITES

        loaded = [name for name in assets if name != "boot.js" and not name.endswith(".css")]
        kept = ["pictures/cards.svg", *(f"assets/{self._edition}/{name}" for name in loaded)]
        filled_in = json.dumps({"edition": self._edition, "files": kept})
        self._worker = (_WEB / "sw.js").read_text("utf-8").replace(_WORKERS_BLANK, filled_in)

    def page(self) -> Response:
        html = _rebased(self._html, request.host_url, request.script_root, self._edition)
        response = send(html, "text/html")
        response.headers.update(self._headers)
        return response

    def asset(self, name: str) -> Response:
        # During an upgrade another edition may be asked for, and must not be cached as this one.
        bare_name = name.removeprefix(f"{self._edition}/")
        if bare_name not in self._assets:
            abort(404)
        seconds = 0 if bare_name == name else FOR_EVER
        return send(self._assets[bare_name], _MEDIA_TYPES[Path(name).suffix], seconds)

    def worker(self) -> Response:
        return send(self._worker, "text/javascript")

    def icon(self) -> Response:
        return send(_as_png(self._assets["icon.svg"]), "image/png", A_DAY)


def _manifest() -> Response:
    return send(json.dumps(_MANIFEST), "application/manifest+json")


def _policy(script: str, styles: list[str], frame_ancestors: frozenset[str]) -> str:
    ancestors = ["'self'" if each == "self" else each for each in sorted(frame_ancestors)]
    return _POLICY.format(
        script=_allowed(script),
        styles=" ".join(map(_allowed, styles)),
        ancestors=" ".join(ancestors) or "'none'",
    )


def _allowed(pasted: str) -> str:
    return f"'sha256-{b64encode(sha256(pasted.encode()).digest()).decode()}'"


@lru_cache(maxsize=16)  # a service has one root, and in test mode one more for each scenario
def _rebased(html: str, host_url: str, script_root: str, edition: str) -> str:
    """Links are made absolute, since a proxy may have dropped the slash after a base path."""
    root = quote(script_root)
    host = escape(host_url.rstrip("/"))
    html = html.replace('"assets/', f'"{root}/assets/{edition}/')
    html = html.replace(_API_SETTING, _API_SETTING + root)
    more_head = _MORE_HEAD.format(root=root, host=host, fresh_deal=_FRESH_DEAL.code)
    return html.replace("</head>", more_head)


@cache
def _as_png(svg: str) -> bytes:
    return svg_to_bytes(svg, width=_ICON_SIZE, skip_system_fonts=True)
