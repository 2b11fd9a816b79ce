"""`clock-solitaire page`: the page on a static host."""

import os
import time

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from clock_solitaire.cli import main
from tests.support import until
from tests.support.page import WON, installed, needs_chromium

UPGRADE = """async () => {
  const { installing } = await (await navigator.serviceWorker.getRegistration()).update();
  await new Promise((changed) => installing.addEventListener("statechange", changed));
  return installing.state;
}"""


def write_page(folder, url="https://clock.example"):
    return CliRunner().invoke(main, ["page", str(folder), "--url", url])


@needs_chromium
def test_a_copy_plays_on_another_origin(visit, served, other_site, tmp_path):
    scenario = served.scenario(faults=[{"fault": "lost-reply", "times": 0}])
    write_page(tmp_path / "a/b", scenario.url)
    game = visit(f"{other_site}/a/b/index.html").press("t" * 52).shows(headline=WON)
    game.stored(status="won")
    picture = game.press("s").page.locator("#shared-picture")
    expect(picture).to_have_js_property("naturalWidth", 800)


@needs_chromium
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["", "games/clock", "bare"])
def test_a_copy_opens_offline_after_one_visit(
    visit, served, static_host, other_site, tmp_path, folder
):
    write_page(tmp_path / folder, served.url)
    game = installed(visit(f"{other_site}/{folder}").press("ttt"))
    static_host.shutdown()
    static_host.server_close()
    game = game.another_tab(closing=True).shows(moves=3)
    expect(game.page.locator("#card-TH")).to_be_attached()


@needs_chromium
@pytest.mark.slow
def test_a_wrong_file_with_a_200_is_never_cached(visit, served, other_site, tmp_path):
    write_page(tmp_path, served.url)
    [script] = tmp_path.glob("assets/*/login.js")  # only the worker asks for this one
    right = script.read_text()
    script.write_text((tmp_path / "index.html").read_text())
    game = visit(other_site)
    until(lambda: game.page.evaluate("caches.keys()"))
    until(lambda: not game.page.evaluate("navigator.serviceWorker.getRegistration()"))
    script.write_text(right)
    os.utime(script, (time.time() + 5,) * 2)  # the host's dates are in whole seconds
    installed(game.open(other_site))
    path = str(script.relative_to(tmp_path))
    assert game.page.evaluate("(path) => caches.match(path).then((it) => it.text())", path) == right


@needs_chromium
@pytest.mark.slow
def test_half_of_the_page_is_never_cached(visit, served, static_host, other_site, tmp_path):
    write_page(tmp_path, served.url)
    game = installed(visit(other_site).press("ttt"))
    page = tmp_path / "index.html"
    whole = page.read_text()
    page.write_text(whole[: whole.index("<body>")])
    with (tmp_path / "sw.js").open("a") as worker:
        worker.write("// an upgrade")
    for file in (page, tmp_path / "sw.js"):
        os.utime(file, (time.time() + 5,) * 2)
    assert game.page.evaluate(UPGRADE) == "redundant"
    static_host.shutdown()
    static_host.server_close()
    game.another_tab(closing=True).shows(moves=3)


@needs_chromium
@pytest.mark.slow
def test_a_host_that_changes_line_ends_is_named_in_the_console(
    browser, served, other_site, tmp_path
):
    write_page(tmp_path, served.url)
    for file in tmp_path.glob("assets/*/*.js"):
        file.write_text(file.read_text(), newline="\r\n")
    with browser.new_context() as device:
        page = device.new_page()
        with page.expect_console_message(lambda message: "line ends" in message.text) as warning:
            page.goto(other_site)
    assert "will not open offline" in warning.value.text


@needs_chromium
@pytest.mark.slow
def test_a_gateways_refusal_hides_no_game_but_its_login_shows(
    visit, served, static_host, other_site, tmp_path
):
    write_page(tmp_path, served.url)
    game = installed(visit(other_site).press("ttt"))
    for static_host.refusal in (403, 404, 429):
        game.open(other_site).shows(moves=3)
    static_host.refusal = 302
    game.page.goto(other_site)
    assert game.page.url.endswith("/login")


def test_an_earlier_copy_is_replaced(tmp_path):
    write_page(tmp_path)
    assert write_page(tmp_path, "https://new.example/").exit_code == 0
    assert 'content="https://new.example"' in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize("name", ["index.html", "sw.js"])
def test_another_sites_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "exists already" in write_page(tmp_path).output
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("url", ["clock.example", "https://a:b@c", 'https://a/"><b', "ftp://a"])
def test_a_bad_url_is_refused(tmp_path, url):
    assert "use an address like" in write_page(tmp_path, url).output
    assert list(tmp_path.iterdir()) == []
