"""A change waits while a replica that could be promoted is up, and goes on alone when none is."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from redis.exceptions import MasterDownError

from clock_solitaire.store.names import GAME, key
from clock_solitaire.store.redis.replicas import ReplicaPolicy
from tests.support import ROOT, program, stores, until
from tests.support.api import api_for, id_of, keyed, metric, problem, user
from tests.support.served import COMMAND, Served, run, succeed

pytestmark = pytest.mark.slow
UNAVAILABLE = (503, "store_unavailable")
NO_REPLICA = "no replica that could take over"
UNREPLICATED = "clock_store_unreplicated_changes_total"


@contextmanager
def replica_of(master, folder, ms_away=0):
    with ExitStack() as stack:
        port = master.port
        if ms_away:
            command = [sys.executable, "-m", "benchmarks.distance", str(port), str(ms_away)]
            link = stack.enter_context(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE))
            stack.callback(link.kill)
            port = int(link.stdout.readline().rpartition(b":")[2])
        replica = stack.enter_context(stores.Redis(folder, f"replicaof 127.0.0.1 {port}"))
        stores.await_replicas(master)
        yield replica


@pytest.fixture
def pair(tmp_path, monkeypatch):
    """Valkey servers, on which WAIT covers only the writes of its own connection."""
    monkeypatch.setattr(stores, "find_program", lambda: f"{stores.path_to_valkey()}/valkey-server")
    with stores.Redis(tmp_path) as master, replica_of(master, tmp_path) as replica:
        yield SimpleNamespace(master=master, replica=replica, url=master.url)


def statuses_for(seconds, request):
    """The statuses that a request gets while it is repeated for that long."""
    stop_at = time.monotonic() + seconds
    statuses = set()
    while time.monotonic() < stop_at:
        statuses.add(request().status_code)
    return statuses


def snapshot(server, file):
    redis_cli = program("redis-cli", install="apt-get install redis-tools")
    succeed(redis_cli, "-p", server.port, "-a", stores.PASSWORD, "--rdb", file)


def waits_made(master):
    return master("INFO", "commandstats").get("cmdstat_wait", {"calls": 0})["calls"]


def test_a_workers_first_change_waits(pair):
    pair.replica.freeze()
    assert problem(api_for(pair.url).post("/v1/games")) == UNAVAILABLE


def test_reads_do_not_wait(pair):
    api = api_for(pair.url)
    game = api.deal()
    pair.replica.freeze()
    assert api.get(game).status_code == 200


def test_zero_turns_waiting_off(pair):
    pair.replica.freeze()
    assert api_for(pair.url, wait_replicas=0).post("/v1/games").status_code == 201


def test_a_fixed_number_is_never_given_up(pair):
    pair.replica.kill()
    assert problem(api_for(pair.url, wait_replicas=1).post("/v1/games")) == UNAVAILABLE


def test_a_redis_that_gave_a_snapshot_raises_no_alarm(own_redis, capsys):
    snapshot(own_redis, own_redis.folder / "backup")
    api = api_for(own_redis.url)
    api.turn(api.deal())
    assert waits_made(own_redis) == 0
    assert NO_REPLICA not in capsys.readouterr().err


def test_a_redis_that_was_started_from_a_snapshot_raises_no_alarm(own_redis, tmp_path, capsys):
    restored = stores.Redis(tmp_path)
    snapshot(own_redis, restored.folder / "dump.rdb")
    with restored:
        api_for(restored.url).deal()
    assert NO_REPLICA not in capsys.readouterr().err


@pytest.mark.parametrize(("ms_away", "changes"), [(80, 500), (1000, 100)])
def test_no_change_fails_with_a_distant_replica(own_redis, tmp_path, ms_away, changes):
    with (
        replica_of(own_redis, tmp_path, ms_away) as replica,
        Served("--redis-url", own_redis.url, "--workers", 1, "--rate-limit", 0) as served,
        ThreadPoolExecutor(32) as pool,
    ):
        games = list(pool.map(lambda _: served.deal(), range(changes)))
        assert replica("EXISTS", *[key(GAME, id_of(game)) for game in games]) == changes


def test_a_replica_that_is_added_later_is_waited_for(own_redis, tmp_path):
    api = api_for(own_redis.url)
    api.deal()
    with replica_of(own_redis, tmp_path):
        until(lambda: api.deal() and waits_made(own_redis))


def test_a_replica_that_is_cut_off_is_waited_for_until_it_has_been_silent_for_long(pair):
    api = api_for(pair.url)
    api.deal()
    stores.cut_link(pair.replica, pair.master)
    assert problem(api.post("/v1/games")) == UNAVAILABLE
    until(lambda: api.post("/v1/games").status_code == 201)


def test_idle_workers_do_not_wait_for_a_replica_that_fell_silent_long_ago(pair):
    workers = [api_for(pair.url) for _ in range(6)]
    for worker in workers:
        worker.deal()
    pair.replica.freeze()
    until(lambda: pair.master("INFO")["slave0"]["lag"] > 6)
    assert [worker.post("/v1/games").status_code for worker in workers] == [201] * 6


def test_a_replica_that_is_syncing_is_not_waited_for(own_redis, tmp_path, capsys):
    own_redis("CONFIG", "SET", "repl-diskless-sync-delay", 600)
    with stores.Redis(tmp_path, f"replicaof 127.0.0.1 {own_redis.port}"):
        until(lambda: own_redis("INFO")["connected_slaves"])
        api_for(own_redis.url).deal()
    assert NO_REPLICA in capsys.readouterr().err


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
        pair.replica.freeze()
        assert not deals()
        assert NO_REPLICA not in served.log()
        until(deals)
        for _ in range(20):
            assert deals()
        assert metric(served.metrics(), UNREPLICATED) == 21

        pair.replica.thaw()
        until(lambda: deals() and "A replica is back" in served.log())
        assert served.log().count(NO_REPLICA) == 1
        pair.replica.freeze()
        assert not deals()


def test_a_passing_error_from_wait_does_not_turn_waiting_off():
    replica = {"ip": "::1", "port": 6380, "state": "online", "offset": 10, "lag": 0}
    info = {"slave0": replica, "master_repl_offset": 10}
    policy = ReplicaPolicy("master", fixed=None)
    policy.count_confirmations(MasterDownError("Link with MASTER is down"), info, info)
    assert policy.must_wait()


def test_under_sentinel_a_replica_that_is_cut_off_is_waited_for(tmp_path):
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        [master], [replica] = group.masters, group.replicas
        api = api_for(group.url)
        game = api.deal()
        stores.cut_link(replica, master)
        assert statuses_for(9, lambda: api.turn(game)) == {503}

        master.kill()
        until(lambda: api.turn(game).status_code == 200)  # the lone survivor serves


@pytest.mark.parametrize("other_priority", [0, 200])
def test_a_replica_that_would_not_be_promoted_is_not_enough(tmp_path, other_priority):
    with stores.sentinel_group(tmp_path, priorities=[100, other_priority]) as group:
        api = api_for(group.url)
        api.deal()
        stores.cut_link(group.replicas[0], group.masters[0])
        assert problem(api.post("/v1/games")) == UNAVAILABLE


def test_a_replica_that_would_not_be_promoted_is_not_waited_for(tmp_path):
    with stores.sentinel_group(tmp_path, priorities=[100, 0]) as group:
        group.replicas[1].freeze()
        assert api_for(group.url).post("/v1/games").status_code == 201


def test_changes_go_on_once_the_sentinels_say_that_the_replica_is_down(tmp_path, capsys):
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        api = api_for(group.url)
        api.deal()
        group.replicas[0].kill()
        until(lambda: api.post("/v1/games").status_code == 201)
    assert NO_REPLICA in capsys.readouterr().err


@pytest.mark.parametrize("unreachable", [2, 3])
def test_a_master_that_is_cut_off_from_most_sentinels_goes_on_waiting(tmp_path, unreachable):
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        api = api_for(group.url)
        api.deal()
        for server in [*group.sentinels[:unreachable], *group.replicas]:
            server.kill()
        assert statuses_for(7, lambda: api.post("/v1/games")) == {503}


@contextmanager
def cluster_with_one_replica(folder, *lines):
    """Yields the Cluster, a game on its first master, and that master's replica."""

    def game_on_first_master():
        game = api.deal()
        node = cluster.client.get_node_from_key(key(GAME, id_of(game)))
        return node.port == first.port and game

    with stores.cluster(folder, *lines) as cluster, ExitStack() as stack:
        first = cluster.masters[0]
        replica = stores.add_cluster_replica(folder, first, *lines)
        stack.callback(replica.kill)
        api = api_for(cluster.url)
        game = until(game_on_first_master)
        stores.await_replicas(first)
        until(lambda: str(replica.port) in str(first("CLUSTER", "SLOTS")))
        yield cluster, game, replica


