"""The limit on new games and players. Moves are never counted, so they pay nothing for it."""

from functools import cache
from ipaddress import ip_network

from ...logs import log
from ...store.limits import WINDOW_SECONDS, count_creation
from ...store.names import LIMIT, QUOTA
from ..http.context import current_service, request
from ..http.headers import RATE_LEFT, RATE_POLICY, RETRY_AFTER
from ..http.problems import ProblemError
from .addresses import trusted_address
from .callers import calling_app
from .guard import RouteDocs, guard

_OVER_QUOTA = "This app has used its quota of new games and players. Wait for Retry-After seconds."
_SHARED_LIMIT = (
    "The rate limit refused an address that seems to be a proxy's, so all visitors may be sharing "
    "one limit. Set --trusted-proxies (CLOCK_TRUSTED_PROXIES) to the number of proxies in front."
)


@guard(RouteDocs(writes=[RATE_LEFT, RATE_POLICY], problems=["rate_limited"]))
def rate_limited() -> None:
    """An app is held to its quota, and anyone else to the limit for their address."""
    app = calling_app()
    limit = app.quota if app else current_service.settings.rate_limit
    if limit:
        counter = QUOTA % app.name if app else LIMIT % trusted_address()
        used, seconds_left = count_creation(current_service.database, counter)
        request.reply_headers = [
            (RATE_POLICY.name, f'"create";q={limit};w={WINDOW_SECONDS}'),
            (RATE_LEFT.name, f'"create";r={max(0, limit - used)};t={seconds_left}'),
        ]
        if used > limit:
            if (
                not (app or current_service.settings.trusted_proxies)
                and _seems_to_be_behind_proxy()
            ):
                _warn_of_untrusted_proxy()
            detail = _OVER_QUOTA if app else None
            raise ProblemError("rate_limited", detail, {RETRY_AFTER.name: str(seconds_left)})


def _seems_to_be_behind_proxy() -> bool:
    if "HTTP_X_FORWARDED_FOR" in request.environ:
        return True
    try:
        peer = ip_network(trusted_address())
    except ValueError:  # a Unix socket
        return True
    return not peer.is_global  # some proxies add no header


@cache  # once for each worker
def _warn_of_untrusted_proxy() -> None:
    log("warning", "rate_limit", message=_SHARED_LIMIT)
