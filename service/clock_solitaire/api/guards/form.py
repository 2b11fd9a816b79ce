"""What follows from taking a query string or a body, and the guard of a route that takes none."""

from marshmallow import Schema

from ..http.parser import Blueprint
from ..http.request import BODY_PROBLEMS
from .guard import Terms, guard

QUERY_TERMS = Terms(problems=["invalid_request"])
BODY_TERMS = Terms(problems=[*QUERY_TERMS.problems, *BODY_PROBLEMS])

_NO_FIELDS = Schema()


@guard(BODY_TERMS)
def takes_no_fields() -> None:
    """For a POST with nothing to say, so that a field is refused and not dropped."""
    Blueprint.ARGUMENTS_PARSER.parse(_NO_FIELDS, location="json")
