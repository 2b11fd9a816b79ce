"""The installed page: opening with no service, and meeting a new revision."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, until
from tests.support.page import installed, needs_chromium
from tests.support.served import Served
from tests.support.stores import free_port

pytestmark = [needs_chromium, pytest.mark.slow]
WITH_PAGE_FROM = """
import pathlib, sys
from clock_solitaire.api import page_files
from clock_solitaire.cli import main
page_files._CLIENTS = pathlib.Path(sys.argv.pop(1))
main()
"""
KEPT = """async () => {
  const names = await caches.keys();
  const requests = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return requests.flat().map((request) => request.url);
}"""


@pytest.fixture
def deploy(store, tmp_path):
    """Starts the service, always at one address, with the page that is in `tmp_path`."""
    port = free_port()
    clients = shutil.copytree(ROOT / "clients", tmp_path, dirs_exist_ok=True)
    command = (sys.executable, "-c", WITH_PAGE_FROM, clients, "serve", "--redis-url", store.url)
    return lambda *flags: Served("--test-mode", "--workers", 1, *flags, command=command, PORT=port)


@pytest.mark.parametrize("base", ["", "/games/clock"])
def test_after_one_visit_it_opens_with_no_service(visit, deploy, base):
    with deploy("--base-path", base) as served:
        game = installed(visit(served.url + base).press("ttt"))
        kept = game.page.evaluate(KEPT)
    assert [url for url in kept if "/v1" in url or not url.startswith(f"{served.url}{base}/")] == []
    game = game.another_tab(closing=True).shows(moves=3).press("tt")
    expect(game.page.locator("#card-TH")).to_be_attached()
    game.press("r").shows(calendar="28").press(["Escape", "?"]).shows(help="The odds")
    game.press(["Escape", "n"]).shows(notice="Dealing needs a connection", moves=5)
    game.press("s").shows(notice="Sharing needs a connection")
    with deploy("--base-path", base) as game.served:
        game.stored(move_count=5)


def test_a_deploy_reaches_the_next_opening_whole(visit, deploy, tmp_path):
    def revisions():
        return {url.split("/")[4] for url in game.page.evaluate(KEPT) if "/assets/" in url}

    with deploy() as served:
        game = installed(visit(served.url))
        old = revisions()
    screen = tmp_path / "web/assets/screen.js"
    screen.write_text(screen.read_text().replace("Tap any pile to begin", "The new revision"))
    with deploy():
        game = game.another_tab(closing=True).shows(headline="The new revision")
        until(lambda: not revisions() & old)
    game.another_tab(closing=True).shows(headline="The new revision")


def test_a_deploy_that_is_cut_short_leaves_the_last_revision_whole(visit, deploy, tmp_path):
    with deploy() as served:
        game = installed(visit(served.url).press("t"))
    (tmp_path / "web/assets/advice.js").unlink()
    with deploy():
        game.page.reload()
        game.shows(headline="did not load")
    game.click("Reload").dealt().shows(moves=1)


def test_the_worker_stays_out_of_scenarios(visit, served):
    game = installed(visit())
    game.open(served.scenario().url).press("r").shows(calendar="28")
    scopes = "navigator.serviceWorker.getRegistrations().then((all) => all.map((one) => one.scope))"
    assert game.page.evaluate(scopes) == [f"{served.url}/"]
    assert [url for url in game.page.evaluate(KEPT) if "scenarios" in url] == []


def test_it_can_be_installed(visit):
    game = installed(visit())
    session = game.page.context.new_cdp_session(game.page)
    manifest = session.send("Page.getAppManifest")
    assert manifest["errors"] == []
    [icon] = manifest["manifest"]["icons"]
    assert game.page.request.get(icon["url"]).headers["content-type"] == "image/png"
