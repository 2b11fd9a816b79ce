import sys

import pytest

from tests.support.served import run, succeed

pytestmark = pytest.mark.slow
PROJECT = """
import json
from urllib.request import Request, urlopen

import pytest

urls = set()

@pytest.mark.parametrize("moves", ["4", "20", "51", "52"])
def test_a_game(clock_service, moves):
    urls.add(clock_service)
    request = Request(f"{clock_service}/v1/games", b"", {"Test-Ends-On-Move": moves})
    game = json.load(urlopen(request))
    listed = json.load(urlopen(f"{clock_service}/v1/games/{game['id']}/moves?upcoming=true"))
    assert (len(listed["upcoming"]), len(urls)) == (int(moves), 1)
"""


def test_the_fixture_serves_another_project_under_xdist_and_ignores_its_redis(tmp_path):
    (tmp_path / "test_project.py").write_text(PROJECT)
    output = succeed(sys.executable, "-m", "pytest", "-n", 2, cwd=tmp_path, REDIS_URL="not for us")
    assert "4 passed" in output


WRONG_CLIENT = """
import requests

def test_my_client(clock_scenario):
    scenario = clock_scenario()
    game = requests.post(f"{scenario.url}/v1/games").json()
    requests.post(f"{scenario.url}/v1/games/{game['id']}/turn")
    assert scenario.report()%s
"""


@pytest.mark.parametrize("part", ["", "['ok']"])
def test_a_failing_assertion_on_a_report_shows_its_details(tmp_path, part):
    (tmp_path / "test_project.py").write_text(WRONG_CLIENT % part)
    output = run(sys.executable, "-m", "pytest", cwd=tmp_path).stdout
    assert "1 failed" in output
    assert "unprotected_change (failed): A turn or undo had no Idempotency-Key" in output


def test_loading_the_plugin_imports_nothing_heavy():
    code = "import sys, clock_solitaire.pytest_plugin; print(*sys.modules)"
    loaded = set(succeed(sys.executable, "-c", code).split())
    assert not loaded & {"flask", "redis", "gevent", "marshmallow", "clock_solitaire.engine"}
