"""What a later release may add to an answer. The exam adds it now, to find a strict parser."""

from typing import Any

import orjson
from flask import Response

_FIELD = "added_later"
_CODE = "added_later"


def add_to(response: Response) -> None:
    """Gives each JSON object an unknown field, and gives a 503 an unknown code."""
    answer = None if response.is_streamed else response.get_json(silent=True)
    if not isinstance(answer, dict):
        return
    if response.status_code == 503:
        answer |= {"code": _CODE, "type": f"urn:clock-solitaire:problem:{_CODE}"}
    response.set_data(orjson.dumps(_with_unknown_fields(answer)))


def _with_unknown_fields(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_unknown_fields(each) for each in value]
    if isinstance(value, dict):
        return {name: _with_unknown_fields(each) for name, each in value.items()} | {_FIELD: [1]}
    return value
