"""Races between real workers, and replies that Redis sent but the service never got."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import add_app, api_for, keyed, problem
from tests.support.proxy import LossyProxy
from tests.support.served import Served
from tests.support.stores import LOGIN


@pytest.fixture(scope="module")
def pair(store):
    """Two separate services of two workers each, so that a race always spans processes."""
    flags = ("--redis-url", store.url, "--rate-limit", 0)
    with Served(*flags) as first, Served(*flags) as second:
        yield first, second


def race(pair, path, headers):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda served: served.post(path, headers=headers), pair * 2))


def test_two_services_take_turns_on_one_game(pair):
    game = pair[0].deal(mode="winnable")
    counts = [pair[move % 2].post(f"{game}/turn").json()["move_count"] for move in range(52)]
    assert counts == list(range(1, 53))


def test_of_turns_with_one_if_match_only_one_applies(pair):
    game = pair[0].deal(mode="winnable")
    for version in range(40):
        answers = race(pair, f"{game}/turn", {"If-Match": f'"{version}"'})
        assert sorted(answer.status_code for answer in answers) == [200, 412, 412, 412]
    assert pair[1].get(game).json()["move_count"] == 40


def test_requests_with_one_key_have_one_effect_and_one_answer(pair):
    def once(path):
        answers = race(pair, path, keyed())
        assert len({(answer.status_code, answer.text) for answer in answers}) == 1
        assert sum("Idempotent-Replayed" not in answer.headers for answer in answers) == 1
        return answers[0].json()

    for _ in range(15):
        game = f"/v1/games/{once('/v1/games')['id']}"
        assert [once(f"{game}/{verb}")["version"] for verb in ("turn", "turn", "undo")] == [1, 2, 3]


def test_a_users_first_request_sent_eight_times_makes_one_player_and_one_daily(pair, store):
    app = add_app(store.url, "racer")
    for number in range(10):
        player = app | {"Clock-User": str(number)}
        answers = race(pair * 2, "/v1/daily/games", player)
        assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
        [listed] = pair[0].get("/v1/players/me/games", headers=player).json()["games"]
        assert {answer.json()["id"] for answer in answers} == {listed["id"]}


@pytest.fixture
def proxied(store):
    with LossyProxy(store.masters[0].port) as proxy:
        # This option would have redis-py resend a script whose reply never came.
        url = f"redis://{LOGIN}127.0.0.1:{proxy.port}?retry_on_timeout=true"
        yield proxy, api_for(url, test_mode=False, rate_limit=0)


@pytest.mark.parametrize("how", ["by hanging up", "in silence"])
def test_a_lost_reply_never_doubles_or_loses_a_move(proxied, how):
    proxy, api = proxied
    game = api.deal()
    headers = keyed()
    proxy.lose_next = how
    assert problem(api.turn(game)) == (503, "store_unavailable")
    assert api.get(game).json["move_count"] == 1
    proxy.lose_next = how
    assert problem(api.turn(game, headers)) == (503, "store_unavailable")
    assert api.turn(game, headers).json["move_count"] == api.get(game).json["move_count"] == 2


def test_a_lost_reply_never_doubles_a_game(proxied):
    proxy, api = proxied
    headers = api.sign_up() | keyed()
    proxy.lose_next = "by hanging up"
    assert problem(api.post("/v1/games", headers=headers)) == (503, "store_unavailable")
    game = api.deal(headers)
    [listed] = api.get("/v1/players/me/games", headers=headers).json["games"]
    assert game.endswith(listed["id"])


def test_play_takes_one_round_trip_even_when_it_counts_a_result(proxied):
    proxy, api = proxied
    game = api.deal_daily(api.sign_up())
    api.turn(game)
    api.get(game)  # Redis now has the scripts
    proxy.commands.clear()
    assert api.turn(game, keyed() | {"If-Match": "1"}, count=52).json["status"] == "won"
    assert all(answer.status_code == 200 for answer in (api.undo(game), api.get(game)))
    assert api.get(f"{game}/hint").status_code == 200
    assert proxy.commands == ["EVALSHA"] * 4


def test_a_known_app_key_costs_no_round_trip_and_nor_does_a_users_turn(proxied, store):
    proxy, api = proxied
    app = add_app(store.url, "thrifty", quota=0)
    game = api.deal(app | {"Clock-User": "1"})
    api.turn(game)
    proxy.commands.clear()
    api.deal(app)
    api.turn(game, app | {"Clock-User": "1"})
    assert proxy.commands == ["EVALSHA", "EVALSHA"]


def test_a_returning_users_new_game_costs_no_round_trip_to_find_their_player(proxied, store):
    proxy, api = proxied
    player = add_app(store.url, "regulars", quota=0) | {"Clock-User": "1"}
    api.deal(player)
    proxy.commands.clear()
    api.deal(player)
    assert proxy.commands == ["EVALSHA"]


@pytest.mark.parametrize("game_id", ["short", "{000}" + "a" * 20, "a" * 5000], ids=range(3))
def test_what_is_no_id_never_reaches_redis(proxied, game_id):
    proxy, api = proxied
    assert problem(api.turn(f"/v1/games/{game_id}")) == (404, "game_not_found")
    assert proxy.commands == []
