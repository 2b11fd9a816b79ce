"""Why a token fails, restoring a guest who was lost, and what a deletion leaves behind."""

import pytest

from clock_solitaire.store.names import DELETED, key
from tests.support.api import add_app, api_for, at, key_of, player_id_of, problem, reason, user

pytestmark = pytest.mark.each_redis

ME = "/v1/players/me"
ROUTES = [
    ("GET", ME),
    ("DELETE", ME),
    ("GET", f"{ME}/games"),
    ("POST", f"{ME}/missing"),
    ("GET", "/v1/daily"),
    ("POST", "/v1/daily/games"),
    ("POST", "/v1/games"),
]


def guest_who_is(fate, api, store):
    guest = api.sign_up()
    if fate == "unknown":
        store.client.delete(key_of(guest))
    elif fate == "deleted":
        api.delete(ME, headers=guest)
    else:
        api.merge(guest, into=user())
    return guest


@pytest.mark.parametrize("fate", ["unknown", "deleted", "merged"])
def test_every_route_says_why_a_guests_token_fails(api, store, fate):
    guest = guest_who_is(fate, api, store)
    for method, path in ROUTES:
        assert reason(api.open(path, method=method, headers=guest)) == fate
    assert reason(api.merge(api.sign_up(), into=guest)) == fate


def test_a_lost_guest_is_restored_once_and_keeps_their_token(api, store):
    guest = guest_who_is("unknown", api, store)
    assert api.put(ME, headers=guest).status_code == 201
    api.turn(api.deal_daily(guest), count=52)
    again = api.put(ME, headers=guest)
    assert again.status_code == 200
    assert again.json["daily"]["played"] == 1


def test_seeds_that_outlived_their_player_do_not_hide_a_loss(api, store):
    guest = api.sign_up()
    seed = api.turn(api.deal(guest), count=52).json["seed"]
    store.client.delete(key_of(guest))
    api.put(ME, headers=guest)
    assert api.missing(guest, [seed]) == [seed]


@pytest.mark.parametrize("fate", ["deleted", "merged"])
def test_a_guest_who_has_left_is_not_restored(api, store, fate):
    guest = guest_who_is(fate, api, store)
    assert reason(api.put(ME, headers=guest)) == fate
    assert not store.client.exists(key_of(guest))


def test_only_a_token_of_the_form_that_is_issued_is_restored(api):
    for token in ("short", "A" * 32, "0" * 33):
        assert reason(api.put(ME, headers={"Authorization": f"Bearer {token}"})) == "unknown"
    assert reason(api.put(ME, headers=api.sign_in(user()))) == "unknown"


def test_restoring_needs_a_key_where_a_new_player_does(api, store):
    guest = guest_who_is("unknown", api, store)
    closed = api_for(store.url, require_key=True, test_mode=False)
    assert problem(closed.put(ME, headers=guest)) == (401, "unauthorized")
    assert closed.put(ME, headers=guest | add_app(store.url, "admits")).status_code == 201


def test_restoring_counts_against_the_rate_limit(api, store):
    limited = api_for(store.url, rate_limit=1, test_mode=False)
    limited.environ_base["REMOTE_ADDR"] = "192.0.2.39"
    assert problem(limited.put(ME, headers=limited.sign_up())) == (429, "rate_limited")


def test_a_user_token_says_whether_its_user_was_deleted(api):
    owner = user()
    revoked, kept = api.sign_in(owner), api.sign_in(owner)
    api.delete(f"{ME}/tokens", headers=revoked)
    assert reason(api.get(ME, headers=kept | at("2099-01-01T00:00:00Z"))) == "unknown"
    api.delete(ME, headers=owner)
    assert reason(api.get(ME, headers=revoked)) == "unknown"
    assert reason(api.delete(ME, headers=kept)) == "deleted"
    assert reason(api.get(ME, headers=kept)) == "deleted"


def test_another_users_token_changes_nothing(api):
    owner = user()
    token = api.sign_in(owner)
    for method, path in [*ROUTES, ("DELETE", f"{ME}/tokens")]:
        refused = api.open(path, method=method, headers=token | {"Clock-User": "another"})
        assert reason(refused) == "wrong_user"
    listed = api.get(f"{ME}/games", headers=token | {"Clock-User": owner["Clock-User"]})
    assert listed.json == {"games": []}


@pytest.mark.parametrize("by", ["app", "token"])
def test_a_deleted_users_record_has_the_time_also_after_they_come_back(api, by):
    owner = user() | at("2027-01-05T09:00:00Z")
    token = api.sign_in(owner) | at("2027-01-05T09:00:00Z")
    assert "deleted_at" not in api.record(token)
    api.delete(ME, headers=owner if by == "app" else token)
    assert api.record(owner)["deleted_at"] == "2027-01-05T09:00:00Z"
    token = api.sign_in(owner) | at("2027-01-05T10:00:00Z")
    assert api.record(token)["deleted_at"] == "2027-01-05T09:00:00Z"


def test_each_deletion_has_a_later_time_even_of_a_user_with_no_player(api):
    owner = user() | at("2027-01-05T09:00:00Z")
    api.delete(ME, headers=owner)
    api.delete(ME, headers=owner)
    assert api.record(owner)["deleted_at"] == "2027-01-05T09:00:01Z"


def test_a_deletion_leaves_only_its_time_for_as_long_as_the_player_would_have_lasted(store):
    api = api_for(store.url, game_ttl=10**9)
    player, guest = api.sign_up(), api.sign_up()
    for each in (player, guest):
        api.turn(api.deal(each), count=52)
    api.merge(guest, into=player)
    api.delete(ME, headers=player | at("2027-01-05T09:00:00Z"))
    note = key(DELETED, player_id_of(player))
    assert list(store.client.scan_iter(f"*{player_id_of(player)[3:]}*")) == [note.encode()]
    assert store.client.get(note) == b"1799139600"
    assert store.client.ttl(note) > 10**9 - 60
