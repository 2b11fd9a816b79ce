"""An append-only file as a power cut leaves it, and with other damage."""

import os
import re
import shutil

import pytest

from tests.support import stores
from tests.support.docs import blocks
from tests.support.served import COMMAND, Served, run, succeed

pytestmark = pytest.mark.slow

HALF_A_COMMAND = b"*3\r\n$3\r\nSET\r\n$4\r\nha"
HALF_A_SCRIPT = b"*1\r\n$5\r\nMULTI\r\n*2\r\n$4\r\nINCR\r\n$1\r\na\r\n" + HALF_A_COMMAND
ZEROS = bytes(4096)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    with Served("--data-dir", folder, "--workers", 1) as served:
        games = [served.deal() for _ in range(3)]
        served.post(f"{games[-1]}/turn")
    return folder, games


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "data")


@pytest.fixture
def file(folder):
    [file] = folder.glob("appendonlydir/*.incr.aof")
    return file


@pytest.mark.parametrize(
    ("tail", "server"),
    [(b"", "installed"), (HALF_A_COMMAND, "installed"), (HALF_A_SCRIPT, "embedded")],
)
def test_serve_cuts_an_unfinished_write_and_keeps_a_copy(played, folder, file, tail, server):
    damaged = file.read_bytes() + tail + ZEROS
    file.write_bytes(damaged)
    path = stores.path_to_valkey() if server == "embedded" else os.environ["PATH"]
    last_game = played[1][-1]
    with Served("--data-dir", folder, "--workers", 1, PATH=path) as served:
        assert served.post(f"{last_game}/turn").json()["move_count"] == 2
    [copy] = folder.glob("appendonlydir/*.damaged-*")
    assert copy.read_bytes() == damaged
    assert str(copy) in served.log()
    with Served("--data-dir", folder, "--workers", 1, PATH=path) as served:
        assert served.get(last_game).json()["move_count"] == 2
    assert "power cut" not in served.log()


def test_a_backup_cuts_an_unfinished_write(folder, file, tmp_path):
    file.write_bytes(file.read_bytes() + HALF_A_SCRIPT + ZEROS)
    assert "power cut" in succeed(*COMMAND, "backup", tmp_path / "backup", "--data-dir", folder)


@pytest.mark.parametrize("tail", [b"", ZEROS], ids=["alone", "and a power cut"])
def test_earlier_damage_stops_the_start_and_the_guides_cure_works(played, folder, file, tail):
    first_game, second_game, _ = played[1]
    whole = file.read_bytes()
    place = whole.rindex(b"\r\n*", 0, whole.index(second_game[-22:].encode())) + 2
    damaged = whole[:place] + b"?" + whole[place + 1 :] + tail
    file.write_bytes(damaged)
    refused = run(*COMMAND, "serve", "--data-dir", folder, "--port", 0)
    assert refused.returncode == 1
    assert file.read_bytes() == damaged

    [cure] = [block for block in blocks("docs/operations.md", "bash") if "check-aof" in block]
    server = re.search("SERVER=(.*)", refused.stderr)[1]
    succeed("bash", "-ec", cure, input="y\n", FOLDER=folder, SERVER=server)
    with Served("--data-dir", folder, "--workers", 1) as served:
        assert served.get(first_game).ok
