"""A service in test mode, in a process of its own, for the pytest plugin and the exam command."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class DidNotStartError(Exception):
    """The message is the service's log."""


@contextmanager
def own_service(log_path: Path, *flags: str, outlives_ctrl_c: bool = False) -> Iterator[str]:
    """Gives the service's URL, and stops the service afterwards."""
    command = [sys.executable, "-m", "clock_solitaire", "serve", "--test-mode", "--workers", "1"]
    # The project under test may have its own REDIS_URL, which must never receive test games.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name != "REDIS_URL" and not name.startswith("CLOCK_")
    }
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            [*command, *flags],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=outlives_ctrl_c,
        ) as process,
    ):
        try:
            announcement = process.stdout.readline() if process.stdout else ""
            if not announcement.startswith("Listening on "):
                raise DidNotStartError(log_path.read_text().strip())
            yield announcement.split()[-1]
        finally:
            process.send_signal(signal.SIGINT)  # does not wait for idle connections
