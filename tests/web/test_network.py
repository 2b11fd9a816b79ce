"""No move or second is lost: on a bad network, in two tabs, and on two devices."""

import json
import re

import pytest
from playwright.sync_api import expect

from clock_solitaire.testing.contract import FAULTS
from tests.support import ROOT, until
from tests.support.page import LOST, WON, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
DOWN = [{"fault": "unavailable", "times": 0}]
FORMATS = ROOT / "tests/clients/formats"
TAP_AWAY = """(taps) => { window.tapping = (async () => {
  for (let tap = 0; tap < taps; tap++) {
    document.getElementById("turn").click();
    await new Promise((wake) => setTimeout(wake, 30));
  }
})() }"""
POST = """(url) => fetch(url, { method: "POST" }).then(
  (answer) => answer.text().then(() => answer.status, () => "cut"), () => "rejected")"""


@pytest.mark.parametrize("fault", [*FAULTS, "slow=300"])
def test_a_game_is_finished_under_every_fault_with_no_finding(visit, served, fault):
    scenario = served.scenario(ends_on_move=8, faults=[{"fault": fault, "every": 2, "times": 3}])
    game = visit(scenario.url, classic=True)
    if fault == "expired":  # the scenario has rigged this game, so it cannot be dealt again
        game.press("t").shows(notice="expired")
        scenario.update(faults=None)
        game.page.locator("#notice-action").click()
        game.dealt()
    game.press("tttu" + "t" * 8).shows(headline=LOST, tally="0 of 1").stored(move_count=8)
    assert fault in [sent.get("fault") for sent in scenario.requests()]
    assert scenario.findings() == []


def test_the_page_passes_the_exam(visit, served):
    exam = served.scenario(exam=True, now="2027-01-05T20:00:00Z", tz="Asia/Tokyo")
    game = visit(exam.url, timezone_id="Asia/Tokyo")

    def tap_once_the_last_is_through():
        latest = [sent for sent in exam.requests() if sent["operation"] == "putProgress"][-1:]
        if not latest or (latest[0].get("status") in (200, 412) and not latest[0]["reply_lost"]):
            game.press("t").page.wait_for_timeout(100)
        return exam.report()

    until(tap_once_the_last_is_through, seconds=90)
    game.shows(notice="expired")
    assert {check["verdict"] for check in exam.report()["checks"]} <= {"passed", "untested"}


def test_a_cut_reply_costs_no_move_and_adds_none(visit, served):
    scenario = served.scenario(faults=[{"fault": "cut-reply", "times": 0}])
    visit(scenario.url).press("tttu").shows(moves=2).stored(move_count=2)
    assert ("putProgress", "cut-reply") in [
        (s["operation"], s.get("fault")) for s in scenario.requests()
    ]


def test_a_daily_that_is_finished_offline_counts_after_its_tab_has_closed(visit):
    game = visit().press("d").shows(kind="Daily").press("t" * 5)
    game.stored(move_count=5)
    game.offline().press("t" * 47).shows(headline=WON, notice="The connection is lost")
    again = game.another_tab(closing=True)
    again.shows(headline=WON).press("r").shows(streak=1).stored(status="won")


def test_the_further_position_stands(visit, served):
    scenario = served.scenario()
    game = visit(scenario.url).press("gttt")
    game.stored(move_count=3)
    scenario.update(faults=DOWN)
    game.press("t" * 19 + "k").shows(moves=23)
    served.post(f"{game.path}/turn")
    scenario.update(faults=None)
    assert game.stored(move_count=23)["guesses"]["made"] == 1
    served.post(f"{game.shows(moves=23).path}/turn", json={"count": 7})
    game.press("t").shows(moves=30, notice="another device").press("t").stored(move_count=31)
    expect(game.page.locator("#notice")).to_be_hidden()


def test_tabs_share_one_game_and_its_waiting_taps(visit, served):
    scenario = served.scenario()
    first = visit(scenario.url)
    second = first.another_tab()
    scenario.update(faults=DOWN)
    first.press("t" * 20)
    second.shows(moves=20).press("th").shows(headline="Turn the top card")
    hour = re.search(r"\d+|centre", second.page.locator("#headline").inner_text())[0]
    assert hour in second.page.locator(".hinted").get_attribute("aria-label").split(":")[0]
    scenario.update(faults=None)
    first.shows(moves=21).stored(move_count=21)


