"""Whether requests run in gevent's greenlets, as under `serve`, or in ordinary threads.

Threads must keep clear of gevent, which would give each of them an event loop and never close it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import gevent
from gevent.monkey import is_module_patched

_EVEN_IF_BUSY = 2  # the event loop's highest priority


def under_gevent() -> bool:
    return is_module_patched("socket")


def keep_in_step() -> None:
    """Let the other requests that are ready catch up.

    Code runs faster for several requests in a row, while the processor's caches hold it. Keeping
    in step before an answer is logged, and before it is sent, gains 8% on keyed turns.
    """
    if under_gevent():
        gevent.sleep(0)


def pass_a_round() -> None:
    """Wait until the event loop has looked at its sockets once more."""
    gevent.idle(_EVEN_IF_BUSY)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise TimeoutError if the block takes longer. Only a greenlet can be interrupted so."""
    if not under_gevent():
        yield
        return
    # Inside the block it is not yet a TimeoutError, which a library might catch and carry on.
    with gevent.Timeout(seconds) as timeout:
        try:
            yield
        except gevent.Timeout as expired:
            if expired is not timeout:
                raise
            raise TimeoutError from None
