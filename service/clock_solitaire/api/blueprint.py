"""flask-smorest's blueprint, reading arguments strictly."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import flask_smorest
from flask import Response
from marshmallow import Schema, ValidationError

from .problems import invalid_request
from .service import request

View = Callable[..., Response]
Decorator = Callable[[View], View]


class Blueprint(flask_smorest.Blueprint):
    """Its decorators describe a view as flask-smorest's do, but leave out their work.

    webargs would pass over a body sent as a form, and a view makes its own answer.
    """

    def body(self, schema: type[Schema], **options: Any) -> Decorator:
        """Pass the fields of an optional JSON body to the view, by name."""
        return _reading(read_body, schema(), self.arguments(schema, required=False, **options))

    def query(self, schema: type[Schema]) -> Decorator:
        """Pass query parameters to the view, by name."""
        return _reading(_read_query, schema(), self.arguments(schema, location="query"))

    def doc(self, **operation: Any) -> Decorator:
        return _describing(super().doc(**operation))

    def response(self, status_code: int, schema: object = None, **options: Any) -> Decorator:
        return _describing(super().response(status_code, schema, **options))


def _describing(decorator: Decorator) -> Decorator:
    def describe(view: View) -> View:
        vars(view)["_apidoc"] = vars(decorator(view))["_apidoc"]
        return view

    return describe


def _reading(
    read: Callable[[Schema], dict[str, Any]], schema: Schema, decorator: Decorator
) -> Decorator:
    def decorate(view: View) -> View:
        @_describing(decorator)
        @wraps(view)
        def with_arguments(**path: str) -> Response:
            return view(**path, **read(schema))

        return with_arguments

    return decorate


def read_body(schema: Schema) -> dict[str, Any]:
    sent = request.fields
    errors = [(name, _unknown(schema)) for name in sent if name not in schema.fields]
    if request.query_string:
        # Ignoring /turn?count=5 would turn one card and look like success.
        misplaced = (name for name in schema.fields if name in request.args)
        errors += [(name, "Send it in the JSON body, not in the URL.") for name in misplaced]
    return _load(schema, sent, errors) if sent or errors else {}


def _read_query(schema: Schema) -> dict[str, Any]:
    if not request.query_string:
        return {}
    repeated = (name for name in schema.fields if len(request.args.getlist(name)) > 1)
    return _load(schema, request.args, [(name, "Send it only once.") for name in repeated])


def _load(schema: Schema, sent: Mapping[str, Any], errors: list[tuple[str, str]]) -> dict[str, Any]:
    given = {name: sent[name] for name in schema.fields if sent.get(name) is not None}
    try:
        loaded: dict[str, Any] = schema.load(given)
    except ValidationError as error:
        errors += [(name, " ".join(said)) for name, said in error.messages_dict.items()]
    if errors:
        raise invalid_request(errors)
    return loaded


def _unknown(schema: Schema) -> str:
    return f"There is no such field. This route takes {', '.join(schema.fields) or 'none'}."
