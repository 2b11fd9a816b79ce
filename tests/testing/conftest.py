import time

import pytest
from flask import request

from clock_solitaire.testing import faults
from clock_solitaire.testing.exam.rules import NO_REPLY


@pytest.fixture
def sleep(monkeypatch):
    """Moves the real clock on, without the wait."""

    def pass_time(seconds):
        slept.append(seconds)

    def client_waits(fault):
        """A client in this process has no socket to close, so a header gives its timeout."""
        timeout = request.headers.get("Timeout", type=int)
        if fault == NO_REPLY and timeout:
            return pass_time(timeout)
        return really_waits(fault)

    really_waits = faults.client_waits
    slept = []
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + sum(slept))
    monkeypatch.setattr(time, "sleep", pass_time)
    monkeypatch.setattr(faults, "client_waits", client_waits)
    return pass_time
