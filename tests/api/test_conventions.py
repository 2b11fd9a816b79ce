"""What a new route gets from the guards and the document's conventions."""

import pytest

from clock_solitaire.api import errors
from clock_solitaire.api.guards.callers import needs_player
from clock_solitaire.api.guards.guard import RouteDocs
from clock_solitaire.api.http.context import Service
from clock_solitaire.api.http.parser import Blueprint
from clock_solitaire.api.http.replies import no_content
from clock_solitaire.api.openapi import document
from tests.support.api import problem
from tests.support.contract import DOCUMENT


@pytest.fixture(scope="module")
def client():
    blueprint = Blueprint("New", __name__)
    app = Service(__name__)

    @blueprint.get("/v1/cards/<card>")
    @needs_player
    @blueprint.response(204, headers={"X-Suit": {"schema": {"type": "string"}}})
    @blueprint.alt_response(304, description="Unchanged.")
    @blueprint.alt_response(500, description="Its own.")
    def get_one_card(card):
        return no_content()

    document.install(app, [blueprint], lambda *_: RouteDocs(), document.About())
    errors.install(app)
    return app.test_client()


def test_a_guard_enforces_what_it_documents(client):
    operation = client.get("/openapi.json").json["paths"]["/v1/cards/{card}"]["get"]
    assert {"playerToken": []} in operation["security"]
    assert "401" in operation["responses"]
    assert problem(client.get("/v1/cards/AS")) == (401, "unauthorized")
    assert client.get("/v1/cards/AS", headers={"Authorization": "Bearer a"}).status_code == 204


def test_the_conventions_add_to_a_route_and_replace_nothing(client):
    item = client.get("/openapi.json").json["paths"]["/v1/cards/{card}"]
    responses = item["get"]["responses"]
    assert [parameter["name"] for parameter in item["parameters"]] == ["card"]
    assert item["get"]["operationId"] == "getOneCard"
    assert responses["304"] == {"description": "Unchanged."}
    assert responses["500"]["description"] == "Its own."
    assert {"X-Suit", "X-Request-Id"} <= responses["204"]["headers"].keys()


def test_every_route_that_documents_a_token_refuses_an_unknown_one(api):
    guarded = [
        (method, path, {} in operation["security"])
        for path, item in DOCUMENT["paths"].items()
        for method, operation in item.items()
        if method != "parameters" and {"playerToken": []} in operation["security"]
    ]
    assert len(guarded) == 10
    for method, path, optional in guarded:
        body = {"token": "a guest's"} if path.endswith("/merge") else None
        headers = {"Authorization": "Bearer unknown"}
        unknown = api.open(path, method=method, headers=headers, json=body)
        assert problem(unknown) == (401, "unauthorized")
        assert (api.open(path, method=method, json=body).status_code < 300) == optional
