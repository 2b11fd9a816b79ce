"""The examples in the latest release's docs, run with this build's service and clients."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.api import keyed
from tests.support.docs import (
    add_acl_user,
    blocks,
    run_examples,
    run_playwright_recipe,
    run_scripts,
    shown,
)
from tests.support.page import WON, needs_chromium
from tests.support.served import Served, succeed

pytestmark = pytest.mark.needs_tools
PYTHON_CLIENT = ROOT / "clients/python"


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_requests_print_what_the_page_says(release, page, served):
    assert run_examples(release / page, served) == shown(release / page)


def test_the_tutorial_gets_the_answers_that_the_release_gave(release, served, tmp_path):
    def outcomes(service):
        printed = run_examples(release / "docs/tutorial.md", service, cwd=tmp_path)
        return re.findall(r'"(code|mode|move_count)": ?"?(\w+)', printed)

    with Served("--test-mode", PYTHONPATH=release / "service") as old:
        expected = outcomes(old)
    assert expected
    assert outcomes(served) == expected


def test_the_python_example_wins(release, served):
    [example] = blocks(release / "README.md", "python")
    example = example.replace("http://localhost:8000", served.url)
    assert "\nWon" in succeed(sys.executable, "-c", example, cwd=PYTHON_CLIENT)


def test_the_commands_and_the_bot_print_what_the_page_says(release, own_redis, tmp_path):
    page = release / "docs/integrating.md"
    (tmp_path / "clients").symlink_to(release / "clients")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with Served("--redis-url", own_redis.url, "--workers", 1) as served:
        variables = {"PATH": path, "REDIS_URL": own_redis.url, "CLOCK_URL": served.url}
        printed = run_examples(page, served, cwd=tmp_path, **variables)
    assert printed == shown(page)


def test_the_pytest_recipes_pass(release, tmp_path):
    recipes = blocks(release / "docs/testing-clients.md", "python")
    (tmp_path / "test_app.py").write_text("".join(recipes))
    assert " passed" in succeed(sys.executable, "-m", "pytest", cwd=tmp_path)


def test_the_routes_example_wins(release, served, npm_project):
    page = release / "docs/clients.md"
    assert run_scripts(page, served, npm_project) == "All 52 cards are face up\n"


@pytest.mark.parametrize("has_own_client", [False, True])
def test_the_front_end_prints_what_the_page_says(release, served, npm_project, has_own_client):
    page = release / "docs/front-ends.md"
    assert run_scripts(page, served, release if has_own_client else npm_project) == shown(page)


@needs_chromium
def test_the_playwright_recipe_passes(release, served, npm_project):
    page = release / "docs/testing-clients.md"
    assert " passed" in run_playwright_recipe(page, served, npm_project)


def test_the_readmes_front_end_turns_a_card(release, served, npm_project):
    assert run_scripts(release / "README.md", served, npm_project) == "TH\n"


@pytest.mark.parametrize(("name", "ending"), [("play.py", WON), ("offline.py", "Streak: 1")])
def test_the_one_file_examples_play(release, served, tmp_path, name, ending):
    example = release / "clients/examples" / name
    printed = succeed(sys.executable, example, cwd=tmp_path, CLOCK_URL=served.url)
    assert printed.endswith(f"{ending}\n")


def test_the_acl_user_can_play_a_daily(release, own_redis):
    url = add_acl_user(release / "docs/configuration.md", own_redis)
    with Served("--redis-url", url, "--redis-prefix", "clock:") as served:
        player = {"Authorization": f"Bearer {served.post('/v1/players').json()['token']}"}
        game = served.post("/v1/daily/games", headers=player | keyed()).headers["Location"]
        served.post(f"{game}/turn", json={"count": 52}, headers=keyed())
        assert served.get("/v1/players/me", headers=player).json()["daily"]["current_streak"] == 1
