"""The queue of tables to be drawn. Each is drawn once, however many callers are waiting for it."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

import gevent

from ..greenlets import under_gevent
from . import drawing
from .table import Table

MOST_WAITING = 12
_MOST_KEPT = 64


class BusyError(Exception):
    """Too many other pictures are waiting to be drawn."""


class RenderQueue:
    """Create the queue after gevent has patched threading, or its lock would block the worker."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._pictures: dict[Table, Future[bytes]] = {}  # least recently used first

    def picture_of(self, table: Table) -> bytes:
        """Returns a PNG. Raises BusyError."""
        with self._lock:
            picture = self._pictures.pop(table, None)
            if picture is None or (picture.done() and picture.exception()):
                picture = self._enqueue(table)
            self._pictures[table] = picture
            if len(self._pictures) > _MOST_KEPT:
                del self._pictures[next(iter(self._pictures))]
        return picture.result()

    def _enqueue(self, table: Table) -> Future[bytes]:
        waiting = sum(not picture.done() for picture in self._pictures.values())
        if waiting >= MOST_WAITING:
            raise BusyError
        return self._executor.submit(_draw, table)


def _draw(table: Table) -> bytes:
    if under_gevent():  # the executor's thread is then a greenlet, which would delay moves
        return gevent.get_hub().threadpool.apply(drawing.draw, (table,))
    return drawing.draw(table)
