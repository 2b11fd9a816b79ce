"""A worker's connections to its clients, and how long the worker waits for each client.

This relies on an undocumented habit of gevent's socket: `sendall` and `sendfile` both call `send`.
"""

import errno
import socket
import time
from contextlib import suppress
from typing import Any

import gevent.socket

from ..greenlets import yield_to_ready_requests

_HEADER_SECONDS = 5
_WRITE_SECONDS = 15  # for a client to take any more of its answer
_GRACE_SECONDS = 1  # for a request that may be on its way as a connection is closed


class Connection(gevent.socket.socket):
    """A client's socket, which is listed in `waiting` while it is blocked on the client.

    The connection that has been blocked longest is listed first.
    """

    def __init__(self, accepted: socket.socket, waiting: dict["Connection", None]) -> None:
        super().__init__(accepted.family, accepted.type, accepted.proto, accepted.detach())
        self._waiting = waiting
        self._is_idle = False  # True until the first byte of the next request arrives
        self._since = 0.0
        self._deadline = 0.0
        self._has_hung_up = False

    def await_request(self, seconds: float) -> None:
        self._start_waiting(seconds)
        self._is_idle = True

    def stop_waiting(self) -> None:
        self._is_idle = False
        self._waiting.pop(self, None)

    def shorten_idle_deadline(self) -> None:
        """Close soon if idle. A request that is already on its way still gets an answer."""
        if self._is_idle:
            self._deadline = min(self._deadline, time.monotonic() + _GRACE_SECONDS)

    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def is_quiet(self) -> bool:
        return time.monotonic() > self._since + _GRACE_SECONDS

    def hang_up(self) -> None:
        self.stop_waiting()
        self._has_hung_up = True
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)  # this wakes the connection's greenlet

    def recv(self, *args: Any) -> bytes:
        try:
            data = super().recv(*args)
        except OSError:
            if self._has_hung_up:  # gevent wakes a reader with an error, which gunicorn would log
                return b""
            raise
        if self._is_idle:
            self._is_idle = False
            self._deadline = time.monotonic() + _HEADER_SECONDS
        return data

    def send(self, *args: Any, **kwargs: Any) -> int:
        """`sendall` and `sendfile` call this for each piece, so a slow reader is not cut off."""
        yield_to_ready_requests()
        self._start_waiting(_WRITE_SECONDS)
        try:
            return super().send(*args, **kwargs)
        except OSError:
            if self._has_hung_up:
                raise BrokenPipeError(errno.EPIPE, "The client had stopped reading") from None
            raise
        finally:
            self.stop_waiting()

    def _start_waiting(self, seconds: float) -> None:
        self._since = time.monotonic()
        self._deadline = self._since + seconds
        self._waiting[self] = None
