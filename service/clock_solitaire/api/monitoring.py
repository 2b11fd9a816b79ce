"""Routes for those who run the service."""

from flask import Response
from marshmallow.fields import String
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ..metrics import exposition
from .http.context import current_service, request
from .http.middleware import CAME_WITH_PREFIX
from .http.parser import Blueprint
from .http.problems import ProblemError
from .http.replies import Reply, always, respond

blueprint = Blueprint("Health", __name__, description="For load balancers and monitoring.")

_SCRAPE_DIRECTLY = "Metrics are not served here through a proxy. Ask the service for /metrics."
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
@blueprint.doc(problems=["not_found"])
@blueprint.response(200, {"type": "string"}, content_type="text/plain", example=_METRICS)
def get_metrics() -> Response:
    """Get metrics

    In Prometheus's text format, summed over the workers of one `clock-solitaire serve`. It is
    not served under the base path to a request that has come through a proxy.
    """
    # A proxy that strips the base path turns a doubled one into this, past its rule for /metrics.
    if CAME_WITH_PREFIX in request.environ and "X-Forwarded-For" in request.headers:
        raise ProblemError("not_found", _SCRAPE_DIRECTLY)
    return Response(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
