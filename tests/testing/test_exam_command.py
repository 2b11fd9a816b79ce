"""`clock-solitaire exam`, as a CI job and a person run it."""

import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import requests

from clock_solitaire.api.http.fields import UTC, read_zone
from clock_solitaire.engine.daily import today
from clock_solitaire.testing.exam.examinee import zone_variables, zone_with_another_date
from tests.support import ROOT, program, until
from tests.support.docs import blocks
from tests.support.ports import free_port
from tests.support.served import COMMAND, environment, is_running, run

HERE = Path(__file__).with_name("examinees")
PLAY = ROOT / "clients/examples/play.py"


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
    result, cases = exam("--strict", "--", runner, HERE / script)
    assert result.returncode == 0, result.stdout + result.stderr
    assert {name for name, case in cases.items() if case.tag == "skipped"} <= {
        "late_answer_kept",
        "token_dropped",
        # Only a turn has a key, and only progress has a copy.
        "progress_fell" if script.endswith(".py") else "refusal_retried",
    }


@pytest.mark.slow
def test_a_librarys_stock_retries_pass_strictly(exam):
    result, _ = exam("--strict", "--", sys.executable, HERE / "with_stock_retries.py", "{url}")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "example"),
    [("README.md", "play.py"), ("docs/exam.md", "play.py"), ("docs/exam.md", "offline.py")],
)
def test_the_documented_command_passes(tmp_path, page, example):
    [line] = [block for block in blocks(page, "bash") if example in block]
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
def test_a_crash_at_the_end_fails_and_a_doubt_fails_only_if_strict(
    exam, tmp_path, flags, after, failing
):
    result, cases = exam(*flags, "--", "sh", "-c", f"{sys.executable} {PLAY}; {after}")
    assert failures(cases).keys() == failing
    assert result.returncode == len(failing)
    assert ("<h1>Not OK" in (tmp_path / "exam.html").read_text()) == bool(failing)


def test_a_client_that_hangs_is_stopped_with_all_that_it_started(exam, tmp_path):
    result, cases = exam(
        "--timeout", 1, "--", "sh", "-c", "timeout 60 sleep 60 & echo $! {url} > left; wait"
    )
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
    assert "Nothing came after the 404 at request 1" in failures(cases)["whole_exam"]
    assert cases["applied_twice"].tag == "skipped"
    assert "/v1/&lt;b&gt;" in (tmp_path / "exam.html").read_text()
    assert "\x1b" not in result.stdout
    assert "failed " not in result.stdout  # no check has, and only checks are listed
    assert "slow=" not in result.stdout


@pytest.mark.slow
def test_host_and_port_say_where_it_listens(exam):
    port = free_port()
    ask = f"curl -s http://127.0.0.2:{port}/v1/daily"
    _, cases = exam("--host", "127.0.0.2", "--port", port, "--", "sh", "-c", ask)
    assert "Nothing came after the 200 at request 1" in failures(cases)["whole_exam"]


def test_a_command_that_is_missing_is_named_first(exam):
    result, cases = exam("--", "no-such\x1b<program>")
    assert "Cannot run 'no-such\\x1b<program>'" in cases["client"].text
    assert "has not passed.\nCannot run" in result.stdout
    assert "\x1b" not in result.stdout
    assert "Strike" not in result.stdout


def test_a_bad_option_gets_one_line_and_leaves_no_report(tmp_path):
    (tmp_path / "exam.xml").write_text("an earlier run's")
    flags = ("--tz", "Mars", "--junit", "exam.xml")
    [line] = run(*COMMAND, "exam", *flags, "--", "true", cwd=tmp_path).stderr.splitlines()
    assert "IANA" in line
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGQUIT])
def test_a_signal_stops_everything_and_leaves_a_report_that_says_so(tmp_path, how):
    junit = tmp_path / "new/folder/exam.xml"
    command = [*COMMAND, "exam", "--junit", junit, "--", "sh", "-c", "echo $$ {url}; sleep 60"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        pid, url = process.stdout.readline().split()
        process.send_signal(how)
        process.stdout.read()
    first = next(ElementTree.parse(junit).iter("testcase"))
    assert "interrupted" in first[0].text
    assert float(first.get("time")) > 0
    assert not is_running(int(pid))
    with pytest.raises(requests.ConnectionError):
        requests.get(url, timeout=5)


@pytest.mark.parametrize(
    ("tz", "offset"),
    [("Japan", "+0900"), ("asia/tokyo", "+0900"), ("+09:00", "+0900"), ("+05:45", "+0545")],
)
def test_the_zone_reaches_the_client(tz, offset):
    assert run("date", "+%z", **zone_variables(read_zone(tz))).stdout == f"{offset}\n"


def test_at_any_time_the_chosen_zone_has_another_date_than_utc():
    for now in range(1_800_000_000, 1_800_000_000 + 86_400, 600):
        zone = read_zone(zone_with_another_date(now))
        assert today(now, zone) != today(now, UTC)


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "?date=$(date -u +%F)"])
def test_with_no_zone_given_utcs_date_is_doubtful(exam, query):
    _, cases = exam("--", "sh", "-c", f'curl -s "$CLOCK_URL/v1/daily{query}"')
    assert cases["wrong_day"].text.startswith("doubtful")


@pytest.mark.slow
@pytest.mark.parametrize(("habit", "verdict"), [("careful", "passed"), ("careless", "doubtful")])
def test_a_client_that_polls_is_judged_on_late_answers(exam, habit, verdict):
    _, cases = exam("--", program("node", "apt-get install nodejs"), HERE / "polling.js", habit)
    assert cases["late_answer_kept"].text.startswith(verdict)
    assert failures(cases) == {}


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


@pytest.mark.slow
def test_the_client_reaches_the_exam_directly_and_keeps_its_own_proxy_settings():
    proxy = f"http://127.0.0.1:{free_port()}"
    client = 'curl -s -X POST $CLOCK_URL/v1/games; echo "$http_proxy $no_proxy"'
    variables = {"http_proxy": proxy, "no_proxy": "", "NO_PROXY": "intranet.invalid"}
    result = run(*COMMAND, "exam", "--", "sh", "-c", client, **variables)
    assert '"status":"playing"' in result.stdout
    assert f"{proxy} intranet.invalid," in result.stdout
