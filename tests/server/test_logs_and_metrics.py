"""What an operator sees: the log and the metrics."""

import json
import os
import pty
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import PIPE
from types import SimpleNamespace

import pytest
import requests

from clock_solitaire import logs
from tests.support import until
from tests.support.api import METRICS, id_of, keyed, metric
from tests.support.served import COMMAND, Served, environment, is_running, run
from tests.support.stores import LOGIN, PASSWORD

TURN = "/v1/games/<game_id>/turn"


def test_each_request_is_one_json_line_with_no_secret(own_redis):
    with Served("--redis-url", own_redis.url) as served:
        token = served.post("/v1/players").json()["token"]
        created = served.post("/v1/games", headers={"Authorization": f"Bearer {token}"})
        game = created.headers["Location"]
        turned = served.post(f"{game}/turn")
        served.get(f"{game}/nothing?token={token}")
        own_redis.kill()
        served.post(f"{game}/turn")
        for garbled in (f"GET {game}\x1b[2J\r\n\r\n", f"GET / HTTP/1.1\r\nBearer {token}\r\n\r\n"):
            assert served.connect(garbled.encode()).recv(12) == b"HTTP/1.1 400"
        seen = served.log() + served.metrics()
    requests = [event for event in served.events() if event["event"] == "request"]
    assert [event["status"] for event in requests] == [201, 201, 200, 404, 503, 200]
    assert requests[2]["request_id"] == turned.headers["X-Request-Id"]
    assert requests[2]["route"] == TURN
    assert requests[2]["duration_ms"] > 0
    assert "ConnectionError" in requests[4]["cause"]
    assert "Invalid request" in seen
    for secret in (id_of(game)[3:], token, PASSWORD, LOGIN, "\x1b"):
        assert secret not in seen


def test_a_long_exception_name_is_kept_and_an_id_is_not():
    kept = "AuthenticationWrongNumberOfArgsError: MaxClientsReachedError"
    assert logs.redact(f"{kept} g:{{5e1}}KqxZxWxmBxtRcxLhVxnYdA") == f"{kept} g:{{5e1}}[hidden]"


@contextmanager
def logging_to(descriptor, store):
    """Yields the process and its URL."""
    command = [*COMMAND, "serve", "--redis-url", store.url, "--port", "0", "--workers", "2"]
    options = {"env": environment(), "stdout": PIPE, "stderr": descriptor, "text": True}
    with subprocess.Popen(command, **options) as serve:
        try:
            yield serve, serve.stdout.readline().split()[-1]
        finally:
            serve.send_signal(signal.SIGINT)


def ask_many_times(url, times):
    with requests.Session() as session:
        return {session.get(f"{url}/healthz", timeout=20).status_code for _ in range(times)}


@pytest.mark.slow
def test_a_log_that_nobody_reads_is_dropped_and_counted(store):
    with logging_to(PIPE, store) as (serve, url):
        assert ask_many_times(url, times=1200) == {200}
        metrics = requests.get(f"{url}/metrics", headers=METRICS).text
        serve.terminate()
        events = [json.loads(line) for line in serve.stderr]
        assert serve.wait(30) == 0
    written = [event for event in events if event["event"] == "request"]
    assert 0 < len(written) < 1200
    assert f"clock_log_lines_dropped_total {1200 - len(written)}.0" in metrics


@pytest.mark.slow
@pytest.mark.parametrize("open_both_ends", [os.pipe, pty.openpty])
def test_an_unread_log_keeps_its_flags_and_holds_up_nothing(store, open_both_ends):
    unread, shared = open_both_ends()
    with logging_to(shared, store) as (serve, url):
        assert ask_many_times(url, times=900) == {200}
        assert os.get_blocking(shared)
        serve.terminate()
        assert serve.wait(30) == 0
    os.close(unread)
    os.close(shared)


def test_the_last_lines_are_written_before_the_exit():
    script = """
import os, sys
from clock_solitaire.server.log_pipe import non_blocking_log
with non_blocking_log():
    sys.stderr.write("a line\\n" * 2000)
os._exit(0)
"""
    assert run(sys.executable, "-c", script).stderr.count("a line") == 2000


def test_a_terminal_gets_plain_text(monkeypatch, capsys):
    monkeypatch.setattr(logs, "_on_terminal", lambda: True)
    logs.log("info", "request", route=TURN, status=200)
    assert capsys.readouterr().err.endswith(f" request route={TURN} status=200\n")


def test_a_log_that_cannot_be_written_fails_no_request(api, monkeypatch):
    def write(_):
        raise BrokenPipeError

    monkeypatch.setattr("sys.stderr", SimpleNamespace(write=write, isatty=bool))
    assert api.turn(api.deal()).status_code == 200


def test_metrics_and_the_rate_limit_outlive_each_worker(own_redis):
    def play(_):
        game = served.deal(ends_on_move=4)
        headers = keyed()
        for verb, sent in [("turn", headers), ("turn", headers), ("undo", None), ("turn", None)]:
            served.post(f"{game}/{verb}", json={"count": 4}, headers=sent).raise_for_status()

    def figure(name, **labels):
        return metric(served.metrics(), name, **labels)

    with Served("--redis-url", own_redis.url, "--rate-limit", 20) as served:
        for _ in range(2):
            with ThreadPoolExecutor(5) as pool:
                list(pool.map(play, range(10)))
            workers = served.workers()
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            until(lambda: not set(workers) & set(served.children()))  # noqa: B023
        assert served.post("/v1/games").status_code == 429
        own_redis.kill()
        served.get("/readyz")
        assert figure("clock_games_created_total", mode="scripted") == 20
        assert figure("clock_games_finished_total", status="lost") == 20
        assert figure("clock_requests_total", route=TURN, status="200") == 60
        assert figure("clock_request_duration_seconds_count", route=TURN) == 60
        assert figure("clock_store_errors_total") == 1


def test_replaced_workers_leave_no_more_files_and_lose_no_counts(store, tmp_path):
    with Served(
        "--redis-url", store.url, "--rate-limit", 0, "--workers", 1, TMPDIR=tmp_path
    ) as served:
        for _ in range(4):
            served.deal()
            [worker] = served.workers(1)
            served.process.send_signal(signal.SIGHUP)
            until(lambda worker=worker: not is_running(worker))
        assert metric(served.metrics(), "clock_games_created_total") == 4
        assert len(list(tmp_path.glob("*/counter_*"))) <= 2  # an old and a new worker overlap


def test_counters_with_a_fixed_set_of_labels_start_at_zero(store):
    with Served("--redis-url", store.url, "--workers", 1) as served:
        scraped = served.metrics()
    assert metric(scraped, "clock_store_errors_total", kind="unavailable") == 0
    assert metric(scraped, "clock_store_errors_total", kind="unreadable") == 0
    assert metric(scraped, "clock_games_created_total", mode="daily") == 0
    assert metric(scraped, "clock_games_finished_total", mode="random", status="won") == 0
