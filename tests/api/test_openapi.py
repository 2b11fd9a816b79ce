import json
import re

from clock_solitaire.api.http.problems import KINDS
from tests.support.api import user
from tests.support.contract import DOCUMENT, TESTING, resolve, validator

OPERATIONS = [
    operation
    for item in DOCUMENT["paths"].values()
    for method, operation in item.items()
    if method != "parameters"
]


def test_the_committed_document_is_the_served_one(api):
    assert api.get("/openapi.json").json == DOCUMENT, "Run `make openapi`."
    assert api.get("/test/openapi.json").json == TESTING, "Run `make openapi`."


def test_released_operation_ids_stay():
    released = (
        "createGame getGame deleteGame turnCard undoMove getHint listMoves getOdds getDaily "
        "createDailyGame createPlayer getPlayer listPlayerGames deletePlayer getShare "
        "listDailyResults createUserToken deleteUserTokens mergePlayer"
    )
    assert {operation["operationId"] for operation in OPERATIONS} >= set(released.split())


def test_new_parameters_follow_the_released_ones():
    order = {o["operationId"]: [resolve(p)["name"] for p in o["parameters"]] for o in OPERATIONS}
    for name in ("createGame", "createDailyGame", "getGame"):
        assert order[name][-2:] == ["Test-Fault", "upcoming"]
    assert order["deleteGame"] == ["Test-Now", "Test-Fault", "If-Match"]
    assert order["listMoves"] == ["upcoming", "Test-Now", "Test-Fault"]


def test_every_error_is_described():
    assert [code for code in KINDS if f"`{code}`" not in json.dumps(DOCUMENT)] == []


def test_every_answer_has_an_example_that_fits_its_schema():
    answers = [resolve(a) for operation in OPERATIONS for a in operation["responses"].values()]
    for content in (content for a in answers for content in a.get("content", {}).values()):
        examples = [each["value"] for each in content.get("examples", {}).values()]
        for example in examples or [content["example"]]:
            reference = content["schema"].get("$ref")
            if reference:
                assert validator(reference).is_valid(example), example


def test_the_contract_check_catches_a_wrong_answer(api):
    game = api.post("/v1/games").json
    check = validator("#/components/schemas/Game").is_valid
    assert check(game)
    for wrong in ({"seed": None}, {"extra": 1}, {"created_at": "2027-01-05T09:30:00.5Z"}):
        assert not check(game | wrong)


def test_every_example_request_succeeds(api):
    for path, item in DOCUMENT["paths"].items():
        body = item.get("post", {}).get("requestBody")
        if body:
            assert body["required"] == path.endswith(("/results", "/merge"))
            content = body["content"]["application/json"]
            examples = [each["value"] for each in content.get("examples", {}).values()]
            for example in examples or [content["example"]]:
                url = path.format(game_id=api.turn(api.deal()).json["id"])
                headers = user() if "/me/" in path else {"Clock-Key": "test_a"}
                real = api.post("/v1/players").json if "token" in example else {}
                assert api.post(url, json=example | real, headers=headers).status_code < 300


def test_schemas_suit_code_generators():
    schemas = DOCUMENT["components"]["schemas"]
    assert not re.search(r'anyOf|oneOf|"null"|"default"', json.dumps(schemas))
    for name, schema in schemas.items():
        assert schema.get("additionalProperties") is (False if name.endswith("Request") else None)
        assert all(
            "format" in p for p in schema["properties"].values() if p.get("type") == "integer"
        )
    assert "enum" not in schemas["Game"]["properties"]["mode"]
    assert "enum" not in schemas["Problem"]["properties"]["code"]
