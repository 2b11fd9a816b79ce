import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import DEALS
from tests.support.page import LOST, WON, needs_chromium
from tests.support.served import Served

pytestmark = [needs_chromium, pytest.mark.slow]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def cards(game, selector):
    return game.page.locator(selector).evaluate_all("all => all.map(card => card.dataset.card)")


def test_a_win_by_tapping_any_pile(visit):
    game = visit(**PHONE).shows(kind="Winnable deal")
    for move in range(52):
        game.pile(move % 13 + 1).tap()
    game.shows(headline=WON, moves=52, kings="4/4", tally="Best time")
    assert cards(game, ".card.up") == DEALS[4]["deck"].split()


def test_a_loss_shows_its_buried_cards_on_request_and_links_to_the_same_deal(visit):
    game = visit(permissions=["clipboard-read", "clipboard-write"])
    game.page.get_by_role("switch", name="Classic").check()
    game.shows(kind="Classic shuffle").press("t" * 45)
    game.shows(headline=LOST, moves=38, detail="14 cards", tally="Won 0 of 1 classic game")
    deck = DEALS[0]["deck"].split()
    turned = DEALS[0]["turned"].split()
    assert len(cards(game, ".card.up")) == 38
    assert cards(game.click("Show them"), ".buried") == [c for c in deck if c not in turned]

    game.click("Copy link").shows(copy_link="Copied")
    friend = visit(game.page.evaluate("navigator.clipboard.readText()"), {"Test-Seed": "another"})
    friend.press("t" * 38).shows(headline=LOST).click("Show them")
    assert cards(friend, ".card.up") == deck


def test_the_classic_switch_keeps_a_shared_deal_a_daily_and_a_finished_game(visit, served):
    game = visit(f"{served.url}/?seed=9&mode=winnable")
    for keys, kind in [("", "Shared deal"), ("d", "Daily"), ("n", "Winnable")]:
        path = game.press(keys).shows(kind=kind).press("t" * 52 if keys == "n" else "").path
        game.press("c").shows(notice="Your next game will be a classic").press("c")
        assert game.shows(notice="will be winnable", kind=kind).path == path


def test_space_turns_a_card_whatever_was_clicked_last(visit):
    game = visit().press("tt").click("Undo").press(["Space"]).shows(moves=2)
    game.page.get_by_text("Guess mode", exact=False).first.click()
    game.press(["Space"]).shows(moves=3).click("How to play").press(["Escape", "Space"])
    expect(game.shows(moves=4).page.get_by_role("switch", name="Guess")).to_be_checked()


def test_the_dial_takes_guesses_and_a_hint_or_a_seen_card_is_not_scored(visit):
    game = visit().press("gu").shows(detail="the centre is less likely")
    expect(game.pile(10)).to_contain_text("7.8%")  # which a greyed-out Undo has not wiped
    game.page.locator(".numeral", has_text="10").click()
    game.shows(detail="Right! Score: 1 of 1").press("h").pile(10).click()
    assert game.shows(moves=2).page.locator("#detail").inner_text() == "Score: 1 of 1."
    game.press("uk").shows(detail="You had seen that card").press("?").shows(help="J Guess 11")
    assert game.stored(move_count=2)["guesses"] == {"made": 1, "correct": 1}


@pytest.mark.parametrize("classic", [False, True])
def test_the_pages_odds_are_the_services(visit, served, classic):
    game = visit(classic=classic).press("g" + "t" * 30)
    game.stored(move_count=30)
    odds = served.get(f"{game.path}/odds").json()["next_card"]
    shown = [
        text.rstrip("%").replace("out", "0")
        for text in game.page.locator(".chance").all_inner_texts()
    ]
    assert list(map(float, shown)) == pytest.approx(
        [100 * row["probability"] for row in odds], abs=0.5
    )


def test_a_fan_of_five_shows_each_rank(visit):
    game = visit().press("t" * 38)  # 4 o'clock has three of five up
    fours = [game.page.locator(f'[data-card="4{suit}"]').bounding_box() for suit in "DSC"]
    assert fours[1]["x"] - fours[0]["x"] >= fours[0]["width"] / 4


def test_forced_colours_show_the_hint_and_the_switches(visit):
    game = visit(forced_colors="active").press("h")
    expect(game.page.locator(".hinted")).to_have_css("outline-style", "solid")
    expect(game.page.locator("#classic")).to_have_css("appearance", "auto")


def test_undo_and_hint(visit):
    game = visit().click("Turn card").click("Turn card").shows(kings="1/4").click("Undo")
    game.shows(moves=1, kings="0/4").click("Hint").shows(headline="Turn the top card of hour 10")
    assert game.page.locator(".hinted").get_attribute("aria-label") == (
        "10 o\u2019clock: 4 face down; face up: 10 of hearts"
    )
    game.click("Turn card")
    expect(game.page.get_by_role("status").first).to_contain_text("King of spades to the centre")
    expect(game.page.locator(".hinted")).to_have_count(0)
    game.stored(move_count=2)


