"""Sharing a game from the page, and following a link to it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.page import WON, Game, hold, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]


def test_share_uses_the_systems_sheet_or_else_offers_the_text(visit, served):
    game = visit().press("d").shows(kind="Daily").press("t" * 52).click("Share")
    text = game.shows(sharing="Copy").page.get_by_label("The text to share").input_value()
    assert re.fullmatch(rf"Clock Solitaire, daily .*\nWon in .*\n{served.url}/\?daily=.*", text)
    expect(game.page.locator("#shared-picture")).to_be_hidden()  # it would be a spoiler
    game.page.evaluate("navigator.share = async (data) => { window.shared = data; }; null")
    game.press(["Escape", "s"])
    assert until(lambda: game.page.evaluate("window.shared")) == {"text": text}


SHEET = """() => {
  navigator.canShare = () => true;
  navigator.share = async ({ files = [] }) => { window.shared = files.map((file) => file.type); };
}"""


@pytest.mark.parametrize(
    ("link", "files"),
    [
        ("", ["image/png"]),
        ("?daily=2020-02-02", ["image/png"]),
        ("?daily=today", []),
        ("?mode=winnable&seed=daily:2999-01-01", []),
    ],
)
def test_the_sheet_gets_the_picture_unless_it_would_spoil_todays_daily(visit, served, link, files):
    game = visit(f"{served.url}/{link}").press("tr").shows(calendar="28").press(["Escape"])
    game.page.evaluate(SHEET)
    game.press("s")
    until(lambda: game.page.evaluate("'shared' in window"))
    assert game.page.evaluate("shared") == files


def test_the_dialog_never_shows_the_last_games_picture(visit):
    game = visit(service_workers="block").press("s").shows(sharing="Copy")
    picture = game.page.locator("#shared-picture")
    expect(picture).to_have_attribute("alt", re.compile("clock", re.IGNORECASE))
    expect(picture).to_have_js_property("naturalWidth", 800)
    game.page.route("**/pictures/tables/*", lambda _: None)  # which never answers
    game.press(["Escape", "t", "s"]).shows(sharing="Copy")
    assert picture.evaluate("(image) => image.naturalWidth") == 0


def shared_text(game):
    return game.shows(sharing="Copy").page.get_by_label("The text to share").input_value()


def test_a_replay_of_todays_daily_is_shared_with_no_picture(visit):
    game = visit().press("d").shows(kind="Daily").press("t" * 52).shows(headline=WON)
    game.click("Replay this deal").shows(kind="Replayed").press("ts").shows(sharing="Copy")
    assert "replay of daily" in shared_text(game)
    expect(game.page.locator("#shared-picture")).to_be_hidden()


def test_a_game_in_progress_is_shared_with_a_link_to_its_deal(visit):
    game = visit(headers={"Test-Seed": "9"}).press("ttts")
    friend = visit(shared_text(game).splitlines()[-1]).shows(kind="Shared deal").press("ttt")
    friend.shows(moves=3, headline=game.page.locator("#headline").text_content())


def test_a_share_says_that_it_is_waiting_and_a_second_tap_adds_nothing(visit):
    game = visit(service_workers="block").press("t")
    held = hold(game, "**/share")
    game.press("ss").shows(notice="Waiting for the service")
    [request] = held
    request.continue_()
    game.shows(sharing="Copy")
    expect(game.page.locator("#notice")).to_be_hidden()


def test_a_share_is_dropped_when_the_table_changes(visit):
    game = visit(service_workers="block").press("t")
    held = hold(game, "**/share")
    game.press("s").shows(notice="Waiting for the service").press("n").shows(moves=0).dealt()
    with game.page.expect_event("requestfinished", lambda sent: sent.url.endswith("/share")):
        held[0].continue_()
    game.press("t").stored(move_count=1)
    expect(game.page.locator("#sharing")).to_be_hidden()


def test_a_slow_picture_is_left_out(visit):
    game = visit(service_workers="block")
    hold(game, "**/pictures/tables/*")
    game.page.evaluate(SHEET)
    game.press("s").page.wait_for_function("() => 'shared' in window")
    assert game.page.evaluate("shared") == []


def test_a_link_with_a_doubled_slash_is_dealt_once(visit, served):
    game = visit(f"{served.url}//?seed=abc", service_workers="block").press("tt").shows(moves=2)
    game.page.reload()
    game.shows(kind="Shared deal", moves=2)


def test_a_mistyped_path_leads_to_the_game(browser, served):
    with browser.new_context() as device:
        page = device.new_page()
        assert page.goto(f"{served.url}/daily").status == 404
        page.get_by_role("link", name="today\u2019s daily").click()
        Game(page, served).shows(kind="Daily")
