import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.api import api_for, keyed, problem
from tests.support.contract import DOCUMENT

JSON = "application/json"
ORIGIN = {"Origin": "https://app.example"}


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (b"", "text/plain", (200, None)),
        (b'\xef\xbb\xbf{"count": 1}', "Application/JSON; charset=UTF-8", (200, None)),
        (b'{"count": null}', JSON, (200, None)),
        (b"{}".ljust(16384), JSON, (200, None)),
        (b"{}".ljust(16385), JSON, (413, "body_too_large")),
        (b'{"count": 5}', "application/x-www-form-urlencoded", (415, "unsupported_media_type")),
        (b'{"count": 5}', "text/plain", (415, "unsupported_media_type")),
        (b'{"count": 5}', None, (415, "unsupported_media_type")),
        ("{}".encode("utf-16"), f"{JSON}; charset=utf-16", (415, "unsupported_media_type")),
        (b'{"count":', JSON, (400, "malformed_json")),
        (b"[" * 1000, JSON, (400, "malformed_json")),
        (b"[" * 5000 + b"]" * 5000, JSON, (400, "malformed_json")),
        (b'{"count": %s}' % (b"9" * 5000), JSON, (400, "malformed_json")),
        (b'{"count": "\\ud800"}', JSON, (400, "malformed_json")),
        (b'{"count": NaN}', JSON, (400, "malformed_json")),
        (b'{"\xff": 1}', JSON, (400, "malformed_json")),
        *((body, JSON, (422, "invalid_request")) for body in (b"[1]", b"false", b"3")),
        *(
            (b'{"count": %s}' % count, JSON, (422, "invalid_request"))
            for count in (b"0", b"53", b"1.9", b"1e300", b'"3"', b"true", b"[1]", b"9" * 30)
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_body_is_taken_whole_or_refused_whole(api, body, content_type, expected):
    game = api.deal()
    assert problem(api.post(f"{game}/turn", data=body, content_type=content_type)) == expected
    assert api.get(game).json["move_count"] == (expected[0] == 200)


def test_a_deeply_nested_card_is_refused(api):
    body = '{"deck": [%s]}' % ("[" * 1000 + "]" * 1000)
    response = api.post("/v1/games", data=body, content_type=JSON)
    assert problem(response) == (422, "invalid_request")


def test_a_body_field_in_the_url_is_refused_and_other_parameters_are_ignored(api):
    game = api.deal()
    assert api.post(f"{game}/turn?count=5").json["errors"][0]["field"] == "count"
    assert api.post(f"{game}/turn?utm_source=chat").json["move_count"] == 1


@pytest.mark.parametrize("method", ["GET", "HEAD", "PUT", "OPTIONS"])
def test_only_a_post_turns_a_card(api, method):
    game = api.deal()
    response = api.open(f"{game}/turn", method=method)
    assert response.status_code == (200 if method == "OPTIONS" else 405)
    assert set(response.headers["Allow"].split(", ")) == {"OPTIONS", "POST"}
    assert api.get(game).json["version"] == 0


def test_a_trailing_slash_is_the_same_route(api):
    key = keyed()
    response = api.post("/v1/games/", headers=ORIGIN | key)
    assert response.status_code == 201
    assert api.deal(key) == response.headers["Location"]
    assert api.post(response.headers["Location"] + "/turn/").status_code == 200


@pytest.mark.parametrize("path", ["/v1/nothing", "/v1//games", "/assets/..%2F..%2Fpyproject.toml"])
def test_an_unknown_route_is_a_problem(api, path):
    assert problem(api.get(path)) == (404, "not_found")


@pytest.mark.parametrize("game_id", ["0" * 25, "short", "%00%0A", "é♠", "{a}*", "x" * 3000])
def test_an_unknown_or_malformed_id_is_not_found(api, game_id):
    game = f"/v1/games/{game_id}"
    for response in (api.get(game), api.turn(game), api.undo(game), api.delete(game)):
        assert problem(response) == (404, "game_not_found")


@pytest.mark.parametrize(
    "headers",
    [
        *({"If-Match": value} for value in ("", "abc", '"1', "-1", '"0", "1"', "9" * 5000, "²")),
        *({"Idempotency-Key": value} for value in ("", '""', "a b", "é", "k" * 256)),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_malformed_header_is_named_before_the_game_is_looked_for(api, headers):
    response = api.turn("/v1/games/unknown", headers)
    assert problem(response) == (400, "invalid_header")
    assert next(iter(headers)) in response.json["detail"]


def test_a_creation_key_must_be_long(api):
    assert problem(api.post("/v1/games", headers=keyed("k" * 15))) == (400, "invalid_header")
    for length in (16, 255):
        assert api.post("/v1/games", headers=keyed("k" * length)).status_code == 201


def test_cors_admits_and_exposes_every_documented_header(store):
    api = api_for(store.url, test_mode=False)
    asking = ORIGIN | {"Access-Control-Request-Method": "POST"}
    preflight = api.options("/v1/games/unknown/turn", headers=asking)
    assert preflight.status_code == 204
    taken = {parameter["name"] for parameter in DOCUMENT["components"]["parameters"].values()}
    assert taken | {"Authorization", "Content-Type", "Clock-User"} <= set(
        preflight.access_control_allow_headers
    )
    error = api.get("/v1/games/unknown", headers=ORIGIN)
    assert error.access_control_allow_origin == "*"
    given = DOCUMENT["components"]["headers"].keys() - {"Cache-Control"}  # exposed by default
    assert given <= set(error.access_control_expose_headers)
    assert "Access-Control-Allow-Credentials" not in error.headers


def test_cors_can_be_narrowed(store):
    api = api_for(store.url, cors_origins=frozenset(ORIGIN.values()))
    allowed = api.get("/v1/daily", headers=ORIGIN)
    other = api.get("/v1/daily", headers={"Origin": "https://other.example"})
    assert allowed.access_control_allow_origin == "https://app.example"
    assert other.access_control_allow_origin is None
    assert allowed.headers["Vary"] == other.headers["Vary"] == "Origin"


def test_a_fault_in_the_service_is_a_problem_that_gives_nothing_away(store, capsys):
    api = api_for(store.url)
    game = api.deal()

    def fail(game_id):
        raise KeyError(game_id)

    api.application.games.load = fail
    response = api.get(game)
    assert problem(response) == (500, "internal_error")
    log = capsys.readouterr().err
    assert "KeyError" in log
    assert "KeyError" not in response.text
    assert game[-25:] not in log


FIELDS = st.sampled_from(
    ["mode", "seed", "ends_on_move", "deck", "count", "guess", "date", "tz"]
) | st.sampled_from(["guess_each", "took_ms", "faults", "player"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.dates().map(str),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(st.dictionaries(FIELDS, VALUES, max_size=2))
def test_no_body_gives_a_500(api, body):
    game = api.deal()
    for path in (
        "/v1/games",
        "/v1/daily/games",
        "/v1/players",
        f"{game}/turn",
        f"{game}/undo",
        "/test/scenarios",
    ):
        assert api.post(path, json=body).status_code < 500


@pytest.mark.parametrize(
    ("test_mode", "origins", "allowed"),
    [
        (True, ["*"], True),
        (True, ["https://other.example"], False),
        (False, ["https://app.example"], True),
        (False, ["https://app.example", "*"], True),
        (False, ["https://other.example", "*"], False),
        (False, ["*"], False),
    ],
)
def test_credentials_are_allowed_in_test_mode_and_for_named_origins(
    store, test_mode, origins, allowed
):
    api = api_for(store.url, test_mode=test_mode, cors_origins=frozenset(origins))
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "baggage"}
    preflight = api.options("/v1/games", headers=ORIGIN | asking)
    assert ("baggage" in preflight.access_control_allow_headers) == allowed
    for answer in (preflight, api.get("/v1/daily", headers=ORIGIN)):
        assert answer.access_control_allow_credentials == allowed
        assert (answer.access_control_allow_origin == ORIGIN["Origin"]) == allowed


def test_a_page_on_another_origin_may_put_and_name_its_user(api):
    asked = {"Origin": "https://site.example", "Access-Control-Request-Method": "PUT"}
    allowed = api.options("/v1/players/me", headers=asked).headers
    assert "PUT" in allowed["Access-Control-Allow-Methods"]
    assert "Clock-User" in allowed["Access-Control-Allow-Headers"]
