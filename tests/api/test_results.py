"""A group's results."""

import uuid
from datetime import date
from textwrap import wrap

import pytest

from clock_solitaire.store.names import GAME, PLAYER, USER, hashed_id, key
from clock_solitaire.store.records import day_number
from tests.support.api import add_app, api_for, at, id_of, problem, user

pytestmark = pytest.mark.each_redis

ROUTE = "/v1/daily/results"
NOON = at("2027-01-05T12:00:00Z")


@pytest.fixture
def app():
    return uuid.uuid4().hex


def ask(api, app, users, time=NOON, **body):
    headers = {"Clock-Key": f"test_{app}"} | time
    return api.post(ROUTE, headers=headers, json={"users": users, **body})


def test_each_user_has_a_result_in_the_order_asked(api, app):
    api.turn(api.deal_daily(user("winner", app) | NOON), count=52, took_ms=9000)
    api.turn(api.deal_daily(user("begun", app) | at("2027-01-04T12:00:00Z")), count=52)
    game = api.deal_daily(user("begun", app) | NOON)
    first_home = api.get(f"{game}?upcoming=true").json["upcoming"][0]["to_pile"]
    api.turn(game, count=2, guess_each=[first_home, 0], took_ms=500)
    api.deal_daily(user("stranger", app="another") | NOON)

    answer = ask(api, app, ["stranger", "winner", "begun"])
    assert answer.json["date"] == "2027-01-05"
    stranger, winner, begun = answer.json["results"]
    assert stranger == {"user": "stranger", "status": "unplayed", "current_streak": 0}
    assert winner == {
        "user": "winner",
        "status": "won",
        "move_count": 52,
        "elapsed_ms": 9000,
        "guesses": {"made": 0, "correct": 0},
        "on_time": True,
        "current_streak": 1,
    }
    assert begun == {
        "user": "begun",
        "status": "playing",
        "move_count": 2,
        "elapsed_ms": 500,
        "guesses": {"made": 1, "correct": 1},
        "on_time": True,
        "current_streak": 1,
        "at_stake": {"streak": 1, "date": "2027-01-05"},
    }
    assert id_of(game)[3:] not in answer.text


def test_a_win_outlives_its_game(api, app, store):
    game = api.deal_daily(user("a", app) | NOON, date="2020-02-02")
    assert ask(api, app, ["a"], date="2020-02-02").json["results"][0]["on_time"] is False
    api.turn(game, count=52)
    store.client.delete(key(GAME, id_of(game)))
    [result] = ask(api, app, ["a"], date="2020-02-02").json["results"]
    assert result == {"user": "a", "status": "won", "on_time": False, "current_streak": 0}


def test_the_zone_says_which_date_is_today(api, app):
    assert ask(api, app, ["a"], tz="+14:00").json["date"] == "2027-01-06"
    assert problem(ask(api, app, ["a"], date="2027-01-07")) == (422, "daily_not_open")


def test_a_hundred_of_the_longest_ids_are_each_found_on_their_server(api, app, store):
    users = [f"{number:03}".ljust(512, '"') for number in range(100)]
    for count, name in enumerate(users[:40], 1):
        api.turn(api.deal_daily(user(name, app) | NOON), count=count)
    for master in store.masters:
        master("SCRIPT", "FLUSH")
    for _ in ("without the script", "with it"):
        results = ask(api, app, users).json["results"]
        assert [each.get("move_count") for each in results] == [*range(1, 41), *[None] * 60]


@pytest.mark.parametrize("number", [7, -(2**63), 2**64 - 1])
def test_an_integer_is_the_same_user_as_its_digits(api, app, number):
    api.deal_daily(user(str(number), app) | NOON)
    results = ask(api, app, [number, str(number)]).json["results"]
    assert [each["user"] for each in results] == [number, str(number)]
    assert [each["status"] for each in results] == ["playing"] * 2


@pytest.mark.parametrize(
    "users",
    [None, [], "a", ["a"] * 101, ["a b"], [""], ["u" * 513], [True], [1.5], [2**64], [None]],
)
def test_bad_users_are_refused(api, app, users):
    refused = ask(api, app, users)
    assert problem(refused) == (422, "invalid_request")
    assert refused.json["errors"][0]["field"] == "users"


def test_it_needs_a_body_of_bounded_size(api):
    app_key = {"Clock-Key": "test_bot"}
    assert problem(api.post(ROUTE, headers=app_key)) == (422, "invalid_request")
    assert "128 KiB" in api.post(ROUTE, headers=app_key, json={"users": "u" * 2**17}).json["detail"]


def test_it_needs_an_app_key(api):
    for headers in ({}, api.sign_up(), {"Clock-Key": "unknown"}):
        refused = api.post(ROUTE, headers=headers, json={"users": ["a"]})
        assert problem(refused) == (401, "unauthorized")


def test_it_stores_nothing_and_spends_no_quota(store, app):
    def names():
        return {name for master in store.masters for name in master("KEYS", "*")}

    api = api_for(store.url, test_mode=False)
    headers = add_app(store.url, app, quota=1)
    before = names()
    for _ in range(2):
        assert api.post(ROUTE, headers=headers, json={"users": ["new"]}).status_code == 200
    assert names() <= before


@pytest.mark.parametrize("streak", [1, 64, 200])
@pytest.mark.parametrize("today", ["2027-01-05", "2026-12-26", "2026-12-27", "2026-12-28"])
def test_a_long_history_gives_the_streak_that_the_record_gives(api, app, store, streak, today):
    """A page of the calendar begins on 2026-12-26."""
    now = at(f"{today}T12:00:00Z")
    api.deal(user("a", app))
    player = key(PLAYER, store.client.get(key(USER, hashed_id(f"test:{app} a"))).decode())
    days = day_number(date.fromisoformat(today))
    marks = ("S" * 300 + "L" + "S" * streak).rjust(days, ".")
    for number, page in enumerate(wrap(marks, 64)):
        store.client.hset(player, f"days:{number}", page.ljust(64, "."))
    [result] = ask(api, app, ["a"], now).json["results"]
    assert result["current_streak"] == streak
    assert result["at_stake"] == api.record(user("a", app) | now)["daily"]["at_stake"]
