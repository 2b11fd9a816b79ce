"""How replies are described and sent.

A reply has a schema for the document and, beside it, a `show_` function that builds a plain
dict, since marshmallow's dump is too slow for a turn. The tests hold each to the other.
"""

import time
from functools import partial
from typing import Any

import orjson
from flask import Response
from marshmallow import INCLUDE, Schema
from marshmallow.fields import Field, Float, Integer

Json = dict[str, Any]


class Reply(Schema):
    class Meta:
        unknown = INCLUDE  # so that a field added later breaks no strict client


def _field(
    kind: type[Field[Any]], description: str, *args: Any, required: bool, **schema: Any
) -> Field[Any]:
    if kind in (Integer, Float):
        schema["format"] = "int32" if kind is Integer else "double"
    return kind(*args, required=required, metadata={"description": description, **schema})


always = partial(_field, required=True)
sometimes = partial(_field, required=False)  # left out, and never null, when it has no value


def respond(
    body: Json,
    status: int = 200,
    headers: dict[str, str] | None = None,
    media_type: str = "application/json",
) -> Response:
    data = orjson.dumps(body, option=orjson.OPT_APPEND_NEWLINE)
    return Response(data, status, headers, content_type=media_type)


def no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response


def show_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
