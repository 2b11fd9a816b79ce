"""The guide's examples, with the real frameworks and tools. Their harness is in frameworks/."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.frameworks import bundle, make_project, page_script
from tests.support.page import CHROMIUM, needs_chromium
from tests.support.served import succeed

pytestmark = pytest.mark.needs_tools


@pytest.fixture(scope="module")
def project(tmp_path_factory, served):
    return make_project(tmp_path_factory.mktemp("project"), served)


@needs_chromium
@pytest.mark.parametrize("uses_local_forage", [False, True])
def test_react_vue_and_svelte_show_one_play_that_outlasts_the_page(
    project, served, uses_local_forage
):
    def start():
        page.goto(f"{served.url}/healthz")
        page.evaluate(script)
        page.evaluate("(given) => start(...given)", [served.url, uses_local_forage])

    script = page_script(project)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.route("**/progress", lambda request: request.abort())
        buttons = page.get_by_role("button")
        start()
        for number in range(3):
            buttons.nth(number).click()
        expect(buttons).to_have_text(["Move 3, lost", "Move 3", "Move 3, lost"])
        assert page.evaluate("client.close()")
        start()
        expect(buttons).to_contain_text(["Move 3"] * 3)
        assert (page.evaluate("localStorage.length") == 0) == uses_local_forage
        for user in ("u1", "u2"):
            page.evaluate("(given) => logIn(...given)", [served.url, user])
            page.wait_for_function(f"renders.some((each) => each.startsWith('{user}'))")
        assert set(page.evaluate("renders")) == {"u1 has u1", "u2 has u2"}
        # Each render passes a new getToken, which must not open another client.
        rendered = page.evaluate("renders.length")
        page.evaluate("(given) => logIn(...given)", [served.url, "u2"])
        page.wait_for_function(f"renders.length > {rendered}")
        page.evaluate("(url) => showStreak(url)", served.url)
        expect(page.get_by_text("Streak: 0")).to_be_visible()
        assert page.evaluate("[...owners.values()]") == ["u1", "u2"]


def test_the_react_hooks_work_on_a_server(project, served):
    bundle(project, "server.js", "--packages=external", "--outfile=rendering.js")
    printed = succeed("node", "rendering.js", cwd=project, SERVICE_URL=served.url)
    assert printed == "<button>Move 0, ok</button>\n"


def test_jest_loads_the_package(project, served):
    assert "3 passed" in succeed("npx", "jest", cwd=project, SERVICE_URL=served.url)


def test_metro_bundles_the_package(project):
    succeed("npx", "metro", "build", "app.js", "--out", "metro.js", cwd=project)
    (project / "metro.js").rename(project / "metro.cjs")
    assert succeed("node", "metro.cjs", cwd=project) == "Version 1 undefined\n"
