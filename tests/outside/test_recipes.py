"""Examples in the docs that need more than Python."""

import sys

import pytest

from tests.support import ROOT
from tests.support.docs import blocks
from tests.support.served import succeed

pytestmark = pytest.mark.outside


def test_the_sample_clients_recipes(served, tmp_path):
    def example(language):
        [block] = blocks("docs/clients.md", language)
        return block.replace("http://localhost:8000", served.url)

    python = succeed(sys.executable, "-c", example("python"), cwd=ROOT / "clients/python")
    node = succeed(
        "node", "--input-type=module", "-e", example("js"), cwd=ROOT / "clients/web/assets"
    )
    assert python == node == "All 52 cards are face up\n"
