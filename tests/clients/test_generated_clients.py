import json
import os
import shutil
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from tests.support import NODE_TOOLS, ROOT, program
from tests.support.served import succeed

pytestmark = pytest.mark.needs_tools
HERE = Path(__file__).with_name("generated")
PYTHON_TOOLS = Path(sys.executable).parent
DOCUMENT = "openapi/openapi.json"
# Deals without a body and with one, a keyed turn sent twice, a 412, and a user's daily.
PLAYED = "random winnable\n1 1\nversion_mismatch 1\nwon 1\n"


@pytest.fixture
def project(tmp_path):
    """A copy of openapi/ whose document lacks fields, so that answers have some it never saw."""
    shutil.copytree(ROOT / "openapi", tmp_path / "openapi")
    document = json.loads((tmp_path / DOCUMENT).read_text())
    for name, field in [("Game", "can_undo"), ("Pile", "label"), ("Problem", "title")]:
        schema = document["components"]["schemas"][name]
        del schema["properties"][field]
        schema["required"].remove(field)
    (tmp_path / DOCUMENT).write_text(json.dumps(document))
    return tmp_path


def generate(language, project):
    program("java", install="apt-get install default-jdk-headless")
    settings = f"openapi/{language}.yaml"
    succeed(PYTHON_TOOLS / "openapi-generator-cli", "generate", "-c", settings, cwd=project)
    return project / "build/clients" / language


def java_libraries():
    """The generator's own jar has the Jackson that its clients need."""
    generator = files("openapi_generator_cli") / "openapi-generator.jar"
    return f"{generator}:/usr/share/java/jakarta-annotation-api.jar"


def test_python(served, project):
    command = ["openapi-python-client", "generate", "--path", DOCUMENT, "--fail-on-warning"]
    succeed(*command, cwd=project, PATH=f"{PYTHON_TOOLS}:{os.environ['PATH']}")
    generated = project / "clock-solitaire-client"
    assert succeed(sys.executable, HERE / "play.py", served.url, PYTHONPATH=generated) == PLAYED


def test_typescript(served, project):
    (project / "node_modules").symlink_to(ROOT / "node_modules")
    (project / "package.json").write_text('{"type": "module"}')
    shutil.copy(HERE / "play.ts", project)
    said = succeed(NODE_TOOLS / "openapi-typescript", DOCUMENT, "-o", "schema.ts", cwd=project)
    assert "warn" not in said.lower()
    assert "⚠" not in said
    strictly = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"]
    succeed(NODE_TOOLS / "tsc", *strictly, "play.ts", cwd=project)
    assert succeed("node", "play.js", served.url, cwd=project) == PLAYED


def test_go(served, project):
    go = program("go", install="apt-get install golang-go")
    client = generate("go", project)
    (client / "play").mkdir()
    shutil.copy(HERE / "play.go", client / "play")
    assert succeed(go, "run", "./play", served.url, cwd=client, GOPROXY="off") == PLAYED


def test_java(served, project):
    sources = generate("java", project).glob("src/main/**/*.java")
    libraries = java_libraries()
    succeed("javac", "-proc:none", "-cp", libraries, "-d", project, *sources, HERE / "Play.java")
    scenario = served.scenario()
    assert succeed("java", "-cp", f"{project}:{libraries}", "Play", scenario.url) == PLAYED
    assert scenario.requests()[0]["body"] == "null"
    assert scenario.requests()[1]["body"]["deck"] == []


def test_kotlin(served, project):
    kotlinc = program("kotlinc", install="micromamba install -c conda-forge kotlin")
    models = generate("kotlin", project) / "src/main/kotlin/clock/models"
    jar = project / "play.jar"
    succeed(
        kotlinc, "-cp", java_libraries(), "-include-runtime", "-d", jar, models, HERE / "play.kt"
    )
    assert succeed("java", "-cp", f"{jar}:{java_libraries()}", "PlayKt", served.url) == "won 52\n"
