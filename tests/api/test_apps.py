import time

import pytest

from clock_solitaire.store.apps import AppStore
from clock_solitaire.store.database import Database
from tests.support.api import add_app, api_for, problem, token_of, user

CREATIONS = ["/v1/games", "/v1/daily/games", "/v1/players"]
READS = ["/v1/daily", "/v1/players/me", "/v1/players/me/games"]


@pytest.fixture
def live(store):
    store.client.flushall()
    return api_for(store.url, test_mode=False, rate_limit=1)


def test_an_app_is_held_to_its_quota_and_not_its_address(live, store):
    app = add_app(store.url, "bot", quota=3)
    answers = [live.post(route, headers=app) for route in ("/v1/players", "/v1/games")]
    answers += [live.post("/v1/games", headers=app | {"Clock-User": name}) for name in "ab"]
    assert [answer.status_code for answer in answers] == [201, 201, 201, 429]
    assert answers[0].headers["RateLimit-Policy"] == '"create";q=3;w=60'
    assert "quota" in answers[3].json["detail"]
    assert live.post("/v1/games").status_code == 201
    usual = live.post("/v1/games", headers=add_app(store.url, "usual"))
    assert usual.headers["RateLimit"].startswith('"create";r=5999')
    assert "RateLimit" not in live.post("/v1/games", headers=add_app(store.url, "big", 0)).headers


def test_a_change_reaches_a_worker_within_5_seconds_and_users_outlive_keys(
    live, store, monkeypatch
):
    apps = AppStore(Database(store.url))
    old = add_app(store.url, "bot") | {"Clock-User": "1"}
    live.turn(live.deal(old), count=52)
    apps.revoke(old["Clock-Key"])
    monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 5)
    assert problem(live.get("/v1/players/me", headers=old)) == (401, "unauthorized")
    assert live.record(old | add_app(store.url, "bot"))["random"]["played"] == 1


def test_unknown_keys_are_not_remembered(store):
    apps = AppStore(Database(store.url))
    before = repr(vars(apps))
    assert {apps.find(f"unknown-{number}") for number in range(200)} == {None}
    assert repr(vars(apps)) == before


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Clock-Key": "unknown"}, (401, "unauthorized")),
        ({"Clock-Key": ""}, (401, "unauthorized")),
        ({"Clock-Key": "test_Bot"}, (401, "unauthorized")),
        ({"Clock-User": "1"}, (401, "unauthorized")),
        (user() | {"Authorization": "Bearer a"}, (400, "invalid_header")),
        *(
            (user() | {"Clock-User": n}, (400, "invalid_header"))
            for n in ("", "a b", "é", "u" * 513)
        ),
    ],
    ids=range(9),
)
def test_every_route_that_reads_a_token_refuses_alike(api, headers, expected):
    answers = [api.post(route, headers=headers) for route in CREATIONS[:2]]
    answers += [api.get(route, headers=headers) for route in READS]
    answers.append(api.delete("/v1/players/me", headers=headers))
    assert set(map(problem, answers)) == {expected}
    assert api.turn(api.deal(user("u" * 512)), headers).status_code == 200


def test_a_key_alone_is_no_player_and_a_user_gets_no_token(api):
    app = {"Clock-Key": "test_bot"}
    assert problem(api.get("/v1/players/me", headers=app)) == (401, "unauthorized")
    assert problem(api.post("/v1/players", headers=user())) == (400, "invalid_header")
    assert problem(api.post("/v1/players", headers={"Clock-Key": "x"})) == (401, "unauthorized")
    assert api.get("/v1/players/me", headers=app | api.sign_up()).status_code == 200


def test_a_test_key_works_only_in_test_mode_and_is_no_real_app(api, live, store):
    assert problem(live.post("/v1/games", headers=user("1"))) == (401, "unauthorized")
    real = add_app(store.url, "bot", quota=1) | {"Clock-User": "1"}
    assert len({api.deal_daily(real), api.deal_daily(user("1")), api.deal(real)}) == 3


def test_require_key_deals_only_to_apps_and_the_players_that_they_made(store):
    api = api_for(store.url, require_key=True)
    app = {"Clock-Key": "test_bot"}
    for route in CREATIONS:
        assert problem(api.post(route)) == (401, "unauthorized")
        assert api.post(route, headers=app).status_code == 201
    player = {"Authorization": f"Bearer {api.post('/v1/players', headers=app).json['token']}"}
    assert [api.post(route, headers=player).status_code for route in CREATIONS] == [201, 201, 401]
    assert api.turn(api.deal(app)).status_code == api.get("/v1/daily").status_code == 200


def test_apps_from_a_newer_release_are_left_alone(live, store):
    app = add_app(store.url, "bot")
    store.client.hset("apps", "format", "2")
    assert problem(live.post("/v1/games", headers=app)) == (500, "internal_error")
    store.client.delete("apps")


def as_sent(text):
    return text.encode().decode("latin-1")


@pytest.mark.parametrize("quoted", ['"{}"', "'{}'", "\u201c{}\u201d"])
def test_a_secret_may_be_pasted_with_its_quotes(api, quoted):
    player = api.sign_up()
    api.deal(player)
    token = token_of(player)
    for header in (f"Bearer {quoted.format(token)}", quoted.format(f"Bearer {token}")):
        listed = api.get("/v1/players/me/games", headers={"Authorization": as_sent(header)})
        assert len(listed.json["games"]) == 1
    app = {"Clock-Key": as_sent(quoted.format("test_bot"))}
    assert api.post("/v1/games", headers=app).status_code == 201


@pytest.mark.parametrize("invisible", [as_sent("\u200b"), as_sent("\ufeff"), "\xa0"])
def test_a_secret_with_an_invisible_character_is_told_so(api, invisible):
    for headers in (
        {"Clock-Key": f"test_{invisible}"},
        {"Authorization": f"Bearer 01234{invisible}"},
    ):
        refused = api.post("/v1/games", headers=headers)
        assert problem(refused) == (401, "unauthorized")
        assert "invisible or stray character, at place 6" in refused.json["detail"]


@pytest.mark.parametrize("login", ["Basic YTpi", "basic YTpi", "Negotiate YTpi"])
def test_a_proxys_login_is_ignored(api, login):
    proxy = {"Authorization": login}
    assert api.post("/v1/games", headers=proxy).status_code == 201
    assert api.post("/v1/daily/games", headers=proxy | user()).status_code == 201
    assert problem(api.get("/v1/players/me", headers=proxy)) == (401, "unauthorized")


def test_a_bad_app_key_is_not_called_a_player(api):
    refused = api.post("/v1/games", headers={"Clock-Key": "unknown"})
    assert refused.json["title"] == "Token or key not accepted"
