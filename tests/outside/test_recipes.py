"""Examples in the docs that need more than Python."""

import json
import sys

import pytest

from tests.support import ROOT
from tests.support.docs import blocks
from tests.support.page import CHROMIUM, needs_chromium
from tests.support.served import succeed

pytestmark = pytest.mark.outside


@needs_chromium
def test_the_playwright_recipes(served, tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "app.spec.mjs").write_text("".join(blocks("docs/testing-clients.md", "js")))
    use = {"baseURL": served.url, "launchOptions": {"executablePath": CHROMIUM}}
    config = json.dumps({"use": use, "expect": {"timeout": 20_000}, "timeout": 90_000})
    (tmp_path / "playwright.config.mjs").write_text(f"export default {config}")
    assert "1 passed" in succeed(ROOT / "node_modules/.bin/playwright", "test", cwd=tmp_path)


def test_the_sample_clients_recipes(served, tmp_path):
    def example(language):
        [block] = blocks("docs/clients.md", language)
        return block.replace("http://localhost:8000", served.url)

    python = succeed(sys.executable, "-c", example("python"), cwd=ROOT / "clients/python")
    node = succeed(
        "node", "--input-type=module", "-e", example("js"), cwd=ROOT / "clients/web/assets"
    )
    assert python == node == "All 52 cards are face up\n"


def test_the_front_end_guide_prints_what_it_says(served):
    page = "docs/front-ends.md"
    script = "".join(blocks(page, "js")).replace("http://localhost:8000", served.url)
    assert succeed("node", "--input-type=module", "-e", script) == "".join(blocks(page, "text"))
