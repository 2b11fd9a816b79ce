"""Copying the private Redis to a file."""

import re
import shutil
import time
from pathlib import Path

from click import ClickException

from ..config import Settings
from ..store.database import Database
from .access import private_database
from .backup_files import pack
from .data_folder import LONE_FILE, STORED, has_data, usual_data_folder
from .disk import require_space, sync
from .drafts import locked, make_draft, remove_abandoned_drafts

_DISK_BYTES_FOR_EACH_IN_MEMORY = 2  # an upper bound for the commands that rebuild the data


def back_up(settings: Settings, file: Path) -> Path:
    """Returns the data folder. Raises ClickException, or what Database raises."""
    folder = settings.data_dir or usual_data_folder()
    if not has_data(folder):
        raise ClickException(
            f"There is no data in {folder}. Give the --data-dir that the service uses."
        )
    if file.exists() and not file.is_file():
        raise ClickException(f"{file} is not a plain file. Name the file to write.")
    try:
        remove_abandoned_drafts(file.parent)
        _write(settings, folder, file)
    except OSError as error:
        raise ClickException(f"Cannot write {file}: {error.strerror}.") from None
    return folder


def _write(settings: Settings, folder: Path, file: Path) -> None:
    """The backup is written beside the file and renamed, so the file is whole or untouched."""
    draft = make_draft(file.parent)
    try:
        with locked(draft), private_database(settings) as database:
            with _rewrite(database, folder).open("rb") as commands:
                pack(commands, draft / "backup")
            (draft / "backup").replace(file)
    finally:
        shutil.rmtree(draft)
    sync(file.parent)


def _rewrite(database: Database, folder: Path) -> Path:
    """Have Redis write all of its data to a new file, while it goes on serving."""
    _await_rewrite(database)  # a rewrite that is under way would lack the latest changes
    memory = database.execute("INFO", "memory")
    data_bytes = memory["used_memory"] - memory["used_memory_startup"]
    require_space(folder, _DISK_BYTES_FOR_EACH_IN_MEMORY * data_bytes)
    database.execute("BGREWRITEAOF")
    if not _await_rewrite(database):
        raise ClickException("Redis could not copy its data. Make room on its folder's disk.")
    manifest = (folder / STORED / f"{LONE_FILE}.manifest").read_text()
    [name] = re.findall(r"(?m)^file (\S+) seq \d+ type b\b", manifest)
    return folder.joinpath(STORED, name)


def _await_rewrite(database: Database) -> bool:
    """Returns whether the latest rewrite succeeded."""
    while True:
        state = database.execute("INFO", "persistence")
        if not (state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]):
            return bool(state["aof_last_bgrewrite_status"] == "ok")
        time.sleep(0.05)
