"""What programs may rely on. A name may be added here, and never changed or removed."""

import ast
import inspect
import re
from importlib import import_module

import pytest

from clock_solitaire.engine.daily import FIRST_DATE
from clock_solitaire.games import Caller, Games, Rigging
from clock_solitaire.store.database import Database
from clock_solitaire.store.errors import RefusedError
from clock_solitaire.store.games import Attempt, GameStore, Tally
from tests.support import ROOT

PACKAGE = ROOT / "service/clock_solitaire"
# A callable is listed with the arguments that it had, in order. It may gain more at the end.
PUBLIC = {
    "clock_solitaire": "create_app",
    "clock_solitaire.app": "build_app(settings)",
    "clock_solitaire.cli": "main serve_command simulate_command",
    "clock_solitaire.config": (
        "BadSettingError Settings(host port workers redis_url data_dir game_ttl rate_limit "
        "trusted_proxies cors_origins wait_replicas test_mode) flag_for(name) "
        "read_settings(flags)"
    ),
    "clock_solitaire.games": (
        "Entropy Caller(now attempt player_id) Rigging(seed ends_on_move) Games(store entropy "
        "ttl) Games.create(caller rigging mode seed ends_on_move deck) Games.create_daily(caller "
        "date) Games.get(game_id) Games.delete(game_id) Games.move(caller game_id step version "
        "guess) Games.hint(game_id) Games.odds(game_id)"
    ),
    "clock_solitaire.simulate": "play(seeds) report(lengths)",
    "clock_solitaire.pytest_plugin": "clock_service clock_scenario",
    "clock_solitaire.engine.cards": (
        "Card Cards PACK HOME PILES CENTRE read_card(typed) read_deck(typed)"
    ),
    "clock_solitaire.engine.daily": (
        "FIRST_DATE Streaks(current best) seed_for(day) today(now zone) is_open(day now) "
        "is_on_time(day now) bounds(day zone) streaks(days today)"
    ),
    "clock_solitaire.engine.deals": (
        "MAX_SEED_LENGTH read_seed(typed) order(cards text) shuffled(seed) ending_on(move seed) "
        "winnable(seed)"
    ),
    "clock_solitaire.engine.game": (
        "Mode Game(id mode position seed date created_at updated_at ttl version elapsed_ms "
        "guesses) Game.guess_for(move_number) Game.score"
    ),
    "clock_solitaire.engine.odds": (
        "Odds(win next_card) chance_of_length(moves) odds(position known_winnable)"
    ),
    "clock_solitaire.engine.rules": (
        "Status LENGTHS Move(number card from_pile to_pile) Deal(turned buried) "
        "Deal.from_deck(deck) Deal.deck Deal.move(number) Position(deal move_count) "
        "Position.status Position.current_pile Position.kings_turned Position.piles"
    ),
    "clock_solitaire.store.database": (
        "Argument Database(url wait_replicas) Database.read(command) Database.run(script keys "
        "args) Database.check_writable"
    ),
    "clock_solitaire.store.errors": "RefusedError(code game) UnavailableError UnreadableError",
    "clock_solitaire.store.games": (
        "Attempt(key request) Outcome(game effect replayed) GameStore(database) "
        "GameStore.create(game tally player_id attempt) GameStore.load(game_id) "
        "GameStore.move(game_id step guess now ttl expected_version attempt) "
        "GameStore.delete(game_id) creation_id(attempt player_id)"
    ),
    "clock_solitaire.store.players": (
        "Counts(games_created random_played random_won losing_run longest_losing_run "
        "winnable_played guesses_made guesses_correct) Player(counts dailies game_ids) "
        "PlayerStore(database) PlayerStore.create(player_id) PlayerStore.load(player_id) "
        "PlayerStore.games(player_id) PlayerStore.daily_game_id(player_id date) "
        "PlayerStore.delete(player_id)"
    ),
    "clock_api": (
        "ClockError ClockClient ClockClient.daily(date tz user) ClockClient.results(users) "
        "ClockClient.moves(game upcoming) ClockClient.odds(game) ClockClient.share(game) "
        "ClockClient.delete_game(game) ClockClient.games(user) ClockClient.delete_player(user)"
    ),
    "clock_client": (
        "Json DEFAULT_URL ClockError(problem retry_after) ClockError.passing ClockClient(url "
        "token timeout attempts on_retry) ClockClient.new_game ClockClient.new_daily(date "
        "tz) ClockClient.game(game_id) ClockClient.turn(game count guess) ClockClient.undo(game "
        "count) ClockClient.hint(game) ClockClient.new_player ClockClient.stats(tz) "
        "read_deck(data) draw(game note) read_keys play(client options) tally(client options) "
        "stats(client options) parse_options main"
    ),
}


@pytest.mark.parametrize("module", PUBLIC)
def test_each_public_name_is_there_with_its_arguments(module):
    for name, arguments in re.findall(r"([\w.]+)(?:\((.*?)\))?", PUBLIC[module]):
        found = import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
        if arguments:
            now = [each for each in inspect.signature(found).parameters if each != "self"]
            assert now[: len(arguments.split())] == arguments.split(), name


def test_the_docs_name_each_public_module():
    page = (ROOT / "docs/architecture.md").read_text()
    names = {module.split(".", 1)[-1] for module in PUBLIC if module != "clock_solitaire"}
    assert [name for name in names if f"`{name}`" not in page] == []


def test_api_js_keeps_its_exports():
    source = (ROOT / "clients/web/assets/api.js").read_text()
    exported = re.findall(r"(?m)^export (?:class|function) (\w+)", source)
    assert {"ApiError", "ClockApi", "newKey"} <= set(exported)


def test_games_can_be_played_as_a_library(store):
    kept = GameStore(Database(store.url))
    games = Games(kept, bytes, 60)
    caller = Caller(1.8e9, Attempt("a library's key", b"request"))
    game = games.create(caller, Rigging("clock", 20)).game
    assert games.move(Caller(1.8e9), game.id, 52, 0).game.position.move_count == 20
    assert kept.create(None, Tally.NOTHING, None, caller.attempt) == (game, "created", True)
    with pytest.raises(RefusedError, match="daily_not_open"):
        games.create_daily(Caller(1.8e9), FIRST_DATE.replace(year=1999))


def test_only_the_wiring_knows_of_test_mode():
    def imports_testing(path):
        nodes = (n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom))
        return any((node.module or "").startswith("testing") for node in nodes)

    assert sorted(path.name for path in PACKAGE.rglob("*.py") if imports_testing(path)) == [
        "app.py",
        "pytest_plugin.py",
    ]
