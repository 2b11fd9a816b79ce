"""`clock-solitaire exam`, as a CI job and a person run it."""

import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import requests

from tests.support import ROOT, program, until
from tests.support.docs import blocks
from tests.support.served import COMMAND, environment, is_running, run
from tests.support.stores import free_port

HERE = Path(__file__).with_name("examinees")
PLAY = ROOT / "clients/examples/play.py"
TOKYO = ("--tz", "Asia/Tokyo", "--now", "2027-01-05T20:00:00Z")


@pytest.fixture
def exam(tmp_path):
    """Returns the finished process, and the JUnit file's test cases by name."""

    def sit(*words, **variables):
        files = ("--junit", "exam.xml", "--html", "exam.html")
        result = run(*COMMAND, "exam", *files, *words, cwd=tmp_path, **variables)
        cases = ElementTree.parse(tmp_path / "exam.xml").iter("testcase")
        return result, {case.get("name"): case[0] for case in cases}

    return sit


def failures(cases):
    return {name: case.get("message") for name, case in cases.items() if case.tag == "failure"}


@pytest.mark.slow
@pytest.mark.parametrize("script", ["with_clock_api.py", "with-open-client.js"])
def test_our_clients_pass_strictly(exam, script):
    runner = sys.executable if script.endswith(".py") else program("node", "apt-get install nodejs")
    result, cases = exam("--strict", *TOKYO, "--", runner, HERE / script)
    assert result.returncode == 0, result.stdout + result.stderr
    assert {name for name, case in cases.items() if case.tag == "skipped"} <= {
        "late_answer_kept",
        "token_dropped",
    }


@pytest.mark.slow
def test_a_librarys_stock_retries_pass_strictly(exam):
    result, _ = exam("--strict", "--", sys.executable, HERE / "with_stock_retries.py", "{url}")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/testing-clients.md"])
def test_the_documented_command_passes(tmp_path, page):
    [line] = [block for block in blocks(page, "bash") if "play.py" in block]
    for name in ("clients", ".venv"):
        (tmp_path / name).symlink_to(ROOT / name)
    result = run("bash", "-ec", line, cwd=tmp_path, PATH=f"{Path(sys.executable).parent}:/usr/bin")
    assert result.stdout.endswith("The client has passed.\n"), result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "after", "failing"),
    [
        ([], "exit 3", {"client"}),
        ([], "for n in 1 2; do curl -sX POST $CLOCK_URL/v1/players; done", set()),
        (
            ["--strict"],
            "for n in 1 2; do curl -sX POST $CLOCK_URL/v1/players; done",
            {"player_remade"},
        ),
    ],
)
def test_a_crash_at_the_end_fails_and_a_doubt_fails_only_if_strict(exam, flags, after, failing):
    result, cases = exam(*flags, "--", "sh", "-c", f"{sys.executable} {PLAY}; {after}")
    assert failures(cases).keys() == failing
    assert result.returncode == len(failing)


def test_a_client_that_hangs_is_stopped_with_all_that_it_started(exam, tmp_path):
    result, cases = exam("--timeout", 1, "--", "sh", "-c", "sleep 60 & echo $! {url} > left; wait")
    pid, url = (tmp_path / "left").read_text().split()
    assert result.returncode == 1
    assert "stopped after 1 seconds" in failures(cases)["client"]
    until(lambda: not is_running(int(pid)))
    with pytest.raises(requests.ConnectionError):
        requests.get(url, timeout=5)


def test_a_client_that_does_nothing_fails_and_its_text_stays_text(exam, tmp_path):
    send = "import os, requests; requests.get(os.environ['CLOCK_URL'] + '/v1/<b>%1B[2J')"
    result, cases = exam("--", sys.executable, "-c", send, REDIS_URL="redis://127.0.0.1:1")
    assert result.returncode == 1
    assert "Nothing came after the 404 at request 1" in failures(cases)["report"]
    assert cases["applied_twice"].tag == "skipped"
    assert "/v1/&lt;b&gt;" in (tmp_path / "exam.html").read_text()
    assert "\x1b" not in result.stdout


@pytest.mark.slow
def test_host_and_port_say_where_it_listens(exam):
    port = free_port()
    ask = f"curl -s http://127.0.0.2:{port}/v1/daily"
    _, cases = exam("--host", "127.0.0.2", "--port", port, "--", "sh", "-c", ask)
    assert "Nothing came after the 200 at request 1" in failures(cases)["report"]


def test_a_command_that_is_missing_is_named(exam):
    result, cases = exam("--", "no-such\x1b<program>")
    assert "Cannot run 'no-such\\x1b<program>'" in failures(cases)["client"]
    assert "\x1b" not in result.stdout


def test_a_bad_option_gets_one_line():
    [line] = run(*COMMAND, "exam", "--tz", "Mars", "--", "true").stderr.splitlines()
    assert "IANA" in line


@pytest.mark.parametrize("plays_to_the_end", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_with_no_command_it_shows_each_fault_and_ends_by_itself_or_on_ctrl_c(plays_to_the_end):
    def allow_ctrl_c():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    options = {"stdout": subprocess.PIPE, "text": True, "preexec_fn": allow_ctrl_c}
    with subprocess.Popen([*COMMAND, "exam"], env=environment(), **options) as process:
        url = process.stdout.readline().split()[-1]
        process.stdout.readline()
        if plays_to_the_end:
            run(sys.executable, PLAY, CLOCK_URL=url)
        else:
            run("curl", "-X", "POST", f"{url}/v1/games")
        assert process.stdout.readline() == "Request 1: cut-reply struck createGame\n"
        if not plays_to_the_end:
            process.send_signal(signal.SIGINT)
        assert "unprotected_change" in process.stdout.read()
    assert process.returncode == (0 if plays_to_the_end else 1)
