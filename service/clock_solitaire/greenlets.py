"""Whether requests run in gevent's greenlets, as under `serve`, or in ordinary threads.

Threads must keep clear of gevent, which would give each of them an event loop and never close it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import gevent
from gevent.monkey import is_module_patched


def under_gevent() -> bool:
    return is_module_patched("socket")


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
