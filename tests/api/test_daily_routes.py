import pytest

from tests.support.api import at, keyed, problem

NOW = at("2027-01-05T10:00:00Z")  # the first second of the 6th, at UTC+14


@pytest.mark.parametrize(
    ("date", "tz", "starts_at", "ends_at"),
    [
        ("2024-03-10", "America/New_York", "2024-03-10T05:00:00Z", "2024-03-11T04:00:00Z"),
        ("2024-11-03", "America/New_York", "2024-11-03T04:00:00Z", "2024-11-04T05:00:00Z"),
        ("2018-11-04", "America/Sao_Paulo", "2018-11-04T03:00:00Z", "2018-11-05T02:00:00Z"),
        ("2024-11-03", "America/Havana", "2024-11-03T04:00:00Z", "2024-11-04T05:00:00Z"),
        ("2011-12-30", "Pacific/Apia", "2011-12-30T10:00:00Z", "2011-12-30T10:00:00Z"),
        ("2000-01-01", "Asia/Calcutta", "1999-12-31T18:30:00Z", "2000-01-01T18:30:00Z"),
    ],
)
def test_a_date_is_bounded_through_clock_changes(api, date, tz, starts_at, ends_at):
    daily = api.get("/v1/daily", query_string={"date": date, "tz": tz.swapcase()}).json
    del daily["streak_until"], daily["now"]
    assert daily == {"date": date, "tz": tz, "starts_at": starts_at, "ends_at": ends_at}


@pytest.mark.parametrize(
    ("query", "date"),
    [
        ({}, "2027-01-05"),
        ({"tz": "Pacific/Kiritimati"}, "2027-01-06"),
        ({"tz": "Etc/GMT+12"}, "2027-01-04"),
    ],
)
def test_today_follows_the_zone(api, query, date):
    assert api.get("/v1/daily", query_string=query, headers=NOW).json["date"] == date
    assert api.post("/v1/daily/games", json=query, headers=NOW).json["date"] == date


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        ({"date": "1999-12-31"}, "daily_not_open"),
        ({"date": "2027-01-07"}, "daily_not_open"),
        ({"date": "0001-01-01"}, "daily_not_open"),
        ({"date": "9999-12-31"}, "daily_not_open"),
        ({"date": "2026-02-30"}, "invalid_request"),
        ({"date": "2026-W52-5"}, "invalid_request"),
        ({"date": "20261225"}, "invalid_request"),
        ({"tz": "Mars/Olympus"}, "invalid_request"),
        ({"tz": "../../etc/passwd"}, "invalid_request"),
        ({"tz": "America"}, "invalid_request"),
        ({"tz": ""}, "invalid_request"),
    ],
)
def test_both_routes_refuse_alike(api, sent, code):
    assert problem(api.get("/v1/daily", query_string=sent, headers=NOW)) == (422, code)
    assert problem(api.post("/v1/daily/games", json=sent, headers=NOW)) == (422, code)


def test_a_daily_tells_the_services_time(api):
    assert api.get("/v1/daily", headers=NOW).json["now"] == "2027-01-05T10:00:00Z"


def test_a_daily_keeps_its_date_past_midnight(api):
    before = at("2027-01-05T23:59:00Z")
    after = at("2027-01-06T00:01:00Z")
    key = keyed()
    game = api.deal_daily(before | key)
    assert api.deal_daily(after | key) == game
    end = api.turn(game, after, count=52).json
    assert end["date"] == "2027-01-05"
    assert end["status"] == "won"
    assert end["seed"] == "daily:2027-01-05"
    assert api.get(api.deal_daily(after)).json["date"] == "2027-01-06"
