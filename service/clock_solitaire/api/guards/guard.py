"""How a guard is made, and what it tells the OpenAPI document."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple

from flask import Response
from flask_smorest import Blueprint

from ..http.headers import Header
from ..http.request import View

Guard = Callable[[View], View]
Check = Callable[[], None]


class RouteDocs(NamedTuple):
    """What a guard or a convention adds to a route's entry in the OpenAPI document."""

    reads: Sequence[Header] = ()
    writes: Sequence[Header] = ()  # on a success
    problems: Sequence[str] = ()
    security: Sequence[dict[str, list[str]]] = ()


def guard(route_docs: RouteDocs) -> Callable[[Check], Guard]:
    """Make a guard from a check, which raises ProblemError or notes on the request what it read."""

    def decorate(check: Check, view: View) -> View:
        documented = Blueprint.doc(route_docs={check.__name__: route_docs})(view)

        @wraps(documented)  # copies the view's OpenAPI documentation
        def guarded(**arguments: Any) -> Response:
            check()
            return view(**arguments)

        return guarded

    return lambda check: partial(decorate, check)
