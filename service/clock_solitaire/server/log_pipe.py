"""A non-blocking pipe in front of standard error, so that an unread log delays no request.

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


class _LogStream(io.TextIOWrapper):
    def __init__(self, descriptor: int, is_terminal: bool) -> None:
        super().__init__(io.FileIO(descriptor, "w"))
        self._is_terminal = is_terminal

    def write(self, text: str) -> int:
        """Raises BlockingIOError while the pipe is full."""
        return os.write(self.fileno(), text.encode(errors="backslashreplace"))

    def isatty(self) -> bool:
        return self._is_terminal


@contextmanager
def non_blocking_log() -> Iterator[None]:
    """Drop log lines, instead of blocking, while nothing is reading standard error."""
    stderr = sys.stderr.fileno()
    if stat.S_ISREG(os.fstat(stderr).st_mode):  # a file waits for no reader
        with _LogStream(os.dup(stderr), is_terminal=False) as stream, redirect_stderr(stream):
            yield
        return
    read_end, write_end = os.pipe()
    os.set_blocking(write_end, False)
    copier = threading.Thread(target=_copy_lines, args=(read_end, stderr), daemon=True)
    copier.start()
    try:
        with _LogStream(write_end, os.isatty(stderr)) as stream, redirect_stderr(stream):
            yield
    finally:
        copier.join(_LAST_LINES_SECONDS)


def _copy_lines(read_end: int, stderr: int) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # the main thread handles them
    # If standard error closes, the pipe fills, and so later lines are counted as dropped.
    with suppress(OSError), open(read_end, "rb", closefd=False) as lines:
        for line in lines:  # one at a time, so that no other program's output lands inside one
            while line:
                select.select([], [stderr], [])  # another program may have made it non-blocking
                with suppress(BlockingIOError):
                    line = line[os.write(stderr, line) :]
