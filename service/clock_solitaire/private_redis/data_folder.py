"""The private Redis's data folder, and the locks that allow only one server in it at a time."""

import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from click import ClickException

from .drafts import drafts_in, remove_abandoned_drafts

STORED = "appendonlydir"  # the folder in which Redis keeps its append-only files
LONE_FILE = "appendonly.aof"  # Redis moves this file into STORED, if STORED does not exist yet
REDIS_LOG = "redis.log"
_LOCK = "serve.lock"
_WAIT_SECONDS = 30  # longer than a stop can take

# Each lock is one byte of the lock file. Workers do not inherit these locks, so the locks are
# released when their owner dies.
_REDIS_LOCK, _SERVE_LOCK, _COMMAND_LOCK = range(3)


def usual_data_folder() -> Path:
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / usual, "clock-solitaire")


def has_data(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (STORED, LONE_FILE))


def wait_for(condition: Callable[[], object], seconds: float) -> bool:
    give_up = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up:
            return False
        time.sleep(0.02)
    return True


class DataFolder:
    """Methods raise ClickException, having changed nothing in a folder that is in use."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    def __enter__(self) -> Self:
        try:
            self._new_folders = [f for f in (self.path, *self.path.parents) if not f.exists()]
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (self.path / _LOCK).open("a")
        except OSError as error:
            raise ClickException(
                f"Cannot use the data folder {self.path}: {error.strerror}. "
                "Choose another --data-dir."
            ) from None
        self._give_to_owner([*reversed(self._new_folders), self.path / _LOCK])
        return self

    def __exit__(self, *_: object) -> None:
        stored = self.path / STORED
        self._give_to_owner([self.path / REDIS_LOG, stored])
        if not stored.is_symlink():
            self._give_to_owner(stored.glob("*"))
        self._lock.close()

    def require_no_unfinished_restore(self) -> None:
        """Check before running a Redis here, and remove the drafts of killed commands."""
        drafts = drafts_in(self.path)
        if drafts and not has_data(self.path):
            raise ClickException(
                f"A restore into {self.path} did not finish. Run `clock-solitaire restore` again, "
                f"or delete {drafts[0]} to start with no data."
            )
        remove_abandoned_drafts(self.path)

    def remove_if_new(self) -> None:
        """Remove the folder if this command made it."""
        if self._new_folders:
            (self.path / _LOCK).unlink()
            self.path.rmdir()

    def lock_for_serve(self) -> None:
        """Wait for a `serve` that is stopping, or for a short command, to finish."""
        self._await(_SERVE_LOCK, seconds=1)
        self._await(_REDIS_LOCK, _WAIT_SECONDS)

    def release_serve_lock(self) -> None:
        """Show that this `serve` is stopping, so that the next `serve` waits instead of failing."""
        fcntl.lockf(self._lock, fcntl.LOCK_UN, 1, _SERVE_LOCK)

    def lock_for_command(self) -> bool:
        """Lock for a short command. Returns True if the command must start Redis itself."""
        self._await(_COMMAND_LOCK, _WAIT_SECONDS)
        return self._take(_REDIS_LOCK)

    @staticmethod
    def _give_to_owner(paths: Iterable[Path]) -> None:
        """Whatever root makes goes to the owner of its folder, who must be able to use it later."""
        if os.geteuid() != 0:
            return
        for path in paths:
            with suppress(OSError):  # the path is missing, or a container forbids the change
                folder = path.parent.stat()
                if path.lstat().st_uid == 0:
                    os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)

    def _await(self, byte: int, seconds: float) -> None:
        if not wait_for(lambda: self._take(byte), seconds):
            raise ClickException(
                f"Another clock-solitaire is using the data folder {self.path}. "
                "Stop it, or choose another --data-dir."
            )

    def _take(self, byte: int) -> bool:
        try:
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except (BlockingIOError, PermissionError):
            return False
        return True
