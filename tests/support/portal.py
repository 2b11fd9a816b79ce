"""The example portal and its frame, as a player works them."""

import subprocess
import sys
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, expect

from . import until
from .api import add_app
from .page import WON, Game
from .ports import free_port
from .served import Served, answers, environment

# In a shorter window the frame hides the daily's button, and so the streak's badge, under More.
DESKTOP = {"timezone_id": "UTC", "viewport": {"width": 1280, "height": 900}}
FRAMES_USER = """import(document.querySelector("link[href$='device.js']").href)
  .then((device) => (device.lockout ? "" : (device.userId ?? "guest")))"""


@contextmanager
def running_portal(examples, browser, redis):
    """Runs the `portal.py` of that folder, with a service that it may frame."""
    port = free_port()
    url = f"http://localhost:{port}"
    flags = ("--redis-url", redis.url, "--workers", 1, "--frame-ancestors", url)
    with Served(*flags) as served, browser.new_context(**DESKTOP) as device:
        variables = {"CLOCK_URL": served.url, "CLOCK_KEY": add_app(redis.url, "a")["Clock-Key"]}
        command = [sys.executable, "-m", "flask", "--app", "portal", "run", "--port", str(port)]
        with subprocess.Popen(command, cwd=examples, env=environment(**variables)) as site:
            try:
                until(lambda: answers(url))
                yield Portal(device.new_page(), url, served, variables)
            finally:
                site.terminate()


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
        self.page.get_by_role("button", name=f"Log in as {name}" if name else "Log out").click()
        return self.shows(name)

    def shows(self, name):
        """The game, once the portal and its frame both have that user."""
        expect(self.page.locator("#who")).to_have_text(f"{name or 'You are a guest'}.")
        until(lambda: self.page.frames[1].evaluate(FRAMES_USER) == (name or "guest"))
        return self.game()

    def game(self):
        return Game(self.page.frames[1], self.served).dealt()

    def win(self, game):
        game.click("Turn card")
        Game(self.page, self.served).press("t" * 51)
        return game.shows(headline=WON, daily_streak=1)

    def another_tab(self):
        tab = Portal(self.page.context.new_page(), self.url, self.served, self.variables)
        tab.open()
        return tab

    def streak_of(self, user):
        headers = {"Clock-Key": self.variables["CLOCK_KEY"], "Clock-User": user}
        return self.served.get("/v1/players/me", headers=headers).json()["daily"]["current_streak"]


class Frames:
    """Runs scripts in a page's frames. Playwright loses track of a page that the cache restores."""

    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)
        self.origins = {}
        self.session.on("Runtime.executionContextCreated", self._note)
        self.session.send("Runtime.enable")

    def _note(self, event):
        context = event["context"]
        if context["auxData"]["isDefault"]:
            self.origins[context["origin"]] = context["id"]

    def evaluate(self, origin, script):
        call = {"expression": script, "contextId": self.origins[origin], "awaitPromise": True}
        with suppress(Error):  # the page is being replaced
            return self.session.send("Runtime.evaluate", call)["result"].get("value")
