"""A game that was played with no connection, and is sent afterwards."""

import pytest

from tests.support.api import at, keyed, problem

pytestmark = pytest.mark.each_redis


def test_a_daily_with_52_guesses_is_two_requests_and_a_replay_adds_nothing(api):
    player = api.sign_up()
    dealt = api.post("/v1/daily/games?upcoming=true", headers=player | at("2027-01-05T23:50:00Z"))
    guesses = [move["to_pile"] for move in dealt.json["upcoming"]]
    guesses[7] = guesses[7] % 13 + 1
    later = keyed() | at("2027-01-06T20:00:00Z")
    for _ in range(2):
        game = dealt.headers["Location"]
        end = api.turn(game, later, count=52, guess_each=guesses, took_ms=95_000).json
        record = api.record(player | later)
        assert end["status"] == "won"
        assert end["elapsed_ms"] == 95_000
        assert end["on_time"] is True
        assert end["guesses"] == record["guesses"] == {"made": 52, "correct": 51}
        assert record["daily"]["current_streak"] == 1


def test_upcoming_adds_both_lists_and_is_no_part_of_a_key(api):
    headers = keyed()
    game = api.deal(headers, seed="clock")
    api.turn(game, count=3)
    lists = api.get(f"{game}/moves?upcoming=true").json
    seed = {"deal_seed": "clock"}
    assert api.get(f"{game}?upcoming=true").json == api.get(game).json | lists | seed
    assert not lists.keys() & api.get(f"{game}?upcoming=false").json.keys()
    replay = api.post("/v1/games?upcoming=true", headers=headers, json={"seed": "clock"})
    assert replay.headers["Idempotent-Replayed"]
    assert replay.json["moves"] == []
    assert len(replay.json["upcoming"]) == 38
    assert problem(api.post("/v1/games?upcoming=1")) == (422, "invalid_request")


def test_each_guess_is_recorded_as_a_single_one_would_be(api):
    game = api.deal(ends_on_move=6)
    api.turn(game, count=2, guess_each=[1, 0])
    api.undo(game, count=2)
    api.turn(game, count=8, guess_each=[2, 3, 4, 0, 0, 5, 6, 7])
    moves = api.get(f"{game}/moves").json["moves"]
    assert [move.get("guess") for move in moves] == [1, None, 4, None, None, 5]
    assert api.get(game).json["guesses"]["made"] == 3


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"guess_each": [1, 2]}, "guess_each"),
        ({"count": 3, "guess_each": [1, 2]}, "guess_each"),
        ({"guess": 1, "guess_each": [1]}, "guess_each"),
        ({"count": 2, "guess_each": [1, 14]}, "guess_each.1"),
        ({"guess_each": [None]}, "guess_each.0"),
        ({"guess_each": "1"}, "guess_each"),
        ({"took_ms": -1}, "took_ms"),
    ],
)
def test_guesses_that_do_not_fit_are_refused(api, body, field):
    [error] = api.turn(api.deal(), **body).json["errors"]
    assert error["field"] == field


def test_the_apps_time_replaces_the_services_up_to_a_minute_a_move(api):
    game = api.deal(ends_on_move=5)
    now = at("2027-01-05T09:00:00Z")
    steps = [
        api.turn(game, now, took_ms=700),
        api.turn(game, at("2027-01-05T09:00:30Z"), took_ms=0),
        api.turn(game, now, count=52, took_ms=10**9),
        api.undo(game, now, count=2, took_ms=120_001),
        api.undo(game, at("2027-01-05T09:00:01Z")),
    ]
    assert [step.json["elapsed_ms"] for step in steps] == [700, 700, 180_700, 300_700, 301_700]


def test_a_daily_says_until_when_and_whether_it_counts(api):
    player = api.sign_up()
    daily = api.get("/v1/daily?date=2027-01-05&tz=Asia/Tokyo", headers=at("2027-01-06T00:00:00Z"))
    assert daily.json["streak_until"] == "2027-01-06T12:00:00Z"
    for date, now, on_time in [("05", "06T11:59:59.9", True), ("06", "07T12:00:00", False)]:
        game = api.deal_daily(player | at(f"2027-01-{now}Z"), date=f"2027-01-{date}")
        assert api.turn(game, count=52).json["on_time"] is on_time
    record = api.record(player)["daily"]
    assert len(record["finished_dates"]) == 2
    assert record["streak_dates"] == ["2027-01-05"]
    assert "on_time" not in api.get(api.deal()).json


def test_a_stale_delete_keeps_the_game(api):
    game = api.deal()
    now = api.turn(game).json
    stale = api.delete(game, headers={"If-Match": '"0"'})
    assert problem(stale) == (412, "version_mismatch")
    assert stale.json["game"] == now
    assert api.get(game).json == now
