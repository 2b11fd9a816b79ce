"""The form of a backup file.

A backup is a gzip file, whose checksum shows any damage. It holds a heading and Redis's own rewrite
of its append-only file. The rewrite is plain commands, so Redis and Valkey can both read it.
"""

import gzip
import re
import zlib
from pathlib import Path
from typing import BinaryIO

from click import ClickException

from .disk import copy_while_space_lasts, sync

_HEADING = b"clock-solitaire backup, format 1\n"
_GZIP_START = b"\x1f\x8b"
_SNAPSHOT_STARTS = (b"REDIS", b"VALKEY")  # of what `redis-cli --rdb` writes
# A snapshot's last byte and checksum, and then a mark that `redis-cli --rdb -` leaves after them.
_END_MARK_BYTES = 40
_MARKED_END = re.compile(rb"\xff.{8}[0-9a-f]{40}\Z", re.DOTALL)


def pack(commands: BinaryIO, file: Path) -> None:
    file.touch(mode=0o600)  # a backup holds every game's id
    with gzip.open(file, "wb", compresslevel=1) as packed:
        packed.write(_HEADING)
        copy_while_space_lasts(commands, packed, file.parent)
    sync(file)


def unpack(file: Path, target: Path) -> None:
    """Write a file that Redis can load. Raises ClickException."""
    try:
        source = file.open("rb")
    except OSError as error:
        raise ClickException(f"Cannot read {file}: {error.strerror}.") from None
    folder = target.parent
    with source, target.open("w+b") as unpacked:
        start = source.peek()
        if start.startswith(_SNAPSHOT_STARTS):  # Redis checks these itself
            copy_while_space_lasts(source, unpacked, folder)
            _remove_end_mark(unpacked)
            return
        packed = gzip.GzipFile(fileobj=source)
        try:
            if not start.startswith(_GZIP_START) or packed.read(len(_HEADING)) != _HEADING:
                raise ClickException(
                    f"{file} is not a backup that this release reads. Give a file just as "
                    "`clock-solitaire backup` wrote it, without unpacking it."
                )
            copy_while_space_lasts(packed, unpacked, folder)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise ClickException(f"{file} is cut short or damaged. Use another copy.") from None


def _remove_end_mark(snapshot: BinaryIO) -> None:
    size = snapshot.tell()
    snapshot.seek(max(0, size - 2 * _END_MARK_BYTES))
    if _MARKED_END.search(snapshot.read()):
        snapshot.truncate(size - _END_MARK_BYTES)
