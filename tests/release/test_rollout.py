"""The latest release beside this one: on one Redis, one data folder and one browser."""

import sys

import pytest
import requests
from playwright.sync_api import sync_playwright

from tests.support.api import add_app, keyed
from tests.support.page import CHROMIUM, Game, needs_chromium
from tests.support.ports import free_port
from tests.support.served import COMMAND, Served, succeed

pytestmark = pytest.mark.needs_tools
WITH_PYTHON = """
import sys, clock_api
client = clock_api.ClockClient(sys.argv[1])
game = client.new_game(mode="winnable")
print(client.turn(client.undo(client.turn(game)), count=52)["status"])
"""
WITH_API_JS = """
import { ClockApi } from "./api.mjs";
const api = new ClockApi(process.argv[1]);
const game = await api.createGame({ mode: "winnable" });
console.log((await api.turn(game.id, { count: 52 }, { version: game.version })).status);
"""


@pytest.fixture
def released(release):
    """Starts that release, with the given flags."""
    return lambda *flags, **more: Served(*flags, PYTHONPATH=release / "service", **more)


@pytest.fixture
def device():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_context()


def test_both_releases_play_one_game_in_turn(released, store):
    flags = ("--redis-url", store.url)
    with released(*flags) as old, Served(*flags) as new:
        token = {"Authorization": f"Bearer {old.post('/v1/players').json()['token']}"}
        for player in (token, add_app(store.url, "bot") | {"Clock-User": "1"}):
            game = new.post("/v1/daily/games", headers=player).headers["Location"]
            for move in range(52):
                first, second = (old, new) if move % 2 else (new, old)
                tap = {"headers": {"Idempotency-Key": str(move)}, "json": {"guess": 1}}
                assert first.post(f"{game}/turn", **tap).json()["move_count"] == move + 1
                assert second.post(f"{game}/turn", **tap).headers["Idempotent-Replayed"]
            record = new.get("/v1/players/me", headers=player).json()
            assert record["daily"]["current_streak"] == 1
            assert record["guesses"] == {"made": 52, "correct": 4}
        assert old.get("/v1/players/me", headers=token).json()["daily"]["played"] == 1


def test_progress_and_seeds_share_a_redis_with_the_release(released, store):
    flags = ("--redis-url", store.url, "--test-mode")
    with released(*flags) as old, Served(*flags) as new:
        guest = old.post("/v1/players").json()
        token = {"Authorization": f"Bearer {guest['token']}"}
        for dealer, rigging in [(old, {}), (new, {}), (new, {"Test-Seed": "a"})]:
            dealt = dealer.post("/v1/games", json={"mode": "winnable"}, headers=token | rigging)
            game = dealt.headers["Location"]
            copy = {"move_count": 51, "furthest": 52, "version": 53}
            requests.put(f"{new.url}{game}/progress", json=copy, timeout=20)
            assert old.post(f"{game}/turn").json()["version"] == 54
        user = {"Clock-Key": "test_portal", "Clock-User": "39"}
        merged = old.post("/v1/players/me/merge", headers=user, json=guest).json()
        assert merged["winnable"]["played"] == 3
        assert new.post("/v1/players/me/merge", headers=user, json=guest).json() == merged


def test_an_anonymous_deal_that_the_release_answered_is_replayed(released, store):
    flags = ("--redis-url", store.url)
    headers = keyed()
    with released(*flags) as old, Served(*flags) as new:
        first = old.post("/v1/games", headers=headers).json()
        assert new.post("/v1/games", headers=headers).json()["id"] == first["id"]


def test_a_data_folder_that_the_release_wrote_opens(released, tmp_path):
    with released("--data-dir", tmp_path) as old:
        before = old.post(f"{old.deal()}/turn").json()
    with Served("--data-dir", tmp_path) as new:
        assert before.items() <= new.get(f"/v1/games/{before['id']}").json().items()


def test_a_backup_that_the_release_made_is_restored(release, released, tmp_path):
    backup = tmp_path / "backup.gz"
    with released("--data-dir", tmp_path / "old") as old:
        before = old.post(f"{old.deal()}/turn").json()
        command = (*COMMAND, "backup", backup, "--data-dir", tmp_path / "old")
        succeed(*command, PYTHONPATH=release / "service")
    succeed(*COMMAND, "restore", backup, "--data-dir", tmp_path / "new")
    with Served("--data-dir", tmp_path / "new") as new:
        assert before.items() <= new.get(f"/v1/games/{before['id']}").json().items()


def test_the_release_reads_a_user_who_has_a_token_and_a_merged_guest(released, store):
    flags = ("--redis-url", store.url)
    user = add_app(store.url, "portal") | {"Clock-User": "1"}
    with released(*flags) as old, Served(*flags) as new:
        guest = old.post("/v1/players").json()
        daily = old.post("/v1/daily/games", headers={"Authorization": f"Bearer {guest['token']}"})
        old.post(f"{daily.headers['Location']}/turn", json={"count": 52})
        assert new.post("/v1/players/me/tokens", headers=user).status_code == 201
        assert new.post("/v1/players/me/merge", headers=user, json=guest).status_code == 200
        assert old.get("/v1/players/me", headers=user).json()["daily"]["current_streak"] == 1


def test_a_scenario_that_the_release_made_goes_on(released, store):
    flags = ("--test-mode", "--redis-url", store.url)
    with released(*flags) as old, Served(*flags) as new:
        scenario = old.post("/test/scenarios", json={"seed": "clock"}).json()["path"]
        game = new.post(f"{scenario}/v1/games").json()
        assert new.post(f"/v1/games/{game['id']}/turn").json()["last_move"]["card"] == "TH"


def test_the_releases_python_client_wins(release, served):
    client = release / "clients/python"
    assert succeed(sys.executable, "-c", WITH_PYTHON, served.url, cwd=client) == "won\n"


def test_the_releases_api_js_wins(release, served, tmp_path):
    (tmp_path / "api.mjs").write_text((release / "clients/javascript/src/api.js").read_text())
    program = ("--input-type=module", "-e", WITH_API_JS, served.url)
    assert succeed("node", *program, cwd=tmp_path) == "won\n"


@needs_chromium
def test_the_releases_open_page_plays_on_after_an_upgrade(released, store, device):
    flags = ("--redis-url", store.url)
    port = free_port()
    with released(*flags, PORT=port) as old:
        game = Game(device.new_page(), old).open(old.url)
    with Served(*flags, PORT=port) as game.served:
        with game.page.expect_response("**/progress") as turned:
            game.press("t")
        assert turned.value.json()["move_count"] == 1
        game.shows(moves=1)


@needs_chromium
def test_taps_that_the_releases_page_could_not_send_arrive_after_an_upgrade(
    released, store, device
):
    flags = ("--redis-url", store.url)
    port = free_port()
    with released(*flags, PORT=port) as old:
        game = Game(device.new_page(), old).open(old.url)
        with game.page.expect_response("**/progress"):
            game.press("t")
        game.shows(moves=1)
        token = game.press("r").code
        game.page.keyboard.press("Escape")
    game.offline().press("ttt")
    with Served(*flags, PORT=port) as game.served:
        game.page.goto("about:blank")
        game.offline(False).open(old.url).shows(moves=4).stored(move_count=4)
        assert game.press("r").code == token
