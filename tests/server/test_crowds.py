"""One worker among many clients."""

import resource
import socket
from contextlib import ExitStack

import pytest

from tests.support import until
from tests.support.served import COMMAND, Served

pytestmark = pytest.mark.slow
LARGE_FILE = b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: a\r\n\r\n"
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"


@pytest.fixture(autouse=True)
def many_descriptors():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))


def ask_without_reading(served):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # keeps the buffers small
    connection.settimeout(20)
    connection.connect(("127.0.0.1", served.port))
    connection.sendall(LARGE_FILE * 4)
    return connection


@pytest.mark.parametrize(("clients", "descriptors"), [(1050, 4096), (560, 1024)])
def test_clients_that_never_read_lock_nobody_out(store, clients, descriptors):
    limited = ("sh", "-c", f'ulimit -n {descriptors}; exec "$@"', "sh", *COMMAND, "serve")
    with Served(
        "--redis-url", store.url, "--workers", 1, "--allow-no-aof", command=limited
    ) as served:
        with ExitStack() as stack:
            for _ in range(clients):
                stack.enter_context(ask_without_reading(served))
            assert served.post("/v1/games").status_code == 201
            assert served.get("/docs/swagger-ui-bundle.js").status_code == 200
        assert {event["level"] for event in served.events()} == {"info"}


def test_a_client_that_never_reads_is_hung_up_on(store):
    with Served("--redis-url", store.url, "--workers", 1) as served, ask_without_reading(served):
        until(served.connections)
        until(lambda: not served.connections(), seconds=30)


def test_a_crowd_does_not_make_a_healthy_redis_seem_down(store):
    with Served("--redis-url", store.url, "--workers", 1) as served, ExitStack() as stack:
        game = served.deal(mode="winnable")
        crowd = [stack.enter_context(served.connect()) for _ in range(800)]
        for connection in crowd:
            connection.sendall(HEALTH * 30)  # so that each always has a request ready
        statuses = [served.post(f"{game}/turn").status_code for _ in range(5)]
    assert statuses == [200] * 5
