"""The page in Firefox and WebKit. Each leaves a screenshot in its temporary folder."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

from tests.support import program, until
from tests.support.page import WON
from tests.support.served import Served

pytestmark = pytest.mark.needs_tools


@contextmanager
def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", install="apt-get install firefox-esr")
    options.add_argument("-headless")
    driver = program("geckodriver", install="micromamba install -c conda-forge geckodriver")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@contextmanager
def webkit(monkeypatch):
    driver = program("WebKitWebDriver", install="apt-get install webkit2gtk-driver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    xvfb = [program("Xvfb", install="apt-get install xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True) as screen:
        try:
            monkeypatch.setenv("DISPLAY", f":{screen.stdout.readline().strip()}")
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver)) as browser:
                yield browser
        finally:
            screen.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_game_is_played_and_reloaded(engine, served, monkeypatch, tmp_path):
    def shows(name, text):
        until(lambda: text in browser.find_element("id", name).text)

    scenario = served.scenario(
        seed="clock", faults=[{"fault": "cut-reply", "operation": "putProgress"}]
    )
    with engine(monkeypatch) as browser:
        browser.get(scenario.url)
        shows("headline", "Tap any pile")
        browser.find_element("id", "turn").click()
        webdriver.ActionChains(browser).send_keys(" " + "t" * 36).perform()
        shows("moves", "38")
        browser.refresh()
        shows("moves", "38")
        until(lambda: browser.find_elements("id", "card-TH"))
        browser.save_screenshot(str(tmp_path / f"{engine.__name__}.png"))
        webdriver.ActionChains(browser).send_keys("t" * 14).perform()
        shows("headline", WON)
        shows("replay", "Replay")  # which waits for the service's word
    assert scenario.findings() == []


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_page_opens_and_deals_with_the_service_stopped(engine, store, monkeypatch):
    def shows(name, text):
        until(lambda: text in browser.find_element("id", name).text)

    state = "return navigator.serviceWorker.getRegistration().then((one) => one?.active?.state)"
    with engine(monkeypatch) as browser:
        with Served("--redis-url", store.url, "--base-path", "/games/clock") as served:
            browser.get(f"{served.url}/games/clock")
            until(lambda: browser.execute_script(state) == "activated")
        browser.get(f"{served.url}/games/clock/?daily=today")
        shows("kind", "Daily")
        webdriver.ActionChains(browser).send_keys("t" * 52).perform()
        shows("daily-streak", "1")
