"""flask-smorest's blueprint, with a parser that refuses what webargs would pass over."""

from collections.abc import Mapping
from typing import Any, NoReturn

import flask
import flask_smorest
from marshmallow import Schema, ValidationError
from marshmallow.exceptions import SCHEMA
from webargs.flaskparser import FlaskParser

from .context import request
from .problems import invalid_request
from .replies import Json

_UNSET = "If you have no value for it, leave the field out or send null."

Faults = list[tuple[str, str]]  # a field, and what to send instead


class StrictParser(FlaskParser):
    def parse(self, argmap: Any, req: Any = None, **options: Any) -> Any:
        has_fields = options["location"] == "json" and request.fields
        if not (has_fields or request.query_string or has_required_field(argmap)):
            return {}
        return super().parse(argmap, req, **options)

    def load_json(self, req: Any, schema: Schema) -> Json:
        known = schema.fields
        unknown = f"There is no such field. This route takes {', '.join(known) or 'none'}."
        faults = [(name, unknown) for name in req.fields if name not in known]
        if req.query_string:
            # Ignoring /turn?count=5 would turn one card and look like success.
            misplaced = (name for name in known if name in req.args)
            faults += [(name, "Send it in the JSON body, not in the URL.") for name in misplaced]
        return _given(schema, req.fields, faults)

    def load_querystring(self, req: flask.Request, schema: Schema) -> Json:
        repeated = (name for name in schema.fields if len(req.args.getlist(name)) > 1)
        return _given(schema, req.args, [(name, "Send it only once.") for name in repeated])

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        [by_field] = error.messages_dict.values()  # webargs files them under their location
        raise invalid_request(_faults(by_field, error.data))


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = StrictParser()


def has_required_field(schema: Schema) -> bool:
    return any(field.required for field in schema.fields.values())


def has_value(sent: object) -> bool:
    """Generated Java and Dart send an empty array for one that was never set."""
    return sent is not None and sent != []


def _given(schema: Schema, sent: Mapping[str, Any], faults: Faults) -> Json:
    """The fields that have a value. If there are faults already, the rest are added to them."""
    given = {name: sent[name] for name in schema.fields if has_value(sent.get(name))}
    if faults:
        raise invalid_request(faults + _faults(schema.validate(given), given))
    return given


def _faults(messages: Any, sent: Any, name: str = "") -> Faults:
    """marshmallow's nested messages, each under a name like `faults.0.operation`."""
    if isinstance(messages, list):
        # This may be an engine's or a shell's way to say nothing, or a mistake.
        if sent in (0, "") and sent is not False:
            messages = [*messages, _UNSET]
        return [(name, " ".join(messages))]
    parts = dict(enumerate(sent)) if isinstance(sent, list) else sent
    faults = []
    for part, said in messages.items():
        if part == SCHEMA:
            faults += _faults(said, sent, name)
        else:
            faults += _faults(said, parts.get(part), f"{name}.{part}".lstrip("."))
    return faults
