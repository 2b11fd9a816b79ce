"""Replicas and sentinels that go by two names, are hidden, or have been replaced."""

import pytest

from clock_solitaire.store.redis import sentinels
from clock_solitaire.store.redis.replicas import ReplicaPolicy
from clock_solitaire.store.redis.sentinel_reports import Report, combine
from tests.support import stores, until
from tests.support.api import api_for
from tests.support.ports import free_port

NAMED = "replica-announce-ip localhost"
RESOLVING = ["sentinel resolve-hostnames yes"]


def deal_status(api):
    return api.post("/v1/games").status_code


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines", [("", NAMED), ("", stores.HIDDEN), (NAMED, NAMED), (NAMED, stores.HIDDEN)]
)
def test_a_replica_of_priority_0_is_not_trusted_under_another_name(tmp_path, lines):
    with stores.sentinel_group(tmp_path, [100, 0], lines, sentinel_lines=RESOLVING) as group:
        api = api_for(group.url)
        game = api.deal()
        stores.cut_link(group.replicas[0], group.masters[0])
        assert api.turn(game).status_code == 503
        assert deal_status(api_for(group.url)) == 503  # a worker that never saw the other replica


@pytest.mark.slow
def test_a_group_whose_replicas_all_have_host_names_serves_through_a_failover(tmp_path, capsys):
    lines = (NAMED, NAMED)
    with stores.sentinel_group(tmp_path, replica_lines=lines, sentinel_lines=RESOLVING) as group:
        api = api_for(group.url)
        game = api.deal()
        assert "replicas" not in capsys.readouterr().err
        group.replicas[1].kill()
        until(lambda: api.turn(game).status_code == 200)
        group.masters[0].kill()
        until(lambda: api.undo(game).status_code == 200)


def test_a_replica_that_is_listed_under_two_names_counts_once():
    def listed_as(host):
        state = {"role-reported": "slave", "slave-priority": 100, "is_sdown": False}
        link = {"master-link-status": "err", "master-link-down-time": 0}
        patience = {"down-after-milliseconds": 30_000}
        return {"ip": host, "port": 6379, "runid": "one", **state, **link, **patience}

    replicas = [listed_as("redis-1"), listed_as("127.0.0.2")]
    policy = ReplicaPolicy("master", fixed=None)
    policy.candidates = combine([Report(1, False, ("redis-2", 6379), 1, replicas, 0)]).candidates
    assert policy.must_wait()
    syncing = {"ip": "redis-1", "port": 6379, "state": "wait_bgsave", "offset": 0, "lag": 0}
    policy.note_info({"slave0": syncing, "master_repl_offset": 10})
    assert not policy.must_wait()


def times_asked(sentinel):
    clients = sentinel.client.client_list()
    return sum(client["cmd"] == "sentinel|replicas" for client in clients)


@pytest.mark.slow
def test_a_sentinel_that_replaced_one_in_the_url_is_asked_and_no_other_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(sentinels, "_TRUSTED_SECONDS", 0)
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        url = group.url.replace(group.sentinels[2].address, f"127.0.0.1:{free_port()}")
        api = api_for(url.replace("127.0.0.1", "localhost"))
        api.turn(api.deal())
        assert [times_asked(sentinel) for sentinel in group.sentinels] == [1, 1, 1]


@pytest.mark.slow
def test_the_log_names_a_replica_that_has_a_wrong_password_once(tmp_path, capsys):
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        [replica] = group.replicas
        api = api_for(group.url)
        replica.kill()
        with (replica.folder / "conf").open("a") as file:
            file.write("\nmasterauth wrong\n")
        replica.start()
        for sentinel in group.sentinels:
            until(lambda sentinel=sentinel: knows_of_no_link(sentinel))
        assert [deal_status(api), deal_status(api)] == [503, 503]
    assert capsys.readouterr().err.count(f"{replica.address} is up, but has no link") == 1


def knows_of_no_link(sentinel):
    [replica] = sentinel.client.sentinel_slaves("games")
    return replica["master-link-status"] == "err" and not replica["is_sdown"]


@pytest.mark.slow
def test_the_log_says_when_dead_sentinels_must_be_reset_and_that_cures_it(tmp_path, capsys):
    with stores.sentinel_group(tmp_path, priorities=[100]) as group:
        living, *dead = group.sentinels
        for server in [*dead, *group.replicas]:
            server.kill()
        until(lambda: living.client.sentinel_slaves("games")[0]["is_sdown"])
        api = api_for(group.url)
        assert deal_status(api) == 503
        assert "SENTINEL RESET" in capsys.readouterr().err
        living("SENTINEL", "RESET", "games")
        until(lambda: deal_status(api) == 201)
