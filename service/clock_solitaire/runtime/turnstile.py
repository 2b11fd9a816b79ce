"""Lets a worker's requests begin in their order of arrival, a few at a time.

Left alone, gevent runs every request that is ready before it looks for Redis's replies again. In a
crowd, each step of a move would then wait for the whole crowd, and its deadline would pass.
"""

import gevent
from gevent.event import Event
from gevent.queue import SimpleQueue

from ..greenlets import pass_a_round

_AT_A_TIME = 16


class Turnstile:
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
            pass_a_round()
