"""A master that restarts with no append-only file would wipe its replicas."""

import pytest

from tests.support import stores, until
from tests.support.served import COMMAND, Served, run

pytestmark = pytest.mark.slow
NO_FILE = "no append-only file"


def refusal(url):
    result = run(*COMMAND, "serve", "--port", 0, REDIS_URL=url, timeout=60)
    assert result.returncode == 1
    return result.stderr


def has_rewritten(node):
    state = node("INFO", "persistence")
    return not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"])


def test_a_sentinel_group_is_refused_until_the_cure_and_then_outlasts_a_restart(tmp_path):
    with stores.sentinel_group(tmp_path, priorities=[100], aof="appendonly no") as group:
        [master] = group.masters
        with Served("--redis-url", group.url, "--workers", 1, "--allow-no-aof") as served:
            games = [served.deal()]
        assert "CONFIG SET appendonly yes" in refusal(group.url)

        for node in (master, *group.replicas):
            node("CONFIG", "SET", "appendonly", "yes")
            until(lambda node=node: has_rewritten(node))
            with (node.folder / "conf").open("a") as file:
                file.write("\nappendonly yes\n")
        with Served("--redis-url", group.url, "--workers", 1) as served:
            games += [served.deal() for _ in range(20)]
            master.kill()
            master.start()
            until(lambda: served.post("/v1/games").ok)
            assert [game for game in games if not served.get(game).ok] == []


def test_a_cluster_is_refused_if_one_master_has_no_file_except_in_test_mode(tmp_path):
    with stores.cluster(tmp_path) as cluster:
        cluster.masters[-1]("CONFIG", "SET", "appendonly", "no")
        assert "--allow-no-aof" in refusal(cluster.url)
        with Served("--redis-url", cluster.url, "--workers", 1, "--test-mode") as served:
            assert served.post("/v1/games").ok


@pytest.mark.parametrize(("setting", "warnings"), [("no", 1), ("yes", 0)])
def test_a_plain_url_starts_and_the_log_says_what_a_crash_would_lose(tmp_path, setting, warnings):
    with (
        stores.Redis(tmp_path, f"appendonly {setting}") as server,
        Served("--redis-url", server.url, "--workers", 1) as served,
    ):
        served.deal()
    assert served.log().count(NO_FILE) == warnings
