"""Runs the JavaScript client's own tests, which are in tests/javascript."""

import pytest

from tests.support import ROOT, program
from tests.support.served import succeed

HERE = ROOT / "tests/javascript"


@pytest.fixture
def node():
    return program("node", install="apt-get install nodejs")


@pytest.mark.slow
def test_a_thousand_schedules_keep_every_promise(node):
    assert succeed(node, HERE / "simulation.js").startswith("1000 schedules kept")


@pytest.mark.parametrize("name", ["promises", "failures", "offline", "repair", "deals", "formats"])
def test_in_the_simulated_world(node, name):
    assert "# fail 0" in succeed(node, "--test-reporter=tap", HERE / f"{name}.test.js")


@pytest.mark.parametrize(
    "name", ["service", "accounts", pytest.param("exam", marks=pytest.mark.slow)]
)
def test_against_the_real_service(node, served, name):
    command = (node, "--test-reporter=tap", HERE / f"{name}.test.js")
    assert "# fail 0" in succeed(*command, SERVICE_URL=served.url)
