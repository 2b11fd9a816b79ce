"""The example portal in a real browser: one streak for its page and its bot, and nobody else."""

import sys
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from clock_solitaire.testing.exam.examinee import zone_with_another_date
from tests.support import ROOT, program, until
from tests.support.page import BLOCK_STORAGE, WON, Game, needs_chromium
from tests.support.portal import DESKTOP, FRAMES_USER, Frames, Portal, running_portal
from tests.support.served import succeed

EXAMPLES = ROOT / "clients/examples"


@pytest.fixture
def portal(browser, own_redis):
    with running_portal(EXAMPLES, browser, own_redis) as portal:
        yield portal


@needs_chromium
@pytest.mark.slow
def test_a_guests_streak_follows_their_login_and_reaches_no_other(portal):
    portal.win(portal.open())
    game = portal.log_in("u1").shows(notice="A guest here has a 1-day streak")
    game.click("Add to mine").shows(notice="now yours", daily_streak=1, headline=WON)
    expect(game.click("Your record").shows(streak=1).page.locator("#codes")).to_be_hidden()
    told = succeed(sys.executable, EXAMPLES / "bot.py", input="1 u1 /summary", **portal.variables)
    assert "streak 1" in told.splitlines()[1]

    game = portal.log_in("u2").shows(moves=0)
    game.click("Your record").shows(streak=0)
    expect(game.page.locator("#notice")).to_be_hidden()
    portal.open()
    expect(portal.page.get_by_text("u1: won, streak 1")).to_be_visible()
    assert portal.page.request.post(f"{portal.url}/clock-token?user=u1").status == 403


@needs_chromium
@pytest.mark.slow
def test_a_users_streak_survives_blocked_storage(portal):
    portal.page.context.add_init_script(BLOCK_STORAGE)
    portal.open()
    portal.win(portal.log_in("u1"))
    until(lambda: portal.streak_of("u1"))
    portal.open().shows(headline=WON, daily_streak=1)


@needs_chromium
@pytest.mark.slow
def test_the_frame_takes_a_token_from_its_parent_alone(portal):
    portal.open()
    held = []
    portal.page.route("**/clock-token*", lambda route: held.append(route))
    portal.page.get_by_role("button", name="Log in as u1").click()
    until(lambda: portal.page.evaluate("1") and held)
    sent = []
    portal.page.on("request", lambda request: sent.append(request.headers.get("authorization")))
    portal.page.frames[1].evaluate("postMessage({ type: 'clock-token', token: 'forged' }, '*')")
    held[0].continue_()
    portal.game()
    assert "Bearer forged" not in sent


@needs_chromium
@pytest.mark.slow
def test_a_guests_streak_follows_their_login_with_storage_blocked(portal):
    portal.page.context.add_init_script(BLOCK_STORAGE)
    portal.win(portal.open())
    game = portal.log_in("u1").shows(notice="Was that you?").click("Add to mine")
    game.shows(notice="now yours", tally="Best time")
    assert portal.streak_of("u1") == 1


@needs_chromium
@pytest.mark.slow
def test_a_frame_that_reloads_is_told_who_is_logged_in(portal):
    portal.open()
    portal.log_in("u1")
    portal.page.frames[1].goto(f"{portal.served.url}/?daily=today&login=parent")
    portal.shows("u1").shows(kind="Daily")


@needs_chromium
@pytest.mark.slow
def test_a_login_that_ends_unannounced_takes_the_record_out_of_view(portal):
    portal.open()
    game = portal.win(portal.log_in("u1"))
    until(lambda: portal.streak_of("u1"))
    portal.page.request.post(f"{portal.url}/login", form={"user": ""})
    game.page.evaluate("document.getElementById('new').click()")
    game.shows(headline="not signed in")
    expect(game.page.locator("#daily-streak")).to_be_empty()


@needs_chromium
@pytest.mark.slow
def test_a_phone_shows_the_offer_together_with_the_login_buttons(portal):
    portal.win(portal.open())
    portal.page.set_viewport_size({"width": 320, "height": 568})
    game = portal.log_in("u1")
    expect(game.page.get_by_role("button", name="Add to mine")).to_be_in_viewport(ratio=1)


