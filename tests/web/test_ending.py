"""The end of a game: a win is plainly a win, and the result cannot be skipped by accident."""

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.page import LOST, WON, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
SMALL_PHONE = {"width": 320, "height": 568}
IS_WHOLE = "(story) => story.scrollHeight <= story.clientHeight + 1"
NOTE_ANIMATIONS = """window.animations = [];
  addEventListener("animationstart", (event) => animations.push(event.animationName))"""


def test_a_won_daily_gives_the_time_and_the_streak(visit, served):
    game = visit(served.scenario(player={"streak": 2}).url, viewport=SMALL_PHONE, timezone_id="UTC")
    game.press("d").shows(kind="Daily").press("t" * 52)
    game.shows(win="You won!", win_time="0:", win_streak="3-day streak", detail="3-day streak")
    assert game.page.get_by_role("status").first.evaluate(IS_WHOLE)
    assert game.page.evaluate("document.getAnimations().length") == 0  # motion is reduced


def test_a_win_is_celebrated_where_motion_is_allowed(visit):
    game = visit(reduced_motion="no-preference")
    game.page.evaluate(NOTE_ANIMATIONS)
    game.press("t" * 52).shows(headline=WON)
    until(lambda: "sparks" in game.page.evaluate("animations"))


@pytest.mark.parametrize(("won", "words"), [(0, "behind"), (2, "on course for"), (3, "ahead of")])
def test_a_loss_says_how_close_it_came_and_how_the_tally_stands(visit, served, won, words):
    url = served.scenario(player={"played": 26, "won": won}, ends_on_move=49).url
    game = visit(url, classic=True, viewport=SMALL_PHONE).press("t" * 49).shows(headline=LOST)
    game.shows(detail=f"Only 3 cards to go. You have won {won} of 27, {words} 1 in 13.")
    assert game.page.get_by_role("status").first.evaluate(IS_WHOLE)
    expect(game.page.locator("#win")).to_be_hidden()


def test_tapping_on_does_not_skip_the_result_and_a_later_tap_deals(visit):
    game = visit()
    game.page.clock.install()
    button = game.page.locator("#turn").bounding_box()
    game.page.clock.pause_at(game.page.evaluate("Date.now()") / 1000 + 1)
    for _ in range(60):
        game.page.mouse.click(button["x"] + 20, button["y"] + 20)
        game.page.clock.run_for(300)
    game.shows(headline=WON).page.clock.resume()
    game.click("Play again").shows(moves=0, turn="Turn card", hint="Hint")


def test_no_badge_covers_the_cards_that_are_shown(visit):
    game = visit(classic=True).press("t" * 38).click("Show them")
    expect(game.page.locator(".count:visible")).to_have_count(0)


def test_a_notice_does_not_hide_the_tally(visit):
    game = visit(classic=True, viewport=SMALL_PHONE).press("t" * 38 + "c")
    game.shows(notice="Your next game", tally="Won 0 of 1")
