"""With no --wait-replicas, a change waits for a replica whenever its master has had one."""

import signal
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from clock_solitaire.store.redis import replicas
from tests.support import program, stores, until
from tests.support.api import api_for, keyed, metric, problem, user
from tests.support.served import COMMAND, Served, run, succeed

pytestmark = pytest.mark.slow
UNAVAILABLE = (503, "store_unavailable")
NO_REPLICA = "no replica that confirms"
UNREPLICATED = "clock_store_unreplicated_changes_total"


@contextmanager
def replica_of(master, folder):
    with stores.Redis(folder, f"replicaof 127.0.0.1 {master.port}") as replica:
        until(lambda: stores.has_confirming_replica(master))
        yield replica


@pytest.fixture
def pair(tmp_path, monkeypatch):
    """Valkey servers, on which WAIT covers only the writes of its own connection."""
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        master = stores.Redis(tmp_path)
        replica = stores.Redis(tmp_path, f"replicaof 127.0.0.1 {master.port}")
    with master, replica:
        until(lambda: stores.has_confirming_replica(master))
        yield SimpleNamespace(master=master, replica=replica, url=master.url)


def freeze(server):
    server.process.send_signal(signal.SIGSTOP)


def waits_made(master):
    return master("INFO", "commandstats").get("cmdstat_wait", {"calls": 0})["calls"]


def test_a_workers_first_change_waits(pair):
    freeze(pair.replica)
    assert problem(api_for(pair.url).post("/v1/games")) == UNAVAILABLE


def test_reads_do_not_wait(pair):
    api = api_for(pair.url)
    game = api.deal()
    freeze(pair.replica)
    assert api.get(game).status_code == 200


def test_zero_turns_waiting_off(pair):
    freeze(pair.replica)
    assert api_for(pair.url, wait_replicas=0).post("/v1/games").status_code == 201


def test_a_fixed_number_is_never_given_up(pair, monkeypatch):
    monkeypatch.setattr(replicas, "_WAIT_SECONDS", 0)
    freeze(pair.replica)
    assert problem(api_for(pair.url, wait_replicas=1).post("/v1/games")) == UNAVAILABLE


def test_a_redis_with_no_replica_is_not_asked_to_wait(own_redis, capsys):
    succeed(
        program("redis-cli", install="apt-get install redis-tools"),
        *("-p", own_redis.port, "-a", stores.PASSWORD, "--rdb", own_redis.folder / "backup"),
    )
    api = api_for(own_redis.url)
    api.turn(api.deal())
    assert waits_made(own_redis) == 0
    assert NO_REPLICA not in capsys.readouterr().err


def test_a_replica_that_is_added_later_is_waited_for(own_redis, tmp_path):
    api = api_for(own_redis.url)
    api.deal()
    with replica_of(own_redis, tmp_path):
        until(lambda: api.deal() and waits_made(own_redis))


def test_a_worker_that_was_idle_remembers_a_replica_that_has_been_cut_off(pair):
    with Served("--redis-url", pair.url, "--workers", 1) as served:
        pair.replica.kill()
        until(lambda: pair.master("INFO")["connected_slaves"] == 0)
        assert served.post("/v1/games").status_code == 503


def test_a_worker_that_starts_after_the_replica_has_gone_says_so(pair, capsys):
    pair.replica.kill()
    until(lambda: pair.master("INFO")["connected_slaves"] == 0)
    api_for(pair.url).deal()
    assert capsys.readouterr().err.count(NO_REPLICA) == 1


def test_changes_go_on_without_a_replica_and_wait_again_when_it_is_back(pair):
    def deals():
        return served.post("/v1/games").ok

    with Served("--redis-url", pair.url, "--workers", 1, "--rate-limit", 0) as served:
        assert metric(served.metrics(), UNREPLICATED) == 0
        freeze(pair.replica)
        assert not deals()
        assert NO_REPLICA not in served.log()
        until(deals)
        for _ in range(20):
            assert deals()
        assert metric(served.metrics(), UNREPLICATED) == 21

        pair.replica.process.send_signal(signal.SIGCONT)
        until(lambda: deals() and "A replica is back" in served.log())
        assert served.log().count(NO_REPLICA) == 1
        freeze(pair.replica)
        assert not deals()


def test_a_frozen_replica_that_is_still_listed_is_not_back():
    def info(replica_offset, master_offset):
        listed = {"state": "online", "port": 6380, "offset": replica_offset}
        return {"slave0": listed, "master_repl_offset": master_offset}

    policy = replicas.ReplicaPolicy("master", fixed=None)
    policy.note_info(info(replica_offset=10, master_offset=20))
    assert policy.may_acknowledge(confirmed=0, sent_at=-5)
    policy.note_info(info(replica_offset=10, master_offset=30))
    assert policy.required == 0
    policy.note_info(info(replica_offset=30, master_offset=40))
    assert policy.required == 1


@pytest.mark.parametrize("command", ["WAIT", "INFO"])
def test_a_user_that_lacks_a_command_plays_with_one_warning(pair, capsys, command):
    pair.master("ACL", "SETUSER", "service", f"-{command}")
    api = api_for(pair.url)
    game = api.deal()
    assert api.turn(game).status_code == 200
    assert capsys.readouterr().err.count(f"Redis refuses {command}") == 1


@pytest.mark.parametrize(
    ("method", "path", "caller"),
    [
        ("DELETE", "/v1/players/me", "user"),
        ("DELETE", "/v1/players/me", "player"),
        ("DELETE", "{game}", "player"),
        ("POST", "/v1/daily/games", "player"),
    ],
)
def test_a_retry_that_finds_its_work_done_waits_too(pair, method, path, caller):
    api = api_for(pair.url)
    headers = user() if caller == "user" else api.sign_up()
    path = path.format(game=api.deal(headers | keyed()))
    freeze(pair.replica)
    assert problem(api.open(path, method=method, headers=headers)) == UNAVAILABLE
    assert problem(api.open(path, method=method, headers=headers)) == UNAVAILABLE


def test_a_new_app_key_is_not_printed_before_a_replica_has_it(pair):
    freeze(pair.replica)
    result = run(*COMMAND, "keys", "add", "bot", REDIS_URL=pair.url)
    assert result.stdout == ""
    assert "too few replicas" in result.stderr
