"""Folders that are cleaned, full or read-only under a running service."""

import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import until
from tests.support.served import COMMAND, Served, is_running, run, succeed

pytestmark = pytest.mark.slow


def on_small_disks(*folders, options="size=4m"):
    """The start of a command that alone sees each of these folders as a small disk."""
    if not shutil.which("unshare") or run("unshare", "-rm", "true").returncode:
        pytest.skip("unshare cannot make a mount namespace here.")
    mounts = "".join(f"mount -t tmpfs -o {options} small {folder} && " for folder in folders)
    return "unshare", "-rm", "sh", "-c", f'{mounts}exec "$@"', "sh", *COMMAND, "serve"


def as_seen_by(served, folder):
    return Path(f"/proc/{served.process.pid}/root{folder}")


def fill(served, folder):
    with suppress(OSError), (as_seen_by(served, folder) / "filler").open("wb", 0) as file:
        for _ in range(10_000):
            file.write(bytes(4096))


def clean(served, folder):
    for scratch in as_seen_by(served, folder).iterdir():
        shutil.rmtree(scratch)


def inside(served):
    """The start of a command that sees the same disks as the service."""
    return "nsenter", "-t", served.process.pid, "-U", "-m", "--preserve-credentials"


def make_read_only(served, folder):
    succeed(*inside(served), "mount", "--bind", "-o", "ro", folder, folder)


@pytest.mark.parametrize("mishap", [clean, fill, make_read_only])
def test_games_play_on_whatever_becomes_of_the_temporary_folder(tmp_path, mishap):
    folder = tmp_path / "temporary"
    folder.mkdir()
    flags = ("--data-dir", tmp_path / "data", "--workers", 1)
    with Served(*flags, command=on_small_disks(folder), TMPDIR=folder) as served:
        mishap(served, folder)
        game = served.deal()
        for version in (1, 2):  # on the worker that was there, and then on a new one
            assert served.post(f"{game}/turn").json()["version"] == version
            assert "clock_requests_total" in served.metrics()
            [worker] = set(served.children()) - set(served.children("-server"))
            os.kill(worker, signal.SIGKILL)
            until(lambda: not is_running(worker))  # noqa: B023
        assert "SIGBUS" not in served.log()


def test_a_start_with_nowhere_to_write_says_so_in_a_line(tmp_path):
    serve = on_small_disks("/var/tmp", options="ro")
    refuse = "import tempfile; tempfile.tempdir = '/var/tmp'; import clock_solitaire.__main__"
    result = run(*serve[:7], "-c", refuse, "serve", "--port", 0)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "TMPDIR" in line


def test_a_private_redis_on_a_full_disk_backs_off_and_says_why(tmp_path):
    def waits():
        served.post("/v1/games")
        return [e["restart_in_seconds"] for e in served.events() if "restart_in_seconds" in e]

    flags = ("--data-dir", tmp_path, "--workers", 1, "--rate-limit", 0)
    with Served(*flags, command=on_small_disks(tmp_path)) as served:
        game = served.deal()
        fill(served, tmp_path)
        until(lambda: len(waits()) >= 3)
        assert waits()[:3] == [0, 1, 2]
        assert f"The disk that holds {tmp_path} is full" in served.log()
        (as_seen_by(served, tmp_path) / "filler").unlink()
        until(lambda: served.post(f"{game}/turn", headers={"If-Match": "0"}).ok)


@pytest.mark.parametrize(
    "command", ["backup {disk}/copy", "restore {frozen} --data-dir {disk}/new"]
)
def test_a_nearly_full_disk_is_not_filled_under_a_running_service(tmp_path, command):
    flags = ("--data-dir", tmp_path, "--workers", 1)
    with Served(*flags, command=on_small_disks(tmp_path)) as served:
        game = served.deal()
        (as_seen_by(served, tmp_path) / "filler").write_bytes(bytes(4 * 2**20 - 64 * 1024))
        frozen = Path(__file__).with_name("formats") / "backup-format-1.gz"
        words = command.format(disk=tmp_path, frozen=frozen).split()
        result = run(*inside(served), *COMMAND, *words, CLOCK_DATA_DIR=tmp_path)
        assert "is too full" in result.stderr
        assert served.post(f"{game}/turn").ok
