"""Nothing that the player asked for is dropped in silence, and the notice has its own place."""

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.page import BLOCK_STORAGE, LOST, Game, hold, installed, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]


def test_a_link_that_is_opened_in_an_outage_is_dealt_on_the_device(visit, served):
    scenario = served.scenario()
    game = visit(scenario.url)
    scenario.update(faults=[{"fault": "drop-request", "times": 0}])
    game.open(f"{scenario.url}/?seed=9").shows(kind="Shared deal").press("t")
    game.shows(headline="3 of clubs")
    scenario.update(faults=None)
    game.stored(move_count=1)


@pytest.mark.parametrize("script", ["table", "library", "notice-priority"])
def test_a_script_that_is_cut_off_is_named_as_the_cause(browser, served, script):
    with browser.new_context() as device:
        page = device.new_page()
        page.route(f"**/{script}.js", lambda route: route.abort())
        page.goto(served.url)
        game = Game(page, served).shows(headline="did not load")
        page.unroute(f"**/{script}.js")
        game.click("Reload").dealt()


def test_a_script_that_arrives_cut_short_is_not_blamed_on_the_browser(browser, served):
    with browser.new_context() as device:
        page = device.new_page()
        half = served.get("/assets/library.js").text[:9000]
        page.route(
            "**/library.js", lambda it: it.fulfill(body=half, content_type="text/javascript")
        )
        page.goto(served.url)
        Game(page, served).shows(headline="did not load", notice="Reload")


def test_the_notice_that_sharing_needs_a_connection_goes_when_there_is_one(visit):
    game = installed(visit()).offline().press("t").shows(notice="connection is lost")
    game.press("s").shows(notice="Sharing needs a connection").offline(False)
    expect(game.page.locator("#notice")).to_be_hidden()


def test_a_browser_that_is_too_old_is_told_so(browser, served):
    with browser.new_context() as device:
        device.add_init_script("delete Array.prototype.at")
        page = device.new_page()
        page.goto(served.url)
        Game(page, served).shows(headline="too old", notice="Safari 15.4")


def test_both_tabs_hear_that_a_game_has_expired_and_so_does_share(visit, served):
    first = visit()
    second = first.another_tab()
    first.page.request.delete(served.url + first.path)
    first.press("s").shows(notice="expired")
    second.shows(notice="expired").click("Close this notice").press("s").shows(notice="expired")


def test_a_record_that_was_deleted_elsewhere_is_said_to_be_once(visit, served):
    game = visit().press("r")
    player = {"Authorization": f"Bearer {game.code}"}
    game.page.goto("about:blank")  # or a request that is on its way might bring the news first
    game.page.request.delete(f"{served.url}/v1/players/me", headers=player)
    game.page.goto(served.url)
    game.shows(notice="Your record has been deleted").page.reload()
    expect(game.dealt().page.locator("#notice")).to_be_hidden()


def test_flipping_classic_while_a_deal_is_on_its_way_changes_the_deal(visit, served):
    scenario = served.scenario()
    game = visit(scenario.url).press("t")
    scenario.update(faults=[{"fault": "slow=1000", "operation": "createGame"}])
    game.press("nc").shows(kind="Classic", moves=0)
    until(lambda: all("status" in sent for sent in scenario.requests()))
    game.press("t").stored(mode="random", move_count=1)


def test_the_code_that_is_shown_is_the_one_that_is_used(visit, served):
    codes = [served.post("/v1/players").json()["token"] for _ in range(2)]
    game = visit().press("r")
    field = game.page.get_by_label("another device\u2019s code")
    field.fill(codes[0])
    game.click("Switch").shows(switching="copy your code first")
    field.fill(codes[1].upper())
    expect(game.page.locator("#switching")).to_be_hidden()
    field.press("Enter")
    assert game.click("Forget my code and switch").shows(code_status="now shares").code == codes[1]


def test_the_game_that_was_last_played_is_reopened(visit):
    first = visit().press("t")
    first.another_tab().press("n").shows(moves=0).dealt()
    first.press("tt").stored(move_count=3)
    first.another_tab().shows(moves=3)


def test_back_from_a_link_is_the_game_before(visit, served):
    game = visit().press("ttt")
    game.open(f"{served.url}/?seed=9").shows(kind="Shared deal").press("t").page.go_back()
    game.shows(kind="Winnable", moves=3).page.go_forward()
    game.shows(kind="Shared deal", moves=1)


