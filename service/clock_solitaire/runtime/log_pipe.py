"""A pipe of the service's own before standard error, so that an unread log holds nothing up.

Standard error itself must stay blocking, since other programs may share it and its flags.
"""

import io
import os
import select
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress

_LAST_LINES_SECONDS = 1


class _Entrance(io.TextIOWrapper):
    def __init__(self, descriptor: int, is_terminal: bool) -> None:
        super().__init__(io.FileIO(descriptor, "w"))
        self._is_terminal = is_terminal

    def write(self, text: str) -> int:
        """Raises BlockingIOError while the pipe is full."""
        return os.write(self.fileno(), text.encode(errors="backslashreplace"))

    def isatty(self) -> bool:
        return self._is_terminal


@contextmanager
def never_wait() -> Iterator[None]:
    """Drop lines, and do not hang, while whatever is meant to read standard error does not."""
    outlet = sys.stderr.fileno()
    if stat.S_ISREG(os.fstat(outlet).st_mode):  # a file waits for no reader
        with _Entrance(os.dup(outlet), is_terminal=False) as entrance, redirect_stderr(entrance):
            yield
        return
    read_end, write_end = os.pipe()
    os.set_blocking(write_end, False)
    copier = threading.Thread(target=_copy_lines, args=(read_end, outlet), daemon=True)
    copier.start()
    try:
        with _Entrance(write_end, os.isatty(outlet)) as entrance, redirect_stderr(entrance):
            yield
    finally:
        copier.join(_LAST_LINES_SECONDS)


def _copy_lines(read_end: int, outlet: int) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # they are the master's
    # If the outlet closes, the pipe fills, and so later lines are counted as dropped.
    with suppress(OSError), open(read_end, "rb", closefd=False) as lines:
        for line in lines:  # one at a time, so that no other program's output lands inside one
            while line:
                select.select([], [outlet], [])  # whoever shares it may have made it non-blocking
                with suppress(BlockingIOError):
                    line = line[os.write(outlet, line) :]
