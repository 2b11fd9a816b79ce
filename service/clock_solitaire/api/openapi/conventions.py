"""What follows from a route's declaration: its operationId, headers, security and problems.

These conventions add to a route's own documentation, and never replace it.

This relies on undocumented parts of apispec: the dicts `parameters`, `headers`, `responses`,
`schemas` and `security_schemes` of a spec's `components`. document.py and http/cors.py do too.
"""

from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any

from apispec import APISpec, BasePlugin

from ...store.errors import RefusedError
from ..errors import ProblemSchema, problem_for
from ..games.replies import GameSchema
from ..guards.callers import SCHEMES
from ..guards.form import BODY_DOCS, QUERY_DOCS
from ..guards.guard import RouteDocs
from ..guards.preconditions import CREATION_KEY
from ..http.headers import CACHE_CONTROL, ETAG, LOCATION, REQUEST_ID, Header
from ..http.parser import has_required_field
from ..http.problems import KINDS, MEDIA_TYPE, ProblemError, invalid_request
from ..http.replies import Json
from . import examples

MoreDocs = Callable[[str, str], RouteDocs]  # from a route's path and its operationId

_ANY_ROUTE = RouteDocs(writes=[REQUEST_ID], problems=["invalid_header", "internal_error"])
_UNDER_V1 = RouteDocs(writes=[CACHE_CONTROL], problems=["store_unavailable"])
_GAME_ID = {"description": "The game's `id`.", "example": examples.GAME_ID}
_ON_A_GAME = "getGame turnCard undoMove putProgress getHint listMoves getOdds getShare deleteGame"
_GAME_LINKS = {
    name: {"operationId": name, "parameters": {"game_id": "$response.body#/id"}}
    for name in _ON_A_GAME.split()
}
_EXAMPLES = {
    "invalid_request": invalid_request([("count", "Send a whole number from 1 to 52.")]),
    "version_mismatch": problem_for(RefusedError("version_mismatch", examples.game(1))),
}


def operation_id(endpoint: str) -> str:
    """The name of a route's function, in camel case."""
    first, *rest = endpoint.split(".")[-1].split("_")
    return first + "".join(map(str.title, rest))


def _name_or_place(parameter: str | Json) -> str:
    """A shared parameter is given by its name, and any other in full."""
    return parameter if isinstance(parameter, str) else str(parameter["in"])


class Conventions(BasePlugin):
    def __init__(self, more_docs: MoreDocs) -> None:
        self._more_docs = more_docs

    def init_spec(self, spec: APISpec) -> None:
        self._components = spec.components

    def schema_helper(self, name: str, definition: Json, **kwargs: Any) -> None:
        # True is the default. Stating it makes Kotlin's generator derive models from HashMap.
        if definition.get("additionalProperties") is True:
            del definition["additionalProperties"]

    def path_helper(
        self, path: Any = None, operations: Any = None, parameters: Any = None, **kwargs: Any
    ) -> None:
        for parameter in parameters:
            if parameter["name"] == "game_id":
                parameter.update(_GAME_ID | parameter)
        for operation in operations.values():
            operation.setdefault("operationId", operation_id(kwargs["rule"].endpoint))
            self._complete(operation, list(self._docs_of(operation, kwargs["rule"].rule)))

    def _docs_of(self, operation: Json, route: str) -> Iterator[RouteDocs]:
        of_guards = operation.pop("route_docs", {}).values()
        yield from reversed(of_guards)  # decorators are applied from the bottom up
        yield RouteDocs(problems=operation.pop("problems", ()))
        yield self._more_docs(route, operation["operationId"])
        yield _ANY_ROUTE
        if route.startswith("/v1"):
            yield _UNDER_V1
        if "<game_id>" in route:
            yield RouteDocs(problems=["game_not_found"])
        if "parameters" in operation:
            yield QUERY_DOCS
        if "requestBody" in operation:
            body = operation["requestBody"]
            # The parser takes no body for {}.
            body["required"] = has_required_field(body["content"]["application/json"]["schema"])
            yield BODY_DOCS

    def _complete(self, operation: Json, route_docs: list[RouteDocs]) -> None:
        reads = [header for each in route_docs for header in each.reads]
        operation.setdefault("parameters", []).extend(map(self._parameter, reads))
        # Generated clients pass parameters by position, so a new one must follow the released ones.
        last = operation.pop("put_last", None)
        operation["parameters"].sort(key=lambda parameter: _name_or_place(parameter) == last)
        operation.setdefault("security", [way for each in route_docs for way in each.security])
        for way in operation["security"]:
            self._components.security_schemes.update({name: SCHEMES[name] for name in way})

        responses = {str(status): reply for status, reply in operation["responses"].items()}
        if responses.get("422") == HTTPStatus(422).name:  # flask-smorest's, in its own format
            del responses["422"]
        for reply in (reply for status, reply in responses.items() if status.startswith("2")):
            writes = [header for each in route_docs for header in each.writes]
            schema = reply.get("content", {}).get("application/json", {}).get("schema")
            if isinstance(schema, GameSchema):
                writes.append(ETAG)
            if CREATION_KEY in reads:
                writes.append(LOCATION)
                reply.setdefault("links", _GAME_LINKS)
            reply["headers"] = self._headers(*writes) | reply.get("headers", {})

        met = {code for each in route_docs for code in each.problems}
        for status in sorted({KINDS[code].status for code in met}):
            codes = [code for code in KINDS if code in met and KINDS[code].status == status]
            responses.setdefault(str(status), self._problem(codes))
        operation["responses"] = responses

    def _parameter(self, header: Header) -> str:
        place = {"name": header.name, "in": "header"}
        self._components.parameters[header.component] = place | header.documented()
        return header.component

    def _headers(self, *headers: Header) -> dict[str, str]:
        self._components.headers.update({header.name: header.documented() for header in headers})
        return {header.name: header.name for header in headers}

    def _problem(self, codes: list[str]) -> str:
        """The name of a shared response that lists these codes."""
        name = "Or".join(code.title().replace("_", "") for code in codes)
        if name not in self._components.responses:
            problems = {code: _EXAMPLES.get(code, ProblemError(code)) for code in codes}
            shown = {code: {"value": problem.document} for code, problem in problems.items()}
            headers = [header for code in codes for header in KINDS[code].headers]
            response = {
                "description": " ".join(f"`{code}`: {KINDS[code].title}." for code in codes),
                "headers": self._headers(REQUEST_ID, *headers),
                "content": {MEDIA_TYPE: {"schema": ProblemSchema, "examples": shown}},
            }
            self._components.response(name, response)
        return name
