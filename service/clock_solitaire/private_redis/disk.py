"""Writing large files without filling the disk, since a Redis exits if it cannot write a change."""

import os
import shutil
from pathlib import Path
from typing import Protocol

from click import ClickException

_MIB = 2**20
_RESERVE_BYTES = 2 * _MIB  # for the changes that a running service makes meanwhile


class _Reader(Protocol):
    def read(self, size: int, /) -> bytes: ...


class _Writer(Protocol):
    def write(self, data: bytes, /) -> int: ...


def require_space(folder: Path, size: int) -> None:
    """Raises ClickException unless that many bytes can be written, with some left over."""
    if not _has_space(folder, size):
        needed = (size + _RESERVE_BYTES) / _MIB
        raise ClickException(
            f"The disk that holds {folder} is too full. At least {needed:,.1f} MiB must be free."
        )


def copy_while_space_lasts(source: _Reader, target: _Writer, folder: Path) -> None:
    """The target is on the same disk as the folder. Raises ClickException."""
    while piece := source.read(_MIB):
        if not _has_space(folder, len(piece)):
            raise ClickException(f"The disk that holds {folder} is too full. Make room on it.")
        target.write(piece)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _has_space(folder: Path, size: int) -> bool:
    return shutil.disk_usage(folder).free >= size + _RESERVE_BYTES
