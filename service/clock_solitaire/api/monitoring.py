"""Routes for those who run the service."""

from hmac import compare_digest

from flask import Response
from marshmallow.fields import String
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ..metrics import STORE_UP, exposition
from ..store.errors import UnavailableError
from .guards import credentials
from .guards.guard import RouteDocs, guard
from .http.context import current_service
from .http.parser import Blueprint
from .http.problems import ProblemError
from .http.replies import Reply, always, respond

blueprint = Blueprint("Health", __name__, description="For load balancers and monitoring.")

_OFF = "Metrics are off. To turn them on, set --metrics-token (CLOCK_METRICS_TOKEN)."
_WRONG_TOKEN = "Send Authorization: Bearer <token>, with the value of --metrics-token."
_OK = {"status": "ok"}
_METRICS = 'clock_games_created_total{mode="random"} 3.0\n'


@guard(RouteDocs(problems=["not_found", "unauthorized"], security=[{"metricsToken": []}]))
def needs_metrics_token() -> None:
    """Only the operator may read the metrics, which name the apps and show how busy each is."""
    expected = current_service.settings.metrics_token
    if expected is None:
        raise ProblemError("not_found", _OFF)
    try:
        sent = credentials.token() or ""
    except ProblemError:  # its advice is about a player's token
        sent = ""
    if not compare_digest(sent, expected):
        raise ProblemError("unauthorized", _WRONG_TOKEN)


class HealthSchema(Reply):
    status = always(String, "`ok`")


@blueprint.get("/healthz")
@blueprint.response(200, HealthSchema, description="The process answers.", example=_OK)
def get_health() -> Response:
    """Check the process

    Does not touch the store, so it suits a liveness probe.
    """
    return respond(_OK)


@blueprint.get("/readyz")
@blueprint.doc(problems=["store_unavailable"])
@blueprint.response(200, HealthSchema, description="The store took a write.", example=_OK)
def get_readiness() -> Response:
    """Check the store

    Fails while Redis is down, full or read-only.
    """
    current_service.database.check_writable()
    return respond(_OK)


@blueprint.get("/metrics")
@needs_metrics_token
@blueprint.response(200, {"type": "string"}, content_type="text/plain", example=_METRICS)
def get_metrics() -> Response:
    """Get metrics

    In Prometheus's text format, summed over the workers of one `clock-solitaire serve`. The route
    is a 404 unless the service has a `--metrics-token`, and pages on other origins cannot read it.
    """
    try:
        current_service.database.check_answering()
        STORE_UP.set(1)
    except UnavailableError:
        STORE_UP.set(0)
    return Response(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
