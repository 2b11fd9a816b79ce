"""The network address of the caller, who may be behind proxies."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from ..http.context import current_service, request

_LONGEST_ENTRY = 64


def trusted_address() -> str:
    """An address that the caller cannot choose."""
    # Each trusted proxy appends the address that it saw. Entries before those may be forged.
    hops = current_service.settings.trusted_proxies
    forwarded = _forwarded_for()
    address = _network(forwarded[-hops]) if 0 < hops <= len(forwarded) else None
    return address or _peer()


def claimed_address() -> str:
    """The address that best tells honest callers apart. A caller can forge it."""
    first = _forwarded_for()[0]
    return _network(first) or first or _peer()


def _forwarded_for() -> list[str]:
    entries = request.environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
    return [entry.strip()[:_LONGEST_ENTRY] for entry in entries]


def _peer() -> str:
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
