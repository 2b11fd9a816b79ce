"""A player's record on the page is true."""

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.page import LOST, WON, Game, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]


@pytest.fixture
def on_5_january(visit, served):
    """A device and a scenario whose clocks agree, and a way to set both."""

    def set_time(time):
        scenario.update(now=time)
        game.page.clock.set_fixed_time(time)

    scenario = served.scenario(now="2027-01-05T06:00:00Z", player={"streak": 2})
    game = visit(scenario.url, timezone_id="UTC")
    set_time("2027-01-05T06:00:00Z")
    return game, set_time


def day(game, name):
    return game.page.get_by_role("button", name=name, exact=True)


def test_the_chart_sets_wins_beside_average_luck(on_5_january):
    game, _ = on_5_january
    game.press("c").shows(kind="Classic").press("t" * 38).shows(headline=LOST)
    game.press("r").shows(streak=2, won_bar=0, expected_bar="0.1")


def test_the_calendar_marks_late_and_begun_dates(on_5_january):
    game, _ = on_5_january
    game.press("r").shows(month="January 2027")
    expect(day(game, "6 January")).to_be_disabled()
    game.click("1 January").shows(detail="too late for your streak").press("t" * 52)
    game.shows(detail="Too late", kind="1 Jan · late").press("r")
    game.click("Earlier month").click("25 December").shows(kind="25 Dec 2026").press("tr")
    for name in ("4 January, finished", "1 January, finished late"):
        expect(day(game, name)).to_be_visible()
    expect(day(game.click("Earlier month"), "25 December, begun")).to_be_visible()


def test_a_screen_reader_is_told_which_date_is_today(on_5_january):
    game, _ = on_5_january
    game.press("r").shows(month="January 2027")
    expect(game.page.locator('#calendar [aria-current="date"]')).to_have_accessible_name(
        "5 January"
    )


def test_after_midnight_the_calendar_moves_on_and_todays_daily_is_offered(on_5_january):
    game, set_time = on_5_january
    game.press("d").shows(kind="5 Jan · next in 18 h").press("t" * 52).shows(next="Play again")
    game.press("r").shows(streak=3)
    set_time("2027-01-06T00:00:01Z")
    expect(day(game, "6 January")).to_be_enabled()
    game.page.reload()
    game.shows(kind="5 Jan · on time").click("Today\u2019s daily").shows(kind="6 Jan", moves=0)


def test_yesterdays_daily_says_that_it_still_counts(visit, served):
    url = served.scenario(now="2027-01-05T06:00:00Z").url
    visit(f"{url}/?daily=2027-01-04", timezone_id="UTC").shows(
        detail="still counts for your streak"
    )


def test_replaying_a_daily_deals_its_cards_again(visit):
    game = visit().press("d").shows(kind="Daily").press("t" * 52)
    deck = game.stored(status="won")["deck"]
    game.click("Replay this deal").shows(kind="Replayed daily", moves=0).press("t" * 52)
    assert game.stored(status="won")["deck"] == deck


def test_a_game_counts_though_the_next_is_dealt_at_once_on_a_slow_link(visit):
    game = visit(classic=True).lag(300).press("t" * 38 + "n")
    game.shows(tally="Won 0 of 1 classic game", moves=0)


def test_switching_codes_warns_and_a_win_then_goes_to_the_new_code(visit, served):
    phone = visit()
    laptop = visit(viewport={"width": 320, "height": 568})
    for moves in range(1, 5):
        phone.press("t" * moves).stored(move_count=moves)
        phone.press("n").shows(moves=0)
    code = phone.press("r").code
    own_code = laptop.press("ttr").code
    field = laptop.page.get_by_label("another device\u2019s code")
    field.fill("mistyped")
    laptop.click("Switch").shows(code_status="No record")
    expect(laptop.page.locator("#code-status")).to_be_in_viewport()
    field.fill(f" {code} ")
    assert laptop.click("Switch").shows(switching="copy your code first").code == own_code
    laptop.click("Forget my code and switch").shows(code_status="now shares")
    expect(laptop.page.locator("#unfinished-games li")).to_have_count(4)
    laptop.press(["Escape"]).dealt().shows(moves=0).press("t" * 52).stored(status="won")
    for token, wins in [(code, 1), (own_code, 0)]:
        record = served.get("/v1/players/me", headers={"Authorization": f"Bearer {token}"})
        assert record.json()["winnable"]["played"] == wins
    laptop.press("r").click("Winnable deal · 3 moves").shows(moves=3)


