"""The limit on new games and players. Moves are never counted, so they pay nothing for it."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from ...store.limits import WINDOW_SECONDS, count_creation
from ...store.names import LIMIT, QUOTA
from ..http.context import current_service, request
from ..http.headers import RATE_LEFT, RATE_POLICY, RETRY_AFTER
from ..http.problems import ProblemError
from .callers import calling_app
from .guard import Terms, guard

_OVER_QUOTA = "This app has used its quota of new games and players. Wait for Retry-After seconds."


@guard(Terms(writes=[RATE_LEFT, RATE_POLICY], problems=["rate_limited"]))
def rate_limited() -> None:
    """An app is held to its quota, and anyone else to the limit for their address."""
    app = calling_app()
    limit = app.quota if app else current_service.rate_limit
    if limit:
        counter = QUOTA % app.name if app else LIMIT % _address()
        used, seconds_left = count_creation(current_service.database, counter)
        request.reply_headers = [
            (RATE_POLICY.name, f'"create";q={limit};w={WINDOW_SECONDS}'),
            (RATE_LEFT.name, f'"create";r={max(0, limit - used)};t={seconds_left}'),
        ]
        if used > limit:
            detail = _OVER_QUOTA if app else None
            raise ProblemError("rate_limited", detail, {RETRY_AFTER.name: str(seconds_left)})


def _address() -> str:
    # Each trusted proxy appends the address that it saw. What is left of those may be forged.
    hops = current_service.trusted_proxies
    if hops:
        forwarded = request.headers.get("X-Forwarded-For", "").split(",")
        address = _network(forwarded[-hops].strip()[:64]) if len(forwarded) >= hops else None
        if address:
            return address
    return _network(request.remote_addr or "") or "unknown"


@lru_cache(maxsize=1024)
def _network(text: str) -> str | None:
    """An IPv4 address, or an IPv6 /64, since one subscriber holds a whole one."""
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        end = "]" if "]" in text else ":"
        text = text.removeprefix("[").partition(end)[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
