"""The guide's own nginx settings, in front of a service with a base path."""

import re
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from clock_api import ClockClient
from tests.support import program, until
from tests.support.docs import blocks
from tests.support.page import CHROMIUM, WON, Game, installed, needs_chromium
from tests.support.ports import free_port
from tests.support.served import Served, succeed

pytestmark = [pytest.mark.needs_tools, needs_chromium]
UNDER_A_PATH, BEHIND_A_LOGIN = blocks("docs/integrating.md", "nginx")
[BEHIND_TLS] = re.findall(r"location / {[^}]*}", *blocks("docs/operations.md", "nginx"))


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def nginx_with(locations, folder, tls=False):
    """Yields the service's address on that site."""
    nginx = program("nginx", install="apt-get install nginx-light")
    port = free_port()
    listen = f"listen 127.0.0.1:{port};"
    if tls:
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=clock.test -keyout key -out crt"
        succeed(program("openssl", "apt-get install openssl"), *request.split(), cwd=folder)
        listen = f"listen 127.0.0.1:{port} ssl; ssl_certificate crt; ssl_certificate_key key;"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "conf").write_text(
        "error_log log; daemon off; master_process off; pid pid; events {} http { access_log log; "
        f"{folders} server {{ {listen} {locations} }} }}"
    )
    with subprocess.Popen([nginx, "-p", folder, "-c", "conf", "-e", "log"]) as process:
        try:
            until(lambda: listening(port))
            yield f"{'https://clock.test' if tls else 'http://127.0.0.1'}:{port}/games/clock"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def served():
    with Served("--test-mode", "--base-path", "/games/clock/") as running:
        yield running


@pytest.fixture(params=["", "/"], ids=["keeps the prefix", "strips the prefix"])
def site(request, served, tmp_path):
    locations = UNDER_A_PATH.replace("http://127.0.0.1:8000", served.url + request.param)
    locations = locations.replace("/games/clock {", f"/games/clock{request.param} {{")
    with nginx_with(locations, tmp_path) as url:
        yield url, served


@pytest.mark.parametrize("locations", [BEHIND_TLS, UNDER_A_PATH, BEHIND_A_LOGIN])
def test_nginx_logs_no_game_id_when_the_service_is_down(locations, tmp_path):
    locations = locations.replace("8000", str(free_port()))
    with nginx_with(locations, tmp_path) as url:
        assert requests.get(f"{url}/v1/games/the-secret-id").status_code == 502
    assert "the-secret-id" not in (tmp_path / "log").read_text()


def test_the_page_plays_behind_a_login(served, tmp_path):
    (tmp_path / "members.htpasswd").write_text("member:{PLAIN}secret\n")
    locations = (UNDER_A_PATH + BEHIND_A_LOGIN).replace("http://127.0.0.1:8000", served.url)
    with nginx_with(locations, tmp_path) as url, sync_playwright() as playwright:
        assert requests.get(url).status_code == 401
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(http_credentials={"username": "member", "password": "secret"})
        Game(page, served).open(url).press("ttt").stored(move_count=3)


def test_a_bot_plays_behind_a_login_that_covers_the_api(served, tmp_path):
    (tmp_path / "members.htpasswd").write_text("member:{PLAIN}secret\n")
    locations = (UNDER_A_PATH + BEHIND_A_LOGIN).replace("http://127.0.0.1:8000", served.url)
    with nginx_with(locations.replace("auth_basic off;", ""), tmp_path) as url:
        bot = ClockClient(url.replace("//", "//member:secret@"), app_key="test_bot")
        assert bot.turn(bot.new_daily(user=1))["move_count"] == 1


def test_the_page_the_api_and_the_docs_work_behind_nginx(site):
    url, served = site
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        answers = []
        page.on("response", lambda answer: answers.append((answer.url, answer.status)))
        game = Game(page, served).open(url).press("t" * 52).shows(headline=WON)
        game.stored(status="won")
        picture = page.request.get(f"{url}{game.path}/share").json()["picture"]
        assert page.request.get(url.removesuffix("/games/clock") + picture).ok

        for path in ("/metrics", "//metrics", "/games/clock/metrics", "/games/clock//metrics/"):
            assert page.request.get(url + path).status in (401, 404)

        page.goto(f"{url}/docs")
        page.get_by_text("Describe a daily", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"{url}/v1/daily"):
            page.get_by_role("button", name="Execute").click()
    assert [a for a in answers if a[1] >= 400 or not a[0].startswith((url, "data:"))] == []


def test_the_page_opens_offline_over_tls_on_a_site_that_strips_the_slash(served, tmp_path):
    stripping = "location = /games/clock/ { absolute_redirect off; return 301 /games/clock; }"
    locations = UNDER_A_PATH.replace("http://127.0.0.1:8000", served.url) + stripping
    flags = ["--ignore-certificate-errors", "--host-resolver-rules=MAP clock.test 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*flags, "--no-proxy-server"]
        )
        game = Game(browser.new_page(), served)
        with nginx_with(locations, tmp_path, tls=True) as url:
            installed(game.open(f"{url}/").press("ttt"))
        assert game.page.url == f"{url}/"  # so a bookmark is within the worker's scope
        game.page.reload()
        game.shows(moves=3)
