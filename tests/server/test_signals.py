"""What signals, and a terminal that closes, do to `serve`."""

import os
import pty
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psutil
import pytest

from tests.support import program, until
from tests.support.ports import free_port
from tests.support.served import COMMAND, Served, is_running, run

pytestmark = pytest.mark.slow
# If the tests run under nohup, their children would inherit an ignored SIGHUP.
WITH_DEFAULT_SIGHUP = (
    sys.executable,
    "-c",
    "import os, signal, sys\n"
    "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
    "os.execvp(sys.argv[1], sys.argv[1:])",
)


def addresses(served):
    sockets = psutil.Process(served.process.pid).net_connections("tcp")
    return {tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN}


def ask_until(done, port, headers):
    """With a client that never retries, so that a dropped request raises."""
    statuses = set()
    with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as connection:
        while not done.is_set():
            connection.request("POST", "/v1/games", headers=headers)
            answer = connection.getresponse()
            answer.read()
            statuses.add(answer.status)
    return statuses


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_sighup_replaces_the_workers_in_place_and_drops_no_request(send):
    port = free_port()
    done = threading.Event()
    styles = [{}, {"Connection": "close"}, {"Test-Fault": "slow=500"}]
    with Served("--test-mode", PORT=port) as served, ThreadPoolExecutor() as pool:
        old = served.workers()
        clients = [pool.submit(ask_until, done, port, headers) for headers in styles]
        try:
            until(lambda: served.log().count('"request"') > 10)
            send(served.process.pid, signal.SIGHUP)
            until(lambda: not any(map(is_running, old)))
        finally:
            done.set()
        assert [client.result() for client in clients] == [{201}] * 3
        assert addresses(served) == {("127.0.0.1", port)}
        assert len(served.workers()) == 2


def test_sigusr2_starts_no_second_service(store):
    with Served("--redis-url", store.url) as served:
        workers = served.workers()
        served.process.send_signal(signal.SIGUSR2)
        until(lambda: "SIGUSR2 is ignored" in served.log())
        assert served.children() == workers


@contextmanager
def in_a_terminal(*before):
    """Yields the service, and a function that closes its terminal."""
    emulator, terminal = pty.openpty()
    # The first terminal that a new session opens becomes its own.
    attach = ("sh", "-c", f'exec "$@" <{os.ttyname(terminal)}', "sh")
    command = (*WITH_DEFAULT_SIGHUP, *attach, *before, *COMMAND, "serve")
    with Served("--test-mode", command=command) as served:
        os.close(terminal)
        yield served, lambda: os.close(emulator)


def test_serve_stops_cleanly_when_its_terminal_closes():
    with in_a_terminal() as (served, close_terminal):
        children = served.children()
        close_terminal()
        assert served.process.wait(30) == 0
        assert not any(map(is_running, children))


def test_sighup_in_an_open_terminal_only_replaces_the_workers():
    with in_a_terminal() as (served, close_terminal):
        old = served.workers()
        served.process.send_signal(signal.SIGHUP)
        until(lambda: not any(map(is_running, old)))
        assert served.get("/readyz").ok
        close_terminal()


def test_under_nohup_serve_outlives_its_terminal():
    with in_a_terminal(program("nohup", install="apt-get install coreutils")) as (served, close):
        old = served.workers()
        close()
        until(lambda: not any(map(is_running, old)))
        assert served.get("/readyz").ok


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_sigkill_leaves_no_redis(send, tmp_path):
    with Served("--test-mode", TMPDIR=tmp_path) as served:
        family = psutil.Process(served.process.pid).children(recursive=True)
        send(served.process.pid, signal.SIGKILL)
        until(lambda: not any(is_running(member.pid) for member in family))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_told_to_stop_cleans_up(name):
    script = f"""
import signal
from clock_solitaire.server.signals import exit_on_signals
signal.signal(signal.SIGHUP, signal.SIG_DFL)
exit_on_signals(status=1)
try:
    signal.raise_signal(signal.{name})
    print("went on")
finally:
    print("cleaned up")
"""
    assert run(sys.executable, "-c", script).stdout == "cleaned up\n"