@pytest.mark.parametrize(
    ("classic", "detail"),
    [(False, "One king is sure to come last, so the centre is less likely."), (True, "")],
)
def test_only_a_winnable_deal_explains_the_centres_chance(visit, classic, detail):
    game = visit(classic=classic).press("g").shows(headline="Where will the first card go?")
    expect(game.page.locator("#detail")).to_have_text(detail)


def test_guessing_shows_odds_rules_out_finished_ranks_and_scores(visit):
    game = visit().press("g")
    expect(game.pile(10)).to_contain_text("7.8%")
    game.pile(10).click()
    game.shows(detail="Right! Score: 1 of 1")
    expect(game.pile(10)).to_contain_text("6.0%")
    game.press("q").shows(detail="Not this time. Score: 1 of 2").press("t" * 38)
    expect(game.pile(9)).to_contain_text("out")
    game.press("9").shows(moves=40)


def test_the_daily_follows_the_browsers_zone(visit, served):
    game = visit(served.scenario(now="2027-01-05T20:30:00Z").url, timezone_id="Asia/Tokyo")
    game.page.clock.set_fixed_time("2027-01-05T20:30:00Z")
    game.click("Daily Challenge").shows(kind="Daily Challenge, 6 Jan · next in 19 hours")
    game.press("ttt").stored(move_count=3, date="2027-01-06")
    game.press("n").shows(kind="Winnable").press("d").shows(kind="Daily", moves=3)


def test_a_reload_resumes_and_the_clock_runs(visit):
    game = visit().press("ttttt").shows(time=re.compile("0:0[1-9]|0:[1-5]"))
    path = game.path
    game.page.reload()
    assert game.dealt().shows(moves=5).path == path


def test_the_keyboard_alone_does_everything_and_each_key_acts_once(visit):
    game = visit(permissions=["clipboard-read", "clipboard-write"])
    game.press(["Space", "T", "u", "h"]).shows(moves=1, headline="hour 10")
    game.press("?").shows(help="1 time in 13").press(["t", "Escape"]).shows(moves=1)
    game.press("n").dealt().press(["Space", "Enter"]).shows(moves=2)  # Turn card has the focus
    game.press(["Shift+Tab", "Space"]).shows(moves=1)  # and now Undo has
    game.press("t" * 51).shows(headline=WON, copy_link="Copy").press("l").shows(copy_link="Copied")
    assert game.page.evaluate("navigator.clipboard.readText()").endswith("mode=winnable&seed=clock")
    game.press("p").shows(moves=0)


@pytest.mark.parametrize(("scheme", "device"), [("light", PHONE), ("dark", {})])
def test_each_screen_fits_and_has_no_axe_violation(visit, scheme, device):
    game = visit(color_scheme=scheme, **device)

    def check():
        assert Axe().run(game.page).response["violations"] == []
        overflow = "({scrollWidth: w, scrollHeight: h}) => w > innerWidth || h > innerHeight"
        assert not game.page.locator("html").evaluate(overflow)

    game.press("t" * 40 + "gc").shows(notice="next game", clock="out")
    check()
    game.click("Deal now").shows(kind="Classic").press("t" * 38).shows(headline=LOST, tally="Won")
    check()
    game.press("r").shows(calendar="28")
    check()
    game.press(["Escape", "?"])
    check()


def test_the_focus_ring_is_the_dark_accent_on_the_light_page(visit):
    game = visit(color_scheme="light").press(["Tab"])
    expect(game.page.locator(":focus")).to_have_css("outline-color", "rgb(23, 80, 63)")


def test_cards_travel_and_flip_unless_motion_is_reduced(visit):
    def transitions(motion):
        tap = """() => { document.getElementById('turn').click();
                         return document.getAnimations().map(a => a.transitionProperty) }"""
        return set(visit(reduced_motion=motion).page.evaluate(tap))

    assert transitions("no-preference") == {"translate", "transform"}
    assert transitions("reduce") == set()


def test_nothing_is_named_so_that_an_ad_blocker_would_hide_it(visit):
    game = visit().press("t" * 52).shows(headline=WON)
    names = "all => all.flatMap(element => [element.id, ...element.classList])"
    assert "ad" not in map(str.lower, game.page.locator("*").evaluate_all(names))


def test_the_api_reference_needs_no_internet(browser, served):
    page = browser.new_page()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{served.url}/docs")
    expect(page.get_by_text("Turn a card", exact=True)).to_be_visible()
    expect(page.locator(".opblock-summary", has_text="turnCard")).to_be_visible()
    assert [url for url in asked if not url.startswith((served.url, "data:"))] == []


def test_the_cards_are_the_services_own_art(visit):
    game = visit().press("t")
    expect(game.page.locator(".card.up .face use")).to_have_attribute("href", "#card-TH")
    expect(game.page.locator("#card-TH")).to_be_attached()


def test_a_service_that_requires_a_key_says_so_to_a_new_visitor(browser, store):
    with Served("--redis-url", store.url, "--require-key", "--workers", 1) as served:
        page = browser.new_page()
        page.goto(served.url)
        expect(page.get_by_text("deals only through its own apps")).to_be_visible()
        page.close()
