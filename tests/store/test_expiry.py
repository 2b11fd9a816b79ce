"""Every name in Redis expires, and only the right requests put that off."""

import pytest

from clock_solitaire.store.names import DAILY, GAME, LIMIT, RECEIPTS, key
from tests.support.api import (
    api_for,
    at,
    creation_receipt_of,
    id_of,
    key_of,
    keyed,
    player_id_of,
    problem,
)

pytestmark = pytest.mark.each_redis

DAY = 24 * 60 * 60


@pytest.fixture
def ttl(store):
    """Compares a name's remaining life, allowing for the time that the test has taken."""
    return lambda name: pytest.approx(store.client.ttl(name), abs=20)


def test_only_a_change_puts_off_a_games_expiry_and_it_goes_by_the_real_clock(api, store, ttl):
    game = api.deal(at("2001-01-01T00:00:00Z"))
    game_key = key(GAME, id_of(game))
    assert ttl(game_key) == 30 * DAY
    for change in (api.turn, api.undo):
        store.client.expire(game_key, 100)
        api.get(game)
        api.turn(game, {"If-Match": "9"})
        assert ttl(game_key) == 100
        change(game)
        assert ttl(game_key) == 30 * DAY
    store.client.expire(game_key, 0)
    assert problem(api.get(game)) == (404, "game_not_found")


def test_the_operator_sets_how_long_games_are_kept(store, ttl):
    created = api_for(store.url, game_ttl=90).post("/v1/games", headers=at("2027-01-05T09:00:00Z"))
    assert created.json["expires_at"] == "2027-01-05T09:01:30Z"
    assert ttl(key(GAME, created.json["id"])) == 90


@pytest.mark.parametrize(("game_ttl", "kept"), [(30 * DAY, DAY), (900, 900)])
def test_a_receipt_lasts_a_day_or_as_long_as_its_game(store, ttl, game_ttl, kept):
    api = api_for(store.url, game_ttl=game_ttl)
    headers = keyed()
    game = api.deal(headers)
    api.turn(game, headers)
    creation = creation_receipt_of(headers)
    moves = key(RECEIPTS, id_of(game))
    assert ttl(creation) == kept
    assert ttl(moves) == kept
    store.client.expire(creation, 100)
    api.deal(headers)
    api.turn(game, headers)
    assert ttl(creation) == 100
    assert ttl(moves) == kept


def test_a_players_daily_is_found_for_as_long_as_its_game_is_kept(api, store, ttl):
    player = api.sign_up()
    game = api.deal_daily(player, date="2000-01-03")
    daily = key(DAILY, player_id_of(player), 2)
    assert ttl(daily) == 30 * DAY
    store.client.expire(daily, 100)
    api.turn(game)
    assert ttl(daily) == 30 * DAY


def test_dealing_or_playing_keeps_a_player_for_400_days(api, store, ttl):
    player = api.sign_up()
    assert ttl(key_of(player)) == 400 * DAY
    game = api.deal(player)
    for act in (lambda: api.deal(player), lambda: api.turn(game), lambda: api.undo(game)):
        store.client.expire(key_of(player), 100)
        api.record(player)
        assert ttl(key_of(player)) == 100
        act()
        assert ttl(key_of(player)) == 400 * DAY


def test_a_player_lasts_as_long_as_a_game_that_is_kept_for_longer(store, ttl):
    api = api_for(store.url, game_ttl=900 * DAY)
    player = api.sign_up()
    game = api.deal(player)
    assert ttl(key_of(player)) == 900 * DAY
    api.turn(game)
    assert ttl(key_of(player)) == 900 * DAY


def test_the_rate_limits_window_opens_with_the_first_request_and_is_not_renewed(store, ttl):
    api = api_for(store.url, test_mode=False)
    window = LIMIT % "192.0.2.7"
    api.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    api.deal()
    assert ttl(window) == 60
    store.client.expire(window, 25)
    assert int(api.post("/v1/games").headers["RateLimit"].split("t=")[1]) <= 25
    assert ttl(window) == 25


def test_nothing_is_kept_for_ever(api, store):
    for master in store.masters:
        master("FLUSHALL")
    api.turn(api.deal_daily(api.sign_up() | keyed()), keyed(), count=52)
    api.get("/readyz")
    kept = [master("TTL", name) for master in store.masters for name in master("KEYS", "*")]
    assert len(kept) >= 5
    assert -1 not in kept
