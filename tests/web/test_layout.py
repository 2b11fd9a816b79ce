"""On a small screen, and with large text, nothing happens out of sight."""

import pytest
from playwright.sync_api import expect

from tests.support.page import LOST, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
BOXES = """() => [...document.querySelectorAll(".pile, .controls button, nav button")]
  .map((each) => JSON.stringify(each.getBoundingClientRect()))"""
TOO_WIDE = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((e) => e.id)"
SCREENS = [
    (360, 640, 100),
    (360, 512, 100),
    (375, 553, 100),
    (568, 320, 100),
    (320, 568, 200),
    (640, 360, 200),
    (1280, 800, 100),
]


def sized(game, text):
    game.page.evaluate(f"document.documentElement.style.fontSize = '{text}%'")
    game.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")
    return game


def is_whole(game, name):
    box = game.page.locator(f"#{name}")
    expect(box).to_be_in_viewport(ratio=0.99)
    return box.evaluate("(box) => box.scrollHeight <= box.clientHeight + 1")


@pytest.mark.parametrize(("width", "height", "text"), SCREENS)
def test_the_longest_notice_is_seen_whole_and_moves_nothing(visit, served, width, height, text):
    url = served.scenario(player={"streak": 1}).url
    game = sized(visit(url, viewport={"width": width, "height": height}), text)
    before = game.page.evaluate(BOXES)
    game.press("d").shows(kind="Daily").press("t" * 13).shows(notice="Copy your code")
    assert is_whole(game, "notice-text")
    assert game.page.evaluate(BOXES) == before


@pytest.mark.parametrize(("width", "height", "text"), SCREENS)
def test_every_control_is_in_view_or_behind_one_that_is(visit, width, height, text):
    game = sized(visit(classic=True, viewport={"width": width, "height": height}), text)
    assert game.page.locator("#clock").bounding_box()["width"] >= 200
    game.press("h").shows(headline="centre")
    assert is_whole(game, "headline")
    game.press("t" * 38).shows(headline=LOST)
    for name in ("undo", "next", "share-result", "buried", "replay", "copy-link"):
        assert is_whole(game, name)
    if game.page.locator("#more").is_visible():
        game.click("More")
    for name in ("new", "daily", "classic", "guessing"):
        assert is_whole(game, name)
    game.press(["Escape"]).click("Your record").shows(calendar="28")
    assert game.page.locator("html, header, main, .panel, dialog").evaluate_all(TOO_WIDE) == []


@pytest.mark.parametrize("text", [100, 200])
def test_a_small_phone_shows_the_last_line_of_a_loss(visit, text):
    game = sized(visit(classic=True, viewport={"width": 320, "height": 568}), text)
    game.press("t" * 38).shows(detail="0 of 1")
    assert is_whole(game, "detail")


def test_more_closes_once_a_button_is_pressed_but_not_for_a_switch(visit):
    game = visit(viewport={"width": 360, "height": 512}).click("More")
    game.page.get_by_label("Guess mode").click()
    game.click("Daily Challenge").shows(kind="Daily", headline="Where will")
    expect(game.page.locator("#daily")).to_be_hidden()


def test_the_record_brings_what_it_asks_into_view(visit, served):
    url = served.scenario(player={"streak": 1}).url
    game = visit(url, viewport={"width": 390, "height": 720}).press("d").click("My code")
    assert is_whole(game, "code")
    game.page.get_by_text("Delete my record").click()
    assert is_whole(game, "delete-record")


@pytest.mark.parametrize("text", [100, 200])
def test_a_narrow_record_shows_the_whole_code_and_breaks_no_figure(visit, text):
    game = sized(visit(viewport={"width": 320, "height": 568}), text).press("r").shows(streak=0)
    game.page.evaluate("document.getElementById('guessed').textContent = '12345 of 56789'")
    assert game.page.locator("#code, .tiles div").evaluate_all(TOO_WIDE) == []
    expect(game.page.locator("#guessed")).to_have_css("overflow-wrap", "normal")


def test_large_text_leaves_each_date_on_one_line(visit):
    game = visit(viewport={"width": 320, "height": 568})
    game.page.evaluate("document.documentElement.style.fontSize = '200%'")
    game.press("r").shows(calendar="28")
    lines = """(all) => all.map((day) => {
      const range = document.createRange();
      range.selectNodeContents(day);
      return day.scrollWidth > day.clientWidth ? "too wide" : range.getClientRects().length;
    })"""
    assert set(game.page.locator("#calendar button").evaluate_all(lines)) == {1}


def test_a_tap_on_a_pile_that_closes_more_turns_no_card(visit):
    game = visit(viewport={"width": 320, "height": 568}).click("More")
    game.pile(12).click()
    expect(game.page.locator("#daily")).to_be_hidden()
    game.press("t").shows(moves=1)


@pytest.mark.parametrize(("width", "height"), [(320, 568), (360, 640)])
def test_on_a_phone_the_clock_is_nearly_as_wide_as_the_screen(visit, width, height):
    game = visit(viewport={"width": width, "height": height})
    assert game.page.locator("#clock").bounding_box()["width"] >= 0.93 * width


def test_large_text_makes_the_games_words_larger(visit):
    game = sized(visit(viewport={"width": 320, "height": 568}), 200).press("t")
    expect(game.page.locator("#headline")).to_have_css("font-size", "32px")


def test_a_dialogs_close_button_stays_in_view_and_a_tap_outside_closes_it(visit):
    game = visit(viewport={"width": 320, "height": 568}).press("?")
    game.page.get_by_text("Copy its link").scroll_into_view_if_needed()
    expect(game.page.get_by_role("button", name="Close")).to_be_in_viewport()
    game.page.mouse.click(3, 300)
    expect(game.page.locator("#help")).to_be_hidden()


def test_forced_colours_show_the_charts_bars(visit):
    game = visit(forced_colors="active").press("r").shows(won_bar=0)
    colour = "(bar) => getComputedStyle(bar, '::before').backgroundColor"
    assert game.page.locator("#won-bar").evaluate(colour) == "rgb(0, 0, 0)"
