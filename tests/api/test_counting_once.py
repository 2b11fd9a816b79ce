"""A seed counts once for a player, and the service says which seeds have not counted."""

import random

import pytest

from clock_solitaire.store.names import SEEDS, key
from tests.support.api import player_id_of, problem, user

pytestmark = pytest.mark.each_redis

DEALT_AT = "2026-01-01T00:00:00Z"


def deliver(api, player, seed):
    body = {"seed": seed, "dealt_at": DEALT_AT}
    game = api.post("/v1/games", json=body, headers=player).headers["Location"]
    api.turn(game, count=52)
    return game


def played(api, player):
    return api.record(player)["random"]["played"]


def test_a_deal_that_the_service_has_is_found(api):
    player = api.sign_up()
    game = api.deal(player)
    turned = api.turn(game).json
    seed = api.get(f"{game}?upcoming=true").json["deal_seed"]
    found = api.post("/v1/games", json={"seed": seed, "dealt_at": DEALT_AT}, headers=player)
    assert found.status_code == 200
    assert found.json == turned


def test_another_player_and_another_mode_get_other_games(api):
    player = api.sign_up()
    deal = {"seed": "a", "dealt_at": DEALT_AT}
    games = [api.deal(player, **deal), api.deal(player, mode="winnable", **deal)]
    games += [api.deal(api.sign_up(), **deal), api.deal(**deal), api.deal(**deal)]
    assert len(set(games)) == 5


@pytest.mark.parametrize("kind", ["guest", "user"])
def test_a_seed_counts_once_after_its_game_has_gone(api, kind):
    player = api.sign_up() if kind == "guest" else user()
    game = api.deal(player)
    seed = api.turn(game, count=52).json["seed"]
    api.delete(game)
    deliver(api, player, seed)
    assert played(api, player) == 1
    assert len(api.get("/v1/players/me/games", headers=player).json["games"]) == 1


def test_a_seed_counts_once_after_a_merge(api):
    guest, player = api.sign_up(), user()
    deliver(api, guest, "guest's")
    deliver(api, player, "user's")
    api.merge(guest, into=player)
    assert api.missing(player, ["guest's", "user's", "new"]) == ["new"]
    deliver(api, player, "guest's")
    assert played(api, player) == 2


@pytest.mark.parametrize("rigging", [{"Test-Seed": "a"}, {"Test-Ends-On-Move": "4"}])
def test_a_rigged_game_says_so_and_counts_each_time(api, rigging):
    player = api.sign_up()
    for _ in range(2):
        assert api.turn(api.deal(player | rigging), count=52).json["rigged"] is True
    assert played(api, player) == 2


def test_a_seed_that_the_request_chose_is_not_rigged(api):
    assert "rigged" not in api.get(api.deal({"Test-Seed": "a"}, seed="b")).json


def test_a_game_in_progress_is_missing(api):
    player = api.sign_up()
    api.turn(api.deal(player, seed="begun", dealt_at=DEALT_AT))
    deliver(api, player, "caf\u00e9")
    assert api.missing(player, ["begun", "cafe\u0301", "never"]) == ["begun", "never"]


def test_a_user_who_has_never_played_lacks_every_seed(api):
    assert api.missing(user(), ["a"]) == ["a"]


def test_a_forgotten_result_is_not_called_missing(api, store):
    player = api.sign_up()
    seeds = key(SEEDS, player_id_of(player))
    deliver(api, player, "forgotten")
    store.client.append(seeds, random.Random(1).randbytes(8 * 1998))
    assert api.missing(player, ["lost early", "forgotten"]) == ["lost early"]
    deliver(api, player, "kept")
    deliver(api, player, "newest")
    assert store.client.strlen(seeds) == 8 * 2000
    assert api.missing(player, ["forgotten", "kept", "lost"]) == ["lost"]


def test_the_seeds_last_as_long_as_the_player(api, store):
    player = api.sign_up()
    seeds = key(SEEDS, player_id_of(player))
    deliver(api, player, "a")
    store.client.expire(seeds, 60)
    api.deal_daily(player)
    assert store.client.ttl(seeds) > 399 * 24 * 60 * 60


@pytest.mark.parametrize("seeds", [["a"] * 201, [1], [""], "a"])
def test_bad_seeds_are_refused(api, seeds):
    refused = api.post("/v1/players/me/missing", headers=api.sign_up(), json={"seeds": seeds})
    assert problem(refused) == (422, "invalid_request")


@pytest.mark.parametrize(("deal", "counts"), [({}, True), ({"seed": "clock"}, None)])
def test_a_game_says_whether_it_counts(api, deal, counts):
    game = api.post("/v1/games?upcoming=true", json=deal, headers=api.sign_up()).json
    assert game.get("counts") is counts
