"""What signals mean. SIGHUP comes both from an operator and from a terminal that has closed."""

import os
import signal
import sys
from contextlib import suppress


class Terminal:
    """The terminal that started this process. Under `nohup`, it never counts as closed."""

    def __init__(self) -> None:
        self._matters = _is_open() and not _under_nohup()

    def has_closed(self) -> bool:
        return self._matters and not _is_open()


def exit_on_signals(status: int) -> None:
    """Have a request to stop unwind the stack, so that clean-up is done."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(status))
    signal.signal(signal.SIGQUIT, lambda *_: sys.exit(status))
    if not _under_nohup():
        signal.signal(signal.SIGHUP, lambda *_: sys.exit(status))


def _under_nohup() -> bool:
    return signal.getsignal(signal.SIGHUP) == signal.SIG_IGN


def _is_open() -> bool:
    with suppress(OSError):
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
        return True
    return any(os.isatty(descriptor) for descriptor in (0, 1, 2))
