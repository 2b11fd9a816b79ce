"""A streak at stake, and finishing yesterday's game."""

import pytest

from clock_solitaire.store.names import GAME, key
from tests.support.api import at, id_of, keyed, problem

pytestmark = pytest.mark.each_redis

EIGHTH = at("2027-01-08T08:00:00Z")


@pytest.fixture
def player(api):
    """One who has finished 5 and 6 January on time."""
    player = api.sign_up()
    for day in ("05", "06"):
        api.turn(api.deal_daily(player | at(f"2027-01-{day}T12:00:00Z")), count=52)
    return player


def stake(api, player, time, **query):
    return api.record(player | at(time), **query)["daily"].get("at_stake")


def test_a_streak_that_reads_0_can_still_be_saved(api, player):
    daily = api.record(player | EIGHTH)["daily"]
    assert daily["current_streak"] == 0
    assert daily["at_stake"] == {
        "streak": 2,
        "date": "2027-01-07",
        "deal_by": "2027-01-08T12:00:00Z",
    }


@pytest.mark.parametrize(
    ("time", "tz", "date"),
    [
        ("2027-01-06T20:00:00Z", "UTC", None),  # today is finished
        ("2027-01-06T20:00:00Z", "Asia/Tokyo", "2027-01-07"),
        ("2027-01-07T20:00:00Z", "UTC", "2027-01-07"),
        ("2027-01-08T11:59:59Z", "UTC", "2027-01-07"),
        ("2027-01-08T12:00:00Z", "UTC", None),
        ("2027-01-08T11:00:00Z", "+14:00", None),  # there it is the day before yesterday
    ],
)
def test_only_yesterday_or_today_can_be_at_stake(api, player, time, tz, date):
    assert (stake(api, player, time, tz=tz) or {}).get("date") == date


def test_a_game_that_was_dealt_on_time_has_no_deadline(api, player, store):
    game = api.deal_daily(player | at("2027-01-07T23:00:00Z"))
    assert stake(api, player, "2027-01-08T20:00:00Z") == {"streak": 2, "date": "2027-01-07"}
    store.client.delete(key(GAME, id_of(game)))
    assert stake(api, player, "2027-01-08T20:00:00Z") is None
    assert "deal_by" in stake(api, player, "2027-01-08T08:00:00Z")


def test_a_late_daily_puts_nothing_at_stake(api, player):
    game = api.deal_daily(player | at("2027-01-08T13:00:00Z"), date="2027-01-07")
    assert stake(api, player, "2027-01-08T14:00:00Z") is None
    api.turn(game, count=52)
    assert stake(api, player, "2027-01-08T14:00:00Z") is None


def test_once_yesterday_is_finished_today_is_at_stake(api, player):
    api.turn(api.deal_daily(player | EIGHTH, date="2027-01-07"), count=52)
    assert stake(api, player, "2027-01-08T09:00:00Z")["streak"] == 3
    assert stake(api, player, "2027-01-08T09:00:00Z")["date"] == "2027-01-08"


def test_a_damaged_daily_does_not_hide_the_record(api, player, store):
    game = api.deal_daily(player | EIGHTH)
    store.client.set(key(GAME, id_of(game)), "damaged", ex=60)
    assert api.record(player | EIGHTH)["daily"]["played"] == 2


def resume(api, headers, **body):
    return api.post("/v1/daily/games", headers=headers, json={"resume": True, **body})


def test_resume_finishes_yesterdays_game_before_it_deals_todays(api, player):
    game = api.deal_daily(player | at("2027-01-07T23:59:00Z"))
    update = player | EIGHTH | keyed()
    resumed = resume(api, update)
    assert resumed.status_code == 200
    assert resumed.headers["Location"] == game
    api.turn(game, count=52)
    api.undo(game)  # it has been finished all the same
    assert resume(api, update).json == resumed.json
    todays = resume(api, player | EIGHTH)
    assert todays.status_code == 201
    assert todays.json["date"] == "2027-01-08"


def test_resume_goes_by_yesterday_in_the_zone(api, player):
    api.deal_daily(player | at("2027-01-07T12:00:00Z"))
    assert resume(api, player | at("2027-01-08T16:00:00Z")).json["date"] == "2027-01-07"
    in_tokyo = resume(api, player | at("2027-01-08T16:00:00Z"), tz="Asia/Tokyo")
    assert in_tokyo.json["date"] == "2027-01-09"


def test_with_nothing_to_resume_todays_is_dealt(api, player):
    api.delete(api.deal_daily(player | at("2027-01-07T12:00:00Z")))
    assert resume(api, player | EIGHTH).json["date"] == "2027-01-08"
    assert resume(api, EIGHTH).json["date"] == "2027-01-08"
    assert resume(api, api.sign_up() | at("2000-01-01T12:00:00Z")).status_code == 201


def test_without_resume_yesterdays_game_is_left(api, player):
    api.deal_daily(player | at("2027-01-07T12:00:00Z"))
    assert resume(api, player | EIGHTH, resume=False).json["date"] == "2027-01-08"


def test_resume_takes_no_date(api):
    assert problem(resume(api, {}, date="2020-01-01")) == (422, "invalid_request")
    assert resume(api, {}, date="2020-01-01", resume=False).status_code == 201
