"""The Python client's TypedDicts say what the OpenAPI document says."""

from typing import Literal, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from clock_api import answers
from tests.support.contract import DOCUMENT

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
ANSWERS = [each for each in vars(answers).values() if is_typeddict(each)]


def described(hint):
    if is_typeddict(hint):
        return hint.__name__
    if get_origin(hint) is list:
        return [described(*get_args(hint))]
    return set(get_args(hint)) if get_origin(hint) is Literal else JSON_TYPES.get(hint)


def documented(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "items" in schema:
        return [documented(schema["items"])]
    return set(schema["enum"]) if "enum" in schema else schema.get("type")


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_answer_has_the_documents_fields(answer):
    schema = DOCUMENT["components"]["schemas"][answer.__name__]
    fields = {name: described(hint) for name, hint in get_type_hints(answer).items()}
    assert fields == {name: documented(field) for name, field in schema["properties"].items()}
    assert answer.__required_keys__ == set(schema["required"])
