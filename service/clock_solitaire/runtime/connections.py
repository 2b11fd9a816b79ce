"""A worker's connections to its clients, and how long it will wait for each client."""

import errno
import socket
import time
from contextlib import suppress
from typing import Any

import gevent.socket

from ..greenlets import keep_in_step

_HEADER_SECONDS = 5
_WRITE_SECONDS = 15  # for a client to take any more of its answer
_PARTING_SECONDS = 1  # for a request that may be on its way as a connection is closed


class Connection(gevent.socket.socket):
    """It is in `waiting`, longest first, for as long as it is the client's turn to act."""

    def __init__(self, accepted: socket.socket, waiting: dict["Connection", None]) -> None:
        super().__init__(accepted.family, accepted.type, accepted.proto, accepted.detach())
        self._waiting = waiting
        self._is_idle = False  # whether it is waiting for the first byte of a request
        self._since = 0.0
        self._deadline = 0.0
        self._has_hung_up = False

    def await_request(self, seconds: float) -> None:
        self._start_waiting(seconds)
        self._is_idle = True

    def stop_waiting(self) -> None:
        self._is_idle = False
        self._waiting.pop(self, None)

    def prepare_to_part(self) -> None:
        """A request that still comes is answered, and its answer says that this is the last."""
        if self._is_idle:
            self._deadline = min(self._deadline, time.monotonic() + _PARTING_SECONDS)

    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def is_quiet(self) -> bool:
        return time.monotonic() > self._since + _PARTING_SECONDS

    def hang_up(self) -> None:
        self.stop_waiting()
        self._has_hung_up = True
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)  # its greenlet wakes to find the client gone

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
        keep_in_step()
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
