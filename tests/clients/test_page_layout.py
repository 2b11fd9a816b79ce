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
    for name in ("undo", "turn", "hint", "buried", "replay", "copy-link"):
        assert is_whole(game, name)
    if game.page.locator("#more").is_visible():
        game.click("More")
    for name in ("new", "share", "daily", "classic", "guessing"):
        assert is_whole(game, name)
    game.press(["Escape"]).click("Your record").shows(calendar="28")
    assert game.page.locator("html, header, main, .panel, dialog").evaluate_all(TOO_WIDE) == []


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
