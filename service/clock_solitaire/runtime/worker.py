"""gunicorn's gevent worker, made to stay fair and open when its clients are many or slow.

gunicorn has one deadline for both idle connections and headers, and none for writing. Outlasting a
load balancer would then let headers trickle in for ten minutes, and clients that do nothing would
fill every place and hold up a stop.
"""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gevent
from gunicorn.workers.ggevent import GeventWorker

from .connections import Connection
from .turnstile import Turnstile

_CROWDED_FROM = 0.9  # of the places; the rest are kept for new callers
_OWN_DESCRIPTORS = 100  # for Redis, the metrics and the like
_DESCRIPTORS_A_PLACE = 2  # a socket, and a file that is being sent on it


class Worker(GeventWorker):
    def run(self) -> None:
        self.worker_connections = _places_with_descriptors(self.worker_connections)
        self._connections: dict[object, Connection] = {}  # by the greenlet that serves each
        self._waiting: dict[Connection, None] = {}
        self._turnstile = Turnstile()
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        if self._waiting and self._places_short() > 0:
            next(iter(self._waiting)).hang_up()
        connection = Connection(client, self._waiting)
        self._connections[gevent.getcurrent()] = connection
        try:
            super().handle(listener, connection, addr)
        finally:
            del self._connections[gevent.getcurrent()]

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:  # type: ignore[override]
        """gunicorn reads each request's headers inside this."""
        connection = self._connections[gevent.getcurrent()]
        connection.await_request(self.cfg.keepalive)
        try:
            yield
        finally:
            connection.stop_waiting()

    def handle_request(self, *args: Any) -> Any:
        self._turnstile.wait()
        return super().handle_request(*args)

    def notify(self) -> None:
        """gunicorn calls this each second, even while the worker is stopping."""
        super().notify()
        places_short = self._places_short()
        for place, connection in enumerate(list(self._waiting)):
            if not self.alive:
                connection.prepare_to_part()
            # With no place free nobody is accepted, so `handle` alone could not make room.
            is_in_the_way = place < places_short and connection.is_quiet()
            if is_in_the_way or connection.is_overdue():
                connection.hang_up()

    def _places_short(self) -> int:
        return len(self._connections) + 1 - int(_CROWDED_FROM * self.worker_connections)


def _places_with_descriptors(wanted: int) -> int:
    """Raise this process's limit on open files as far as is needed and allowed."""
    needed = _OWN_DESCRIPTORS + _DESCRIPTORS_A_PLACE * wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(1, (allowed - _OWN_DESCRIPTORS) // _DESCRIPTORS_A_PLACE)
