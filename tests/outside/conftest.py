import sys

import pytest

from tests.support import RELEASES, ROOT
from tests.support.docs import allow_modules, blocks
from tests.support.served import succeed


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    """The folder of that release's source."""
    folder = tmp_path_factory.mktemp(request.param)
    succeed("bash", "-ec", f"git archive {request.param} | tar -x -C {folder}", cwd=ROOT)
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
