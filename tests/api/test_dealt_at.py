"""Games that a device dealt itself, and delivers later."""

import pytest

from tests.support.api import at, keyed, problem

pytestmark = pytest.mark.each_redis

NOW = at("2027-01-20T09:00:00Z")
FIFTH = {"date": "2027-01-05"}
ON_TIME = "2027-01-06T11:59:59Z"
LATE = "2027-01-06T12:00:00Z"


@pytest.fixture
def player(api):
    return api.sign_up() | NOW


def daily_tally(api, player):
    daily = api.record(player)["daily"]
    return daily["finished_dates"], daily["streak_dates"]


@pytest.mark.parametrize("mode", ["random", "winnable"])
def test_a_seeded_game_counts_only_with_dealt_at(api, player, mode):
    api.turn(api.deal(player, mode=mode, seed="a"), count=52)
    assert api.record(player)[mode]["played"] == 0
    api.turn(api.deal(player, mode=mode, seed="a", dealt_at=ON_TIME), count=52)
    assert api.record(player)[mode]["played"] == 1


def test_a_scenarios_rigging_leaves_the_devices_deal_alone(api, player):
    game = api.deal(player | {"Test-Ends-On-Move": "4"}, seed="clock", dealt_at=ON_TIME)
    assert api.turn(game, count=52).json["move_count"] == 38


@pytest.mark.parametrize(
    ("dealt_at", "created_at"),
    [
        ("2027-01-05T18:30:00.250+09:00", "2027-01-05T09:30:00Z"),
        ("2026-11-21T09:00:00Z", "2026-11-21T09:00:00Z"),
        ("2026-11-21T08:59:59Z", "2027-01-20T09:00:00Z"),
        ("2027-01-20T09:00:01Z", "2027-01-20T09:00:00Z"),
        ("1970-01-01T00:00:00Z", "2027-01-20T09:00:00Z"),
    ],
)
def test_it_becomes_created_at_unless_it_is_out_of_range(api, player, dealt_at, created_at):
    game = api.get(api.deal(player, seed="a", dealt_at=dealt_at)).json
    assert game["created_at"] == created_at
    assert game["expires_at"] == "2027-02-19T09:00:00Z"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/games", {"dealt_at": ON_TIME}),
        ("/v1/games", {"dealt_at": ON_TIME, "seed": "a", "ends_on_move": 52}),
        ("/v1/games", {"dealt_at": "2027-01-05T09:30:00", "seed": "a"}),
        ("/v1/games", {"dealt_at": 1_800_000_000, "seed": "a"}),
        ("/v1/daily/games", {"dealt_at": ON_TIME}),
    ],
)
def test_a_bad_use_is_refused(api, player, path, body):
    [error] = api.post(path, json=body, headers=player).json["errors"]
    assert error["field"] == "dealt_at"


def test_a_date_that_is_not_open_is_still_refused(api, player):
    body = {"date": "2027-01-22", "dealt_at": "2027-01-22T09:00:00Z"}
    refused = api.post("/v1/daily/games", json=body, headers=player)
    assert problem(refused) == (422, "daily_not_open")


@pytest.mark.parametrize(("dealt_at", "streak_dates"), [(ON_TIME, ["2027-01-05"]), (LATE, [])])
def test_it_decides_whether_a_daily_is_on_time(api, player, dealt_at, streak_dates):
    api.turn(api.deal_daily(player, **FIFTH, dealt_at=dealt_at), count=52)
    assert daily_tally(api, player) == (["2027-01-05"], streak_dates)


@pytest.mark.parametrize("times", [(ON_TIME, LATE), (LATE, ON_TIME)])
@pytest.mark.parametrize("first_game", ["begun", "finished", "finished and expired"])
def test_the_earlier_deal_decides_and_the_date_counts_once(api, player, times, first_game):
    first = api.deal_daily(player, **FIFTH, dealt_at=times[0])
    api.turn(first, guess=1)
    if first_game != "begun":
        api.turn(first, count=52)
    if first_game == "finished and expired":
        api.delete(first)
    body = FIFTH | {"dealt_at": times[1]}
    second = api.post("/v1/daily/games", json=body, headers=player | keyed()).headers["Location"]
    api.turn(second, count=52)
    assert daily_tally(api, player) == (["2027-01-05"], ["2027-01-05"])
    assert api.record(player)["guesses"]["made"] == 1


def test_an_earlier_deal_keeps_the_games_progress_and_marks_a_finished_date_at_once(api, player):
    game = api.deal_daily(player, **FIFTH)
    before = api.turn(game, count=52, guess_each=[7] * 52, took_ms=900).json
    found = api.post("/v1/daily/games", json=FIFTH | {"dealt_at": ON_TIME}, headers=player)
    assert found.json == before | {"created_at": ON_TIME, "on_time": True}
    assert api.get(game).json == found.json
    assert daily_tally(api, player) == (["2027-01-05"], ["2027-01-05"])


def test_the_seed_comes_with_the_upcoming_moves_and_not_otherwise(api):
    game = api.deal(seed="clock")
    assert api.get(f"{game}?upcoming=true").json["deal_seed"] == "clock"
    assert "clock" not in api.get(game).text
