"""A scenario as a test holds it. It speaks HTTP with the standard library alone."""

import json
from datetime import datetime
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

_direct = build_opener(ProxyHandler({}))  # the service is local, whatever http_proxy says


class Report(dict[str, Any]):
    """The service's JSON. It is true only if it is `ok`, and as text it gives the details."""

    def __bool__(self) -> bool:
        return bool(self["ok"])

    def __str__(self) -> str:
        lines = [self.get("detail", "The report is ok.")]
        for check in self["checks"]:
            if check["verdict"] in ("failed", "doubtful"):
                lines.append("{code} ({verdict}): {detail} See {requests}.".format(**check))
        return "\n".join(lines)


class Scenario:
    """A mistake in a field raises ValueError, with the service's own words for it."""

    def __init__(self, service_url: str, **fields: object) -> None:
        made = _send("POST", f"{service_url}/test/scenarios", fields)
        self.url: str = made["url"]
        self.path: str = made["path"]
        self.app_key: str = made["app_key"]
        self.timeline = f"{service_url}/test/scenarios/{made['id']}"

    def update(self, **fields: object) -> None:
        """Each field replaces the old one, and None clears it."""
        _send("PATCH", self.timeline, fields)

    def requests(self) -> list[dict[str, Any]]:
        return list(_send("GET", f"{self.timeline}/requests")["requests"])

    def findings(self) -> list[dict[str, Any]]:
        return list(_send("GET", f"{self.timeline}/findings")["findings"])

    def report(self) -> Report:
        return Report(_send("GET", f"{self.timeline}/report"))

    def page(self, failure: str = "") -> bytes:
        """The report and the requests, as HTML. With a `failure`, it is headed as not OK."""
        with _direct.open(
            f"{self.timeline}?{urlencode({'failure': failure})}", timeout=30
        ) as answer:
            return bytes(answer.read())

    def delete(self) -> None:
        _send("DELETE", self.timeline)


def _send(method: str, url: str, fields: object = None) -> Any:
    body = None if fields is None else json.dumps(fields, default=datetime.isoformat).encode()
    request = Request(url, body, {"Content-Type": "application/json"}, method=method)
    try:
        with _direct.open(request, timeout=30) as answer:
            return json.loads(answer.read() or "{}")
    except HTTPError as error:
        if (method, error.code) == ("DELETE", 404):  # the test has deleted it already
            return {}
        raise ValueError(json.load(error)["detail"]) from None
