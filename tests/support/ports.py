"""Ports for the servers that tests start.

A port that is free now may be taken before its server listens, or while that server restarts.
So a run gives out each port only once, and each of pytest's workers has ports of its own.
"""

import os
import random
import socket
from contextlib import suppress

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKER_COUNT = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
_PORTS = range(12000, 32000)  # outgoing connections take higher ones

_unused = list(_PORTS[_WORKER::_WORKER_COUNT])
random.SystemRandom().shuffle(_unused)  # so that two runs on one machine do not start alike


def free_port():
    while True:
        port = _unused.pop()
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
