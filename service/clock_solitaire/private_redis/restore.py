"""Filling an empty data folder from a backup.

The backup is first loaded in a draft, which is a hidden folder inside the data folder. Loading
proves that Redis can read the backup. While the draft exists, the restore counts as unfinished.
"""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple

from click import ClickException

from ..store.apps import AppKey, AppStore
from ..store.database import Database
from ..store.errors import UnreadableError
from ..store.names import APPS
from .backup_files import unpack
from .data_folder import LONE_FILE, STORED, DataFolder, has_data
from .disk import sync
from .drafts import drafts_in, make_draft
from .process import URL, PrivateRedis, find_program

_GAME_OR_PLAYER = re.compile(rb"([gp]):\{[0-9a-f]{3}\}[0-9A-Za-z]{22}\s*\Z")


class Totals(NamedTuple):
    games: int
    players: int


class Restored(NamedTuple):
    kept: Totals
    expired: Totals
    app_keys: list[AppKey]


def restore_backup(path: Path, file: Path) -> Restored:
    """The data folder gets all of the backup or none. Raises ClickException."""
    with DataFolder(path) as folder:
        if not folder.lock_for_command():
            raise ClickException(
                f"The service is running on {folder.path}. Stop it and move that folder aside, "
                "or choose another --data-dir."
            )
        if has_data(folder.path):
            raise ClickException(
                f"{folder.path} has data already. Move it aside, or choose another --data-dir."
            )
        try:
            return _restore_through_draft(file, folder)
        except OSError as error:
            raise ClickException(f"Cannot write in {folder.path}: {error.strerror}.") from None


def _restore_through_draft(file: Path, folder: DataFolder) -> Restored:
    earlier_drafts = drafts_in(folder.path)
    draft = make_draft(folder.path)
    sync(folder.path)
    for earlier in earlier_drafts:
        shutil.rmtree(earlier, ignore_errors=True)
    try:
        restored = _load(file, draft)
    except BaseException as error:
        shutil.rmtree(draft)
        was_refused = isinstance(error, ClickException | OSError)
        if earlier_drafts or not was_refused:
            draft.mkdir()  # the folder still awaits its restore
        else:
            folder.remove_if_new()
        raise
    (draft / STORED).rename(folder.path / STORED)
    sync(folder.path)
    shutil.rmtree(draft)
    return restored


def _load(file: Path, draft: Path) -> Restored:
    program = find_program()
    unpack(file, draft / LONE_FILE)
    sync(draft / LONE_FILE)
    try:
        with chdir(draft), PrivateRedis(program, draft).running():
            kept = _count(_names_like("*"))
            app_keys = list(_app_keys())
    except ClickException:
        raise ClickException(
            f"{Path(program).name} cannot load {file}. If it is a snapshot from redis-cli, it "
            "is damaged, or needs the kind and version of server that made it."
        ) from None
    # The scan has met every key, and Redis has appended a deletion for each that had expired.
    [appended] = (draft / STORED).glob("*.incr.aof")
    with appended.open("rb") as deletions:
        return Restored(kept, _count(deletions), app_keys)


def _names_like(pattern: str) -> Iterator[bytes]:
    database = Database(URL, wait_replicas=0)
    cursor = None
    while cursor != 0:
        cursor, names = database.execute("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
        yield from names


def _app_keys() -> Iterator[AppKey]:
    """Those under every prefix, since a restore is not told which one the service uses."""
    for name in _names_like(f"*{APPS}"):
        database = Database(URL, wait_replicas=0, prefix=name.decode().removesuffix(APPS))
        with suppress(UnreadableError):  # a game's id, say, may end in the same letters
            for app_keys in AppStore(database).list_all().values():
                yield from app_keys


def _count(names: Iterable[bytes]) -> Totals:
    kinds = Counter(match[1] for match in map(_GAME_OR_PLAYER.search, names) if match)
    return Totals(games=kinds[b"g"], players=kinds[b"p"])
