"""Whether requests run in gevent's greenlets, as under `serve`, or in ordinary threads.

Ordinary threads must not call gevent, which would give each an event loop and never close it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import gevent
from gevent.monkey import is_module_patched

_EVEN_IF_BUSY = 2  # the event loop's highest priority


def under_gevent() -> bool:
    return is_module_patched("socket")


def yield_to_ready_requests() -> None:
    """Let the other requests that are ready run up to the same point.

    The same code then runs for several requests in a row, while the processor's caches hold it.
    """
    if under_gevent():
        gevent.sleep(0)


def wait_one_loop_iteration() -> None:
    """Wait until the event loop has looked at its sockets once more."""
    gevent.idle(_EVEN_IF_BUSY)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise TimeoutError if the block takes longer. Under threads, there is no limit."""
    if not under_gevent():
        yield
        return
    # The block sees gevent's Timeout, because a library might swallow a TimeoutError.
    with gevent.Timeout(seconds) as timeout:
        try:
            yield
        except gevent.Timeout as expired:
            if expired is not timeout:
                raise
            raise TimeoutError from None
