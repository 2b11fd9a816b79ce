"""The files of the web page, made ready for a browser. The service or a static host serves them."""

import json
import re
from base64 import b64encode
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from markupsafe import escape
from resvg_py import svg_to_bytes

from ..engine.cards import CENTRE, PILES
from ..pictures import cards
from ..pictures.table import Table

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the clients' sources. A checkout serves the originals.
_IN_WHEEL = _PACKAGE / "clients"
_CLIENTS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "clients"
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="assets/([\w.-]+)">')
_PLAIN_SCRIPT = re.compile(r'<script src="assets/([\w.-]+)"></script>')
_MODULE = re.compile(r'<script type="module" src="assets/([\w.-]+)"></script>')
_IMPORT = re.compile(r'^(?:import|}) .*"\./([\w.-]+)";', re.MULTILINE)
_WORKERS_BLANK = '{ revision: "", pageHash: "", files: {} }'
_POLICY = (
    "default-src 'none'; script-src 'self' {scripts}; style-src {styles}; img-src {sources}; "
    "connect-src {sources}; manifest-src 'self'; base-uri 'self'; form-action 'none'"
)
_FRESH_DEAL = Table(face_up=((),) * len(PILES), current_pile=CENTRE)  # a picture with no spoiler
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


class PageFiles:
    """One revision of the page: its sources as they were when this object was made."""

    manifest = json.dumps(_MANIFEST)

    def __init__(self) -> None:
        html = (_CLIENTS / "web/index.html").read_text("utf-8")
        self._worker = (_CLIENTS / "web/sw.js").read_text("utf-8")
        self.assets = _read_assets()
        html = _MODULE.sub(lambda tag: tag[0] + self._preloads(tag[1]), html)
        # The revision changes with any file, so a browser can keep each asset for ever.
        self.revision = sha256(repr([html, self._worker, self.assets]).encode()).hexdigest()[:12]

        # Inlining these leaves the browser's few connections free for the modules.
        self._styles = [self.assets.pop(name) for name in _STYLE_SHEET.findall(html)]
        self._scripts = [self.assets.pop(name) for name in _PLAIN_SCRIPT.findall(html)]
        styles = iter(self._styles)
        scripts = iter(self._scripts)
        html = _STYLE_SHEET.sub(lambda _: f"<style>{next(styles)}</style>", html)
        self._html = _PLAIN_SCRIPT.sub(lambda _: f"<script>{next(scripts)}</script>", html)

        self._hashes = {
            f"assets/{self.revision}/{name}": _hash(text) for name, text in self.assets.items()
        }

    def worker(self, html: str) -> str:
        """The service worker, which caches the page only if it arrives as exactly that HTML."""
        facts = {"revision": self.revision, "pageHash": _hash(html), "files": self._hashes}
        return self._worker.replace(_WORKERS_BLANK, json.dumps(facts))

    def html(self, folder: str, api: str, service_url: str) -> str:
        """`folder` begins each link to a file, and `api` is the address that the page calls."""
        preview = f"{service_url}/pictures/tables/{_FRESH_DEAL.code}.png"
        html = self._html.replace('"assets/', f'"{folder}assets/{self.revision}/')
        html = html.replace('href="./', f'href="{folder}')
        html = html.replace('"clock-api" content="', f'"clock-api" content="{escape(api)}')
        return html.replace('"og:image" content="', f'"og:image" content="{escape(preview)}')

    def policy(self, api_origin: str = "") -> str:
        """The Content-Security-Policy. Give the service's origin if it is not the page's own."""
        return _POLICY.format(
            scripts=" ".join(map(_hash_source, self._scripts)),
            styles=" ".join(map(_hash_source, self._styles)),
            sources=f"'self' {api_origin}".strip(),
        )

    def _preloads(self, module: str) -> str:
        """Links to all that a module imports, so that a slow link fetches those files at once."""
        names = [module]
        for name in names:
            imported = _IMPORT.findall(self.assets.get(name, ""))
            names += [each for each in dict.fromkeys(imported) if each not in names]
        return "".join(f'\n  <link rel="modulepreload" href="assets/{n}">' for n in names[1:])

    @cached_property
    def icon(self) -> bytes:
        """As a PNG."""
        return svg_to_bytes(self.assets["icon.svg"], width=_ICON_SIZE, skip_system_fonts=True)


def _read_assets() -> dict[str, str]:
    assets = {"cards.svg": cards.sheet()}
    for file in sorted((_CLIENTS / "web/assets").iterdir()):
        if file.suffix in MEDIA_TYPES:
            assets[file.name] = file.read_text("utf-8")
    assets["library.js"] = (_CLIENTS / "web/library.min.js").read_text("utf-8")
    return assets


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _hash_source(inline: str) -> str:
    return f"'{_hash(inline)}'"
