"""The example portal in a real browser: one streak for its page and its bot, and nobody else."""

import subprocess
import sys

import pytest
import requests
from playwright.sync_api import expect

from tests.support import ROOT, until
from tests.support.api import add_app
from tests.support.page import BLOCK_STORAGE, WON, Game, needs_chromium
from tests.support.served import Served, environment, succeed
from tests.support.stores import free_port

EXAMPLES = ROOT / "clients/examples"


class Portal:
    def __init__(self, page, url, served, variables):
        self.page = page
        self.url = url
        self.served = served
        self.variables = variables

    def open(self):
        self.page.goto(self.url)
        return self.game()

    def log_in(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=f"Log in as {name}").click()
        return self.game()

    def game(self):
        return Game(self.page.frames[1], self.served).dealt()

    def win(self, game):
        game.click("Turn card")
        Game(self.page, self.served).press("t" * 51)
        return game.shows(headline=WON, daily_streak=1)


@pytest.fixture
def portal(browser, own_redis):
    port = free_port()
    url = f"http://localhost:{port}"
    flags = ("--redis-url", own_redis.url, "--workers", 1, "--frame-ancestors", url)
    with Served(*flags) as served, browser.new_context(timezone_id="UTC") as device:
        variables = {"CLOCK_URL": served.url, "CLOCK_KEY": add_app(own_redis.url, "a")["Clock-Key"]}
        command = [sys.executable, "-m", "flask", "--app", "portal", "run", "--port", str(port)]
        with subprocess.Popen(command, cwd=EXAMPLES, env=environment(**variables)) as site:
            try:
                until(lambda: answers(url))
                yield Portal(device.new_page(), url, served, variables)
            finally:
                site.terminate()


def answers(url):
    try:
        return requests.get(url, timeout=20).ok
    except requests.ConnectionError:
        return False


@needs_chromium
@pytest.mark.slow
def test_a_guests_streak_follows_their_login_and_reaches_no_other(portal):
    portal.win(portal.open())
    game = portal.log_in("u1").shows(notice="A guest on this device has a streak of 1 day")
    game.click("Add to mine").shows(notice="now yours", daily_streak=1, headline=WON)
    expect(game.click("Your record").shows(streak=1).page.locator("#codes")).to_be_hidden()
    told = succeed(sys.executable, EXAMPLES / "bot.py", input="1 u1 /summary", **portal.variables)
    assert "streak 1" in told.splitlines()[1]

    game = portal.log_in("u2").shows(moves=0)
    game.click("Your record").shows(streak=0)
    expect(game.page.locator("#notice")).to_be_hidden()
    expect(portal.page.get_by_text("u1: won, streak 1")).to_be_visible()
    assert portal.page.request.post(f"{portal.url}/clock-token?user=u1").status == 403


@needs_chromium
@pytest.mark.slow
def test_a_users_streak_survives_blocked_storage(portal):
    portal.page.context.add_init_script(BLOCK_STORAGE)
    portal.open()
    portal.win(portal.log_in("u1"))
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


def test_the_portals_part_of_the_integration_is_under_20_lines():
    integration = (EXAMPLES / "portal.py").read_text().split("# The integration starts here.")[1]
    assert len([line for line in integration.splitlines() if line]) < 20
