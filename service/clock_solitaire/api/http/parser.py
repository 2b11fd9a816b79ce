"""flask-smorest's blueprint, with a parser that refuses what webargs would pass over."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NoReturn

import flask
import flask_smorest
from marshmallow import Schema, ValidationError
from marshmallow.exceptions import SCHEMA
from webargs.flaskparser import FlaskParser

from .context import this_request
from .guards import Terms, guard
from .problems import invalid_request
from .replies import Json
from .request import BODY_PROBLEMS, Request

QUERY_TERMS = Terms(problems=["invalid_request"])
BODY_TERMS = Terms(problems=[*QUERY_TERMS.problems, *BODY_PROBLEMS])

_SHORT_BODY = 64  # bytes
_NO_FIELDS = Schema()
_UNSET = " If you have no value for it, leave the field out or send null."

Faults = list[tuple[str, str]]  # a field, and what to send instead


class StrictParser(FlaskParser):
    def parse(self, argmap: Any, req: Any = None, **options: Any) -> Any:
        request = this_request()
        if request.query_string:
            return super().parse(argmap, request, **options)
        if options["location"] != "json" or not request.fields:
            return {}  # no field is ever required
        if len(request.body) > _SHORT_BODY:
            return super().parse(argmap, request, **options)
        return _parse_short(argmap, request.body)

    def load_json(self, req: Any, schema: Schema) -> Json:
        sent = req.fields
        known = schema.fields
        unknown = "There is no such field. This route takes {}."
        faults = [(n, unknown.format(", ".join(known) or "none")) for n in sent if n not in known]
        if req.query_string:
            # Ignoring /turn?count=5 would turn one card and look like success.
            misplaced = (name for name in known if name in req.args)
            faults += [(name, "Send it in the JSON body, not in the URL.") for name in misplaced]
        return _given(schema, sent, faults)

    def load_querystring(self, req: flask.Request, schema: Schema) -> Json:
        repeated = (name for name in schema.fields if len(req.args.getlist(name)) > 1)
        return _given(schema, req.args, [(name, "Send it only once.") for name in repeated])

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> NoReturn:
        [by_field] = error.messages_dict.values()  # webargs files them under their location
        raise invalid_request(_faults(by_field, error.data))


class Blueprint(flask_smorest.Blueprint):
    ARGUMENTS_PARSER = StrictParser()


@lru_cache(maxsize=1024)
def _parse_short(schema: Schema, _body: bytes) -> Any:
    """Most bodies are one of a few, like {"count": 1}, and marshmallow is slow to read them."""
    return FlaskParser.parse(Blueprint.ARGUMENTS_PARSER, schema, this_request(), location="json")


@guard(BODY_TERMS)
def takes_no_fields(_: Request) -> None:
    """For a POST with nothing to say, so that a field is refused and not dropped."""
    Blueprint.ARGUMENTS_PARSER.parse(_NO_FIELDS, location="json")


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
        unset = sent in (0, "") and sent is not False
        return [(name, " ".join(messages) + _UNSET * unset)]
    parts = dict(enumerate(sent)) if isinstance(sent, list) else sent
    faults = []
    for part, said in messages.items():
        if part == SCHEMA:
            faults += _faults(said, sent, name)
        else:
            faults += _faults(said, parts.get(part), f"{name}.{part}".lstrip("."))
    return faults
