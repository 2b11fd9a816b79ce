"""The badge, the record, the calendar and the reminder agree about the streak."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]


@pytest.fixture
def with_streak(visit, served):
    """A player whose streak ends on 4 January, and a way to move both clocks on from the 5th."""

    def with_streak(days, zone="UTC", now="2027-01-05T06:00:00Z"):
        def set_time(time):
            scenario.update(now=time)
            game.page.clock.set_fixed_time(time)

        scenario = served.scenario(now=now, player={"streak": days})
        game = visit(scenario.url, timezone_id=zone, saved={"localStorage": {"clock:advised": "1"}})
        set_time(now)
        game.page.reload()
        return game.shows(daily_streak=days), set_time

    return with_streak


def test_a_streak_at_stake_is_shown_as_that_everywhere_and_can_be_saved(with_streak):
    game, set_time = with_streak(5)
    game.shows(notice="Play today\u2019s daily").click("Close this notice")
    set_time("2027-01-06T08:00:00Z")
    game.shows(notice="Play yesterday\u2019s daily by 12:00 to keep your 5-day streak")
    game.press("r").shows(daily_streak=5, streak=5)
    game.click("5 January, at stake").shows(kind="5 Jan · on time").press("t" * 52)
    game.shows(daily_streak=6)


def test_the_warning_lasts_until_its_deadline_and_no_longer(with_streak):
    game, set_time = with_streak(5, "Pacific/Auckland")
    set_time("2027-01-06T11:30:00Z")  # half past midnight on the 7th
    game.shows(notice="Play the daily of 5 Jan by 01:00", daily_streak=5).offline()
    set_time("2027-01-06T12:00:01Z")
    expect(game.page.locator("#daily-streak")).to_be_empty()
    expect(game.page.locator("#notice-text")).not_to_contain_text("daily")


def test_a_daily_that_was_begun_two_days_ago_can_still_save_the_streak(with_streak):
    game, set_time = with_streak(5)
    game.press("d").shows(kind="5 Jan").press("t").stored(move_count=1)
    game.press("n").shows(kind="Winnable")
    set_time("2027-01-07T06:00:00Z")
    game.shows(notice="yesterday").press("r").click("5 January, at stake")
    game.shows(moves=1).press("t" * 51).shows(daily_streak=6).click("6 Jan\u2019s daily")
    game.shows(kind="6 Jan · on time", moves=0)


def test_a_daily_that_is_won_offline_adds_to_the_streak_at_once(with_streak):
    game, _ = with_streak(5)
    game.offline().press("d").shows(kind="5 Jan").press("t" * 52).shows(daily_streak=6)


def test_every_date_of_a_very_long_streak_is_on_time(with_streak):
    game, _ = with_streak(401)
    game.press("r")
    for _ in range(13):
        game.click("Earlier month")
    game.click("1 December, finished").shows(kind="1 Dec 2025")


def test_a_game_that_has_gone_brings_word_of_the_records_deletion(visit, served):
    game = visit().press("d").shows(kind="Daily").press("t" * 52)
    game.stored(status="won")
    player = {"Authorization": f"Bearer {game.press('r').code}"}
    game.press(["Escape", "n"]).shows(kind="Winnable", daily_streak=1).dealt()
    game.page.wait_for_load_state("networkidle")
    game.page.request.delete(f"{served.url}/v1/players/me", headers=player)
    game.press("t").shows(notice="Your record has been deleted")
    expect(game.page.locator("#daily-streak")).to_be_empty()
    game.page.locator("#notice-action").click()
    game.shows(headline="Tap any pile")


def test_a_game_that_is_chosen_in_the_record_is_the_one_that_reopens(visit):
    game = visit().press("ttt").press("n").shows(moves=0).dealt().press("tr")
    game.click("Winnable deal · 3 moves").shows(moves=3).another_tab(closing=True).shows(moves=3)


def test_the_earliest_deadline_is_named_first_and_each_date_is_marked(with_streak):
    game, set_time = with_streak(5)
    game.press("d").shows(kind="5 Jan").press("t").stored(move_count=1)
    game.press("n").shows(kind="Winnable")
    set_time("2027-01-07T06:00:00Z")
    game.shows(notice="Play yesterday\u2019s daily by 12:00").press("r")
    expect(game.page.locator("#calendar .at-stake")).to_have_text(["5", "6"])


def test_the_dark_theme_tells_on_time_from_at_stake(visit):
    def brightness(selector):
        swatch = game.page.locator(selector).first
        colour = swatch.evaluate("(swatch) => getComputedStyle(swatch).backgroundColor")
        red, green, blue = map(int, re.findall(r"\d+", colour))
        return 0.299 * red + 0.587 * green + 0.114 * blue

    game = visit(color_scheme="dark").press("r").shows(streak=0)
    assert brightness(".legend .finished") > 2 * brightness(".legend .at-stake")


def test_a_tick_comes_only_from_a_date_that_was_won(with_streak):
    game, _ = with_streak(2, "America/Los_Angeles", now="2027-01-05T23:00:00Z")
    game.open(f"{game.page.url}?daily=2027-01-06").press("t" * 52).stored(status="won")
    game.page.reload()
    game.dealt().press("r").shows(best_streak=2)
    expect(game.page.locator("#calendar .finished")).to_have_text(["3", "4", "6"])


def test_a_date_that_is_won_says_so_when_its_game_has_gone(with_streak):
    game, _ = with_streak(2)
    game.press("r").click("4 January, finished").shows(detail="already won")
    expect(game.page.locator("#detail")).not_to_contain_text("still counts")


def test_no_notice_leads_away_from_the_daily_that_the_warning_opened(with_streak):
    game, set_time = with_streak(5)
    set_time("2027-01-06T08:00:00Z")
    game.shows(notice="yesterday").click("Play it").shows(kind="5 Jan").dealt()
    expect(game.page.locator("#notice")).to_be_hidden()
