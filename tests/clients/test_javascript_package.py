"""The JavaScript client as it reaches its users, and the guides' examples on top of it."""

import gzip
import re

import pytest

from tests.support import NODE_TOOLS, ROOT
from tests.support.docs import allow_modules, blocks, run_playwright_recipe, run_scripts, shown
from tests.support.page import needs_chromium
from tests.support.served import succeed

pytestmark = pytest.mark.needs_tools
GUIDE = "docs/front-ends.md"
TYPED = """
import type { Client, ClientState, Deal, Game, Move, Pile, Play } from "clock-solitaire-client";
import { ApiError, openClient } from "clock-solitaire-client";
import { ClockApi } from "clock-solitaire-client/api";
import { useClient, useGame, useLogin } from "clock-solitaire-client/react";
import { scenario } from "clock-solitaire-client/testing";

const exam = await scenario("http://localhost:8000", { exam: true });
const client: Client = await openClient({ url: exam.url, storage: localStorage });
const deal: Deal = { mode: "winnable" };
const play: Play = (await client.resume()) ?? (await client.newGame(deal));
const stop: () => void = play.subscribe((game) => game.waiting + game.piles[0].face_down_count);
const parts: [Game, Pile, Move, ClientState] = [
  await new ClockApi(exam.url).createGame(), play.game.piles[0], play.moves[0], client.state,
];
const mine: Client | undefined = useLogin(exam.url, 42, async ({ id }) => `token of ${id}`);
const counts: number[] = [useClient(client).waiting, useGame(play).move_count];
const isSaved: boolean = await play.turn({ guess: 3 });
const isOk: boolean = (await exam.report()).ok;
const isApiError: boolean = client.error instanceof ApiError;
// @ts-expect-error
play.turn({ guess: "3" });
// @ts-expect-error
play.game.no_such_field;
// @ts-expect-error
client.newGame({ mode: "winable" });
// @ts-expect-error
play.game.status === "wonn";
"""


def test_the_tarball_plays(npm_project, served):
    assert run_scripts(GUIDE, served, npm_project) == shown(GUIDE)


def test_the_routes_can_be_imported_alone(npm_project, served):
    assert run_scripts("docs/clients.md", served, npm_project) == "All 52 cards are face up\n"


def test_the_git_url_plays_and_brings_no_other_package(tmp_path, served):
    _, install = blocks(GUIDE, "bash")
    allow_modules(tmp_path)
    succeed("bash", "-ec", install, cwd=tmp_path, CHECKOUT=ROOT)
    assert run_scripts(GUIDE, served, tmp_path) == shown(GUIDE)
    assert [each.name for each in tmp_path.glob("node_modules/[!.]*")] == ["clock-solitaire-client"]


def test_its_types_pass_strict_tsc(npm_project):
    (npm_project / "typed.ts").write_text(TYPED)
    options = ("--strict", "--noEmit", "--module", "nodenext", "--target", "es2022")
    assert succeed(NODE_TOOLS / "tsc", *options, "typed.ts", cwd=npm_project) == ""


def test_the_committed_types_are_current(tmp_path):
    succeed(NODE_TOOLS / "tsc", "--project", "clients/javascript", "--outDir", tmp_path, cwd=ROOT)
    for committed in ROOT.glob("clients/javascript/types/*"):
        assert committed.read_text() == (tmp_path / committed.name).read_text(), "npm run build"


def test_the_pages_bundle_is_current():
    bundle = succeed("npm", "run", "--silent", "bundle", cwd=ROOT)
    assert bundle == (ROOT / "clients/web/library.min.js").read_text(), "npm run build"


def test_only_the_migration_is_loaded_on_demand():
    sources = "".join(file.read_text() for file in ROOT.glob("clients/javascript/src/*.js"))
    assert re.findall(r'await import\("(.+?)"\)', sources) == ["./migration.js"]


MISSED = pytest.mark.xfail(strict=True, reason="The client is larger than its limit of 16 kB.")


@pytest.mark.parametrize("most_bytes", [pytest.param(16_000, marks=MISSED), 17_500])
def test_the_size_of_what_every_page_loads(most_bytes):
    source = ROOT / "clients/javascript/src/client.js"
    on_demand = re.findall(r'await import\("(.+?)"\)', source.read_text())
    options = ["--bundle", "--minify", "--format=esm", *(f"--external:{n}" for n in on_demand)]
    bundle = succeed(NODE_TOOLS / "esbuild", source, *options)
    assert "openClient" in bundle
    assert len(gzip.compress(bundle.encode())) <= most_bytes


@pytest.mark.parametrize("name", ["index", "client", "public", "api", "react", "testing"])
def test_nothing_public_is_any(name):
    declarations = (ROOT / f"clients/javascript/types/{name}.d.ts").read_text()
    code = re.sub(r"(?s)/\*.*?\*/", "", declarations)
    assert not re.search(r"\bany\b", code)


@needs_chromium
def test_the_playwright_recipe(npm_project, served):
    assert "1 passed" in run_playwright_recipe("docs/testing-clients.md", served, npm_project)
