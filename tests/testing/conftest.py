import time

import pytest


@pytest.fixture
def sleep(monkeypatch):
    """Moves the real clock on, without the wait."""

    def pass_time(seconds):
        slept.append(seconds)

    slept = []
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + sum(slept))
    monkeypatch.setattr(time, "sleep", pass_time)
    return pass_time
