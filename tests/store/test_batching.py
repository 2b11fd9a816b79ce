"""A real worker's one connection to Redis, when Redis is far or slow."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from clock_solitaire.store.names import GAME, key
from clock_solitaire.store.redis.connection import PipelinedConnection
from tests.support import until
from tests.support.api import id_of
from tests.support.proxy import LossyProxy
from tests.support.served import Served, succeed
from tests.support.stores import LOGIN


@pytest.fixture
def proxy(own_redis):
    with LossyProxy(own_redis.port) as running:
        yield running


@pytest.fixture
def served(proxy):
    with Served("--redis-url", f"redis://{LOGIN}127.0.0.1:{proxy.port}", "--workers", 1) as running:
        running.post(f"{running.deal()}/turn")  # Redis now has the scripts
        yield running


def test_a_connection_that_drips_is_replaced(served, proxy):
    game = served.deal()
    proxy.lose_next = "drip by drip"
    assert served.post(f"{game}/turn").status_code == 503
    assert served.post(f"{game}/turn").json()["version"] == 2


def test_a_caller_learns_that_its_connection_broke_and_does_not_just_time_out(served, proxy):
    game = served.deal()
    proxy.lose_next = "by hanging up"
    assert served.post(f"{game}/turn").status_code == 503
    assert served.events()[-1]["cause"].startswith("ConnectionError")


def test_a_turn_does_not_wait_for_the_reply_to_another(served, proxy, own_redis):
    games = [served.deal() for _ in range(3)]
    connections = proxy.connections
    proxy.holds_replies = True
    with ThreadPoolExecutor() as pool:
        turns = []
        for game in games:
            name = key(GAME, id_of(game))
            before = own_redis("GET", name)
            turns.append(pool.submit(served.post, f"{game}/turn"))
            until(lambda name=name, before=before: own_redis("GET", name) != before)
        proxy.holds_replies = False
    assert [turn.result().json().get("id") for turn in turns] == list(map(id_of, games))
    assert proxy.connections == connections


def test_no_caller_gets_the_reply_to_another_when_connections_break(served, proxy):
    def is_own_or_refused(number):
        if number % 20 == 0:
            proxy.lose_next = "by hanging up"
        game = games[number % len(games)]
        answer = served.post(f"{game}/turn")
        return answer.status_code == 503 or answer.json()["id"] == id_of(game)

    games = [served.deal(mode="winnable") for _ in range(16)]
    connections = proxy.connections
    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(is_own_or_refused, range(320)))
    assert proxy.connections > connections


GIVE_UP_WHILE_WAITING = """
from gevent import Timeout, monkey
monkey.patch_all()
import sys
from clock_solitaire.store.database import Database

database = Database(sys.argv[1] + "?max_connections=1")
with Timeout(0.1, False):
    database.change("BLPOP", ["nothing"], "0.5")  # which keeps the only connection busy
with Timeout(0.1, False):
    database.change("SET", ["given up"], 1)
database.change("SET", ["wanted"], 1)
"""


def test_a_command_whose_caller_has_given_up_is_not_sent_later(own_redis):
    succeed(sys.executable, "-c", GIVE_UP_WHILE_WAITING, f"redis://{LOGIN}{own_redis.address}")
    assert own_redis("KEYS", "*") == [b"wanted"]


ONE_CALL_AND_THEN_ANOTHER = """
from gevent import Timeout, monkey, spawn, wait
monkey.patch_all()
import sys
from clock_solitaire.greenlets import wait_one_loop_iteration
from clock_solitaire.store.database import Database
from clock_solitaire.store.redis.connection import PipelinedConnection

def write_and_count(connection, commands, write=PipelinedConnection.write):
    print(commands.count(("GET", "game")))
    write(connection, commands)

database = Database(sys.argv[1])
if sys.argv[2] == "near":
    for _ in range(200):  # one quick answer is enough
        database.fetch("GET", ["game"])
else:
    with Timeout(0, False):  # which leaves a batch that is empty, and so is answered at once
        database.change("BLPOP", ["nothing"], "0.05")
    wait()
    database.change("BLPOP", ["nothing"], "0.05")
PipelinedConnection.write = write_and_count
first = spawn(database.fetch, "GET", ["game"])
wait_one_loop_iteration()
wait_one_loop_iteration()
database.fetch("GET", ["game"])
first.get()
"""


@pytest.mark.parametrize(("distance", "batches"), [("near", ["2"]), ("far", ["1", "1"])])
def test_a_batch_waits_for_more_commands_only_if_redis_is_near(own_redis, distance, batches):
    url = f"redis://{LOGIN}{own_redis.address}"
    printed = succeed(sys.executable, "-c", ONE_CALL_AND_THEN_ANOTHER, url, distance)
    assert printed.split() == batches


def test_a_connection_takes_more_only_while_it_is_out_of_its_pool(own_redis):
    connection = PipelinedConnection(redis.Redis.from_url(own_redis.url))
    connection.write([("PING",)])
    assert connection.can_take_more()
    connection.read([("PING",)])
    assert not connection.can_take_more()
