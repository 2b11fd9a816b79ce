import re
import signal
from contextlib import ExitStack, suppress

import pytest
from redis import ResponseError

from clock_solitaire.store.names import GAME, PLAYER, USER, hashed_id, key
from tests.support import stores, until
from tests.support.api import api_for, id_of, keyed, problem, user
from tests.support.crowd import Crowd
from tests.support.proxy import LossyProxy
from tests.support.served import COMMAND, Served, run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with stores.cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def group(tmp_path):
    with stores.sentinel_group(tmp_path) as running:
        yield running


def test_sentinel_fails_over_in_mid_play(group):
    flags = ("--redis-url", group.url, "--test-mode")
    with Served(*flags) as served, Crowd(served):
        group.masters[0].kill()
    assert sorted(replica("ROLE")[0] for replica in group.replicas) == [b"master", b"slave"]


def fail_over_as_planned(group):
    """Through the sentinel that the URL names last. Returns the new master, once it is named."""

    def begin():
        with suppress(ResponseError):  # it has yet to hear enough from the replicas
            return sentinel("SENTINEL", "FAILOVER", "games")

    def promoted():
        _, port = sentinel("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "games")
        return next((replica for replica in group.replicas if replica.port == int(port)), None)

    sentinel = group.sentinels[-1]
    until(begin)
    return until(promoted)


@pytest.mark.parametrize(
    ("listed", "replicas"), [("every sentinel", 2), ("one sentinel", 2), ("every sentinel", 1)]
)
def test_a_planned_failover_loses_nothing(tmp_path, listed, replicas):
    with stores.sentinel_group(tmp_path, priorities=[100] * replicas) as group:
        url = group.url
        if listed == "one sentinel":
            url = re.sub(",[^@/]+/", "/", url)
        with Served("--redis-url", url, "--test-mode") as served, Crowd(served) as crowd:
            new_master = fail_over_as_planned(group)
            crowd.await_progress()
        assert all(new_master("EXISTS", key(GAME, game_id)) for game_id in crowd.games)


def test_after_a_planned_failover_a_replica_that_must_sync_again_is_not_waited_for(group):
    for replica in group.replicas:
        replica("CONFIG", "SET", "repl-diskless-sync-delay", 600)  # far longer than this test
    with Served("--redis-url", group.url, "--test-mode") as served, Crowd(served) as crowd:
        fail_over_as_planned(group)
        crowd.await_progress()


def test_reads_go_through_while_a_promotion_is_stalled(group):
    def is_stalled():
        with suppress(ResponseError):  # it has begun already, or cannot yet
            sentinel("SENTINEL", "FAILOVER", "games")
        return sentinel.client.sentinel_master("games").get("failover-state") == "wait_promotion"

    sentinel = group.sentinels[0]
    sentinel("SENTINEL", "SET", "games", "failover-timeout", 180_000)
    for replica in group.replicas:
        replica("ACL", "SETUSER", "default", "-slaveof", "-replicaof")
    with Served("--redis-url", group.url, "--workers", 1) as served:
        game = served.deal()
        until(is_stalled)
        until(lambda: served.get("/readyz").status_code == 503)
        assert served.post(f"{game}/turn").status_code == 503
        assert served.get(game).json()["version"] == 0


def test_workers_leave_the_old_master_while_it_still_takes_writes(group):
    def lands_on_the_new_master():
        dealt = served.post("/v1/games")
        return dealt.ok and new_master("EXISTS", key(GAME, dealt.json()["id"]))

    with Served("--redis-url", group.url, "--workers", 1, "--rate-limit", 0) as served:
        served.deal()
        new_master = fail_over_as_planned(group)
        until(lands_on_the_new_master)
        assert group.masters[0]("ROLE")[0] == b"master"


@pytest.mark.parametrize("frozen", [1, 3])
def test_games_play_on_while_sentinels_are_frozen(group, frozen):
    flags = ("--redis-url", group.url, "--test-mode")
    with Served(*flags, "--workers", 1) as served, Crowd(served):
        for sentinel in group.sentinels[:frozen]:
            sentinel.process.send_signal(signal.SIGSTOP)


def test_neither_a_change_nor_its_replay_is_acknowledged_before_a_replica_has_it(tmp_path):
    with (
        stores.Redis(tmp_path) as master,
        stores.Redis(tmp_path, f"replicaof 127.0.0.1 {master.port}") as replica,
    ):
        api = api_for(master.url, wait_replicas=1)
        headers = keyed()
        until(lambda: api.get("/readyz").status_code == 200)
        game = api.deal()
        replica.process.send_signal(signal.SIGSTOP)
        for _ in range(2):
            assert problem(api.turn(game, headers)) == (503, "store_unavailable")
        replica.process.send_signal(signal.SIGCONT)
        assert api.turn(game, headers).json["version"] == 1
        assert api_for(replica.url).get(game).json["version"] == 1


def test_slots_move_in_mid_play(cluster):
    with Served("--redis-url", cluster.url, "--test-mode") as served, Crowd(served) as crowd:
        for _ in range(12):
            anonymous_game = served.deal()
            for game_id in (crowd.games[-1], id_of(anonymous_game)):
                game_key = key(GAME, game_id)
                with stores.slot_moving(cluster, game_key) as (source, target):
                    stores.move_keys(source, target, [game_key])
                    served.get(anonymous_game).raise_for_status()
            crowd.await_progress(3)


@pytest.mark.parametrize("moved_first", [GAME, PLAYER])
def test_a_game_that_is_apart_from_its_player_waits_rather_than_miss_its_count(
    cluster, moved_first
):
    api = api_for(cluster.url)
    player = api.sign_up()
    game = api.deal(player)
    ids = {GAME: id_of(game), PLAYER: hashed_id(player["Authorization"].split()[1])}
    with stores.slot_moving(cluster, key(GAME, ids[GAME])) as (source, target):
        stores.move_keys(source, target, [key(moved_first, ids[moved_first])])
        assert problem(api.get(game)) == (503, "store_unavailable")
        assert problem(api.turn(game, count=52)) == (503, "store_unavailable")
    assert api.turn(game, count=52).json["version"] == 1
    assert api.record(player)["random"]["played"] == 1


def test_a_groups_results_follow_a_slot_that_has_moved(cluster):
    api = api_for(cluster.url)
    api.deal_daily(user("moved"))
    with stores.slot_moving(cluster, key(USER, hashed_id("test:bot moved"))):
        pass
    group = {"users": ["other", "moved"]}
    answer = api.post("/v1/daily/results", headers={"Clock-Key": "test_bot"}, json=group)
    assert [each["status"] for each in answer.json["results"]] == ["unplayed", "playing"]


def test_a_frozen_cluster_is_given_up_on_in_time(cluster):
    with Served("--redis-url", cluster.url, "--test-mode", "--workers", 1) as served:
        game = served.deal()
        try:
            for master in cluster.masters:
                master.process.send_signal(signal.SIGSTOP)
            assert [served.get(game).status_code for _ in range(2)] == [503, 503]
        finally:
            for master in cluster.masters:
                master.process.send_signal(signal.SIGCONT)
        until(lambda: served.post(f"{game}/turn", headers=keyed("k")).ok)
        assert max(event.get("duration_ms", 0) for event in served.events()) < 2000


def test_the_cluster_client_waits_for_replicas_too(cluster):
    api = api_for(cluster.url, wait_replicas=1)  # and this Cluster has none
    assert problem(api.post("/v1/games")) == (503, "store_unavailable")


def test_a_clusters_master_fails_over_in_mid_play(tmp_path):
    quick = "cluster-node-timeout 2000"
    with stores.cluster(tmp_path, quick) as cluster, ExitStack() as stack:
        first, *others = cluster.masters
        replicas = [
            stores.add_cluster_replica(tmp_path, master, quick)
            for master in (first, first, *others)
        ]
        for replica in replicas:
            stack.callback(replica.kill)
        for node in [*replicas, *cluster.masters]:
            until(lambda: node("CLUSTER", "NODES").count(b"slave") == 4)  # noqa: B023
        until(lambda: all(r("INFO")["master_link_status"] == "up" for r in replicas))
        only_seed = f"redis+cluster://{stores.SERVICE_LOGIN}{first.address}"
        flags = ("--redis-url", only_seed, "--test-mode")
        with Served(*flags) as served, Crowd(served):
            first.kill()
            until(lambda: b"master" in [replica("ROLE")[0] for replica in replicas[:2]])
            until(lambda: all(served.post("/v1/games").ok for _ in range(30)))


def test_a_master_that_fails_and_is_master_again_needs_one_connection(tmp_path):
    def all_masters_deal():
        return all(served.post("/v1/games").ok for _ in range(30))

    def others_know_of_a_replica():
        return all(b" slave " in node("CLUSTER", "NODES") for node in others)

    def connections_made():
        return first("INFO", "stats")["total_connections_received"]

    quick = "cluster-node-timeout 2000"
    with stores.cluster(tmp_path, quick) as cluster, ExitStack() as stack:
        first, *others = cluster.masters
        replica = stores.add_cluster_replica(tmp_path, first, quick)
        stack.callback(replica.kill)
        until(others_know_of_a_replica)
        until(lambda: replica("INFO")["master_link_status"] == "up")
        flags = ("--redis-url", cluster.url, "--workers", 1, "--rate-limit", 0)
        served = stack.enter_context(Served(*flags))
        until(all_masters_deal)
        first.kill()
        until(lambda: replica("ROLE")[0] == b"master")
        until(all_masters_deal)
        first.start()
        until(lambda: first("INFO").get("master_link_status") == "up")
        until(others_know_of_a_replica)
        # A master ignores a request to fail over from a node that it does not know as its replica.
        until(lambda: b" slave " in replica("CLUSTER", "NODES"))
        first("CLUSTER", "FAILOVER")
        until(lambda: replica("INFO").get("master_link_status") == "up")
        until(all_masters_deal)
        before = connections_made()
        assert all_masters_deal()
        assert connections_made() == before


def test_an_address_that_comes_to_lead_to_a_new_master(tmp_path):
    with (
        stores.Redis(tmp_path) as old,
        stores.Redis(tmp_path, f"replicaof 127.0.0.1 {old.port}") as new,
        LossyProxy(old.port) as address,
    ):
        api = api_for(f"redis://{stores.LOGIN}127.0.0.1:{address.port}")
        stores.await_replicas(old)
        game = api.deal()
        api.turn(game)  # the old master now has the script, and will refuse to run it
        new("REPLICAOF", "NO", "ONE")
        old("REPLICAOF", "127.0.0.1", new.port)
        address.redis_port = new.port  # for new connections, as a changed DNS record would
        assert [api.turn(game).status_code for _ in range(2)] == [503, 200]


def test_a_cluster_that_comes_back_elsewhere_behind_the_same_seed(tmp_path):
    with stores.cluster(tmp_path) as before, LossyProxy(before.masters[0].port) as seed:
        api = api_for(f"redis+cluster://{stores.LOGIN}127.0.0.1:{seed.port}")
        for _ in range(20):
            api.deal()
        for master in before.masters:
            master.kill()
        assert api.post("/v1/games").status_code == 503
        with stores.cluster(tmp_path) as after:
            seed.redis_port = after.masters[0].port
            statuses = [api.post("/v1/games").status_code for _ in range(30)]
    assert statuses.count(201) >= 28  # each of the old nodes is missed once at most


def test_a_plain_url_to_a_clusters_node_stops_the_start(cluster):
    result = run(*COMMAND, "serve", "--port", 0, REDIS_URL=cluster.masters[0].url)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "redis+cluster://" in line
