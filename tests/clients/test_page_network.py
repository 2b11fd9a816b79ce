"""The page on a bad network, in two tabs, and from another origin."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.page import WON, Game, needs_chromium

pytestmark = needs_chromium


def test_52_quick_taps_on_a_slow_link_each_move_a_card_at_once(visit):
    game = visit(reduced_motion="no-preference")
    link = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    network = game.page.context.new_cdp_session(game.page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", link)
    face_up_after_each_tap = game.page.evaluate(
        """async () => {
            const counts = [];
            for (let tap = 0; tap < 52; tap++) {
                document.querySelector('.pile').click();
                counts.push(document.querySelectorAll('.card.up').length);
                await new Promise(requestAnimationFrame);
            }
            return counts;
        }"""
    )
    assert face_up_after_each_tap == list(range(1, 53))
    game.shows(headline=WON).stored(move_count=52)


def test_a_dropped_reply_costs_no_move_and_adds_none(visit):
    game = visit()

    def apply_and_drop(route):
        route.fetch()
        route.abort()

    game.page.route("**/turn", apply_and_drop, times=2)
    game.press("tttu").press("h").shows(headline="Turn the top card", moves=2)
    game.stored(move_count=2)


def test_a_whole_game_with_every_reply_lost(visit):
    game = visit(headers={"Test-Fault": "lost-reply"})
    game.press("t" * 21 + "uh").shows(headline="Turn the top card").stored(move_count=20)
    game.press("t" * 32).shows(headline=WON).stored(move_count=52)


def test_a_spell_of_503s_and_429s_is_ridden_out(visit):
    game, faults = visit(), ["unavailable", "rate-limited", "unavailable"]

    def add_fault(route):
        route.continue_(headers=route.request.headers | {"Test-Fault": faults.pop()})

    game.page.route("**/turn", add_fault, times=3)
    game.press("ttt").shows(notice="busy").press("h").shows(headline="Turn the top card")
    expect(game.page.locator("#notice")).to_be_hidden()
    assert (faults, game.stored()["move_count"]) == ([], 3)


def test_play_goes_on_without_a_connection_and_a_reload_loses_no_tap(visit):
    game = visit()
    network = game.page.context.new_cdp_session(game.page)
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": ["*/turn"]})
    game.press("t" * 7).shows(notice="The connection is lost", moves=7)
    game.page.reload()
    game.dealt().shows(moves=7).stored(move_count=0)
    network.send("Network.setBlockedURLs", {"urls": []})
    game.press("h").shows(headline="Turn the top card").stored(move_count=7)


def test_an_expired_game_offers_a_new_one(visit, served):
    game = visit()
    game.page.request.delete(served.url + game.path)
    game.press("t").shows(notice="expired")
    game.page.reload()
    game.shows(notice="expired").page.locator("#notice button").click()
    game.dealt().press("t").stored(move_count=1)


def test_a_second_tab_is_brought_up_to_date(visit, served):
    first = visit()
    second = Game(first.page.context.new_page(), served).open(served.url)
    second.press("tttt").stored(move_count=4)
    first.press("t").shows(notice="another tab", moves=4)
    first.press("t").stored(move_count=5)


def test_a_bad_link_gets_a_way_on_and_its_text_stays_text(visit, served):
    game = visit()
    game.page.goto(f"{served.url}/?daily=<img src=x>")
    game.shows(notice="does not lead to a deal", notice_action="New game")
    game.open(f"{served.url}/?seed=<img src=x>&mode=winnable&api=http://127.0.0.1:1")
    game.press("t" * 52).shows(headline=WON).stored(seed="<img src=x>")
    assert game.page.locator("img[src=x]").count() == 0


def test_it_runs_from_another_origin(visit, served, tmp_path):
    site = shutil.copytree(ROOT / "clients/web", tmp_path / "site")
    page = (site / "index.html").read_text()
    setting = 'name="clock-api" content="'
    (site / "index.html").write_text(page.replace(setting, setting + served.url))
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            game = visit(f"http://127.0.0.1:{host.server_port}/site/", {"Test-Fault": "lost-reply"})
            game.press("t" * 52).shows(headline=WON, tally="Best time")
        finally:
            host.shutdown()


def test_the_page_is_served_under_a_strict_policy(served):
    policy = served.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
