"""flask-smorest's blueprint, reading arguments strictly."""

from collections.abc import Callable, Mapping
from typing import Any

import flask_smorest
from flask import Response
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser

from .problems import invalid_request
from .service import request

Decorator = Callable[[Callable[..., Response]], Callable[..., Response]]


class _StrictParser(FlaskParser):
    """webargs's own parser would pass over a body sent as a form, and succeed."""

    def parse(self, argmap: Any, req: Any = None, *, location: str | None = None, **_: Any) -> Any:
        return read_body(argmap) if location == "json" else _read_query(argmap)


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = _StrictParser()

    def body(self, schema: type[Schema], **documentation: Any) -> Decorator:
        """Pass the fields of an optional JSON body to the view, by name."""
        return self.arguments(schema(), required=False, as_kwargs=True, **documentation)

    def query(self, schema: type[Schema]) -> Decorator:
        """Pass query parameters to the view, by name."""
        return self.arguments(schema(), location="query", as_kwargs=True)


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
