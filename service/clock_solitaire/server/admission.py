"""Lets a worker's requests begin in their order of arrival, a few at a time.

By default, gevent runs every request that is ready before it looks for Redis's replies again. Under
load, each step of a move would then wait for every other request, and miss its deadline.
"""

import gevent
from gevent.event import Event
from gevent.queue import SimpleQueue

from ..greenlets import wait_one_loop_iteration

_AT_A_TIME = 16


class AdmissionQueue:
    def __init__(self) -> None:
        self._queue: SimpleQueue[Event] = SimpleQueue()
        gevent.spawn(self._admit)

    def wait(self) -> None:
        admitted = Event()
        self._queue.put(admitted)
        admitted.wait()

    def _admit(self) -> None:
        while True:
            for _ in range(_AT_A_TIME):
                self._queue.get().set()
            wait_one_loop_iteration()
