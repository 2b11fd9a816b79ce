import os
import sys
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.support import RELEASE, RELEASE_2, ROOT, stores
from tests.support.api import api_for
from tests.support.docs import allow_modules, blocks
from tests.support.page import CHROMIUM
from tests.support.served import Served, succeed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
    return report


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("each_redis") and "store" in metafunc.fixturenames:
        deployments = [stores.single, stores.cluster, stores.sentinel]
        metafunc.parametrize("store", deployments, indirect=True, scope="session")


@pytest.fixture(scope="session")
def start_once(tmp_path_factory):
    """Starts a kind of deployment, and keeps it for the other files, since a start is slow."""
    with ExitStack() as running:
        yield cache(lambda kind: running.enter_context(kind(tmp_path_factory.mktemp("redis"))))


@pytest.fixture(scope="session")
def store(request, start_once):
    return start_once(getattr(request, "param", stores.single))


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


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The folder of the latest release's source."""
    return check_out(RELEASE, tmp_path_factory.mktemp(RELEASE))


@pytest.fixture(scope="session")
def release_2(tmp_path_factory):
    return check_out(RELEASE_2, tmp_path_factory.mktemp(RELEASE_2))


def check_out(commit, folder):
    succeed("bash", "-ec", f"git archive {commit} | tar -x -C {folder}", cwd=ROOT)
    where = "import clock_solitaire; print(clock_solitaire.__file__)"
    assert str(folder) in succeed(sys.executable, "-c", where, PYTHONPATH=folder / "service")
    return folder


@pytest.fixture(scope="module")
def npm_project(tmp_path_factory):
    """One that has installed the tarball, and borrows the checkout's tools."""
    folder = tmp_path_factory.mktemp("project")
    allow_modules(folder)
    succeed("bash", "-ec", blocks("docs/front-ends.md", "bash")[0], cwd=folder, CHECKOUT=ROOT)
    (folder / "node_modules/@playwright").symlink_to(ROOT / "node_modules/@playwright")
    return folder


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)
