"""The installed page: opening with no service, and meeting a new revision."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, until
from tests.support.page import WON, installed, needs_chromium
from tests.support.ports import free_port
from tests.support.served import Served

pytestmark = [needs_chromium, pytest.mark.slow]
WITH_PAGE_FROM = """
import pathlib, sys
from clock_solitaire.web import page_files
from clock_solitaire.cli import main
page_files._CLIENTS = pathlib.Path(sys.argv.pop(1))
main()
"""
PLAY_TO_THE_END = """() => {
  for (let tap = 0; tap < 52; tap++) document.getElementById("turn").click();
  return document.getElementById("headline").textContent;
}"""
KEPT = """async () => {
  const names = await caches.keys();
  const requests = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return requests.flat().map((request) => request.url);
}"""


@pytest.fixture
def deploy(own_redis, tmp_path):
    """Starts the service, always at one address, with the page that is in `tmp_path`."""
    port = free_port()
    clients = shutil.copytree(ROOT / "clients", tmp_path, dirs_exist_ok=True)
    command = (sys.executable, "-c", WITH_PAGE_FROM, clients, "serve", "--redis-url", own_redis.url)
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
    game.shows(notice="connection is lost").press(["Escape", "s"]).shows(
        notice="Sharing needs a connection"
    )
    with deploy("--base-path", base) as game.served:
        game.stored(move_count=5)


def test_it_leaves_alone_a_folder_whose_name_begins_alike(visit, deploy):
    with deploy("--base-path", "/games/clock") as served:
        game = installed(visit(f"{served.url}/games/clock"))
        game.page.goto(f"{served.url}/games/clockwork/")
        assert game.page.evaluate("navigator.serviceWorker.controller") is None


def test_a_cache_that_was_deleted_is_filled_again(visit):
    game = installed(visit())
    kept = sorted(game.page.evaluate(KEPT))
    game.page.evaluate("caches.keys().then((all) => Promise.all(all.map((n) => caches.delete(n))))")
    game.page.reload()
    until(lambda: sorted(game.page.evaluate(KEPT)) == kept)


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
    (tmp_path / "web/assets/notice-priority.js").unlink()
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


def test_with_no_service_every_kind_of_deal_works_and_the_record_lists_them(visit, deploy):
    with deploy() as served:
        game = installed(visit(served.url))
    game = game.another_tab(closing=True).shows(notice="connection is lost")
    game.press("d").shows(kind="Daily").press("t" * 52).shows(headline=WON)
    game.click("Replay this deal").shows(kind="Replayed daily").press("ttt")
    game.press("r").shows(waiting="1 result waiting", unfinished="Winnable deal · 3 moves")
    expect(game.page.locator("#calendar .finished")).to_have_count(1)
    game.click("Earlier month").page.locator("#calendar button").first.click()
    game.shows(kind="late").press("t").press("d").shows(headline=WON)


def test_a_week_of_dailies_and_50_other_games_with_the_service_stopped(visit, deploy):
    with deploy() as served:
        scenario = served.scenario(default=True, now="2027-01-04T12:00:00Z", player={"streak": 3})
        settings = {"localStorage": {"clock:classic": "true", "clock:advised": "true"}}
        game = visit(served.url, saved=settings, timezone_id="UTC")
        game.page.clock.set_fixed_time("2027-01-04T12:00:00Z")
        installed(game.open(served.url)).press("d").shows(kind="4 Jan").press("t" * 52)
        game.shows(daily_streak=4)
        player = {"Authorization": f"Bearer {game.press('r').code}"}
    endings = []
    for day in range(5, 12):
        game.page.clock.set_fixed_time(f"2027-01-{day:02}T12:00:00Z")
        game.open(served.url).shows(notice="connection is lost")
        game.press("d").shows(kind=f"{day} Jan", moves=0).page.evaluate(PLAY_TO_THE_END)
        for _ in range(8 if day == 11 else 7):
            game.press("n").shows(kind="Classic", moves=0).dealt()
            endings.append(game.page.evaluate(PLAY_TO_THE_END))
    game.press("r").shows(waiting="57 results")
    game.page.goto("about:blank")
    with deploy():
        scenario.update(now="2027-01-11T13:00:00Z")
        game.open(served.url).shows(daily_streak=11)
        game.shows(tally=f"Won {endings.count(WON)} of 50 classic games")
        expect(game.press("r").shows(streak=11).page.locator("#waiting")).to_be_empty()
        record = served.get("/v1/players/me", headers=player).json()
    losing_runs = "".join("w" if ending == WON else "l" for ending in endings).split("w")
    assert record["daily"]["current_streak"] == 11
    assert record["random"]["played"] == 50
    assert record["random"]["longest_losing_run"] == max(map(len, losing_runs))
    assert record["random"]["current_losing_run"] == len(losing_runs[-1])
