"""User tokens: what each stands for, and each way in which one ends."""

import uuid

import pytest

from clock_solitaire.store import apps
from clock_solitaire.store.database import Database
from tests.support.api import add_app, api_for, at, problem, token_of, user

pytestmark = pytest.mark.each_redis

ME = "/v1/players/me"
TOKENS = f"{ME}/tokens"
UNKNOWN = (401, "unauthorized")


def works(api, token):
    return api.get(ME, headers=token).status_code == 200


def test_a_token_stands_for_its_user_and_for_nobody_else(api):
    name = str(uuid.uuid4())
    owner, neighbour, namesake = user(name), user(), user(name, app="other")
    token = api.sign_in(owner)
    game = api.deal_daily(token)
    api.turn(game, count=52)
    assert api.record(owner) == api.record(token)
    assert api.record(token)["daily"]["current_streak"] == 1
    assert api.post("/v1/daily/games", headers=owner).headers["Location"] == game
    for other in (neighbour, namesake):
        assert api.record(api.sign_in(other))["daily"]["played"] == 0
    assert problem(api.get(ME, headers=token | {"Clock-Key": "test_other"})) == UNKNOWN


def test_a_token_deals_where_a_key_is_required(store):
    api = api_for(store.url, require_key=True, test_mode=False)
    token = api.sign_in(add_app(store.url, "portal") | {"Clock-User": "1"})
    assert api.post("/v1/games", headers=token).status_code == 201
    assert problem(api.post("/v1/players", headers=token)) == UNKNOWN


def test_a_token_cannot_make_tokens_or_read_a_groups_results(api):
    token = api.sign_in(user())
    assert problem(api.post(TOKENS, headers=token)) == UNKNOWN
    assert problem(api.post("/v1/daily/results", headers=token, json={"users": [1]})) == UNKNOWN


@pytest.mark.parametrize("method", ["POST", "DELETE"])
def test_the_routes_need_a_user(api, method):
    for caller in ({}, {"Clock-Key": "test_bot"}, api.sign_up()):
        assert problem(api.open(TOKENS, method=method, headers=caller)) == UNKNOWN


@pytest.mark.parametrize(
    ("body", "last_second", "expires_at"),
    [
        ({}, "2027-01-06T08:59:59Z", "2027-01-06T09:00:00Z"),
        ({"expires_in": 60}, "2027-01-05T09:00:59Z", "2027-01-05T09:01:00Z"),
    ],
)
def test_a_token_expires(api, body, last_second, expires_at):
    made = api.post(TOKENS, headers=user() | at("2027-01-05T09:00:00Z"), json=body).json
    token = {"Authorization": f"Bearer {made['token']}"}
    assert made["expires_at"] == expires_at
    assert works(api, token | at(last_second))
    assert not works(api, token | at(expires_at))


@pytest.mark.parametrize("seconds", [59, 30 * 24 * 60 * 60 + 1])
def test_a_lifetime_out_of_range_is_refused(api, seconds):
    refused = api.post(TOKENS, headers=user(), json={"expires_in": seconds})
    assert problem(refused) == (422, "invalid_request")


def test_a_token_revokes_only_itself_and_the_app_revokes_all(api):
    owner = user()
    phone, laptop, neighbours = api.sign_in(owner), api.sign_in(owner), api.sign_in(user())
    assert api.delete(TOKENS, headers=phone).status_code == 204
    assert not works(api, phone)
    assert works(api, laptop)
    assert api.delete(TOKENS, headers=owner).status_code == 204
    assert not works(api, laptop)
    assert works(api, neighbours)
    assert works(api, api.sign_in(owner))


@pytest.mark.parametrize("by_itself", [False, True])
def test_a_token_ends_with_its_user_and_does_not_reach_the_new_record(api, by_itself):
    owner = user()
    old = api.sign_in(owner)
    api.turn(api.deal_daily(old), count=52)
    assert token_of(api.sign_in(owner))[:16] == token_of(old)[:16]
    api.delete(ME, headers=old if by_itself else owner)
    new = api.sign_in(owner)
    assert not works(api, old)
    assert api.record(new)["daily"]["played"] == 0
    assert token_of(new)[:16] != token_of(old)[:16]


def test_a_token_ends_with_the_key_that_made_it(api, store, monkeypatch):
    monkeypatch.setattr(apps, "_TRUSTED_SECONDS", 0)
    keys = [add_app(store.url, "rotating") for _ in range(2)]
    old, new = (api.sign_in(key | {"Clock-User": "1"}) for key in keys)
    apps.AppStore(Database(store.url)).revoke(keys[0]["Clock-Key"])
    assert not works(api, old)
    assert works(api, new)


def test_making_a_token_counts_against_the_quota(store):
    api = api_for(store.url, test_mode=False)
    owner = add_app(store.url, f"small-{uuid.uuid4().hex}"[:20], quota=1) | {"Clock-User": "1"}
    api.sign_in(owner)
    assert problem(api.post(TOKENS, headers=owner)) == (429, "rate_limited")


def test_a_test_apps_token_works_only_in_test_mode(api, store):
    assert not works(api_for(store.url, test_mode=False), api.sign_in(user()))


def test_a_token_is_not_stored_logged_or_journalled(api, store, capsys):
    scenario = api.post("/test/scenarios").json
    token = api.sign_in(user())
    secret = token_of(token)[16:]
    other = api.sign_in(user())
    api.post(f"{scenario['path']}/v1/games?t={token_of(token)}", headers=token)
    api.post(f"{scenario['path']}{ME}/merge", headers=other, json={"token": token_of(token)})
    names = list(store.client.scan_iter("t:*"))
    assert names
    assert secret not in repr([(name, store.client.get(name)) for name in names])
    assert secret not in api.get(f"/test/scenarios/{scenario['id']}/requests").text
    assert secret not in capsys.readouterr().err
