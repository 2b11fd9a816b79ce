"""Fixtures for testing a client. pytest loads this on every run, so it imports little."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .testing.remote import Scenario


@pytest.fixture(scope="session")
def clock_service(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The URL of a Clock Solitaire service in test mode, such as http://127.0.0.1:41234."""
    command = [sys.executable, "-m", "clock_solitaire", "serve"]
    flags = ["--test-mode", "--port", "0", "--workers", "1"]
    # The project under test may have its own REDIS_URL, which must never receive test games.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name != "REDIS_URL" and not name.startswith("CLOCK_")
    }
    log_path = tmp_path_factory.mktemp("clock_service") / "service.log"
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            command + flags, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        try:
            announcement = process.stdout.readline() if process.stdout else ""
            if not announcement.startswith("Listening on "):
                pytest.fail(f"clock_service did not start:\n{log_path.read_text()}", pytrace=False)
            yield announcement.split()[-1]
        finally:
            process.send_signal(signal.SIGINT)  # does not wait for idle connections


@pytest.fixture
def clock_scenario(
    clock_service: str, request: pytest.FixtureRequest
) -> Iterator[Callable[..., "Scenario"]]:
    """Makes a scenario from its fields. Give the client its `url`. It is deleted after the test."""
    from .testing.remote import Report, Scenario

    class ScenarioOfThisTest(Scenario):
        def report(self) -> Report:
            report = super().report()
            # pytest shows this if the test fails, whichever part of the report it asserted on.
            request.node.add_report_section("call", "scenario report", f"{report}\n")
            return report

    made = []

    def make(**fields: object) -> Scenario:
        scenario = ScenarioOfThisTest(clock_service, **fields)
        made.append(scenario)
        return scenario

    yield make
    for scenario in made:
        scenario.delete()
