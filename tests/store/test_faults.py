import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import until
from tests.support.api import api_for, keyed, metric, problem
from tests.support.crowd import Crowd
from tests.support.served import Served

pytestmark = pytest.mark.slow


@pytest.fixture
def served(own_redis):
    with Served("--redis-url", own_redis.url, "--test-mode") as running:
        yield running


def assert_unavailable_in_time(served, game):
    """The API promises two seconds, even to a burst."""
    with ThreadPoolExecutor(150) as pool:
        answers = list(
            pool.map(lambda _: served.post(f"{game}/turn", headers=keyed("k")), range(150))
        )
    assert {(a.status_code, a.headers["Retry-After"]) for a in answers} == {(503, "1")}
    assert max(event.get("duration_ms", 0) for event in served.events()) < 2000
    assert served.get("/healthz").status_code == 200
    assert served.get("/readyz").status_code == 503


def test_a_worker_is_killed(served):
    with Crowd(served) as crowd:
        for worker in served.workers():
            os.kill(worker, signal.SIGKILL)
            crowd.await_progress()


def test_a_graceful_stop_fails_no_request_in_flight(served, own_redis):
    games = [served.deal() for _ in range(8)]
    with Crowd(served) as crowd, ThreadPoolExecutor(8) as pool:
        slow = {"Test-Fault": "slow=3000"}
        in_flight = [pool.submit(served.post, f"{game}/turn", headers=slow) for game in games]
        until(lambda: all(served.get(game).json()["version"] for game in games))
        assert served.stop(signal.SIGTERM) == 0
        assert [turn.result().json()["version"] for turn in in_flight] == [1] * 8
        crowd.served = Served("--redis-url", own_redis.url, "--test-mode")
    crowd.served.stop()


def test_redis_is_killed_and_restarted(served, own_redis):
    game = served.deal()
    with Crowd(served):
        own_redis.kill()
        assert_unavailable_in_time(served, game)
        own_redis.start()
    assert served.get(game).json()["version"] == 0


def test_a_gauge_says_whether_redis_is_up_with_no_other_request(served, own_redis):
    assert metric(served.metrics(), "clock_store_up") == 1
    own_redis.kill()
    assert metric(served.metrics(), "clock_store_up") == 0
    own_redis.start()
    assert metric(served.metrics(), "clock_store_up") == 1


def test_scripts_are_flushed(served, own_redis):
    with Crowd(served) as crowd:
        for _ in range(5):
            own_redis("SCRIPT", "FLUSH")
            crowd.await_progress(5)
    assert not [event for event in served.events() if event["level"] == "error"]


def test_redis_is_frozen(served, own_redis):
    game = served.deal()
    with Crowd(served):
        own_redis.process.send_signal(signal.SIGSTOP)
        try:
            assert_unavailable_in_time(served, game)
        finally:
            own_redis.process.send_signal(signal.SIGCONT)
    assert served.post(f"{game}/turn", headers=keyed("k")).json()["version"] == 1


def test_redis_is_full_for_a_while(served, own_redis):
    game = served.deal()
    with Crowd(served):
        own_redis("CONFIG", "SET", "maxmemory", 1)
        assert served.post("/v1/games").status_code == 503
        assert served.post(f"{game}/turn").status_code == 200
        own_redis("CONFIG", "SET", "maxmemory", 0)


def test_a_burst_waits_for_its_turn_instead_of_failing(own_redis):
    with Served("--redis-url", own_redis.url, "--workers", 1) as served:
        game = served.deal()
        connections = [served.connect() for _ in range(200)]
        own_redis("CLIENT", "PAUSE", 100)
        for connection in connections:
            connection.sendall(f"GET {game} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
        assert {connection.recv(12) for connection in connections} == {b"HTTP/1.1 200"}


def test_a_read_only_store_is_not_ready(own_redis, store):
    api = api_for(own_redis.url)
    game = api.deal()
    own_redis("CONFIG", "SET", "masterauth", "wrong")  # so that it keeps its own data
    own_redis("REPLICAOF", "127.0.0.1", store.masters[0].port)
    for response in (api.get("/readyz"), api.turn(game), api.post("/v1/games")):
        assert problem(response) == (503, "store_unavailable")
    assert api.get(game).status_code == 200
