"""Which of a master's replicas could be promoted in a failover."""

from ipaddress import ip_address
from typing import NamedTuple

Address = tuple[str, int]


class SentinelList(NamedTuple):
    """The sentinels' replicas, under the addresses that the sentinels give them.

    The sentinels learn their list from the master's. So the two differ only where the sentinels
    have resolved a host name, or where a replica is hidden with `replica-announced no`.
    """

    promotable: frozenset[Address]
    ruled_out: frozenset[Address]
    ruled_out_but_linked: frozenset[Address]  # those of `ruled_out` that can confirm a change
    hidden: int

    def count_promotable(self, replicas: set[Address], masters_list: set[Address]) -> int:
        """How many of these replicas, as the master names them, must be promotable ones."""
        unmatched = masters_list - self.promotable - self.ruled_out
        named = {address for address in unmatched if _is_host_name(address[0])}
        # Each of these two kinds may be behind one of the host names, and is never to be trusted.
        renamed_and_ruled_out = len(self.ruled_out_but_linked - masters_list)
        hidden_and_named = max(0, self.hidden - len(unmatched - named))
        surely_promotable = len(replicas & named) - renamed_and_ruled_out - hidden_and_named
        return len(replicas & self.promotable) + max(0, surely_promotable)


class Candidates(NamedTuple):
    """What the sentinels or a Cluster say of the replicas that they could promote."""

    up: int = 0
    descriptions: tuple[str, ...] = ()  # a sentence about each, for the log
    sentinel_list: SentinelList | None = None


def _is_host_name(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return True
    return False