@needs_chromium
@pytest.mark.slow
def test_no_lasts(portal):
    portal.win(portal.open())
    portal.log_in("u1").click("No")
    game = portal.open().click("Your record").shows(streak=0)
    expect(game.page.locator("#notice")).to_be_hidden()


@needs_chromium
@pytest.mark.slow
@pytest.mark.parametrize("has_cache", [False, True])
@pytest.mark.parametrize(("first", "second"), [("u1", None), ("u1", "u2"), (None, "u2")])
def test_after_back_the_frame_has_whoever_is_logged_in(portal, browser, has_cache, first, second):
    whole_browser = program("chromium", install="apt-get install chromium")
    without = ["--disable-back-forward-cache"] if has_cache else []
    options = {"executable_path": whole_browser, "ignore_default_args": without}
    options["args"] = ["--disable-site-isolation-trials"]  # so that one session reaches both frames
    with browser.browser_type.launch(**options) as other:
        portal.page = other.new_context(**DESKTOP).new_page()
        portal.open()
        game = portal.log_in(first)
        if first:
            portal.win(game)
        portal.page.evaluate("window.wasKept = true")
        portal.page.goto(f"{portal.url}/login?elsewhere")
        # Not by the button, whose message to other tabs would evict the cached page.
        portal.page.request.post(f"{portal.url}/login", form={"user": second or ""})
        frames = Frames(portal.page)
        frames.evaluate(portal.url, "history.back()")
        until(lambda: frames.evaluate(portal.url, "location.search") == "")
        assert frames.evaluate(portal.url, "Boolean(window.wasKept)") == has_cache
        until(lambda: frames.evaluate(portal.served.url, FRAMES_USER) == (second or "guest"))
        until(lambda: frames.evaluate(portal.served.url, "clock.ariaBusy") == "false")
        assert frames.evaluate(portal.served.url, "moves.textContent") == "0"
        frames.evaluate(portal.served.url, "for (let n = 0; n < 52; n++) turn.click()")
        if second:
            until(lambda: portal.streak_of(second) == 1)


@needs_chromium
@pytest.mark.slow
def test_a_logout_ends_the_other_tabs_token_and_its_view(portal):
    portal.open()
    tab = portal.another_tab()
    with tab.page.expect_response("**/clock-token*") as given:
        portal.win(portal.log_in("u1"))
    token = {"Authorization": f"Bearer {given.value.json()['token']}"}
    until(lambda: portal.streak_of("u1"))
    game = tab.shows("u1")
    game.page.evaluate("dispatchEvent(new Event('focus'))")  # a private window shares no storage
    game.shows(daily_streak=1)
    portal.log_in(None)
    expect(tab.shows(None).page.locator("#daily-streak")).to_be_empty()
    assert portal.served.get("/v1/players/me", headers=token).status_code == 401


@needs_chromium
@pytest.mark.slow
@pytest.mark.parametrize("answer", ["refused", "another user's token"])
def test_a_frame_shows_nothing_of_a_user_without_their_token(portal, answer):
    portal.open()
    portal.win(portal.log_in("u1"))
    portal.log_in("u2")
    if answer != "refused":
        token = portal.page.request.post(f"{portal.url}/clock-token?user=u2").json()
        portal.page.route("**/clock-token*", lambda route: route.fulfill(json=token))
    portal.page.evaluate("tell({ type: 'clock-login', user: 'u1' })")
    game = Game(portal.page.frames[1], portal.served).shows(headline="not signed in", moves=0)
    expect(game.page.locator("#daily-streak")).to_be_empty()


@needs_chromium
@pytest.mark.slow
def test_a_frame_whose_address_names_a_user_says_so_and_deals_nothing(portal):
    portal.open()
    portal.page.frames[1].goto(f"{portal.served.url}/?daily=today&user=u1")
    game = Game(portal.page.frames[1], portal.served).shows(detail="login=parent")
    game.page.evaluate("document.getElementById('new').click()")
    expect(game.page.locator("#clock")).to_have_attribute("aria-busy", "true")


