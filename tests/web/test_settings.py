"""The page under a browser's own settings: keyboard layouts, dark modes and translation."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.page import needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
TRANSLATE = """() => {
  for (const id of ["headline", "kind", "time"])
    document.getElementById(id).textContent = "übersetzt";
  document.getElementById("notice-close").ariaLabel = "übersetzt";
}"""


def type_key(game, key, code):
    session = game.page.context.new_cdp_session(game.page)
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    return game


@pytest.mark.parametrize("letter", ["\u0435", "\u03c4"], ids=["Russian", "Greek"])
def test_a_letter_key_works_on_a_keyboard_with_no_latin_letters(visit, letter):
    type_key(visit(), letter, "KeyT").shows(moves=1)


def test_a_digit_works_on_a_french_keyboard(visit):
    type_key(visit().press("g"), "&", "Digit1").shows(moves=1, detail="Score")


def test_a_latin_letter_counts_wherever_it_is_on_the_keyboard(visit):
    type_key(visit(), "t", "KeyK").shows(moves=1)


def test_automatic_dark_mode_leaves_a_black_suit_black(visit):
    game = visit(classic=True, viewport={"width": 320, "height": 568}).press("t" * 38)
    expect(game.page.locator("#card-TH")).to_be_attached()
    session = game.page.context.new_cdp_session(game.page)
    session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    box = game.page.locator(".card[data-card$=S], .card[data-card$=C]").first.bounding_box()
    rank = {"x": box["x"] + 2, "y": box["y"] + 2, "width": 5, "height": 16}
    picture = Image.open(BytesIO(game.page.screenshot(clip=rank))).convert("L")
    darkest, lightest = picture.getextrema()
    assert darkest < 80
    assert lightest > 200


def test_dark_reader_is_told_to_leave_the_page_alone(visit):
    expect(visit().page.locator("head meta[name=darkreader-lock]")).to_be_attached()


def test_a_translation_stays_until_the_words_change(visit):
    game = visit()
    game.page.evaluate(TRANSLATE)
    game.page.get_by_label("Guess mode").evaluate("(it) => it.onclick()")  # draws the page again
    for name in ("headline", "kind", "time"):
        assert game.page.locator(f"#{name}").text_content() == "übersetzt"
    assert game.page.locator("#notice-close").get_attribute("aria-label") == "übersetzt"
    game.press("t").shows(headline="o\u2019clock")
