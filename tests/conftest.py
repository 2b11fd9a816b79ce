import os

import pytest
from hypothesis import settings

from tests.support import stores
from tests.support.api import api_for
from tests.support.served import Served

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    with stores.single(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def api(store):
    return api_for(store.url)


@pytest.fixture(scope="session")
def served():
    with Served("--test-mode", "--workers", 1) as running:
        yield running


@pytest.fixture
def own_redis(tmp_path):
    """A durable server that the test may mistreat."""
    with stores.Redis(tmp_path, "appendonly yes", "appendfsync always") as server:
        yield server
