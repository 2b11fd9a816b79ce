"""gunicorn's gevent worker, changed to stay fair and reachable when clients are many or slow.

gunicorn has one deadline for both idle connections and headers, and none for writing. A deadline
that outlasts a load balancer's would let headers trickle in for ten minutes. Idle clients would
then fill every connection slot, and delay a stop.

This relies on undocumented parts of gunicorn's `GeventWorker`: `run`, `handle`, `handle_request`,
`timeout_ctx`, `notify`, `alive` and `worker_connections`.
"""

import resource
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gevent
from gunicorn.workers.ggevent import GeventWorker

from .admission import AdmissionQueue
from .connections import Connection

_CROWDED_FROM = 0.9  # of the connection slots; the rest are kept for new callers
_OWN_DESCRIPTORS = 100  # for Redis, the metrics and the like
_DESCRIPTORS_A_SLOT = 2  # a socket, and a file that is being sent on it


class Worker(GeventWorker):
    def run(self) -> None:
        self.worker_connections = _slots_with_descriptors(self.worker_connections)
        self._connections: dict[object, Connection] = {}  # by the greenlet that serves each
        self._waiting: dict[Connection, None] = {}
        self._admission_queue = AdmissionQueue()
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        if self._waiting and self._slots_short() > 0:
            next(iter(self._waiting)).hang_up()
        connection = Connection(client, self._waiting)
        self._connections[gevent.getcurrent()] = connection
        try:
            super().handle(listener, connection, addr)
        finally:
            del self._connections[gevent.getcurrent()]

    @contextmanager
    def timeout_ctx(self) -> Iterator[None]:  # type: ignore[override]
        """gunicorn reads each request's headers inside this context."""
        connection = self._connections[gevent.getcurrent()]
        connection.await_request(self.cfg.keepalive)
        try:
            yield
        finally:
            connection.stop_waiting()

    def handle_request(self, *args: Any) -> Any:
        self._admission_queue.wait()
        return super().handle_request(*args)

    def notify(self) -> None:
        """gunicorn calls this each second, even while the worker is stopping."""
        super().notify()
        slots_short = self._slots_short()
        for position, connection in enumerate(list(self._waiting)):
            if not self.alive:
                connection.shorten_idle_deadline()
            # With no slot free nobody is accepted, so `handle` alone could not make room.
            is_in_the_way = position < slots_short and connection.is_quiet()
            if is_in_the_way or connection.is_overdue():
                connection.hang_up()

    def _slots_short(self) -> int:
        return len(self._connections) + 1 - int(_CROWDED_FROM * self.worker_connections)


def _slots_with_descriptors(wanted: int) -> int:
    """Raise this process's limit on open files as far as is needed and allowed."""
    needed = _OWN_DESCRIPTORS + _DESCRIPTORS_A_SLOT * wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(1, (allowed - _OWN_DESCRIPTORS) // _DESCRIPTORS_A_SLOT)