def test_a_clusters_master_that_is_cut_off_from_every_node_goes_on_waiting(tmp_path):
    with cluster_with_one_replica(tmp_path) as (cluster, game, replica):
        api = api_for(cluster.url)
        api.get(game)
        for node in [replica, *cluster.masters[1:]]:
            node.kill()
        assert statuses_for(8, lambda: api.turn(game)) == {503}


def test_a_clusters_master_goes_on_once_its_replica_is_marked_as_failed(tmp_path, capsys):
    with cluster_with_one_replica(tmp_path, "cluster-node-timeout 2000") as (
        cluster,
        game,
        replica,
    ):
        api = api_for(cluster.url)
        replica.kill()
        until(lambda: api.turn(game).status_code == 200)
    assert NO_REPLICA in capsys.readouterr().err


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
    api = api_for(pair.url, wait_replicas=1)
    pair.replica.freeze()
    assert problem(api.open(path, method=method, headers=headers)) == UNAVAILABLE
    assert problem(api.open(path, method=method, headers=headers)) == UNAVAILABLE


def test_progress_that_is_sent_again_waits_too(pair):
    api = api_for(pair.url, wait_replicas=1)
    game = api.deal()
    pair.replica.freeze()
    assert problem(api.progress(game, 1)) == UNAVAILABLE
    assert problem(api_for(pair.url, wait_replicas=1).progress(game, 1)) == UNAVAILABLE


def test_a_new_app_key_is_not_printed_before_a_replica_has_it(pair):
    pair.replica.freeze()
    result = run(*COMMAND, "keys", "add", "bot", REDIS_URL=pair.url, CLOCK_WAIT_REPLICAS=1)
    assert result.stdout == ""
    assert "too few replicas" in result.stderr
