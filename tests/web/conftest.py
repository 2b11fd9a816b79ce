import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.page import Game

_SAVE = """(saved) => {
  if (location.protocol === "about:" || localStorage.length) return;
  for (const [name, items] of Object.entries(saved)) Object.assign(window[name], items);
}"""


@pytest.fixture
def visit(browser, served):
    """Opens the page on a new device. A script error or a breach of its CSP fails the test."""
    devices = []
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: re.search("Security Policy", m.text) and faults.append(m.text))

    def visit(url=served.url, headers=None, classic=False, saved=None, rigged=True, **device):
        device = {"reduced_motion": "reduce", **device}
        # The client never deals a rigged game again, so a test of that passes `rigged=False`.
        seed = {"Test-Seed": "clock"} if rigged else {}
        context = browser.new_context(extra_http_headers=seed | (headers or {}), **device)
        devices.append(context)
        context.on("page", watch)
        saved = saved or (classic and {"localStorage": {"clock:classic": "true"}})
        if saved:
            context.add_init_script(f"({_SAVE})({json.dumps(saved)})")
        return Game(context.new_page(), served).open(url)

    yield visit
    for context in devices:
        context.close()
    assert faults == []


class _StaticHost(SimpleHTTPRequestHandler):
    """Under /bare it drops a folder's last slash, as some hosts do. Elsewhere it adds one."""

    def do_GET(self):
        if self.path == "/" and hasattr(self.server, "refusal"):
            self.send_response(self.server.refusal)
            self.send_header("Location", "/login")
            self.end_headers()
            return
        if self.path == "/bare/":
            self.send_response(308)
            self.send_header("Location", "/bare")
            self.end_headers()
            return
        if self.path == "/bare":
            self.path = "/bare/index.html"
        super().do_GET()


@pytest.fixture
def static_host(tmp_path):
    """Serves the temporary folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_StaticHost, directory=tmp_path)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture
def other_site(static_host):
    return f"http://localhost:{static_host.server_port}"