def test_the_focus_stays_when_its_control_goes(visit):
    game = visit(classic=True).press("t" * 38).shows(headline=LOST, buried="Show them")
    game.page.locator("#buried").press("Enter")
    expect(game.page.get_by_role("status").first).to_contain_text("They were: 5 of clubs")
    expect(game.press("u").page.locator("#turn")).to_be_focused()
    game.press("c").page.get_by_role("button", name="Deal now").press("Enter")
    expect(game.shows(moves=0).page.locator("#turn")).to_be_focused()


def test_space_presses_the_control_that_a_screen_reader_has_moved_to(visit):
    game = visit().click("Turn card").click("Turn card")
    game.page.locator("#undo").focus()
    game.press(["Space"]).shows(moves=1)


def test_an_old_answer_hides_no_standing_problem(visit):
    game = visit().press("t")
    game.stored(move_count=1)
    game.press("c").shows(notice="Your next game").offline()
    game.page.evaluate("dispatchEvent(new Event('focus'))")
    game.shows(notice="The connection is lost")


def test_an_answer_from_a_slow_spell_does_not_hide_a_lost_connection(visit):
    game = visit(service_workers="block")
    held = hold(game, "**/v1/**")
    game.press("t").shows(notice="slow to answer")
    game.press("c").shows(notice="Your next game")
    game.page.route("**/v1/**", lambda route: route.abort())
    for request in held:
        request.abort()
    game.shows(notice="The connection is lost")


def test_an_old_answer_goes_with_its_game(visit, served):
    game = visit().press("t")
    game.stored(move_count=1)
    game.press("c").shows(notice="Your next game").page.request.delete(served.url + game.path)
    game.press("h").shows(notice="expired")


def test_moves_that_are_not_saved_are_not_promised_to_catch_up(visit):
    game = visit()
    game.page.evaluate("Storage.prototype.setItem = () => { throw new DOMException('Full'); }; 0")
    game.offline().press("t").shows(notice="not saving your game. The connection is lost")
    game.click("Close this notice")
    expect(game.page.locator("#notice")).to_be_hidden()


def test_a_guest_whose_browser_saves_nothing_is_promised_no_streak(browser, served):
    with browser.new_context() as device:
        device.add_init_script(BLOCK_STORAGE)
        game = Game(device.new_page(), served).open(f"{served.url}/?daily=today").press("t" * 52)
        game.shows(daily_streak=1, notice="not saving").click("Close this notice")
        expect(game.page.locator("#detail")).not_to_contain_text("streak")
        expect(game.page.locator("#notice")).to_be_hidden()


def test_an_installed_page_with_no_record_asks_for_a_code(browser, served, visit):
    old = visit().press("d").shows(kind="Daily").press("t" * 52)
    old.stored(status="won")
    with browser.new_context() as device:
        device.add_init_script("matchMedia = (query) => ({ matches: /standalone/.test(query) })")
        game = Game(device.new_page(), served).open(served.url).click("I have a code")
        expect(game.page.locator("#other-code")).to_be_focused()
        game.page.keyboard.type(old.click("My code").code + "\n")
        game.click("Add my record and switch").shows(streak=1)
        expect(game.page.locator("#notice")).to_be_hidden()


def test_a_pile_that_is_out_says_why_and_the_last_guess_gets_its_verdict(visit):
    game = visit().press("t" * 51 + "g1").shows(notice="out: the next card cannot go there")
    game.press("k").shows(detail="Right! You won")


def test_a_code_that_was_merged_elsewhere_is_said_to_be_and_its_game_goes_on(visit, served):
    game = visit(rigged=False).press("ttt").press("r")
    new_code = served.post("/v1/players").json()["token"]
    player = {"Authorization": f"Bearer {new_code}"}
    served.post("/v1/players/me/merge", json={"token": game.code}, headers=player)
    game.press(["Escape", "t"]).shows(notice="moved to a new code", moves=4).click("Enter code")
    game.page.get_by_label("another device\u2019s code").fill(new_code)
    assert game.click("Switch").shows(code_status="with yours added", moves=4).code == new_code


def test_a_double_tap_presses_only_the_first_notices_button(visit, served):
    game = visit(served.scenario(player={"streak": 1}).url).shows(notice="Play today")
    game.page.get_by_role("button", name="Close this notice").dblclick()
    game.shows(notice="Copy your code")


def test_another_devices_moves_are_not_news_after_a_reload(visit, served):
    game = visit().press("t")
    game.stored(move_count=1)
    served.post(f"{game.path}/turn", json={"count": 7})
    game.press("t").shows(notice="another device").page.reload()
    expect(game.shows(moves=8).page.locator("#notice")).to_be_hidden()
