"""The OpenAPI document.

A view declares its schemas, and in `blueprint.doc` its `traits` and any `problems` of its
own. The headers and errors that follow from those are filled in here.
"""

from collections.abc import Sequence
from importlib.metadata import version
from itertools import groupby
from typing import Any, NamedTuple

import flask_smorest
from apispec import APISpec, BasePlugin
from flask import Flask

from . import examples, headers, problems, responses
from .blueprint import Blueprint

_INTRODUCTION = """\
52 cards lie face down in 13 piles: twelve hours and the centre. Each move turns the top card of \
the current pile and lays it at the pile of its rank, which becomes the current pile. Play starts \
at the centre and ends with the fourth king. To play, call `createGame`, then `turnCard` until \
`status` is no longer `playing`.

- **Bodies** are optional. One that is sent must be a JSON object of at most 16 KiB, marked \
`application/json`. `null` means left out. Unknown fields and wrong types are refused.
- **Answers** leave out a field that has no value, and may gain fields. Times are UTC.
- **Retries** are safe with an `Idempotency-Key`. After a timeout, a 429 or a 5xx, send the same \
request with the same key.
- **Errors** are RFC 9457 problem documents with a stable `code`. Besides those listed, an unknown \
path gets 404 `not_found`, and a wrong method gets 405 `method_not_allowed` with `Allow`.
"""


_JSON = "application/json"


class Trait(NamedTuple):
    parameters: Sequence[str] = ()
    problems: Sequence[str] = ()
    headers: Sequence[str] = ()  # of a success
    implies: Sequence[str] = ()


_TRAITS = {
    "any": Trait([], ["invalid_header", "test_mode_off", "internal_error"], ["X-Request-Id"]),
    "v1": Trait(["TestNow", "TestFault"], ["rate_limited", "store_unavailable"], ["Cache-Control"]),
    "names_game": Trait(problems=["game_not_found"]),
    "reads_query": Trait(problems=["invalid_request"]),
    "reads_body": Trait(
        problems=["malformed_json", "request_timeout", "body_too_large", "unsupported_media_type"],
        implies=["reads_query"],
    ),
    "limited": Trait(headers=["RateLimit", "RateLimit-Policy"]),
    "takes_token": Trait(problems=["unauthorized"]),
    "needs_token": Trait(implies=["takes_token"]),
    "rigged": Trait(parameters=["TestSeed", "TestEndsOnMove"]),
    "keyed": Trait(
        [], ["idempotency_key_reused", "reply_lost"], ["Idempotent-Replayed"], ["reads_body"]
    ),
    "creates_game": Trait(["CreationKey"], [], ["Location"], ["keyed", "limited", "takes_token"]),
    "moves": Trait(["MoveKey", "IfMatch"], ["version_mismatch"], [], ["keyed"]),
}
_PROBLEM_HEADERS = {
    401: ["WWW-Authenticate"],
    412: ["ETag"],
    429: ["Retry-After", "RateLimit", "RateLimit-Policy"],
    503: ["Retry-After"],
}
_GAME_ID = {
    "name": "game_id",
    "in": "path",
    "description": "The game's `id`.",
    "schema": {"type": "string", "minLength": 1},
    "example": examples.GAME_ID,
}
_GAME_LINKS = {
    name: {"operationId": name, "parameters": {"game_id": "$response.body#/id"}}
    for name in ("getGame", "turnCard", "undoMove", "getHint", "listMoves", "getOdds", "deleteGame")
}


class _Api(flask_smorest.Api):
    DEFAULT_ERROR_RESPONSE_NAME = None
    ERROR_SCHEMA = responses.Problem

    def _register_pagination_header(self) -> None:
        """Nothing is paged, and this would leave an unused schema in the document."""


class _Conventions(BasePlugin):
    def init_spec(self, spec: APISpec) -> None:
        self._components = spec.components

    def schema_helper(self, name: str, definition: dict[str, Any], **kwargs: Any) -> None:
        # Open is the default. Said aloud, it makes Kotlin's generator derive models from HashMap.
        if definition.get("additionalProperties") is True:
            del definition["additionalProperties"]

    def path_helper(
        self,
        path: str | None = None,
        operations: dict[str, Any] | None = None,
        parameters: list[dict[str, Any]] | None = None,
        **kwargs: Any,
    ) -> None:
        for parameter in parameters or ():
            parameter.update(_GAME_ID)
        for operation in (operations or {}).values():
            self._complete(operation, kwargs["rule"].rule)

    def _complete(self, operation: dict[str, Any], route: str) -> None:
        names = [*operation.pop("traits", ()), "any"]
        names += ["v1"] if route.startswith("/v1") else []
        names += ["names_game"] if "game_id" in route else []
        names += ["reads_query"] if "parameters" in operation else []
        for name in names:  # grows as it goes
            names.extend(_TRAITS[name].implies)
        traits = [_TRAITS[name] for name in names]

        operation.setdefault("parameters", []).extend(p for t in traits for p in t.parameters)
        optional: list[dict[str, Any]] = [] if "needs_token" in names else [{}]
        operation["security"] = [*optional, {"playerToken": []}] if "takes_token" in names else []

        successes = {s: answer for s, answer in operation["responses"].items() if int(s) < 300}
        for answer in successes.values():
            answer["headers"] = {name: name for trait in traits for name in trait.headers}
            if isinstance(answer.get("content", {}).get(_JSON, {}).get("schema"), responses.Game):
                answer["headers"]["ETag"] = "ETag"
            if "creates_game" in names:
                answer["links"] = _GAME_LINKS
        codes = {*operation.pop("problems", ()), *(code for t in traits for code in t.problems)}
        in_order = (code for code in problems.KINDS if code in codes)
        by_status = groupby(in_order, lambda code: problems.KINDS[code].status)
        operation["responses"] = successes | {
            status: self._problem_response(status, list(codes)) for status, codes in by_status
        }

    def _problem_response(self, status: int, codes: list[str]) -> str:
        """The name of a shared response that lists these codes."""
        name = "Or".join(code.title().replace("_", "") for code in codes)
        if name not in self._components.responses:
            shown = {code: {"value": examples.problem(code)} for code in codes}
            response = {
                "description": " ".join(f"`{c}`: {problems.KINDS[c].title}." for c in codes),
                "headers": {h: h for h in ("X-Request-Id", *_PROBLEM_HEADERS.get(status, ()))},
                "content": {problems.MEDIA_TYPE: {"schema": responses.Problem, "examples": shown}},
            }
            self._components.response(name, response)
        return name


def install(app: Flask, blueprints: list[Blueprint]) -> None:
    """Register the routes, and serve their description at /openapi.json."""
    app.config["OPENAPI_URL_PREFIX"] = "/"
    api = _Api(
        app,
        spec_kwargs={
            "title": "Clock Solitaire",
            "version": version("clock-solitaire"),
            "openapi_version": "3.1.0",
            "info": {"description": _INTRODUCTION, "license": {"name": "MIT", "identifier": "MIT"}},
            "servers": [{"url": "/", "description": "The service that served this document."}],
            "extra_plugins": [_Conventions()],
        },
    )
    components = api.spec.components
    bearer = {"type": "http", "scheme": "bearer", "description": "A token from `createPlayer`."}
    components.security_scheme("playerToken", bearer)
    for name, parameter in headers.OF_REQUESTS.items():
        components.parameter(name, "header", parameter)
    for name, header in headers.OF_RESPONSES.items():
        components.header(name, header)
    for blueprint in blueprints:
        api.register_blueprint(blueprint)
