"""An app's users, who are players with no token."""

import re
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from clock_solitaire.store.names import PLAYER, USER, hashed_id, key, make_id
from tests.support.api import METRICS, add_app, api_for, id_of, keyed, problem, user

pytestmark = pytest.mark.each_redis

DAY = 24 * 60 * 60
ME = "/v1/players/me"


def user_key(player):
    return key(USER, hashed_id(f"test:bot {player['Clock-User']}"))


def test_a_user_reads_as_empty_until_their_first_game(api, store):
    player = user()
    assert api.record(player) == api.record(api.sign_up())
    assert api.get(f"{ME}/games", headers=player).json == {"games": []}
    assert "game_id" not in api.get("/v1/daily", headers=player).json
    assert api.delete(ME, headers=player).status_code == 204
    assert not store.client.exists(user_key(player))

    game = api.deal_daily(player)
    api.turn(game, count=52)
    assert api.record(player)["daily"]["current_streak"] == 1
    assert api.get("/v1/daily", headers=player).json["game_id"] == id_of(game)


def test_a_daily_that_is_not_open_makes_nobody_a_player(api, store):
    player = user()
    refused = api.post("/v1/daily/games", headers=player | keyed(), json={"date": "1999-01-01"})
    assert problem(refused) == (422, "daily_not_open")
    assert not store.client.exists(user_key(player))


def test_first_requests_at_once_make_one_player_and_one_daily(api):
    player = user()
    clients = [api.application.test_client() for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda c: c.post("/v1/daily/games", headers=player), clients))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
    assert len({answer.json["id"] for answer in answers}) == 1


def test_a_short_key_is_one_users_or_one_apps_and_ids_are_taken_exactly(api):
    callers = [user("a"), user("A"), user("a", app="other")]
    callers += [{"Clock-Key": "test_bot"}, {"Clock-Key": "test_other"}]
    games = [api.deal(caller | keyed("7")) for caller in callers]
    assert [api.deal(caller | keyed("7")) for caller in callers] == games
    assert len(set(games)) == 5
    api.turn(games[0], keyed("8"), count=52)
    assert api.turn(games[0], keyed("8"), count=52).json["version"] == 1
    assert [api.record(caller)["random"]["played"] for caller in callers[:3]] == [1, 0, 0]


def test_a_deleted_user_starts_afresh(api, store):
    player = user()
    unlisted = api.deal(player | keyed("1"))
    daily = api.deal_daily(player)
    for _ in range(50):
        api.deal(player)
    assert api.delete(ME, headers=player).status_code == 204
    assert not store.client.exists(user_key(player))
    assert api.deal(player | keyed("1")) != unlisted
    assert api.deal_daily(player) != daily
    for old in (unlisted, daily):
        assert api.turn(old, count=52).status_code == 404
    assert api.record(player) == api.record(user()) | {"deleted_at": ANY}


def test_a_user_who_is_deleted_in_mid_request_meets_no_401(store, monkeypatch):
    api = api_for(store.url)
    player = user()
    players = api.application.players

    def delete_after(step):
        def then_delete(*args):
            monkeypatch.undo()
            player_id = getattr(players, step)(*args)
            players.delete(player_id, now=0)
            return player_id

        monkeypatch.setattr(players, step, then_delete)

    api.deal(player)  # so that the worker remembers a player who is then gone
    api.delete(ME, headers=player)
    delete_after("enrol")
    api.turn(api.deal(player), count=52)
    assert api.record(player)["random"]["played"] == 1
    delete_after("of_user")
    assert api.record(player)["random"]["played"] == 0


def test_a_user_is_kept_for_as_long_as_their_player(api, store):
    player = user()
    game = api.deal(player)
    for act in (lambda: None, lambda: api.turn(game), lambda: api.deal(player)):
        act()
        assert store.client.ttl(user_key(player)) == pytest.approx(400 * DAY, abs=60)
        store.client.expire(user_key(player), 100)
    store.client.delete(key(PLAYER, store.client.get(user_key(player)).decode()))
    api.deal(player)
    assert len(api.get(f"{ME}/games", headers=player).json["games"]) == 1


@pytest.mark.parametrize("is_enrolled_again", [False, True])
def test_a_user_whose_name_was_evicted_is_dealt_a_game_that_they_can_list(
    api, store, is_enrolled_again
):
    player = user()
    api.deal(player)
    store.client.delete(user_key(player))
    if is_enrolled_again:  # as by another worker
        user_id = hashed_id(f"test:bot {player['Clock-User']}")
        api.application.players.enrol(user_id, make_id(bytes(32), beside=user_id))
    game = api.deal(player)
    listed = api.get(f"{ME}/games", headers=player).json["games"]
    assert [each["id"] for each in listed] == [id_of(game)]


def test_a_user_who_is_enrolled_but_never_dealt_a_game_expires(api, store):
    user_id = hashed_id("enrolled just before a crash")
    player_id = api.application.players.enrol(user_id, make_id(bytes(32), beside=user_id))
    assert store.client.ttl(key(USER, user_id)) == pytest.approx(400 * DAY, abs=60)
    assert store.client.ttl(key(PLAYER, player_id)) == pytest.approx(400 * DAY, abs=60)


def test_no_app_key_or_user_id_is_stored_logged_counted_or_repeated(store, capsys):
    api = api_for(store.url, test_mode=False)
    player = add_app(store.url, "discreet") | {"Clock-User": "user-31415"}
    api.turn(api.deal_daily(player | keyed("1")), count=52)
    refused = [
        api.post("/v1/players", headers=player),
        api.get(ME, headers=player | {"Clock-Key": player["Clock-Key"] + "x"}),
        api.get(ME, headers=player | {"Clock-User": "user-31415 "}),
    ]
    assert [problem(answer)[0] for answer in refused] == [400, 401, 400]
    seen = "".join(answer.text for answer in [*refused, api.get("/metrics", headers=METRICS)])
    seen += capsys.readouterr().err
    assert '"app":"discreet"' in seen
    assert re.search(r'clock_app_games_created_total{app="discreet"} [1-9]', seen)
    for master in store.masters:
        master("CONFIG", "SET", "rdbcompression", "no")
        master("SAVE")
        seen += (master.folder / "dump.rdb").read_text("latin-1")
    assert [secret for secret in player.values() if secret in seen] == []


def test_with_a_prefix_every_name_has_it_and_services_do_not_meet(store):
    def names():
        return {name for master in store.masters for name in master("KEYS", "*")}

    before = names()
    prefix = "it's%s\\:"
    api = api_for(store.url, test_mode=False, redis_prefix=prefix)
    player = add_app(store.url, "bot", prefix=prefix) | {"Clock-User": "1"}
    game = api.deal_daily(player | keyed())
    api.turn(game, keyed(), count=52)
    assert api.get("/v1/daily", headers=player).json["game_id"] == id_of(game)
    assert len(api.get(f"{ME}/games", headers=player).json["games"]) == 1
    assert api.record(player)["daily"]["played"] == 1
    assert api.get("/readyz").status_code == 200
    assert api_for(store.url).get(game).status_code == 404
    assert {name[: len(prefix)] for name in names() - before} == {prefix.encode()}
    api.delete(ME, headers=player)
    assert api.get(game).status_code == 404
