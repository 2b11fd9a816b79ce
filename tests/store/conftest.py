"""Every test in this folder runs on each kind of deployment."""

import pytest

from tests.support import stores
from tests.support.api import api_for


@pytest.fixture(scope="session", params=[stores.single, stores.cluster, stores.sentinel])
def store(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def api(store):
    return api_for(store.url)
