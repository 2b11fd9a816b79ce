"""The guide's own nginx settings, in front of a service with a base path."""

import socket
import subprocess
from contextlib import suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import program, until
from tests.support.docs import blocks
from tests.support.page import CHROMIUM, WON, Game, needs_chromium
from tests.support.served import Served
from tests.support.stores import free_port

pytestmark = [pytest.mark.outside, needs_chromium]


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture(params=["", "/"], ids=["keeps the prefix", "strips the prefix"])
def site(request, tmp_path):
    nginx = program("nginx", install="apt-get install nginx-light")
    port = free_port()
    [locations] = blocks("docs/integrating.md", "nginx")
    with Served("--test-mode", "--base-path", "/games/clock/") as served:
        locations = locations.replace("http://127.0.0.1:8000", served.url + request.param)
        locations = locations.replace("/games/clock {", f"/games/clock{request.param} {{")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "conf").write_text(
            "daemon off; master_process off; pid pid; events {} http { access_log off; "
            f"{folders} server {{ listen 127.0.0.1:{port}; {locations} }} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "conf", "-e", "log"]) as process:
            try:
                until(lambda: listening(port))
                yield f"http://127.0.0.1:{port}/games/clock", served
            finally:
                process.terminate()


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
            assert page.request.get(url + path).status == 404

        page.goto(f"{url}/docs")
        page.get_by_text("Describe a daily", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"{url}/v1/daily"):
            page.get_by_role("button", name="Execute").click()
    assert [a for a in answers if a[1] >= 400 or not a[0].startswith((url, "data:"))] == []
