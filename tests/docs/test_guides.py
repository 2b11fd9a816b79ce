import json
import os
import re
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from clock_solitaire.api.http.problems import KINDS
from clock_solitaire.config import Settings, flag_for
from clock_solitaire.testing.exam.report import CHECKS
from tests.support import ROOT
from tests.support.docs import blocks, run_examples, shown
from tests.support.served import Served, succeed


def test_the_python_clients_example_wins_the_daily(served):
    [bot] = blocks("docs/clients.md", "python")
    bot = bot.replace("http://localhost:8000", served.url)
    assert "\nWon" in succeed(sys.executable, "-c", bot, cwd=ROOT / "clients/python")


@pytest.mark.parametrize("page", ["README.md", "docs/offline.md"])
def test_a_pages_five_requests_get_the_answers_that_it_shows(served, page):
    printed = run_examples(page, served).splitlines()
    excerpts = re.findall(r"(?m)^`({.*)`$", (ROOT / page).read_text())
    assert len(excerpts) == 5
    for excerpt, line in zip(excerpts, printed, strict=True):
        answer = json.loads(line)
        for field, value in json.loads(excerpt.replace(", ...}", "}")).items():
            assert field in answer
            assert value in (answer[field], "...")


@pytest.mark.parametrize("name", ["clock.html", "play.py"])
def test_the_readmes_first_60_lines_say_how_short_a_thin_client_is(name):
    front = "\n".join((ROOT / "README.md").read_text().splitlines()[:60])
    stated = re.search(rf"examples/{name}\)\D+(\d+)", front)[1]
    assert int(stated) == len((ROOT / "clients/examples" / name).read_text().splitlines())


def test_the_api_guides_requests_print_what_it_says(served):
    [printed] = blocks("docs/api.md", "text")
    assert run_examples("docs/api.md", served) == printed


def test_the_table_of_routes_gives_each_operation_and_says_if_it_reads_a_token():
    row = r"(?m)^\| `(\w+ /v1\S+)` \| `(\w+)` \|.*\| (\w*) ?\|$"
    listed = re.findall(row, (ROOT / "docs/api.md").read_text())
    expected = []
    for path, item in json.loads((ROOT / "openapi/openapi.json").read_text())["paths"].items():
        for method in {"get", "post", "put", "delete"} & set(item) if "/v1" in path else ():
            ways = item[method].get("security", [])
            token = ""
            if any("playerToken" in way for way in ways):
                token = "Optional" if {} in ways else "Needed"
            route = f"{method.upper()} {path.replace('game_id', 'id')}"
            expected.append((route, item[method]["operationId"], token))
    assert sorted(listed) == sorted(expected)


def test_the_tutorials_requests_get_the_answers_that_it_shows(served, tmp_path):
    def steady(text):
        return json.loads(re.sub(r'"(id|date|\w+_at)": ?"[^"]+"', r'"\1": ""', text))

    printed = run_examples("docs/tutorial.md", served, cwd=tmp_path).splitlines()
    dealt, *answers = map(steady, printed)
    whole_game, *parts = blocks("docs/tutorial.md", "json")
    del dealt["piles"][1:12]  # as the page says
    assert steady(whole_game) == dealt
    for part, answer in zip("".join(parts).splitlines(), answers, strict=True):
        assert steady(part).items() <= answer.items()


def test_the_integration_guides_commands_and_bot_print_what_it_says(own_redis, tmp_path):
    page = "docs/integrating.md"
    with Served("--redis-url", own_redis.url, "--workers", 1) as served:
        (tmp_path / "clients").symlink_to(ROOT / "clients")
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        variables = {"PATH": path, "REDIS_URL": own_redis.url, "CLOCK_URL": served.url}
        printed = run_examples(page, served, cwd=tmp_path, **variables)
    assert printed == shown(page)
    record, game = map(json.loads, (tmp_path / "export.jsonl").read_text().splitlines())
    assert record["daily"]["current_streak"] == 0
    assert len(game["moves"]) == 5


def test_the_guide_quotes_the_bot():
    [quoted] = blocks("docs/integrating.md", "python")
    assert quoted in (ROOT / "clients/examples/bot.py").read_text()


def test_the_guides_bot_survives_midnight(served):
    def tell(message, at):
        scenario.update(now=at)
        bot = (sys.executable, ROOT / "clients/examples/bot.py")
        return succeed(*bot, input=message, CLOCK_KEY="test_guide", CLOCK_URL=scenario.url)

    scenario = served.scenario()
    tell("1 u1 /turn 52", at="2027-01-05T12:00:00Z")
    tell("2 u1 /turn 30", at="2027-01-06T23:59:00Z")
    before = len(scenario.requests())
    reminded = tell("3 u2 /remind", at="2027-01-07T00:01:00Z")
    assert reminded == "u1: finish 2027-01-06 to keep your streak of 1\n"
    assert len(scenario.requests()) == before + 1
    assert "daily 2027-01-06\nWon" in tell("4 u1 /turn 22", at="2027-01-07T00:02:00Z")


def test_every_setting_and_error_is_listed():
    configuration, api = (
        (ROOT / f"docs/{name}.md").read_text() for name in ("configuration", "api")
    )
    for setting in fields(Settings):
        assert f"| `{flag_for(setting.name)}` | `{setting.metadata['variable']}` |" in configuration
    assert [code for code in KINDS if f"`{code}`" not in api] == []


def test_every_check_is_listed():
    page = (ROOT / "docs/testing-reference.md").read_text()
    assert [check.code for check in CHECKS if f"| `{check.code}` |" not in page] == []


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w-]", "", h.replace(" ", "-")) for h in headings]
