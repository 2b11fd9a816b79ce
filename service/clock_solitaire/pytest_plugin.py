"""Fixtures for testing a client. pytest loads this on every run, so it imports little."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .testing.remote import Scenario


@pytest.fixture(scope="session")
def clock_service(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The URL of a Clock Solitaire service in test mode, such as http://127.0.0.1:41234."""
    from .testing.own_service import DidNotStartError, own_service

    log_path = tmp_path_factory.mktemp("clock_service") / "service.log"
    try:
        with own_service(log_path, "--port", "0") as url:
            yield url
    except DidNotStartError as error:
        pytest.fail(f"clock_service did not start:\n{error}", pytrace=False)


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
