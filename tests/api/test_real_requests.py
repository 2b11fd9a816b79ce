"""Requests as game engines, generated clients, proxies and shells really send them."""

import gzip

import pytest

from tests.support.api import at, keyed, problem

JSON = "application/json"


@pytest.fixture
def routes(api):
    """Every route that takes a body."""
    game = api.deal(mode="winnable")
    api.turn(game, count=20)
    under_v1 = ["/v1/games", "/v1/daily/games", "/v1/players", f"{game}/turn", f"{game}/undo"]
    return [*under_v1, "/test/scenarios"]


@pytest.mark.parametrize("body", ["null", "[]", "\n", " [ ]\r\n", "\ufeffnull\n"])
@pytest.mark.parametrize("content_type", [JSON, "application/x-www-form-urlencoded"])
def test_these_are_no_body(api, routes, body, content_type):
    answers = [api.post(route, data=body, content_type=content_type) for route in routes]
    assert [answer.status_code for answer in answers] == [201, 201, 201, 200, 200, 201]
    assert answers[3].json["move_count"] == 21


def test_a_whole_number_may_have_a_point_zero(api):
    game = api.deal(ends_on_move=9.0, seed="clock")
    turned = api.turn(game, count=3.0, guess_each=[0.0, 1.0, 0.0], took_ms=1500.0).json
    assert turned["move_count"] == 3
    assert turned["guesses"]["made"] == 1
    assert turned["elapsed_ms"] == 1500
    assert api.undo(game, count=2.0).json["move_count"] == 1
    assert api.turn(game, guess=4.0).status_code == 200
    assert api.turn(game, count=5.2e1).json["move_count"] == 9


def test_an_empty_array_is_left_out_and_so_is_a_guess_of_0(api):
    game = api.deal(mode="winnable", deck=[], seed=[])
    turned = api.turn(game, count=3, guess=0, guess_each=[]).json
    assert turned["mode"] == "winnable"
    assert turned["move_count"] == 3
    assert turned["guesses"]["made"] == 0
    assert api.turn(game, guess=0, guess_each=[5]).json["guesses"]["made"] == 1


def test_a_key_is_still_compared_with_the_fields_as_sent(api):
    game = api.deal()
    api.turn(game, keyed("a"), count=3)
    assert problem(api.turn(game, keyed("a"), count=3.0)) == (422, "idempotency_key_reused")


@pytest.mark.parametrize(
    ("route", "body"),
    [
        *((0, {name: ""}) for name in ("mode", "seed", "deck")),
        (0, {"ends_on_move": 0}),
        *((1, {name: ""}) for name in ("date", "tz")),
        *((route, {"count": zero}) for route in (3, 4) for zero in (0, 0.0, "")),
        (5, {"faults": [{"fault": "expired", "every": 0}]}),
    ],
)
def test_another_0_or_empty_text_is_refused_with_the_way_to_say_nothing(api, routes, route, body):
    [error] = api.post(routes[route], json=body).json["errors"]
    assert "leave the field out or send null" in error["detail"]


def test_ascii_is_read_whatever_its_charset_and_nothing_else_is_guessed(api):
    def deal(body, charset):
        return api.post("/v1/games", data=body, content_type=f"{JSON}; charset={charset}")

    assert deal(b'{"mode": "winnable"}', "ISO-8859-1").json["mode"] == "winnable"
    for charset in ("ISO-8859-1", "utf-16-le"):
        refused = deal('{"seed": "é"}'.encode(charset), charset)
        assert problem(refused) == (415, "unsupported_media_type")


def test_a_compressed_body_is_refused_by_name(api, routes):
    sent = {"content_type": JSON, "headers": {"Content-Encoding": "gzip"}}
    for route in routes:
        refused = api.post(route, data=gzip.compress(b"{}"), **sent)
        assert refused.status_code == 415
        assert "gzip" in refused.json["detail"]
        assert api.post(route, data=b"{}", **sent).status_code < 300


@pytest.mark.parametrize("tag", ['"{}-gzip"', 'W/"{}-br"', '"{}-zstd"', '"{}--gzip"', "{}-gzip"])
def test_a_proxys_suffix_on_the_etag_is_ignored(api, tag):
    game = api.deal()
    for version, change in enumerate([api.turn, api.undo, api.delete]):
        assert change(game, headers={"If-Match": tag.format(9)}).status_code == 412
        assert change(game, headers={"If-Match": tag.format(version)}).status_code < 300


@pytest.mark.parametrize(
    ("tz", "answered", "starts_at"),
    [
        *((tz, "+05:30", "05-31T18:30") for tz in ("+05:30", "%2B05:30", "UTC+05:30", "+0530")),
        *((tz, "-03:00", "06-01T03:00") for tz in ("-03:00", "gmt-03:00", "-03")),
        ("-00:30", "-00:30", "06-01T00:30"),
        ("-00:00", "+00:00", "06-01T00:00"),
        ("+14:00", "+14:00", "05-31T10:00"),
        ("-12:00", "-12:00", "06-01T12:00"),
        ("Etc/GMT+3", "Etc/GMT+3", "06-01T03:00"),
    ],
)
def test_a_zone_may_be_an_offset(api, tz, answered, starts_at):
    daily = api.get(f"/v1/daily?date=2024-06-01&tz={tz}").json
    assert daily["tz"] == answered
    assert daily["starts_at"] == f"2024-{starts_at}:00Z"
    player = api.sign_up() | at(daily["starts_at"])
    assert (
        api.post("/v1/daily/games", headers=player, json={"tz": answered}).json["date"]
        == "2024-06-01"
    )
    assert api.get(f"/v1/players/me?tz={tz}", headers=player).status_code == 200


@pytest.mark.parametrize("tz", ["IST", "+14:01", "-12:01", "+05:60", "05:30", "GMT+5"])
def test_another_zone_is_refused_and_an_offset_suggested(api, tz):
    assert "+05:30" in api.get("/v1/daily", query_string={"tz": tz}).json["errors"][0]["detail"]


@pytest.mark.parametrize("seed", ["\u0958" * 65, "\U0001d160" * 128, "e\u0301" * 384])
def test_a_seed_that_the_service_answered_with_deals_the_same_deck(api, seed):
    first = api.turn(api.deal(seed=seed), count=52).json
    assert len(first["seed"]) > 128
    assert api.turn(api.deal(seed=first["seed"]), count=52).json["deck"] == first["deck"]
