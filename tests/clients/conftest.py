import json
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.page import CHROMIUM, Game

_SAVE = """(saved) => {
  if (location.protocol === "about:" || localStorage.length) return;
  for (const [shelf, items] of Object.entries(saved)) Object.assign(window[shelf], items);
}"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, served):
    """Opens the page on a new device. A script error or a breach of its CSP fails the test."""
    devices = []
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: re.search("Security Policy", m.text) and faults.append(m.text))

    def visit(url=served.url, headers=None, classic=False, saved=None, **device):
        device = {"reduced_motion": "reduce", **device}
        context = browser.new_context(
            extra_http_headers={"Test-Seed": "clock", **(headers or {})}, **device
        )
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
