"""Mending the append-only file after a power cut.

A power cut can leave half of the last write in the file, followed by zero bytes. That write was
never acknowledged, so it is safe to drop, but Redis refuses to load such a file.
"""

import os
import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from ..logs import log
from .data_folder import STORED
from .disk import require_space, sync

_START_OF_TRANSACTION = b"*1\r\n$5\r\nMULTI\r\n"
_END_OF_TRANSACTION = b"\r\n*1\r\n$4\r\nEXEC\r\n"
_START_OF_NEXT_COMMAND = b"\r\n*"


def cut_unfinished_write(program: str, folder: Path) -> None:
    """No server may be running in the folder. A file with any other damage is left as it is."""
    for file in (folder / STORED).glob("*.incr.aof"):
        if _ends_in_zero(file) and _only_last_write_is_damaged(program, file):
            _cut_tail(program, file)


def _ends_in_zero(file: Path) -> bool:
    if file.stat().st_size == 0:
        return False
    with file.open("rb") as stream:
        stream.seek(-1, os.SEEK_END)
        return stream.read() == b"\0"


def _only_last_write_is_damaged(program: str, file: Path) -> bool:
    """The checker cuts from the first damage that it finds, so it could drop later writes too."""
    report = _run_checker(program, file)
    whole_part = re.search(rb"ok_up_to=(\d+)", report.stdout)
    if not whole_part:
        return False
    with file.open("rb") as stream:
        stream.seek(int(whole_part[1]))
        tail = stream.read()
    if tail.startswith(_START_OF_TRANSACTION):
        return _END_OF_TRANSACTION not in tail
    return _START_OF_NEXT_COMMAND not in tail


def _cut_tail(program: str, file: Path) -> None:
    size = file.stat().st_size
    require_space(file.parent, size)
    copy = file.with_name(f"{file.name}.damaged-{datetime.now(UTC):%Y%m%dT%H%M%S}")
    shutil.copy(file, copy)
    sync(copy)
    if _run_checker(program, "--fix", file).returncode != 0:
        copy.unlink()  # Redis now refuses the file, and the start fails with the cure
        return
    message = (
        f"{file} ended in zero bytes, as after a power cut. Its last {size - file.stat().st_size} "
        f"bytes held no whole change, and were cut off. The file as it was is kept in {copy}."
    )
    log("warning", "store", message=message)


def _run_checker(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    """The server's own binary is the checker when it is run under the checker's name."""
    return subprocess.run(
        ["redis-check-aof", *arguments],
        executable=program,
        env=os.environ | {"LC_ALL": "C"},
        input=b"y\n",  # --fix asks before it cuts
        capture_output=True,
        check=False,
    )
