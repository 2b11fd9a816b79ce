"""The examples in the latest release's docs, run with this build's service and clients."""

import os
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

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
from tests.support.frameworks import make_project, page_script
from tests.support.page import CHROMIUM, WON, needs_chromium
from tests.support.portal import running_portal
from tests.support.served import Served, succeed

pytestmark = pytest.mark.needs_tools
PYTHON_CLIENT = ROOT / "clients/python"
PATH = f"{Path(sys.executable).parent}:{os.environ['PATH']}"


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def frameworks(release, served, tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("frameworks"), served, release)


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
    with Served("--redis-url", own_redis.url, "--workers", 1) as served:
        variables = {"PATH": PATH, "REDIS_URL": own_redis.url, "CLOCK_URL": served.url}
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


def test_the_exam_passes_the_example(release, tmp_path):
    [command] = blocks(release / "docs/exam.md", "bash")
    (tmp_path / "clients").symlink_to(release / "clients")
    succeed("bash", "-ec", command, cwd=tmp_path, PATH=PATH)
    assert 'failures="0"' in (tmp_path / "exam.xml").read_text()


@needs_chromium
def test_the_components_and_the_login_hook_work(frameworks, served, browser):
    page = browser.new_page()
    page.goto(f"{served.url}/healthz")
    page.evaluate(page_script(frameworks))
    page.evaluate("(url) => start(url)", served.url)
    buttons = page.get_by_role("button")
    for number in range(3):
        buttons.nth(number).click()
    expect(buttons).to_have_text(["Move 3, ok", "Move 3", "Move 3, ok"])
    page.evaluate("(url) => logIn(url, 'u1')", served.url)
    page.wait_for_function("renders.includes('u1 has u1')")


def test_the_examples_pass_under_jest(frameworks, served):
    assert "3 passed" in succeed("npx", "jest", cwd=frameworks, SERVICE_URL=served.url)


@needs_chromium
def test_the_portal_gives_a_guests_streak_to_a_member(release, browser, own_redis):
    with running_portal(release / "clients/examples", browser, own_redis) as portal:
        portal.win(portal.open())
        portal.log_in("u1").click("Add to mine").shows(notice="now yours")
        assert portal.streak_of("u1") == 1


def test_the_acl_user_can_play_a_daily(release, own_redis):
    url = add_acl_user(release / "docs/configuration.md", own_redis)
    with Served("--redis-url", url, "--redis-prefix", "clock:") as served:
        player = {"Authorization": f"Bearer {served.post('/v1/players').json()['token']}"}
        game = served.post("/v1/daily/games", headers=player | keyed()).headers["Location"]
        served.post(f"{game}/turn", json={"count": 52}, headers=keyed())
        assert served.get("/v1/players/me", headers=player).json()["daily"]["current_streak"] == 1
