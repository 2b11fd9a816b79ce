import sys
import time

import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.support.docs import blocks
from tests.support.page import WON, needs_chromium
from tests.support.ports import free_port
from tests.support.served import COMMAND, Served, succeed

PAGE = (ROOT / "clients/examples/clock.html").read_text()
OFFLINE = ROOT / "clients/examples/offline.py"


def test_the_finished_page_is_the_tutorials_steps():
    [html] = blocks("docs/tutorial.md", "html")
    script = "\n".join(blocks("docs/tutorial.md", "js"))
    assert html.replace("</script>", script + "</script>") == PAGE


def test_the_plain_http_script_wins_through_faults(served):
    faults = [{"fault": fault} for fault in ("cut-reply", "drop-reply", "unavailable")]
    scenario = served.scenario(faults=faults)
    variables = {"CLOCK_URL": scenario.url, "http_proxy": f"http://127.0.0.1:{free_port()}"}
    printed = succeed(sys.executable, ROOT / "clients/examples/play.py", **variables)
    assert len(printed.splitlines()) == 53
    assert printed.endswith(f"{WON}\n")
    assert scenario.report()["ok"]


@needs_chromium
def test_the_tutorials_page_plays_even_when_every_reply_is_lost(browser, served, tmp_path):
    (tmp_path / "clock.html").write_text(PAGE.replace("http://localhost:8000", served.url))
    page = browser.new_page(extra_http_headers={"Test-Fault": "lost-reply", "Test-Seed": "clock"})
    page.goto((tmp_path / "clock.html").as_uri())
    note = expect(page.locator("#note"))
    note.to_have_text("Move 0")
    for button, words in [
        ("undo", "Nothing to undo"),
        ("turn", "Move 1"),
        ("hint", "Turn the top card of hour 10"),
        ("undo", "Move 0"),
        ("turn", "Move 1"),
        ("daily", "Move 0"),
    ]:
        page.click(f"#{button}")
        note.to_have_text(words)
    page.evaluate("for (let tap = 0; tap < 52; tap++) document.getElementById('turn').click()")
    note.to_have_text(WON)
    expect(page.locator("#table")).not_to_contain_text("##")
    page.close()


@pytest.mark.slow
def test_the_offline_client_plays_a_week_with_no_service_and_survives_a_restore(tmp_path):
    def play(days_ago, url):
        when = time.time() - days_ago * 86400
        clock = f"time.time = lambda: {when}; time.sleep = lambda _: None"
        script = f"import runpy, time; {clock}; runpy.run_path({str(OFFLINE)!r})"
        return succeed(sys.executable, "-c", script, cwd=tmp_path, CLOCK_URL=url)

    folder = ("--data-dir", tmp_path / "data")
    with Served(*folder) as served:
        succeed(*COMMAND, "backup", tmp_path / "backup.gz", *folder)
        daily = served.post("/v1/daily/games?upcoming=true", json={"tz": time.strftime("%z")})
    for days_ago in reversed(range(7)):
        printed = play(days_ago, served.url)
    assert printed.split()[1:53] == [move["card"] for move in daily.json()["upcoming"]]
    assert "wait for a connection" in printed
    with Served(*folder) as served:
        assert play(0, served.url).endswith("Streak: 7\n")
    restored = ("--data-dir", tmp_path / "restored")
    succeed(*COMMAND, "restore", tmp_path / "backup.gz", *restored)
    with Served(*restored) as served:
        assert play(0, served.url).endswith("Streak: 7\n")
