"""How the page is served: its policy, its caching, in a frame, and from another origin."""

import gzip
import re
import shutil

import pytest
from playwright.sync_api import expect

from clock_solitaire.config import read_settings
from clock_solitaire.web import page_files
from tests.support import ROOT, until
from tests.support.api import api_for
from tests.support.docs import blocks
from tests.support.page import BLOCK_STORAGE, Game, needs_chromium
from tests.support.served import Served

ASSETS = ROOT / "clients/web/assets"


@needs_chromium
def test_a_page_that_sends_its_cookies_reaches_a_scenario(browser, served, other_site):
    deal = """(url) =>
      fetch(url, { method: "POST", credentials: "include", headers: { baggage: 1 } })
      .then((answer) => answer.headers.get("ETag"))"""
    with browser.new_context() as device:
        page = device.new_page()
        page.goto(other_site)
        assert page.evaluate(deal, f"{served.scenario().url}/v1/games") == '"0"'


@needs_chromium
@pytest.mark.slow
def test_the_guides_frame_plays_with_storage_blocked(browser, store, other_site, tmp_path):
    flags = ("--redis-url", store.url, "--workers", 1, "--frame-ancestors", other_site)
    with Served(*flags) as served, browser.new_context() as device:
        [html] = blocks("docs/integrating.md", "html")
        (tmp_path / "index.html").write_text(html.replace("https://clock.example.com", served.url))
        device.add_init_script(BLOCK_STORAGE)
        page = device.new_page()
        posted = []
        page.expose_function("post", posted.append)
        page.goto(other_site)
        page.evaluate("addEventListener('message', (event) => post(event.data))")
        Game(page.frames[1], served).dealt().click("Turn card")
        Game(page, served).press("t" * 51 + "ut").shows(result="won after 52 moves")
        [message] = until(lambda: page.evaluate("1") and posted)
    assert set(message) == {"type", "mode", "date", "status", "move_count", "elapsed_ms", "guesses"}


@needs_chromium
def test_a_frame_that_saves_nothing_keeps_its_link(browser, store, other_site, tmp_path):
    flags = ("--redis-url", store.url, "--workers", 1, "--frame-ancestors", other_site)
    with Served(*flags) as served, browser.new_context() as device:
        (tmp_path / "index.html").write_text(f'<iframe src="{served.url}/?daily=today"></iframe>')
        device.add_init_script(BLOCK_STORAGE)
        page = device.new_page()
        page.goto(other_site)
        Game(page.frames[1], served).dealt()
        page.goto("about:blank")
        page.go_back()
        Game(page.frames[1], served).shows(kind="Daily")


@needs_chromium
def test_todays_daily_plays_in_a_sandbox_on_an_isolated_site(browser, store, other_site, tmp_path):
    def isolated(route):
        headers = {"Cross-Origin-Opener-Policy": "same-origin", "Content-Type": "text/html"}
        headers["Cross-Origin-Embedder-Policy"] = "require-corp"
        route.fulfill(response=route.fetch(), headers=headers)

    flags = ("--redis-url", store.url, "--workers", 1, "--frame-ancestors", other_site)
    with Served(*flags) as served, browser.new_context() as device:
        sandbox = 'sandbox="allow-scripts allow-same-origin" width="400" height="700"'
        (tmp_path / "index.html").write_text(f'<iframe {sandbox} src="{served.url}/?daily=today">')
        device.grant_permissions(["local-network-access"])
        page = device.new_page()
        page.route(f"{other_site}/", isolated)
        page.goto(other_site)
        assert page.evaluate("crossOriginIsolated")
        game = Game(page.frames[1], served).dealt().shows(kind="next in")
        game.click("How to play").shows(help="The odds").click("Close")
        expect(game.page.locator("#help")).to_be_hidden()
        game.click("Your record").page.get_by_label("another device").fill("abc")
        game.click("Switch").shows(code_status="No record")
        assert device.service_workers == []


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [(None, "'none'"), ("*", "*"), ("self, https://A.example/", "https://a.example 'self'")],
)
def test_the_page_is_served_under_a_strict_policy(store, setting, allowed):
    ancestors = read_settings({"frame_ancestors": setting}).frame_ancestors
    policy = (
        api_for(store.url, frame_ancestors=ancestors).get("/").headers["Content-Security-Policy"]
    )
    assert policy.startswith("default-src 'none'")
    assert policy.endswith(f"frame-ancestors {allowed}")
    assert "unsafe" not in policy


def test_scripts_are_kept_for_ever_and_an_upgrade_names_new_ones(store, tmp_path, monkeypatch):
    def main_script(api):
        page = api.get("/")
        assert page.headers["Cache-Control"] == "no-cache"
        return re.search(r'src="([^"]+main.js)"', page.text)[1]

    clients = shutil.copytree(ROOT / "clients", tmp_path / "clients")
    monkeypatch.setattr(page_files, "_CLIENTS", clients)
    api = api_for(store.url)
    old = main_script(api)
    assert "immutable" in api.get(old).headers["Cache-Control"]
    (clients / "web/assets/notice-priority.js").write_text("// changed")
    api = api_for(store.url)
    assert api.get(main_script(api).replace("main", "notice-priority")).text == "// changed"
    assert api.get(old).status_code == 404
    assert api.get(old).headers["Cache-Control"] == "no-store"


@needs_chromium
def test_the_page_names_every_script_that_it_needs_to_start(browser, served):
    named = re.findall(r'(?:modulepreload" href|module" src)="(.*)"', served.get("/").text)
    with browser.new_context() as device:
        page = device.new_page()
        page.route("**/*.js", lambda route: route.abort())
        for path in named:
            page.route(served.url + path, lambda route: route.continue_())
        Game(page, served).open(served.url)


def test_a_changed_card_sheet_is_a_new_revision(monkeypatch):
    before = page_files.PageFiles()
    monkeypatch.setattr(page_files.cards, "sheet", lambda: "<svg/>")
    after = page_files.PageFiles()
    assert after.revision != before.revision
    assert f"assets/{after.revision}/cards.svg" in after.worker(html="")


@pytest.mark.parametrize(("path", "accept"), [("/v1/nothing", "text/html"), ("/daily", "*/*")])
def test_only_a_browser_outside_the_api_gets_a_404_as_a_page(api, path, accept):
    assert api.get(path, headers={"Accept": accept}).json["code"] == "not_found"


def test_index_html_is_the_page(api):
    assert api.get("/index.html").data == api.get("/").data


def test_a_link_unfurls_with_a_picture_that_gives_nothing_away(api):
    page = api.get("/?daily=2027-01-05", base_url="https://clock.example").text
    [picture] = re.findall(r'property="og:image" content="https://clock.example(.*)"', page)
    assert picture == api.get(f"{api.deal()}/share").json["picture"]
    assert 'property="og:title"' in page


def test_the_reference_fits_a_phone(api):
    assert 'name="viewport"' in api.get("/docs").text


def test_the_styles_use_nothing_that_safari_15_lacks():
    styles = "".join(sheet.read_text() for sheet in ASSETS.glob("*.css"))
    assert re.findall(r"\dcq[whi]|@container|color-mix|subgrid", styles) == []
    assert "-webkit-user-select: none" in styles


@pytest.mark.parametrize("path", ["/", "/assets/library.js", "/pictures/cards.svg"])
def test_a_cache_is_told_that_compression_depends_on_the_request(api, path):
    plain = api.get(path)
    compressed = api.get(path, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(compressed.data) == plain.data
    assert "Accept-Encoding" in compressed.vary
    assert "Accept-Encoding" in plain.vary
