"""Backups of the private Redis.

A backup is gzip, which shows any damage, around a heading and Redis's own rewrite of its
append-only file. That is plain commands, so Redis and Valkey each read the other's.
"""

import gzip
import os
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from ..config import Settings
from ..store.database import Database
from .data_folder import DataFolder, usual_data_folder
from .errors import CannotStartError
from .private_redis import LONE_FILE, STORED, PrivateRedis, find_program
from .visits import visit_store

_HEADING = b"clock-solitaire backup, format 1\n"
_GZIP_START = b"\x1f\x8b"
_SNAPSHOT_STARTS = (b"REDIS", b"VALKEY")  # of what `redis-cli --rdb` writes


def back_up(settings: Settings, file: Path) -> Path:
    """Returns the data folder. Raises CannotStartError, or what Database raises."""
    folder = settings.data_dir or usual_data_folder()
    if not _has_data(folder):
        raise CannotStartError(
            f"There is no data in {folder}. Give the --data-dir that the service uses."
        )
    if file.exists() and not file.is_file():
        raise CannotStartError(f"{file} is not a plain file. Name the file to write.")
    try:
        # Written beside the file and then renamed, so that the file is either whole or untouched.
        with _workshop(file.parent) as workshop:
            with visit_store(settings) as database, _rewritten(database).open("rb") as commands:
                _pack(commands, workshop / "backup")
            (workshop / "backup").replace(file)
            _sync(file.parent)
    except OSError as error:
        raise CannotStartError(f"Cannot write {file}: {error.strerror}.") from None
    return folder


def restore(settings: Settings, file: Path) -> Path:
    """Returns the data folder, which gets all of the backup or none. Raises CannotStartError."""
    with Path(os.devnull).open("wb") as nowhere:
        _unpack(file, nowhere)
    with DataFolder(settings.data_dir or usual_data_folder()) as folder:
        if not folder.visit():
            raise CannotStartError(
                f"The service is running on {folder.path}. Stop it and move that folder aside, "
                "or choose another --data-dir."
            )
        if _has_data(folder.path):
            raise CannotStartError(
                f"{folder.path} has data already. Move it aside, or choose another --data-dir."
            )
        try:
            _install(file, folder.path)
        except OSError as error:
            raise CannotStartError(f"Cannot write in {folder.path}: {error.strerror}.") from None
    return folder.path


def _has_data(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (STORED, LONE_FILE))


def _rewritten(database: Database) -> Path:
    """Have Redis write out all that it holds at this moment, as it goes on serving."""
    _await_rewrite(database)  # one that is under way would lack the latest changes
    database.read("BGREWRITEAOF")
    if not _await_rewrite(database):
        raise CannotStartError("Redis could not copy its data. Make room on its folder's disk.")
    manifest = Path(STORED, f"{LONE_FILE}.manifest").read_text()
    [name] = re.findall(r"(?m)^file (\S+) seq \d+ type b\b", manifest)
    return Path(STORED, name)


def _await_rewrite(database: Database) -> bool:
    """Returns whether the latest one succeeded."""
    while True:
        state = database.read("INFO", "persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return bool(state["aof_last_bgrewrite_status"] == "ok")
        time.sleep(0.05)


def _pack(commands: IO[bytes], file: Path) -> None:
    file.touch(mode=0o600)  # it holds every game's id
    with gzip.open(file, "wb", compresslevel=1) as packed:
        packed.write(_HEADING)
        shutil.copyfileobj(commands, packed)
    _sync(file)


def _unpack(file: Path, target: IO[bytes]) -> None:
    """Write what Redis can load. A snapshot is that already, and Redis will check it."""
    try:
        source = file.open("rb")
    except OSError as error:
        raise CannotStartError(f"Cannot read {file}: {error.strerror}.") from None
    with source:
        start = source.peek()
        if start.startswith(_SNAPSHOT_STARTS):
            shutil.copyfileobj(source, target)
            return
        packed = gzip.GzipFile(fileobj=source)
        try:
            if not start.startswith(_GZIP_START) or packed.read(len(_HEADING)) != _HEADING:
                raise CannotStartError(
                    f"{file} is not a backup that this release reads. Give a file just as "
                    "`clock-solitaire backup` wrote it, without unpacking it."
                )
            shutil.copyfileobj(packed, target)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise CannotStartError(f"{file} is cut short or damaged. Use another copy.") from None


def _install(file: Path, folder: Path) -> None:
    """A Redis loads the backup in a folder of its own first, and so proves that it can."""
    program = find_program()
    with _workshop(folder) as workshop, chdir(workshop):
        with Path(LONE_FILE).open("wb") as commands:
            _unpack(file, commands)
        _sync(Path(LONE_FILE))
        try:
            with PrivateRedis(program, workshop).running():
                pass
        except CannotStartError:
            raise CannotStartError(
                f"{Path(program).name} cannot load {file}. If it is a snapshot from redis-cli, it "
                "is damaged, or needs the kind and version of server that made it."
            ) from None
        Path(STORED).rename(folder / STORED)
        _sync(folder)


@contextmanager
def _workshop(parent: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".clock-solitaire-", dir=parent) as name:
        yield Path(name)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
