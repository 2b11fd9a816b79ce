"""Examples in the docs that need more than Python."""

import pytest

from tests.support import ROOT
from tests.support.docs import blocks
from tests.support.served import succeed

pytestmark = pytest.mark.outside


def test_the_recipe_for_api_js(served):
    [block] = blocks("docs/clients.md", "js")
    script = block.replace("http://localhost:8000", served.url)
    printed = succeed("node", "--input-type=module", "-e", script, cwd=ROOT / "clients/web/assets")
    assert printed == "All 52 cards are face up\n"
