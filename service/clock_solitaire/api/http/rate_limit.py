"""The limit on new games and players. Moves are never counted, so they pay nothing for it."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from ...store.limits import WINDOW_SECONDS, count_creation
from ...store.names import LIMIT, QUOTA
from .callers import calling_app
from .context import current_app
from .guards import Terms, guard
from .headers import RATE_LEFT, RATE_POLICY, RETRY_AFTER
from .problems import ProblemError
from .request import Request

_OVER_QUOTA = "This app has used its quota of new games and players. Wait for Retry-After seconds."


@guard(Terms(writes=[RATE_LEFT, RATE_POLICY], problems=["rate_limited"]))
def rate_limited(request: Request) -> None:
    """An app is held to its quota, and anyone else to the limit for their address."""
    app = calling_app(request)
    limit = app.quota if app else current_app.rate_limit
    if limit:
        counter = QUOTA % app.name if app else LIMIT % _client(request)
        used, seconds_left = count_creation(current_app.database, counter)
        request.reply_headers = [
            (RATE_POLICY.name, f'"create";q={limit};w={WINDOW_SECONDS}'),
            (RATE_LEFT.name, f'"create";r={max(0, limit - used)};t={seconds_left}'),
        ]
        if used > limit:
            detail = _OVER_QUOTA if app else None
            raise ProblemError("rate_limited", detail, {RETRY_AFTER.name: str(seconds_left)})


def _client(request: Request) -> str:
    # Each trusted proxy appends the address that it saw. What is left of those may be forged.
    hops = current_app.trusted_proxies
    if hops:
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
