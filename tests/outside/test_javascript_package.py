"""The JavaScript client as it reaches its users, and the guides' examples on top of it."""

import gzip
import json

import pytest

from tests.support import ROOT
from tests.support.docs import blocks
from tests.support.page import CHROMIUM, needs_chromium
from tests.support.served import succeed

pytestmark = pytest.mark.outside
TOOLS = ROOT / "node_modules/.bin"
GUIDE = "docs/front-ends.md"
TYPED = """
import { ApiError, openClient } from "clock-solitaire-client";
import { scenario } from "clock-solitaire-client/testing";

const exam = await scenario("http://localhost:8000", { exam: true });
const client = await openClient({ url: exam.url, storage: localStorage });
const play = (await client.resume()) ?? (await client.newGame({ mode: "winnable" }));
const stop: () => void = play.subscribe((game) => game.waiting + game.piles[0].face_down_count);
const isSaved: boolean = await play.turn({ guess: 3 });
const isOk: boolean = (await exam.report()).ok;
// @ts-expect-error
play.turn({ guess: "3" });
// @ts-expect-error
play.game.no_such_field;
"""
RENDERED = """
import { act, create } from "react-test-renderer";
import { opening } from "./native.jsx";
import { Table } from "./table.jsx";

globalThis.IS_REACT_ACT_ENVIRONMENT = true;
const client = await opening;
const play = await client.newGame();
let screen;
await act(() => { screen = create(<Table play={play} />); });
await act(() => screen.toJSON().props.onClick());
await act(() => client.flush());
console.log(screen.toJSON().children[0]);
await client.close();
"""
ASYNC_STORAGE = """
const items = new Map();
export default {
  getAllKeys: async () => [...items.keys()],
  getItem: async (key) => items.get(key) ?? null,
  setItem: async (key, value) => void items.set(key, value),
  removeItem: async (key) => void items.delete(key),
};
"""


def new_project(folder):
    (folder / "package.json").write_text('{"type": "module"}')
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One that has installed the tarball, and borrows the checkout's tools."""
    folder = new_project(tmp_path_factory.mktemp("project"))
    succeed("npm", "pack", "--pack-destination", folder, cwd=ROOT)
    [tarball] = folder.glob("*.tgz")
    succeed("npm", "install", "--no-audit", tarball, cwd=folder)
    for name in ("@playwright", "react", "react-test-renderer"):
        (folder / "node_modules" / name).symlink_to(ROOT / "node_modules" / name)
    return folder


def run_the_guide(folder, served, page=GUIDE):
    script = "".join(blocks(page, "js")).replace("http://localhost:8000", served.url)
    return succeed("node", "--input-type=module", "-e", script, cwd=folder)


def test_the_tarball_plays(project, served):
    assert run_the_guide(project, served) == "".join(blocks(GUIDE, "text"))


def test_the_readmes_front_end_turns_a_card(project, served):
    assert run_the_guide(project, served, "README.md") == "TH\n"


def test_the_routes_can_be_imported_alone(project, served):
    assert run_the_guide(project, served, "docs/clients.md") == "All 52 cards are face up\n"


def test_the_git_url_plays_and_brings_no_other_package(tmp_path, served):
    [install] = blocks(GUIDE, "bash")
    succeed("bash", "-ec", install, cwd=new_project(tmp_path), CHECKOUT=ROOT)
    assert run_the_guide(tmp_path, served) == "".join(blocks(GUIDE, "text"))
    assert [each.name for each in tmp_path.glob("node_modules/[!.]*")] == ["clock-solitaire-client"]


def test_its_types_pass_strict_tsc(project):
    (project / "typed.ts").write_text(TYPED)
    options = ("--strict", "--noEmit", "--module", "nodenext", "--target", "es2022")
    assert succeed(TOOLS / "tsc", *options, "typed.ts", cwd=project) == ""


def test_the_committed_types_are_current(tmp_path):
    succeed(TOOLS / "tsc", "--project", "clients/javascript", "--outDir", tmp_path, cwd=ROOT)
    assert succeed("diff", "-r", tmp_path, ROOT / "clients/javascript/types") == "", "npm run types"


def test_it_adds_under_10_kb_to_a_bundle(project):
    options = ("--bundle", "--minify", "--format=esm")
    bundle = succeed(TOOLS / "esbuild", "clock-solitaire-client", *options, cwd=project)
    assert "openClient" in bundle
    assert len(gzip.compress(bundle.encode())) < 10_000


def test_the_react_examples_play(project, served):
    table, native = blocks(GUIDE, "jsx")
    (project / "table.jsx").write_text(table)
    (project / "native.jsx").write_text(native.replace("http://localhost:8000", served.url))
    (project / "storage.js").write_text(ASYNC_STORAGE)
    (project / "main.jsx").write_text(RENDERED)
    options = ["--bundle", "--format=esm", "--jsx=automatic", "--packages=external"]
    options += ["--alias:@react-native-async-storage/async-storage=./storage.js"]
    succeed(TOOLS / "esbuild", "main.jsx", *options, "--outfile=main.js", cwd=project)
    assert "Move 1" in succeed("node", "main.js", cwd=project)


@needs_chromium
def test_the_playwright_recipe(project, served):
    (project / "client.spec.mjs").write_text("".join(blocks("docs/testing-clients.md", "js")))
    use = {"baseURL": served.url, "launchOptions": {"executablePath": CHROMIUM}}
    config = json.dumps({"use": use, "expect": {"timeout": 20_000}, "timeout": 90_000})
    (project / "playwright.config.mjs").write_text(f"export default {config}")
    assert "1 passed" in succeed(TOOLS / "playwright", "test", cwd=project)