def test_deleting_the_record(visit, served):
    game = visit().press("r")
    old_code = game.code
    game.page.get_by_text("Delete my record").click()
    game.click("Delete for good").shows(notice="deleted")
    gone = served.get("/v1/players/me", headers={"Authorization": f"Bearer {old_code}"})
    assert gone.status_code == 401
    assert game.press("n").dealt().press("r").code not in ("", old_code)


def test_a_deletion_that_fails_says_so_and_keeps_the_record(visit):
    game = visit(service_workers="block").press("r")
    code = game.code
    game.page.route("**/players/me", lambda route: route.fulfill(status=403))
    game.page.get_by_text("Delete my record").click()
    assert game.click("Delete for good").shows(delete_status="cannot be reached").code == code


def test_the_record_keeps_its_list_of_games_if_the_next_list_is_refused(visit, served):
    game = visit(service_workers="block").press("ttt")
    game.stored(move_count=3)
    game.press("r").shows(unfinished="3 moves").press(["Escape"])
    refusal = served.get("/v1/nothing").json()
    game.page.route("**/players/me/games", lambda route: route.fulfill(status=404, json=refusal))
    with game.page.expect_response("**/players/me/games"):
        game.press("r")
    game.press(["Escape", "t", "r"]).shows(unfinished="4 moves")


def test_a_record_that_was_deleted_elsewhere_is_no_longer_shown(visit, served):
    game = visit(classic=True).press("t" * 38).shows(tally="0 of 1").press("r")
    player = {"Authorization": f"Bearer {game.code}"}
    game.page.request.delete(f"{served.url}/v1/players/me", headers=player)
    game.press(["Escape", "r"]).shows(record_status="There is no record")
    expect(game.page.get_by_label("Your code")).to_be_hidden()
    expect(game.page.locator("#tally")).to_be_empty()
    game.press(["Escape", "n"]).dealt().press("t" * 38).shows(headline=LOST, tally="0 of 1")


def test_the_best_time_is_kept(visit):
    visit().press("t" * 52).shows(headline=WON, tally="Best time")


def saved_by(game):
    return game.page.evaluate("JSON.stringify(localStorage)")


def test_switching_codes_leaves_nothing_of_the_old_player(visit, served):
    game = visit().press("t" * 52).shows(tally="Best time").press("r")
    old_code = game.code
    game.page.get_by_label("another device\u2019s code").fill(
        served.post("/v1/players").json()["token"]
    )
    game.click("Switch").click("Forget my code and switch").shows(code_status="now shares")
    game.shows(best_time="\u2013")
    assert old_code not in saved_by(game)
    assert "best" not in saved_by(game).replace("best_streak", "")


def test_switching_codes_can_add_this_devices_record(visit):
    code = visit().press("r").code
    game = (
        visit(rigged=False).press("d").shows(kind="Daily").press("t" * 52).press("n").shows(moves=0)
    )
    game.dealt().press("tttr").page.get_by_label("another device\u2019s code").fill(code)
    game.click("Switch").click("Add my record and switch").shows(code_status="with yours added")
    assert game.shows(streak=1, moves=3).code == code


def test_signing_out_clears_every_tab_and_asks_before_losing_moves(visit):
    game = visit().press("d").shows(kind="Daily").press("t" * 52).shows(daily_streak=1)
    other_tab = game.another_tab().shows(daily_streak=1)
    code = game.offline().press("ur").code
    game.page.get_by_text("Sign out of this device").click()
    game.click("Sign out").shows(sign_out_status="have not reached the service")
    game.click("Sign out and lose them").shows(notice="signed out")
    for tab in (game, other_tab):
        tab.shows(headline="No game on the table", moves=0)
        expect(tab.page.locator("#daily-streak")).to_be_empty()
    until(lambda: saved_by(game) == "{}")  # a write that crossed the sign-out is removed afterwards
    assert game.page.locator("#code").input_value() != code