def test_two_tabs_that_race_on_a_slow_processor_end_on_one_move(visit):
    first = visit()
    second = first.another_tab()
    for tab in (first, second):
        session = tab.page.context.new_cdp_session(tab.page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": 6})
        tab.page.evaluate(TAP_AWAY, 20)
    for tab in (first, second):
        tab.page.evaluate("tapping")
    moves = max(int(tab.page.inner_text("#moves")) for tab in (first, second))
    assert moves >= 20
    first.shows(moves=moves).stored(move_count=moves)
    second.shows(moves=moves)


def test_asking_for_the_daily_again_on_a_slow_link_keeps_its_taps(visit):
    game = visit().press("d").shows(kind="Daily").lag(300).press("tttttd").dealt()
    game.stored(move_count=5)
    expect(game.shows(moves=5).page.locator("#notice")).to_be_hidden()


def test_a_reload_during_an_outage_plays_and_catches_up(visit, served):
    scenario = served.scenario()
    game = visit(scenario.url).press("ttt")
    scenario.update(faults=DOWN)
    game.page.reload()
    game.dealt().press("tt").shows(moves=5, notice="busy")
    scenario.update(faults=None)
    game.stored(move_count=5)
    expect(game.page.locator("#notice")).to_be_hidden()


def test_a_first_visit_during_an_outage_is_dealt_a_game_when_it_ends(visit, served):
    scenario = served.scenario(faults=[{"fault": "bad-gateway", "times": 8}])
    visit(scenario.url).press("t").stored(move_count=1)


def test_a_link_that_fails_leaves_the_game_on_the_table(visit, served):
    game = visit().press("t" * 12)
    game.open(f"{served.url}/?daily=<img src=x>").shows(notice="does not lead to a deal", moves=12)
    game.open(f"{served.url}/?seed=<img src=x>&mode=winnable&api=http://127.0.0.1:1")
    game.press("t" * 52).shows(headline=WON).stored(seed="<img src=x>")
    assert game.page.locator("img[src=x]").count() == 0


def test_a_win_offline_keeps_its_time_in_every_tab(visit):
    game = visit().offline()
    game.page.clock.set_fixed_time("2027-01-05T09:00:00Z")
    game.press("t" * 51).page.clock.set_fixed_time("2027-01-05T09:00:27Z")
    game.press("t").shows(detail="You won in 0:27").offline(False).page.reload()
    game.stored(elapsed_ms=27_000)
    for tab in (game, game.another_tab()):
        tab.shows(detail="You won in 0:27", time="0:27", tally="Best time 0:27")


def test_a_dialog_whose_script_was_cut_off_comes_with_a_reload(visit):
    game = visit(service_workers="block").press("tt")
    game.page.route("**/record.js", lambda route: route.abort())
    game.page.reload()
    game.dealt().press("r")
    expect(game.page.locator("#notice")).to_contain_text("did not load")
    game.page.unroute("**/record.js")
    with game.page.expect_navigation():
        game.click("Reload")
    game.dealt().press("r").stored(move_count=2)
    expect(game.page.locator("#record")).to_be_visible()


def test_quick_guesses_on_a_slow_link_are_scored_at_once_and_sent_together(visit, served):
    scenario = served.scenario()
    game = visit(scenario.url, reduced_motion="no-preference").press("g").lag(300)
    moves = served.get(f"{game.path}/moves?upcoming=true").json()["upcoming"]
    after_each_tap = game.page.evaluate(
        """(homes) => homes.map((home) => {
            document.querySelectorAll('.pile')[home - 1].click();
            const chances = [...document.querySelectorAll('.chance')].map((c) => c.textContent);
            return [document.querySelectorAll('.card.up').length, detail.textContent, chances];
        })""",
        [move["to_pile"] for move in moves],
    )
    for count, (face_up, detail, chances) in enumerate(after_each_tap[:-1], 1):
        assert face_up == count
        assert detail == f"Right! Score: {count} of {count}."
        homes = [move["to_pile"] for move in moves[:count]]
        assert [c == "out" for c in chances[:12]] == [homes.count(h) == 4 for h in range(1, 13)]
    assert "You won" in after_each_tap[-1][1]
    game.stored(guesses={"made": 52, "correct": 52})
    assert [sent["operation"] for sent in scenario.requests()].count("putProgress") == 1


def test_a_hang_gets_a_notice_that_clears_the_header_and_can_be_closed(visit, served):
    scenario = served.scenario(faults=[{"fault": "slow=10000", "operation": "putProgress"}])
    game = visit(scenario.url, viewport={"width": 320, "height": 568})
    game.page.clock.install()
    game.press("t").page.clock.fast_forward(2900)
    notice, header = (game.page.locator(selector) for selector in ("#notice", "header"))
    assert "slow to answer" in notice.inner_text()
    assert notice.bounding_box()["y"] >= header.bounding_box()["height"]
    game.click("Close this notice").press("t")
    expect(notice).to_be_hidden()


def test_an_expired_game_goes_on(visit, served):
    game = visit(rigged=False).press("t")
    game.stored(move_count=1)
    game.page.request.delete(served.url + game.path)
    game.press("t").stored(move_count=2)
    expect(game.page.locator("#notice")).to_be_hidden()


def test_an_expired_game_that_cannot_be_dealt_again_offers_a_new_one(visit, served):
    scenario = served.scenario(faults=[{"fault": "expired", "operation": "putProgress"}])
    game = visit(scenario.url).press("t").shows(notice="expired")
    game.page.reload()
    game.shows(notice="expired").page.locator("#notice-action").click()
    game.dealt().press("t").stored(move_count=1)


def test_a_proxys_404_loses_no_tap_and_is_put_in_a_players_words(visit):
    game = visit()
    game.page.route("**/v1/**", lambda route: route.fulfill(status=404, body="Not Found"))
    game.press("tt").shows(notice="connection is lost", moves=2).page.unroute("**/v1/**")
    game.stored(move_count=2)


@pytest.mark.parametrize("sample", sorted(FORMATS.iterdir()), ids=lambda path: path.stem)
def test_what_a_release_saved_still_opens(visit, served, sample):
    """Never edit a sample. Of each one's waiting taps, only the first reached the service."""
    token = served.post("/v1/players").json()["token"]
    saved = sample.read_text()
    player = {"Authorization": f"Bearer {token}", "Test-Seed": "clock"}
    path = served.post("/v1/games", headers=player).headers["Location"]
    saved = json.loads(saved.replace("TOKEN", token).replace("GAME", path[-25:]))
    [outbox] = [v for items in saved.values() for v in items.values() if '"steps"' in v]
    first = json.loads(outbox)["steps"][0]
    served.post(f"{path}/turn")
    body = first.get("body", {"count": 1, "guess": 4})
    assert served.post(f"{path}/turn", json=body, headers={"Idempotency-Key": first["key"]}).ok

    game = visit(saved=saved)
    game.shows(moves=5, detail="Score: 1 of 1").stored(move_count=5)
    until(lambda: game.page.evaluate("localStorage['clock:best']") is None)
    assert game.path == path
    assert game.page.get_by_role("switch", name="Classic").is_checked()
    assert game.press("r").code == token


def test_what_chromium_itself_meets_when_a_socket_breaks(browser, served):
    def met(fault, times):
        scenario = served.scenario(faults=[{"fault": fault, "times": times}])
        page.goto(f"{served.url}/healthz")  # so that there is a used connection
        said = page.evaluate(POST, f"{scenario.url}{served.deal()}/turn")
        return said, len(scenario.requests()) > 1

    with browser.new_context() as device:
        page = device.new_page()
        assert met("drop-reply", times=1) == (200, True)  # it sent the turn again, unasked
        assert met("drop-request", times=0)[0] == "rejected"
        assert met("cut-reply", 1) == ("cut", False)
        assert met("bad-gateway", 1) == (502, False)
