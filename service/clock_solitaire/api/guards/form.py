"""The problems that a query string or a body can cause, and the guard for an empty body."""

from marshmallow import Schema

from ..http.parser import Blueprint
from ..http.request import BODY_PROBLEMS
from .guard import RouteDocs, guard

QUERY_DOCS = RouteDocs(problems=["invalid_request"])
BODY_DOCS = RouteDocs(problems=[*QUERY_DOCS.problems, *BODY_PROBLEMS])

_NO_FIELDS = Schema()


@guard(BODY_DOCS)
def takes_no_fields() -> None:
    """Refuse any field in the body, so that none is ignored in silence."""
    Blueprint.ARGUMENTS_PARSER.parse(_NO_FIELDS, location="json")
