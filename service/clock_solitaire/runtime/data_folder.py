"""The private Redis's folder, which only one command may run a server in at a time."""

import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from .drafts import drafts_in, remove_abandoned_drafts
from .errors import CannotStartError

STORED = "appendonlydir"  # the folder in which Redis keeps its append-only files
LONE_FILE = "appendonly.aof"  # Redis moves this into that folder, but only if there is none yet
REDIS_LOG = "redis.log"
_LOCK = "serve.lock"
_PATIENCE_SECONDS = 30  # longer than a stop can take

# Bytes of the lock file. Workers do not inherit this kind of lock, so it dies with its owner.
_RUNS_REDIS, _STAYING, _VISITING = range(3)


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
    """Methods raise CannotStartError, having changed nothing in a folder that is in use."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    def __enter__(self) -> Self:
        try:
            self._new_folders = [f for f in (self.path, *self.path.parents) if not f.exists()]
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (self.path / _LOCK).open("a")
        except OSError as error:
            raise CannotStartError(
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
        """Call this before running a Redis here. It also removes the drafts of killed commands."""
        drafts = drafts_in(self.path)
        if drafts and not has_data(self.path):
            raise CannotStartError(
                f"A restore into {self.path} did not finish. Run `clock-solitaire restore` again, "
                f"or delete {drafts[0]} to start with no data."
            )
        remove_abandoned_drafts(self.path)

    def remove_if_new(self) -> None:
        """Leave no trace, if this command made the folder."""
        if self._new_folders:
            (self.path / _LOCK).unlink()
            self.path.rmdir()

    def move_in(self) -> None:
        """For `serve`, which waits for one that is stopping, or for a visitor, to finish."""
        self._await(_STAYING, seconds=1)
        self._await(_RUNS_REDIS, _PATIENCE_SECONDS)

    def give_notice(self) -> None:
        """Let the next `serve` know that it is worth waiting."""
        fcntl.lockf(self._lock, fcntl.LOCK_UN, 1, _STAYING)

    def visit(self) -> bool:
        """For a short command. True if it must run a Redis itself, since no `serve` does."""
        self._await(_VISITING, _PATIENCE_SECONDS)
        return self._take(_RUNS_REDIS)

    @staticmethod
    def _give_to_owner(paths: Iterable[Path]) -> None:
        """Whatever root makes goes to the owner of its folder, who must be able to use it later."""
        if os.geteuid() != 0:
            return
        for path in paths:
            with suppress(OSError):  # it is not there, or a container forbids the change
                folder = path.parent.stat()
                if path.lstat().st_uid == 0:
                    os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)

    def _await(self, byte: int, seconds: float) -> None:
        if not wait_for(lambda: self._take(byte), seconds):
            raise CannotStartError(
                f"Another clock-solitaire is using the data folder {self.path}. "
                "Stop it, or choose another --data-dir."
            )

    def _take(self, byte: int) -> bool:
        try:
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except (BlockingIOError, PermissionError):
            return False
        return True
