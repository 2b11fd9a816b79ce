import gzip
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import redis

from clock_solitaire.private_redis.drafts import locked, make_draft
from tests.support import program, stores
from tests.support.api import api_for, keyed
from tests.support.docs import add_acl_user, blocks
from tests.support.served import COMMAND, Served, environment, run, succeed

pytestmark = pytest.mark.slow
FROZEN = Path(__file__).with_name("formats") / "backup-format-1.gz"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A running service, its folder, and its answer to one keyed turn."""
    folder = tmp_path_factory.mktemp("source")
    with Served("--data-dir", folder, "--workers", 1) as served:
        yield served, folder, served.post(f"{served.deal()}/turn", headers=keyed("first")).json()


@pytest.fixture(scope="module")
def backup(source, tmp_path_factory):
    _, folder, _ = source
    file = tmp_path_factory.mktemp("backups") / "games.backup"
    succeed(*COMMAND, "backup", file, "--data-dir", folder)
    return file


def refusal(*words, **variables):
    result = run(*COMMAND, *words, **variables)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def assert_holds(folder, turned, **variables):
    with Served("--data-dir", folder, "--workers", 1, **variables) as served:
        again = served.post(f"/v1/games/{turned['id']}/turn", headers=keyed("first"))
    assert again.json() == turned


def test_the_documented_commands_restore_a_running_services_games(source, tmp_path):
    _, folder, turned = source
    [commands] = [block for block in blocks("docs/operations.md", "bash") if "restore" in block]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    succeed("bash", "-ec", commands, cwd=tmp_path, CLOCK_DATA_DIR=folder, PATH=path)
    assert_holds(tmp_path / "restored", turned)


def test_a_stopped_service_is_backed_up_for_either_kind_of_server(source, backup, tmp_path):
    *_, turned = source
    in_valkey = partial(succeed, *COMMAND, PATH=stores.path_to_valkey())
    in_valkey("restore", backup, "--data-dir", tmp_path / "valkey")
    in_valkey("backup", tmp_path / "again", "--data-dir", tmp_path / "valkey")
    succeed(*COMMAND, "restore", tmp_path / "again", "--data-dir", tmp_path / "redis")
    assert_holds(tmp_path / "redis", turned)


def test_a_backup_is_private_and_alone_in_its_folder(backup):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert list(backup.parent.iterdir()) == [backup]


def test_format_1_is_restored(tmp_path):
    succeed(*COMMAND, "restore", FROZEN, "--data-dir", tmp_path)
    assert "frozen: 77 a minute" in succeed(*COMMAND, "keys", "list", "--data-dir", tmp_path)


def test_a_restore_lists_the_app_keys_that_it_brings_back(tmp_path):
    old = ("--data-dir", tmp_path / "old")
    succeed(*COMMAND, "keys", "add", "bot", "--redis-prefix", "clock:", *old)
    succeed(*COMMAND, "backup", tmp_path / "backup", *old)
    said = succeed(*COMMAND, "restore", tmp_path / "backup", "--data-dir", tmp_path / "new")
    assert re.search(r"Restored key \w{8} of bot.\nRepeat any revocation", said)


def test_the_guides_recipe_restores_your_own_redis(own_redis, tmp_path):
    program("redis-cli", install="apt-get install redis-tools")
    backing_up, restoring = [b for b in blocks("docs/operations.md", "bash") if "games.rdb" in b]
    api = api_for(own_redis.url)
    before = api.deal()
    login = {"HOST": "127.0.0.1", "PORT": own_redis.port, "REDISCLI_AUTH": "secret"}
    add_acl_user("docs/operations.md", own_redis)
    succeed("bash", "-ec", backing_up, cwd=tmp_path, **login)
    after = api.deal()
    own_redis.kill()
    succeed("bash", "-ec", restoring, cwd=tmp_path, DIR=own_redis.folder)
    for _ in range(2):  # the data must outlast the next restart too
        own_redis.start()
        assert api.get(before).status_code == 200
        assert api.get(after).status_code == 404
        own_redis.kill()


def test_a_snapshot_from_redis_cli_is_restored_unless_it_is_damaged(source, tmp_path):
    _, folder, turned = source
    snapshot = tmp_path / "backup.rdb"
    redis_cli = program("redis-cli", install="apt-get install redis-tools")
    succeed(redis_cli, "-s", "redis.sock", "--rdb", snapshot, cwd=folder)
    (tmp_path / "cut.rdb").write_bytes(snapshot.read_bytes()[:-30])
    assert "cannot load" in refusal("restore", tmp_path / "cut.rdb", "--data-dir", tmp_path / "new")
    succeed(*COMMAND, "restore", snapshot, "--data-dir", tmp_path / "new")
    assert_holds(tmp_path / "new", turned)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[:-9], "cut short or damaged"),
        (lambda whole: whole[:-8] + bytes(4) + whole[-4:], "cut short or damaged"),
        (lambda _: b"", "not a backup"),
        (lambda _: gzip.compress(b"some other file"), "not a backup"),
        (gzip.decompress, "without unpacking"),
    ],
    ids=["cut", "wrong checksum", "empty", "foreign", "unpacked"],
)
def test_a_bad_file_is_refused_before_the_folder_is_touched(backup, tmp_path, spoil, cause):
    (tmp_path / "bad").write_bytes(spoil(backup.read_bytes()))
    assert cause in refusal("restore", tmp_path / "bad", "--data-dir", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_a_restore_refuses_a_running_service(source, backup):
    served, folder, turned = source
    assert "Stop it" in refusal("restore", backup, "--data-dir", folder)
    assert served.get(f"/v1/games/{turned['id']}").json() == turned


def test_a_restore_refuses_a_folder_that_has_data(backup, tmp_path):
    succeed(*COMMAND, "keys", "add", "kept", "--data-dir", tmp_path)
    assert "Move it aside" in refusal("restore", backup, "--data-dir", tmp_path)
    assert "kept" in succeed(*COMMAND, "keys", "list", "--data-dir", tmp_path)


def test_a_snapshot_from_standard_output_is_restored(source, tmp_path):
    _, folder, turned = source
    redis_cli = program("redis-cli", install="apt-get install redis-tools")
    snapshot = subprocess.check_output([redis_cli, "-s", "redis.sock", "--rdb", "-"], cwd=folder)
    (tmp_path / "piped.rdb").write_bytes(snapshot)
    succeed(*COMMAND, "restore", tmp_path / "piped.rdb", "--data-dir", tmp_path / "new")
    assert_holds(tmp_path / "new", turned)


@pytest.mark.parametrize("server", ["Redis", "Valkey"])
def test_a_restore_counts_what_it_restored_and_what_had_expired(tmp_path, server):
    def stored(kind, number, expires_ms):
        name = f"clock:{kind}:{{abc}}{number:022}"
        return [("SET", name, "record"), ("PEXPIREAT", name, expires_ms)]

    path = stores.path_to_valkey() if server == "Valkey" else os.environ["PATH"]
    past, future = 1, 2**50
    keys = [("g", future), *[("g", past)] * 3, *[("p", future)] * 2, ("p", past), ("r", past)]
    commands = [c for n, (kind, expiry) in enumerate(keys) for c in stored(kind, n, expiry)]
    content = b"".join(redis.Connection().pack_commands(commands))
    (tmp_path / "old").write_bytes(gzip.compress(b"clock-solitaire backup, format 1\n" + content))
    said = succeed(*COMMAND, "restore", tmp_path / "old", "--data-dir", tmp_path / "new", PATH=path)
    assert said.startswith("Restored 1 game and 2 players from")
    assert "\n3 games and 1 player had expired.\n" in said


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_restore_that_is_stopped_holds_the_service_back_until_it_is_done_again(
    source, backup, tmp_path, how
):
    *_, turned = source
    folder = tmp_path / "data"
    os.mkfifo(tmp_path / "endless")
    command = [*COMMAND, "restore", tmp_path / "endless", "--data-dir", folder]
    with (
        subprocess.Popen(command, env=environment()) as restoring,
        (tmp_path / "endless").open("w"),
    ):
        restoring.send_signal(how)
        restoring.wait()
    assert "Cannot read" in refusal("restore", tmp_path / "missing", "--data-dir", folder)
    assert "restore` again" in refusal("serve", "--port", 0, "--data-dir", folder, timeout=20)
    assert "restore` again" in run(*COMMAND, "keys", "add", "bot", "--data-dir", folder).stderr
    succeed(*COMMAND, "restore", backup, "--data-dir", folder)
    assert list(folder.glob(".*")) == []
    assert_holds(folder, turned)


def test_a_backup_removes_what_a_killed_one_left_and_not_what_another_is_writing(source, tmp_path):
    _, folder, _ = source
    abandoned = make_draft(tmp_path)
    (abandoned / "backup").write_text("half of a backup")
    in_use = make_draft(tmp_path)
    with locked(in_use):
        succeed(*COMMAND, "backup", tmp_path / "new", "--data-dir", folder)
    assert list(tmp_path.glob(".*")) == [in_use]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
@pytest.mark.parametrize("command", ["keys add bot", "restore {backup}", "backup {copy}"])
def test_what_root_makes_belongs_to_the_folders_owner(backup, tmp_path, command):
    home = tmp_path / "home"
    folder = home / "share/data"
    home.mkdir()
    if command.startswith("backup"):
        succeed(*COMMAND, "keys", "add", "bot", "--data-dir", folder)
    for path in (home, *home.rglob("*")):
        os.chown(path, 4321, 4321)
    words = command.format(backup=backup, copy=tmp_path / "copy").split()
    succeed(*COMMAND, *words, "--data-dir", folder)
    assert {path.stat().st_uid for path in home.rglob("*")} == {4321}


def test_a_backup_that_fails_leaves_the_last_one(tmp_path):
    (tmp_path / "data/appendonlydir").mkdir(parents=True)
    (tmp_path / "data/appendonlydir/appendonly.aof.manifest").write_text("damaged\n")
    (tmp_path / "last").write_text("the last backup")
    assert "Redis stopped" in refusal("backup", tmp_path / "last", "--data-dir", tmp_path / "data")
    assert (tmp_path / "last").read_text() == "the last backup"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "last"]


def test_a_folder_with_no_data_is_not_backed_up(tmp_path):
    assert "no data" in refusal("backup", tmp_path / "file", "--data-dir", tmp_path / "mistyped")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "not a plain file"), ("no/such", "Cannot write")]
)
def test_a_place_that_cannot_take_a_backup_is_named(source, tmp_path, name, cause):
    _, folder, _ = source
    assert cause in refusal("backup", tmp_path / name, "--data-dir", folder)


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_your_own_redis_is_left_to_its_own_tools(command, store, tmp_path):
    assert "redis-cli --rdb" in refusal(command, tmp_path / "file", REDIS_URL=store.url)


def test_serve_warns_of_a_backup_that_was_copied_in_by_hand(tmp_path):
    succeed(*COMMAND, "keys", "add", "used", "--data-dir", tmp_path)
    (tmp_path / "appendonly.aof").write_bytes(b"REDIS0010")
    with Served("--data-dir", tmp_path, "--workers", 1) as served:
        assert "appendonly.aof is not loaded" in served.log()
