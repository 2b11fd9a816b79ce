"""The files through which workers share their metrics.

prometheus_client names a worker's files by its process id, so each replaced worker would leave more
files to read at each scrape. Here a worker takes the lowest free number instead, and counts on in
the files of the last worker that had that number.

This relies on undocumented parts of prometheus_client: `ValueClass`, `MultiProcessValue` and
`MutexValue` in its `values` module, and the names and the empty form of its files.
"""

import fcntl
import os
import struct
from pathlib import Path

from prometheus_client import values

from ..logs import log

_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_KINDS = ("counter", "histogram", "gauge_max", "gauge_mostrecent")
_FILE_BYTES = 256 * 1024


def share_metrics(folder: Path) -> None:
    """Call this in each worker, before the first metric is made."""
    try:
        number = _take_free_number(folder)
        for kind in _KINDS:
            _allocate(folder / f"{kind}_{number}.db")
    except OSError as error:
        os.environ.pop(_FOLDER_VARIABLE, None)
        values.ValueClass = values.MutexValue
        log("warning", "metrics", message=f"This worker cannot share its metrics: {error}")
    else:
        os.environ[_FOLDER_VARIABLE] = str(folder)
        values.ValueClass = values.MultiProcessValue(lambda: number)


def _take_free_number(folder: Path) -> int:
    """The lock's descriptor is left open, so the number is taken until this process ends."""
    number = 0
    while True:
        lock = os.open(folder / f"worker_{number}.lock", os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            number += 1
        else:
            return number


def _allocate(file: Path) -> None:
    """The file is mapped into memory, where a page that a full disk lacks would be a SIGBUS."""
    if not file.exists():
        bytes_in_use = struct.pack("i", 8)
        draft = file.with_suffix(".new")
        draft.write_bytes(bytes_in_use.ljust(_FILE_BYTES, b"\0"))
        draft.replace(file)
