"""Runs the JavaScript client's own tests, which are in tests/javascript."""

import re

import pytest

from tests.support import ROOT, program
from tests.support.served import succeed

HERE = ROOT / "tests/javascript"
KINDS = ["tabsOfOneDevice", "oneTabAtATime", "twoDevices", "pairOfEvents", "anyCalls"]


@pytest.fixture
def node():
    return program("node", install="apt-get install nodejs")


def test_every_kind_of_schedule_is_run():
    [listed] = re.findall(r"const KINDS = {(.*?)}", (HERE / "simulation.js").read_text(), re.DOTALL)
    assert re.findall(r"\w+", listed) == KINDS


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_schedule_keeps_every_promise(node, kind):
    assert "schedules kept every promise" in succeed(node, HERE / "simulation.js", kind)


@pytest.mark.parametrize(
    "name",
    ["promises", "failures", "offline", "repair", "people", "time", "deals", "formats", "rules"],
)
def test_in_the_simulated_world(node, name):
    assert "# fail 0" in succeed(node, "--test-reporter=tap", HERE / f"{name}.test.js")


@pytest.mark.parametrize(
    "name",
    [
        "accounts",
        pytest.param("service", marks=pytest.mark.slow),
        pytest.param("exam", marks=pytest.mark.slow),
    ],
)
def test_against_the_real_service(node, served, name):
    command = (node, "--test-reporter=tap", HERE / f"{name}.test.js")
    assert "# fail 0" in succeed(*command, SERVICE_URL=served.url)


@pytest.mark.slow
def test_this_client_takes_over_from_release_2(node, served, release_2):
    command = (node, "--test-reporter=tap", HERE / "upgrade.test.js")
    assert "# fail 0" in succeed(*command, SERVICE_URL=served.url, RELEASE=release_2)


@pytest.mark.slow
def test_this_client_and_the_latest_releases_read_each_others_storage(node, served, release):
    command = (node, "--test-reporter=tap", HERE / "rollback.test.js")
    assert "# fail 0" in succeed(*command, SERVICE_URL=served.url, RELEASE=release)
