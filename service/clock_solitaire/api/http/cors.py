"""Which pages on other origins may call the API, and whether with their cookies."""

from wsgiref.types import WSGIEnvironment

from apispec import APISpec

from .headers import CACHE_CONTROL, REQUEST_ID

Headers = list[tuple[str, str]]


class Cors:
    """The service reads no cookie, but a browser blocks a page that sends them unless told."""

    def __init__(
        self, spec: APISpec, methods: set[str], origins: frozenset[str], trusts_any: bool
    ) -> None:
        """With `trusts_any`, `*` among the origins admits credentials too."""
        self._origins = origins
        self._trusts_any = trusts_any and "*" in origins
        self._methods = ", ".join(sorted(methods))
        taken = {"Content-Type", REQUEST_ID.name}
        taken |= {parameter["name"] for parameter in spec.components.parameters.values()}
        for scheme in spec.components.security_schemes.values():
            taken.add(scheme.get("name", "Authorization"))
        self._taken = sorted(taken)
        given = {*spec.components.headers, "Allow"} - {CACHE_CONTROL.name}  # exposed anyway
        self._exposed = ("Access-Control-Expose-Headers", ", ".join(sorted(given)))

    def for_any_answer(self, environ: WSGIEnvironment) -> Headers:
        if _is_closed_to_pages(environ):
            return []
        origin = environ.get("HTTP_ORIGIN", "")
        headers = []
        if self._is_trusted(origin):
            headers += [
                ("Access-Control-Allow-Origin", origin),
                ("Access-Control-Allow-Credentials", "true"),
                self._exposed,
            ]
        elif "*" in self._origins:
            headers += [("Access-Control-Allow-Origin", "*"), self._exposed]
        if self._trusts_any or self._origins != {"*"}:
            headers.append(("Vary", "Origin"))
        return headers

    def for_a_preflight(self, environ: WSGIEnvironment) -> Headers:
        if _is_closed_to_pages(environ):
            return []
        # The wildcard admits tracing headers and the like. It never covers Authorization, and
        # with credentials it covers nothing, so then what is asked for is named.
        allowed = [*self._taken, "*"]
        asked = environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS")
        if asked and self._is_trusted(environ.get("HTTP_ORIGIN", "")):
            allowed.append(asked)
        return [
            ("Access-Control-Allow-Methods", self._methods),
            ("Access-Control-Allow-Headers", ", ".join(allowed)),
            ("Access-Control-Max-Age", "86400"),
        ]

    def _is_trusted(self, origin: str) -> bool:
        return origin not in ("", "*") and (self._trusts_any or origin in self._origins)


def _is_closed_to_pages(environ: WSGIEnvironment) -> bool:
    return environ["PATH_INFO"] in ("/metrics", "/metrics/")