def test_a_cleared_storage_signs_the_page_out(visit):
    game = visit()
    code = game.press("r").code
    game.page.evaluate("localStorage.clear()")
    game.press(["Escape", "t"]).shows(headline="No game on the table").press("n").dealt()
    assert code not in saved_by(game)


def test_outside_a_frame_the_user_parameter_is_ignored(visit, served):
    assert visit(f"{served.url}/?user=42").press("r").code


def test_a_daily_that_counted_is_still_on_time_once_its_game_has_expired(on_5_january):
    game, _ = on_5_january
    game.press("r").click("3 January, finished").shows(kind="3 Jan · on time")


def test_a_streak_brings_a_request_for_lasting_storage_and_advice_once(browser, served):
    with browser.new_context(timezone_id="UTC") as device:
        device.add_init_script("navigator.storage.persist = async () => (window.persisted = true)")
        game = Game(device.new_page(), served).open(served.scenario(player={"streak": 1}).url)
        game.press("d").shows(notice="Copy your code")
        assert game.page.evaluate("window.persisted")
        game.click("My code").shows(streak=1).page.reload()
        expect(game.dealt().page.locator("#notice")).to_be_hidden()


def test_today_and_the_countdown_go_by_the_services_clock(visit, served):
    game = visit(served.scenario(now="2021-03-04T21:00:00Z").url, timezone_id="UTC")
    game.press("d").shows(kind="Daily Challenge, 4 Mar · next in 3 hours")


def test_space_turns_a_card_after_a_date_is_chosen_with_enter(on_5_january):
    game, _ = on_5_january
    game.page.locator("#show-record").press("Enter")
    day(game, "1 January").press("Enter")
    game.shows(kind="1 Jan").dealt().press(["Space"]).shows(moves=1)


def test_a_won_daily_is_not_offered_to_continue_after_an_undo(visit):
    game = visit().press("tt").press("d").shows(kind="Daily").press("t" * 52 + "u")
    game.stored(move_count=51)
    game.press("r").shows(unfinished="2 moves")
    expect(game.page.locator("#unfinished-games li")).to_have_count(1)


def test_a_merge_keeps_the_best_time(visit, served):
    game = visit().press("t" * 52).shows(tally="Best time").press("r")
    code = served.post("/v1/players").json()["token"]
    game.page.get_by_label("another device\u2019s code").fill(code)
    game.click("Switch").click("Add my record and switch").shows(code_status="with yours added")
    game.shows(best_time="0:")


def merge_elsewhere(game, served):
    player = {"Authorization": f"Bearer {served.post('/v1/players').json()['token']}"}
    served.post("/v1/players/me/merge", json={"token": game.code}, headers=player)


def test_a_deletion_of_a_record_that_has_moved_says_so(visit, served):
    game = visit().press("r").shows(streak=0)
    game.page.wait_for_load_state("networkidle")
    merge_elsewhere(game, served)
    game.page.evaluate("document.getElementById('delete-record').click()")
    game.shows(moved="Your record has moved", code_status="Nothing was deleted")


def test_a_record_that_has_moved_offers_only_what_can_work(visit, served):
    game = visit(rigged=False).press("r")
    merge_elsewhere(game, served)
    game.press(["Escape", "t"]).shows(notice="moved").offline().press("r").shows(moved="has moved")
    for name in ("own-code", "deleting", "record-body"):
        expect(game.page.locator(f"#{name}")).to_be_hidden()
    game.offline(False).page.get_by_text("Sign out of this device").click()
    game.click("Sign out").shows(sign_out_status="once you enter your new code")
    game.click("Sign out and lose them").shows(notice="signed out")


def test_offline_the_record_counts_the_classic_games_that_are_waiting(visit):
    game = visit(classic=True).press("r").shows(streak=0).press(["Escape"]).offline()
    for _ in range(2):
        game.press("t" * 52).shows(next="Play again").press("n").shows(moves=0).dealt()
    game.shows(tally="of 2 classic games").press("r").shows(classic_played="2 classic games")
