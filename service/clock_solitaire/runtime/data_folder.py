"""The private Redis's folder, which only one command may run a server in at a time."""

import fcntl
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from .errors import CannotStartError

_PATIENCE_SECONDS = 30  # longer than a stop can take

# Bytes of the lock file. Workers do not inherit this kind of lock, so it dies with its owner.
_RUNS_REDIS, _STAYING, _VISITING = range(3)


def usual_data_folder() -> Path:
    usual = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / usual, "clock-solitaire")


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
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (self.path / "serve.lock").open("a")
        except OSError as error:
            raise CannotStartError(
                f"Cannot use the data folder {self.path}: {error.strerror}. "
                "Choose another --data-dir."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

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
