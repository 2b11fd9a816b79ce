"""Hidden folders in which a backup or a restore is built, before it is renamed into place."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

_PREFIX = ".clock-solitaire-"


def make_draft(parent: Path) -> Path:
    return Path(mkdtemp(prefix=_PREFIX, dir=parent))


def drafts_in(parent: Path) -> list[Path]:
    return list(parent.glob(f"{_PREFIX}*"))


@contextmanager
def locked(draft: Path) -> Iterator[None]:
    """Mark a draft as in use. Raises BlockingIOError if another process is using it."""
    descriptor = os.open(draft, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def remove_abandoned_drafts(parent: Path) -> None:
    """Remove the drafts that killed commands have left."""
    for draft in drafts_in(parent):
        with suppress(OSError), locked(draft):
            shutil.rmtree(draft)
