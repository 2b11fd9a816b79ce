"""The examples in each earlier release's docs, run with this build's service and clients."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import RELEASES, ROOT
from tests.support.api import keyed
from tests.support.docs import (
    add_acl_user,
    allow_modules,
    blocks,
    run_examples,
    run_playwright_recipe,
    run_scripts,
    shown,
)
from tests.support.page import needs_chromium
from tests.support.served import Served, succeed

pytestmark = pytest.mark.outside
PYTHON_CLIENT = ROOT / "clients/python"
# The changelog's step for a browser test that waited for the page's request to /moves.
UPGRADE_TO_1_1 = {
    r"waitForRequest(/\/moves/)": r"waitForResponse(/\/v1\/games\?/)",
    r'url().replace(/\/moves.*/, "")': "headers().location",
}


def pages(**releases_by_page):
    """Runs a test for each page of each release that is listed for that page."""
    pairs = [
        (release, "README.md" if name == "readme" else f"docs/{name.replace('_', '-')}.md")
        for name, releases in releases_by_page.items()
        for release in releases
    ]
    return pytest.mark.parametrize(("release", "page"), pairs, indirect=["release"])


@pages(api=RELEASES, testing_clients=RELEASES[:2])
def test_the_requests_print_what_the_page_says(release, page, served):
    assert run_examples(release / page, served) == shown(release / page)


@pages(readme=RELEASES[:2], tutorial=RELEASES[1:])
def test_the_requests_get_the_answers_that_the_release_gave(release, page, served, tmp_path):
    def outcomes(service):
        printed = run_examples(release / page, service, cwd=tmp_path)
        return re.findall(r'"(code|mode|move_count)": ?"?(\w+)', printed)

    with Served("--test-mode", PYTHONPATH=release / "service") as old:
        expected = outcomes(old)
    assert expected
    assert outcomes(served) == expected


@pages(clients=RELEASES[:2], readme=RELEASES[2:])
def test_the_python_example_wins(release, page, served):
    [example] = blocks(release / page, "python")
    example = example.replace("http://localhost:8000", served.url)
    printed = succeed(sys.executable, "-c", example, cwd=PYTHON_CLIENT)
    assert re.search("(?m)^(Won|All 52 cards)", printed)


@pages(integrating=RELEASES[1:])
def test_the_commands_and_the_bot_print_what_the_page_says(release, page, own_redis, tmp_path):
    [bot] = blocks(release / page, "python")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with Served("--redis-url", own_redis.url, "--workers", 1) as served:
        (tmp_path / "bot.py").write_text(bot.replace("http://localhost:8000", served.url))
        variables = {"PATH": path, "REDIS_URL": own_redis.url, "PYTHONPATH": PYTHON_CLIENT}
        printed = run_examples(release / page, served, cwd=tmp_path, **variables)
    assert printed == shown(release / page)


@pages(testing_clients=RELEASES)
def test_the_pytest_recipes_pass(release, page, tmp_path):
    (tmp_path / "test_app.py").write_text("".join(blocks(release / page, "python")))
    assert " passed" in succeed(
        sys.executable, "-m", "pytest", cwd=tmp_path, PYTHONPATH=PYTHON_CLIENT
    )


@pages(clients=RELEASES)
def test_the_routes_example_wins(release, page, served, tmp_path):
    allow_modules(tmp_path)
    shutil.copy(ROOT / "clients/javascript/src/api.js", tmp_path)
    assert run_scripts(release / page, served, tmp_path) == "All 52 cards are face up\n"


@pages(front_ends=RELEASES[1:])
def test_the_front_end_prints_what_the_page_says(release, page, served, npm_project):
    assert run_scripts(release / page, served, npm_project) == shown(release / page)


@pages(front_ends=RELEASES[2:])
def test_the_front_end_does_so_with_the_releases_own_client_too(release, page, served):
    assert run_scripts(release / page, served, release) == shown(release / page)


@needs_chromium
@pages(testing_clients=RELEASES)
def test_the_playwright_recipes_pass(release, page, served, npm_project, tmp_path):
    text = (release / page).read_text()
    for old, new in UPGRADE_TO_1_1.items():
        text = text.replace(old, new)
    (tmp_path / "upgraded.md").write_text(text)
    assert " passed" in run_playwright_recipe(tmp_path / "upgraded.md", served, npm_project)


@pages(operations=RELEASES[:2])
def test_the_backup_recipe_gives_a_folder_that_opens(release, page, tmp_path):
    [recipe] = blocks(release / page, "bash")
    with Served("--data-dir", tmp_path / "data") as served:
        game = served.deal()
        succeed("bash", "-ec", recipe, cwd=tmp_path, CLOCK_DATA_DIR=tmp_path / "data")
    with Served("--data-dir", tmp_path / "restored") as restored:
        assert restored.get(game).status_code == 200


@pages(configuration=RELEASES[1:])
def test_the_acl_user_can_play_a_daily(release, page, own_redis):
    url = add_acl_user(release / page, own_redis)
    with Served("--redis-url", url, "--redis-prefix", "clock:") as served:
        player = {"Authorization": f"Bearer {served.post('/v1/players').json()['token']}"}
        game = served.post("/v1/daily/games", headers=player | keyed()).headers["Location"]
        served.post(f"{game}/turn", json={"count": 52}, headers=keyed())
        assert served.get("/v1/players/me", headers=player).json()["daily"]["current_streak"] == 1
