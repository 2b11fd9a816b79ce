"""The names that the user docs show. A program may rely on these, and on nothing else."""

import ast
import re

import pytest

import clock_api
import clock_solitaire
from clock_solitaire import pytest_plugin
from tests.support import ROOT

PACKAGE = ROOT / "service/clock_solitaire"
CLIENT_METHODS = """new_game new_daily daily results game turn undo hint moves odds share
    delete_game new_player stats games delete_player user_token revoke_tokens merge
    put_progress restore_player find_missing_results"""


def test_the_service_can_be_given_to_a_wsgi_server(monkeypatch):
    monkeypatch.setenv("REDIS_URL", "redis://unused")
    assert clock_solitaire.create_app().test_client().get("/healthz").status_code == 200


@pytest.mark.parametrize("fixture", ["clock_service", "clock_scenario"])
def test_the_pytest_plugin_has_its_fixture(fixture):
    assert hasattr(pytest_plugin, fixture)


@pytest.mark.parametrize("method", CLIENT_METHODS.split())
def test_the_python_client_has_its_method(method):
    assert callable(getattr(clock_api.ClockClient, method))


def test_api_js_has_its_exports():
    source = (ROOT / "clients/javascript/src/api.js").read_text()
    exported = re.findall(r"(?m)^export (?:class|function) (\w+)", source)
    assert {"ApiError", "ClockApi", "newKey"} <= set(exported)


# A part may import only the parts that come after it. docs/architecture.md draws the same order.
LAYERS = "cli server private_redis app testing web api pictures dealer store engine"


@pytest.mark.parametrize("part", LAYERS.split())
def test_imports_run_one_way(part):
    above = LAYERS.split()[: LAYERS.split().index(part)]
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    imported = {name for file in files for name in parts_imported_by(file)}
    assert files
    assert imported.isdisjoint(above)


def parts_imported_by(file):
    depth = len(file.relative_to(PACKAGE).parts)
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            yield (node.module or node.names[0].name).split(".")[0]
