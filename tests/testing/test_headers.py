import pytest

from clock_solitaire.testing import faults
from tests.support import DEALS
from tests.support.api import api_for, at, keyed, problem

LOSE = {"Test-Fault": "lost-reply"}


@pytest.mark.parametrize("name", ["Test-Now", "Test-Seed", "Test-Ends-On-Move", "Test-Fault"])
def test_while_it_is_off_its_headers_are_refused_first(store, name):
    api = api_for(store.url, test_mode=False)
    assert problem(api.post("/v1/games", headers={name: "4"}, data="{")) == (403, "test_mode_off")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("Test-Now", v)
            for v in ("", "2027-01-05", "2027-01-05T09:00:00", "2027-02-30T09:00:00Z")
        ),
        *(("Test-Now", v) for v in ("0001-01-01T00:00:00Z", "2027-01-05T09:00:00+24:00")),
        *(("Test-Seed", v) for v in ("", "s" * 385, "\xff", "a\tb")),
        *(("Test-Ends-On-Move", v) for v in ("3", "53", "four", "²", "4.0", "4" * 5000)),
        *(("Test-Fault", v) for v in ("", "boom", "slow", "slow=10001", "slow=-1")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_malformed_header_is_named(api, name, value):
    response = api.post("/v1/games", headers={name: value}, data="{")
    assert problem(response) == (400, "invalid_header")
    assert response.json["detail"].startswith(name)


@pytest.mark.parametrize(
    ("body", "mode", "row"),
    [
        ({}, "random", 6),
        ({"mode": "winnable"}, "winnable", 4),
        ({"ends_on_move": 4}, "scripted", 5),
        ({"seed": "9"}, "random", 1),
        ({"deck": DEALS[2]["deck"].split()}, "custom", 2),
    ],
)
def test_headers_fix_only_what_was_left_to_chance(api, body, mode, row):
    game = api.deal({"Test-Seed": "clock", "Test-Ends-On-Move": "20"}, **body)
    end = api.turn(game, count=52).json
    assert end["mode"] == mode
    assert end["deck"] == DEALS[row]["deck"].split()


def test_a_seed_header_is_utf_8(api):
    game = api.deal({"Test-Seed": "café ♠".encode().decode("latin-1")})
    assert api.turn(game, count=52).json["deck"] == DEALS[3]["deck"].split()


def test_a_header_acts_on_its_own_request_alone(api):
    then = api.get("/v1/daily", headers=at("2001-02-03t23:30:00-01:00"))
    assert then.json["date"] == "2001-02-04"
    assert api.get("/v1/daily").json["date"] > "2025"


@pytest.mark.parametrize(
    ("fault", "expected"),
    [("unavailable", (503, "store_unavailable")), ("rate-limited", (429, "rate_limited"))],
)
def test_a_refusal_applies_nothing(api, fault, expected):
    game = api.deal()
    response = api.turn(game, {"Test-Fault": fault})
    assert problem(response) == expected
    assert response.headers["Retry-After"] == "1"
    assert api.get(game).json["version"] == 0
    assert api.get("/", headers={"Test-Fault": fault}).status_code == 200


def test_a_slow_request_is_applied_before_the_wait(api, monkeypatch):
    game = api.deal()
    waits = []
    version = lambda: api.application.games.load(game[-25:]).version  # noqa: E731
    monkeypatch.setattr(faults.time, "sleep", lambda seconds: waits.append((seconds, version())))
    assert api.turn(game, {"Test-Fault": "slow=2500"}).status_code == 200
    assert waits == [(pytest.approx(2.5, abs=0.5), 1)]


def test_only_replies_to_changes_are_lost(api):
    headers = LOSE | keyed()
    assert problem(api.post("/v1/games", headers=headers)) == (504, "reply_lost")
    game = api.deal(headers)
    assert problem(api.undo(game, LOSE)) == (409, "nothing_to_undo")
    assert problem(api.turn(game, headers)) == (504, "reply_lost")
    assert api.turn(game, headers).json["version"] == 1
    assert problem(api.undo(game, LOSE)) == (504, "reply_lost")
    assert api.get(game, headers=LOSE).json["version"] == 2
    assert api.post("/v1/players", headers=LOSE).status_code == 201
    player = api.sign_up() | LOSE | at("2027-01-05T12:00:00Z")
    assert [api.post("/v1/daily/games", headers=player).status_code for _ in "ab"] == [504, 200]


def test_it_lifts_the_rate_limit(store):
    api = api_for(store.url, rate_limit=1)
    assert [api.post("/v1/games").status_code for _ in "ab"] == [201, 201]
