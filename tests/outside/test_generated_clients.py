import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import DEALS, ROOT
from tests.support.served import succeed

pytestmark = pytest.mark.outside
HERE, DOCUMENT = Path(__file__).parent, ROOT / "openapi/openapi.json"
PYTHON_TOOLS, NODE_TOOLS = Path(sys.executable).parent, ROOT / "node_modules/.bin"
PLAYED = "won 52 game_over 1 1 204\n"


def test_a_generated_python_client_plays(served, tmp_path):
    command = ["openapi-python-client", "generate", "--path", DOCUMENT, "--fail-on-warning"]
    succeed(*command, cwd=tmp_path, PATH=f"{PYTHON_TOOLS}:{os.environ['PATH']}")
    generated = tmp_path / "clock-solitaire-client"
    assert succeed(sys.executable, HERE / "play.py", served.url, PYTHONPATH=generated) == PLAYED


def test_a_generated_typescript_client_plays(served, tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(HERE / "play.ts", tmp_path)
    said = succeed(NODE_TOOLS / "openapi-typescript", DOCUMENT, "-o", "schema.ts", cwd=tmp_path)
    assert "warn" not in said.lower()
    assert "⚠" not in said
    strictly = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"]
    succeed(NODE_TOOLS / "tsc", *strictly, "play.ts", cwd=tmp_path)
    assert succeed("node", "play.js", served.url, cwd=tmp_path) == PLAYED


def test_a_port_to_javascript_matches_the_vectors():
    said = succeed("node", HERE / "deals.js", ROOT / "openapi/deals.json")
    assert said == f"{len(DEALS)} deals match\n"
