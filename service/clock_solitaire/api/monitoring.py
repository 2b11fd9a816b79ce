"""Routes for those who run the service."""

from flask import Response
from marshmallow.fields import String
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ..metrics import exposition
from .guards.metrics_token import needs_metrics_token
from .http.context import current_service
from .http.parser import Blueprint
from .http.replies import Reply, always, respond

blueprint = Blueprint("Health", __name__, description="For load balancers and monitoring.")

_OK = {"status": "ok"}
_METRICS = 'clock_games_created_total{mode="random"} 3.0\n'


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
    return Response(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