@needs_chromium
@pytest.mark.slow
def test_the_last_win_is_sent_after_a_logout_with_storage_blocked(portal):
    portal.page.context.add_init_script(BLOCK_STORAGE)
    portal.open()
    game = portal.log_in("u1")
    portal.page.route("**/progress", lambda route: route.abort())
    portal.win(game)
    portal.log_in(None).shows(moves=0)
    portal.page.unroute("**/progress")
    until(lambda: portal.streak_of("u1") == 1)


@needs_chromium
@pytest.mark.slow
def test_a_member_is_offered_no_sign_out_in_the_frame(portal):
    portal.open()
    game = portal.log_in("u1").click("Your record").shows(streak=0)
    expect(game.page.locator("#signing-out")).to_be_hidden()


@needs_chromium
@pytest.mark.slow
def test_the_record_offers_a_guests_win_after_a_no(portal):
    portal.open().click("Turn card")
    portal.log_in("u1").click("No")
    portal.win(portal.log_in(None))
    game = portal.log_in("u1").click("Your record").shows(guest="1-day streak")
    game.click("Add that record").shows(notice="now yours", daily_streak=1)
    expect(game.click("Your record").shows(streak=1).page.locator("#guest")).to_be_hidden()


@needs_chromium
@pytest.mark.slow
def test_the_list_has_the_members_own_date(portal, browser):
    zone = zone_with_another_date(time.time())
    with browser.new_context(**DESKTOP | {"timezone_id": zone}) as device:
        portal.page = device.new_page()
        portal.open()
        portal.win(portal.log_in("u1"))
        expect(portal.page.get_by_text("u1: won, streak 1")).to_be_visible()
        date = datetime.now(ZoneInfo(zone)).date()
        expect(portal.page.get_by_text(f"The daily of {date}")).to_be_visible()


@needs_chromium
@pytest.mark.slow
def test_the_portal_and_the_frame_each_say_that_the_service_is_down(portal):
    portal.open()
    portal.served.stop()
    portal.page.get_by_role("button", name="Log in as u1").click()
    Game(portal.page.frames[1], portal.served).shows(headline="cannot be reached")
    portal.page.reload()
    expect(portal.page.get_by_text("cannot be reached just now")).to_be_visible()
    expect(portal.page.get_by_role("button", name="Log out")).to_be_visible()


@needs_chromium
@pytest.mark.slow
def test_a_week_offline_a_restore_a_login_and_a_second_device(portal, browser, own_redis):
    """The restore is of a backup that is older than the player, so it leaves only the app's key."""
    device = portal.page.context
    apps = own_redis("HGETALL", "apps")
    game = portal.open()
    today = time.time()
    device.set_offline(True)
    game.page.evaluate("document.getElementById('classic').click()")
    for days_ago in reversed(range(7)):
        # The device's clock goes back a week first, since the service's cannot go forward.
        device.clock.set_fixed_time(today - days_ago * 86400)
        for button, kind in [("daily", "Daily"), ("new", "Classic")]:
            game.page.evaluate(f"document.getElementById('{button}').click()")
            game.shows(kind=kind, moves=0).dealt()
            game.page.evaluate("for (let n = 0; n < 52; n++) turn.click()")
    game.shows(daily_streak=7)
    device.set_offline(False)
    game.shows(tally="of 7 classic games")
    own_redis("FLUSHALL")
    for field, value in apps.items():
        own_redis("HSET", "apps", field, value)
    portal.log_in("u1").click("Add to mine").shows(notice="now yours")
    with browser.new_context(**DESKTOP) as second:
        laptop = Portal(second.new_page(), portal.url, portal.served, portal.variables)
        laptop.open()
        for game in (laptop.log_in("u1"), portal.game()):
            game.shows(daily_streak=7, tally="of 7 classic games")


def test_the_portals_part_of_the_integration_is_under_40_lines():
    integration = (EXAMPLES / "portal.py").read_text().split("# The integration starts here.")[1]
    assert len([line for line in integration.splitlines() if line]) < 40
