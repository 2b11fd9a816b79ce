"""Only the operator may read the metrics, which name the apps and show how busy each is."""

from hmac import compare_digest

from ..http.context import current_service
from ..http.problems import ProblemError
from . import credentials
from .guard import RouteDocs, guard

_OFF = "Metrics are off. To turn them on, set --metrics-token (CLOCK_METRICS_TOKEN)."
_WRONG_TOKEN = "Send Authorization: Bearer <token>, with the value of --metrics-token."


@guard(RouteDocs(problems=["not_found", "unauthorized"], security=[{"metricsToken": []}]))
def needs_metrics_token() -> None:
    expected = current_service.metrics_token
    if expected is None:
        raise ProblemError("not_found", _OFF)
    try:
        sent = credentials.token() or ""
    except ProblemError:  # its advice is about a player's token
        sent = ""
    if not compare_digest(sent, expected):
        raise ProblemError("unauthorized", _WRONG_TOKEN)
