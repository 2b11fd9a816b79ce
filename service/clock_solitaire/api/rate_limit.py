"""The limit on new games and players. Moves are never counted, so they pay nothing for it."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from flask import Response, after_this_request

from ..store.limits import WINDOW_SECONDS, count_creation
from .problems import ProblemError
from .service import request, service


def limit_creation() -> None:
    """Count this request against its client. Raises ProblemError past the limit."""
    limit = service.rate_limit
    if not limit:
        return
    used, seconds_left = count_creation(service.database, _client())

    @after_this_request
    def report(response: Response) -> Response:
        response.headers.add("RateLimit-Policy", f'"create";q={limit};w={WINDOW_SECONDS}')
        response.headers.add("RateLimit", f'"create";r={max(0, limit - used)};t={seconds_left}')
        return response

    if used > limit:
        raise ProblemError("rate_limited", headers={"Retry-After": str(seconds_left)})


def _client() -> str:
    # Each trusted proxy appends the address that it saw. What is left of those may be forged.
    if hops := service.trusted_proxies:
        forwarded = request.headers.get("X-Forwarded-For", "").split(",")
        if len(forwarded) >= hops and (client := _network(forwarded[-hops].strip()[:64])):
            return client
    return _network(request.remote_addr or "") or "unknown"


@lru_cache(maxsize=1024)
def _network(text: str) -> str | None:
    """An IPv4 address, or an IPv6 /64, since one subscriber holds a whole one."""
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        text = text.removeprefix("[").split("]" if "]" in text else ":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
