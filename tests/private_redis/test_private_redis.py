import os
import signal
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click import ClickException

from clock_solitaire.private_redis import process
from clock_solitaire.private_redis.data_folder import usual_data_folder
from tests.support import stores, until
from tests.support.served import COMMAND, Served, is_running, run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_games_survive_a_stop_that_leaves_no_process(tmp_path, how):
    home = tmp_path / ("a long name " * 12)  # too long for a socket's path
    with Served(XDG_DATA_HOME=home) as served:
        before = served.post(served.deal() + "/turn").json()
        children = served.workers() + served.children("-server")
        assert served.events()[0]["folder"] == str(home / "clock-solitaire")
        os.killpg(served.process.pid, how)  # as a terminal does
        assert served.process.wait(30) == 0
    assert not any(map(is_running, children))
    assert {event["level"] for event in served.events()} == {"info"}
    with Served("--data-dir", home / "clock-solitaire") as served:
        assert served.get(f"/v1/games/{before['id']}").json() == before


def test_a_start_after_kill_9_recovers(tmp_path):
    with tempfile.TemporaryDirectory() as scratch:
        first = Served("--data-dir", tmp_path, TMPDIR=scratch)
        game = first.deal()
        orphans = first.children()
        (tmp_path / "redis.log").rename(tmp_path / "redis.log.1")  # as logrotate does
        first.stop(signal.SIGKILL)
        with Served("--data-dir", tmp_path, "--port", first.port) as second:
            assert second.post(f"{game}/turn").json()["version"] == 1
            until(lambda: not any(map(is_running, orphans)))


def test_a_private_server_that_dies_is_started_again(tmp_path):
    with Served("--data-dir", tmp_path) as served:
        game = served.deal()
        [redis] = served.children("-server")
        os.kill(redis, signal.SIGKILL)
        until(lambda: not is_running(redis) and served.get(game).ok)
        assert served.post(f"{game}/turn").json()["version"] == 1


def test_a_start_waits_for_a_serve_that_is_stopping(tmp_path):
    with Served("--data-dir", tmp_path, "--test-mode") as first, ThreadPoolExecutor() as pool:
        game = first.deal()
        turn = pool.submit(first.post, f"{game}/turn", headers={"Test-Fault": "slow=6000"})
        until(lambda: first.get(game).json()["version"])
        first.process.terminate()
        with Served("--data-dir", tmp_path) as second:
            assert second.get(game).json() == turn.result().json()


def test_a_folder_or_port_in_use_gets_one_line_and_harms_nothing(tmp_path):
    with Served("--data-dir", tmp_path / "a") as served:
        game = served.deal()
        for folder, port, words in [("a", 0, "another --data-dir"), ("b", served.port, "--port")]:
            second = run(*COMMAND, "serve", "--data-dir", tmp_path / folder, "--port", port)
            [line] = second.stderr.splitlines()
            assert second.returncode == 1
            assert words in line
        assert served.post(f"{game}/turn").ok
        assert not (tmp_path / "b").exists()


def test_test_mode_warns_and_leaves_nothing():
    with tempfile.TemporaryDirectory(prefix="too long for a socket " * 4) as home:
        with Served("--test-mode", HOME=home, XDG_DATA_HOME=home, TMPDIR=home) as served:
            assert served.post("/v1/games", headers={"Test-Seed": "a"}).status_code == 201
            assert len(served.children("-server")) == 1
            children = served.children()
        assert "Not for production" in served.log()
        assert not any(map(is_running, children))
        assert not list(Path(home).iterdir())


def test_games_outlive_a_change_between_the_embedded_and_the_installed_server(tmp_path):
    with Served("--data-dir", tmp_path, PATH=stores.path_to_valkey()) as embedded:
        game = embedded.deal()
    with Served("--data-dir", tmp_path) as installed:
        assert installed.post(f"{game}/turn").json()["version"] == 1


def test_which_program_is_chosen(tmp_path, monkeypatch):
    def install(name, version):
        (tmp_path / name).write_text(f"#!/bin/sh\necho Server v={version}\n")
        (tmp_path / name).chmod(0o755)

    scripts = tmp_path / "scripts"
    scripts.mkdir()
    monkeypatch.setattr(process.sysconfig, "get_path", lambda _: str(scripts))
    monkeypatch.setenv("PATH", str(tmp_path))
    install("redis-server", "6.2.14")
    assert process.find_program().startswith(stores.path_to_valkey())
    with monkeypatch.context() as without_extra:
        without_extra.setattr(process, "find_spec", lambda _: None)
        with pytest.raises(ClickException, match=r"\[embedded\].*REDIS_URL"):
            process.find_program()
    install("scripts/redis-server", "8.8.0")
    assert process.find_program() == str(scripts / "redis-server")
    install("valkey-server", "8.0.1")
    assert process.find_program() == str(tmp_path / "valkey-server")


def test_a_store_that_does_not_answer_stops_the_start_without_showing_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        result = run(*COMMAND, "serve", "--port", 0, REDIS_URL=url)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "REDIS_URL" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("platform", "usual"), [("darwin", "Library/Application Support"), ("linux", ".local/share")]
)
def test_the_data_folder_is_where_every_release_has_kept_it(tmp_path, monkeypatch, platform, usual):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("sys.platform", platform)
    assert usual_data_folder() == tmp_path / usual / "clock-solitaire"
