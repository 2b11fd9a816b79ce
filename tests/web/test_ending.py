"""The end of a game: a win is plainly a win, and the result cannot be skipped by accident."""

import pytest
from playwright.sync_api import expect

from tests.support import until
from tests.support.page import LOST, WON, needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
SMALL_PHONE = {"width": 320, "height": 568}
IS_WHOLE = "(story) => story.scrollHeight <= story.clientHeight + 1"
NOTE_DETAILS = """window.details = [];
  new MutationObserver(() => details.push(detail.textContent)).observe(detail, { childList: true })
"""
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


def test_a_loss_gives_the_cards_left_the_tally_and_the_odds_at_once(visit, served):
    url = served.scenario(player={"played": 26, "won": 2}, ends_on_move=45).url
    game = visit(url, classic=True, viewport=SMALL_PHONE).shows(tally="2 of 26")
    game.page.evaluate(NOTE_DETAILS)
    game.press("t" * 45).shows(headline=LOST, tally="2 of 27").stored(status="lost")
    game.press("r").shows(classic_played="27").press(["Escape"])
    endings = {text for text in game.page.evaluate("details") if "face down" in text}
    assert endings == {"7 cards were still face down. You have won 2 of 27. The odds are 1 in 13."}
    assert game.page.get_by_role("status").first.evaluate(IS_WHOLE)
    expect(game.page.locator("#win")).to_be_hidden()


@pytest.mark.parametrize(
    ("pace_ms", "key"), [(300, None), (1000, None), (5000, None), (1000, "Space"), (2500, "Enter")]
)
def test_tapping_on_does_not_skip_the_result_and_a_later_tap_deals(visit, pace_ms, key):
    game = visit()
    game.page.clock.install()
    game.press("t" * 45)
    game.page.locator("#turn").focus()
    button = game.page.locator("#turn").bounding_box()
    game.page.clock.pause_at(game.page.evaluate("Date.now()") / 1000 + 1)
    for _ in range(12):
        if key:
            game.press([key])
        else:
            game.page.mouse.click(button["x"] + 20, button["y"] + 20)
        game.page.clock.run_for(pace_ms)
    game.page.clock.run_for(2 * pace_ms)
    game.shows(headline=WON).page.clock.resume()
    game.click("Play again").shows(moves=0, turn="Turn card", hint="Hint")


def test_no_badge_covers_the_cards_that_are_shown(visit):
    game = visit(classic=True).press("t" * 38).click("Show them")
    expect(game.page.locator(".count:visible")).to_have_count(0)


def test_a_notice_does_not_hide_the_tally(visit):
    game = visit(classic=True, viewport=SMALL_PHONE).press("t" * 38 + "c")
    game.shows(notice="Your next game", tally="Won 0 of 1")


def test_the_medal_leaves_the_kings_in_view(visit):
    game = visit(viewport=SMALL_PHONE).press("t" * 52).shows(win="You won!")
    on_top = """(card) => {
      const { x, y, height } = card.getBoundingClientRect();
      const layers = document.elementsFromPoint(x + 4, y + height / 2);
      return layers.find((each) => each.closest(".card, #win")).closest(".card") === card;
    }"""
    kings = game.page.locator(".card[data-card^=K]").all()
    assert [king.evaluate(on_top) for king in kings] == [True] * 4


def test_the_final_score_is_the_headline_and_the_countdown_stays(visit):
    game = visit().press("d").shows(kind="Daily").press("t" * 51 + "gk")
    game.shows(headline="Final score: 1 of 1", kind="next in")
