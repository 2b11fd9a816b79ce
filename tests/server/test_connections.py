"""Clients that stall, flood or garble, against real gunicorn."""

import json
import resource
import signal
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from clock_solitaire.server import connections
from tests.support.served import Served

POST = b"POST /v1/games HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


def last_words(connection):
    """The problem code that is sent before the server closes the connection, if any."""
    with connection, connection.makefile("rb") as stream:
        head, _, body = stream.read().partition(b"\r\n\r\n")
    if head.startswith((b"HTTP/1.1 408", b"HTTP/1.1 413")):
        assert b"Connection: close" in head
    return json.loads(body)["code"] if body else None


def test_stalled_connections_hold_up_nobody_and_are_closed(served):
    openings = [b"", POST, POST + b"Content-Length: 9\r\n\r\n{", CHUNKED + b"9\r\n{"] * 50
    stalled = [served.connect(opening) for opening in openings]
    assert served.post(f"{served.deal()}/turn").status_code == 200
    for connection in stalled:  # that answer came while all of these were still waiting
        connection.setblocking(False)
        with pytest.raises(BlockingIOError):
            connection.recv(1)
        connection.settimeout(20)
    assert list(map(last_words, stalled)) == [None, None, *["request_timeout"] * 2] * 50


@pytest.mark.parametrize(
    "opening",
    [POST + b"Content-Length: 1000000000\r\n\r\n", CHUNKED + b"3b9aca00\r\n" + b" " * 40_000],
    ids=["declared", "chunked"],
)
def test_a_huge_body_is_refused_before_it_has_arrived(served, opening):
    assert last_words(served.connect(opening)) == "body_too_large"


def test_a_chunked_body_that_is_read_whole_keeps_its_connection(served):
    with served.connect(CHUNKED + b"2\r\n{}\r\n0\r\n\r\n") as connection:
        assert b"Connection: keep-alive" in connection.recv(4096)


def test_the_ipv6_wildcard_takes_ipv4_too(store):
    with Served("--redis-url", store.url, "--workers", 1, "--host", "::") as served:
        assert served.connect(b"GET /healthz HTTP/1.0\r\n\r\n").recv(12) == b"HTTP/1.0 200"


def test_a_client_that_sends_all_of_a_huge_body_still_reads_the_answer(served):
    assert served.post("/v1/games", json={"seed": "s" * 5_000_000}).status_code == 413


@pytest.mark.parametrize(
    "opening",
    [
        CHUNKED + b"zz\r\n{}\r\n0\r\n\r\n",
        CHUNKED + b"2\r\n{}xx0\r\n\r\n",
        CHUNKED + b"2\r\n{}\r\n0\r\nbad trailer\r\n\r\n",
        CHUNKED + b"9\r\n{}",
        POST + b"Content-Length: 9\r\n\r\n{}",
    ],
    ids=["size", "terminator", "trailer", "cut chunk", "cut body"],
)
def test_a_broken_body_is_malformed(served, opening):
    connection = served.connect(opening)
    connection.shutdown(socket.SHUT_WR)
    assert last_words(connection) == "malformed_json"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "a..b"},
        {"Range": "bytes=999999-"},
        {"Upgrade": "websocket", "Connection": "upgrade"},
    ],
)
def test_a_header_that_flask_itself_refuses_is_no_500(served, headers):
    assert served.get("/", headers=headers).json()["code"] == "invalid_header"


def test_a_good_chunked_body_is_read(served):
    chunks = iter([b'{"mode":', b'"winnable"}'])
    answer = served.post("/v1/games", data=chunks, headers={"Content-Type": "application/json"})
    assert answer.json()["mode"] == "winnable"


GET = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"


def test_the_rest_of_a_huge_body_is_not_read_to_save_its_connection(served):
    connection = served.connect(POST + b"Content-Length: 20000\r\n\r\n" + b" " * 20_000 + GET)
    with connection, connection.makefile("rb") as answers:
        assert answers.read().count(b"HTTP/1.1 ") == 1


def answered(connection, sending=GET):
    connection.sendall(sending)
    received = b""
    while not received.endswith(b"}\n") and (more := connection.recv(4096)):
        received += more
    return received.startswith(b"HTTP/1.1 200")


@pytest.fixture
def behind_a_proxy(store):
    flags = ("--trusted-proxies", 1, "--workers", 1, "--allow-no-aof")
    with Served("--redis-url", store.url, *flags) as running:
        yield running


def test_an_idle_connection_outlasts_trickling_headers_and_holds_up_no_stop(behind_a_proxy):
    idle = behind_a_proxy.connect()
    trickling = behind_a_proxy.connect()
    assert answered(idle)
    assert answered(trickling)
    trickling.sendall(GET[:20])
    assert last_words(trickling) is None
    assert answered(idle)
    assert behind_a_proxy.stop(signal.SIGTERM) == 0
    assert [event for event in behind_a_proxy.events() if event["level"] != "info"] == []


def test_keep_alive_sets_how_long_an_idle_connection_is_kept(store):
    with Served("--redis-url", store.url, "--trusted-proxies", 1, "--keep-alive", 1) as served:
        idle = served.connect()
        assert answered(idle)
        assert idle.recv(1) == b""


def test_headers_that_have_begun_get_longer_than_an_idle_connection(store):
    with Served("--redis-url", store.url, "--keep-alive", 2, "--workers", 1) as served:
        slow = served.connect(GET[:20])
        idle = served.connect()
        assert idle.recv(1) == b""
        slow.sendall(GET[20:])
        assert slow.recv(12) == b"HTTP/1.1 200"


def test_idle_connections_never_lock_a_new_caller_out(behind_a_proxy):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    with ExitStack() as stack:
        idle = [stack.enter_context(behind_a_proxy.connect()) for _ in range(1100)]
        assert behind_a_proxy.get("/healthz").ok
        assert idle[0].recv(1) == b""
        assert answered(idle[-1])


def test_a_new_connection_has_a_second_before_it_may_be_closed_to_make_room(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100)
    monkeypatch.setattr(connections, "time", clock)
    with connections.Connection(socket.socket(), waiting={}) as connection:
        connection.await_request(5)
        assert not connection.is_quiet()
        clock.monotonic = lambda: 101.5
        assert connection.is_quiet()
