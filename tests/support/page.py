"""The web page, as a player works it."""

import os
import shutil

import pytest
from playwright.sync_api import expect

from . import until

WON = "All 52 cards are face up"
LOST = "The fourth king came up"

# The headless shell is lighter than the whole browser. The variable CHROMIUM chooses another.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, (os.environ.get("CHROMIUM", ""), *_NAMES))), None)
needs_chromium = pytest.mark.skipif(
    not CHROMIUM,
    reason="Chromium is missing. To install it: apt-get install chromium, "
    "or put Chrome on the PATH as chromium",
)
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked"); } });"""
_SERVICES_ID = """import(document.querySelector("script[src$='table.js']").src)
  .then((table) => table.onTable().game.id)"""


def installed(game):
    """Wait until the page's service worker has cached the page."""
    state = "navigator.serviceWorker.getRegistration().then((one) => one?.active?.state)"
    until(lambda: game.page.evaluate(state) == "activated")
    return game


def hold(game, pattern):
    """Returns the requests that match, each of which waits until it is let through."""
    held = []
    game.page.route(pattern, lambda route: held.append(route))
    return held


class Game:
    def __init__(self, page, served):
        self.page = page
        self.served = served

    def open(self, url):
        self.page.goto(url)
        return self.dealt()

    def dealt(self):
        expect(self.page.locator("#clock")).to_have_attribute("aria-busy", "false")
        return self

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self

    def offline(self, offline=True):
        self.page.context.set_offline(offline)
        return self

    def lag(self, ms):
        link = {"offline": False, "latency": ms, "downloadThroughput": -1, "uploadThroughput": -1}
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", link)
        return self

    def another_tab(self, closing=False):
        """With `closing`, this tab is closed first, and only then does the device come online."""
        device = self.page.context
        url = self.page.url
        if closing:
            self.page.close()
            device.set_offline(False)
        return Game(device.new_page(), self.served).open(url)

    @property
    def code(self):
        field = self.page.get_by_label("Your code")
        expect(field).to_be_visible()
        return field.input_value()

    def pile(self, number):
        return self.page.locator(".pile").nth(number - 1)

    def shows(self, **texts):
        """Wait until each element, named by its id, holds the text."""
        for name, text in texts.items():
            element = expect(self.page.locator("#" + name.replace("_", "-")))
            element.to_be_visible()
            if isinstance(text, int):
                element.to_have_text(str(text))
            else:
                element.to_contain_text(text)
        return self

    @property
    def path(self):
        """The game's path on the service. A game that the device dealt has one once delivered."""
        play_id = self.page.evaluate("history.state.game")
        is_dealt_here = play_id.startswith(("local-", "daily-"))
        return "/v1/games/" + (self.page.evaluate(_SERVICES_ID) if is_dealt_here else play_id)

    def stored(self, **expected):
        """The service's copy, once it has these values."""

        def matching():
            game = self.served.get(self.path).json()
            return expected.items() <= game.items() and game

        return until(matching)
