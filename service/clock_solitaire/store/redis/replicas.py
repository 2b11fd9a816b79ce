"""When a change may be acknowledged, so that a failover cannot lose it.

The rule is to wait while a replica that could be promoted is up, and to go on alone when none is.
"""

import re
import time
from itertools import islice
from typing import Any, NamedTuple

from redis.exceptions import NoPermissionError

from ...logs import log

Address = tuple[str, int]
Info = dict[str, Any] | Exception

_SILENT_SECONDS = 5
_REFUSAL = re.compile("unknown command|not allowed|not supported|unsupported|disabled", re.I)
_ALONE = "Redis has no replica that could take over, so a failover can lose changes."
_REPLICA_IS_BACK = "A replica is back, and changes wait for it again."
_REFUSED = (
    "Redis refuses {}, so changes do not wait for a replica and a failover can lose them. "
    "Allow that command, or set --wait-replicas 0."
)


class Candidates(NamedTuple):
    """What the sentinels or a Cluster say of the replicas that they could promote."""

    up: int = 0
    ruled_out: frozenset[Address] = frozenset()


class ReplicaPolicy:
    """The policy for one master. A `fixed` number of replicas takes the place of the rule."""

    def __init__(self, server: str, fixed: int | None) -> None:
        self.fixed = fixed
        self.candidates = Candidates()
        self._server = server
        self._replication_id: str | None = None
        self._online: dict[Address, int] = {}  # their offsets, the most up to date first
        self._syncing: set[Address] = set()
        self._heard_at: dict[Address, float] = {}
        self._has_had_replica = False
        self._is_alone = False

    def note_info(self, info: Info) -> None:
        """Take in the master's reply to INFO."""
        if isinstance(info, Exception):
            self._note_error("INFO", info)
            return
        if info.get("master_replid") != self._replication_id:  # another server has taken over
            self._replication_id = info.get("master_replid")
            self._heard_at = {}
        listed = [value for name, value in info.items() if re.fullmatch(r"slave\d+", name)]
        listed = [each for each in listed if each["port"]]  # `redis-cli --rdb` has no port
        self._online = {}
        self._syncing = set()
        for replica in sorted(listed, key=lambda each: each["offset"], reverse=True):
            address = (replica["ip"], replica["port"])
            # A replica is listed as online while it loads its snapshot, but has confirmed nothing.
            is_loading = replica["offset"] == 0 < info["master_repl_offset"]
            if replica["state"] == "online" and not is_loading:
                self._online[address] = replica["offset"]
                self._heard_at[address] = time.monotonic() - replica["lag"]
            else:
                self._syncing.add(address)
        # A master keeps its backlog for an hour after its last replica has gone. A snapshot leaves
        # one too, so it must also have been synced from, or have been a replica itself.
        was_in_group = "cmdstat_psync" in info or info.get("total_net_repl_input_bytes")
        if self._online or (info.get("repl_backlog_active") and was_in_group):
            self._has_had_replica = True

    def count_confirmations(self, wait: int | Exception, before: Info, after: Info) -> int:
        """From the replies to WAIT, to INFO just after the changes, and to INFO after WAIT."""
        self.note_info(after)
        if isinstance(wait, Exception):
            self._note_error("WAIT", wait)
            return 0
        if isinstance(before, Exception):
            return wait
        # On Redis 7.0 each WAIT is for a later offset, which a slow replica would never reach.
        offsets = self._online.values()
        return max(wait, sum(offset >= before["master_repl_offset"] for offset in offsets))

    def must_wait(self) -> bool:
        if self.fixed is not None:
            return self.fixed > 0
        up, ruled_out = self.candidates
        if not (up or self._heard_at):
            return False
        recently = time.monotonic() - _SILENT_SECONDS
        heard = {address for address, at in self._heard_at.items() if at > recently}
        return up > len(self._syncing - ruled_out) or bool(heard - ruled_out - self._syncing)

    def is_enough(self, confirmed: int) -> bool:
        """Whether a change may be acknowledged once that many replicas have confirmed it."""
        if self.fixed is not None:
            return confirmed >= self.fixed
        ruled_out = self.candidates.ruled_out.intersection(islice(self._online, confirmed))
        return confirmed > len(ruled_out) or not self.must_wait()

    def is_everywhere(self, confirmed: int, listed: frozenset[Address]) -> bool:
        """Whether every replica has a change. `listed` are those that the sentinels know of."""
        return 0 < len(listed.union(self._online)) <= confirmed

    def note_change(self, was_confirmed: bool) -> bool:
        """Returns whether the master has gone on alone, and logs when that begins and ends."""
        has_had_replica = self._has_had_replica or bool(self.candidates.ruled_out)
        is_alone = self.fixed is None and has_had_replica and not was_confirmed
        if is_alone and not self._is_alone:
            log("warning", "replicas", message=_ALONE, server=self._server)
        elif was_confirmed and self._is_alone:
            log("info", "replicas", message=_REPLICA_IS_BACK, server=self._server)
        self._is_alone = is_alone
        return is_alone

    def _note_error(self, command: str, error: Exception) -> None:
        is_refusal = isinstance(error, NoPermissionError) or _REFUSAL.search(str(error))
        if is_refusal and self.fixed is None:
            self.fixed = 0
            log("warning", "replicas", message=_REFUSED.format(command), server=self._server)
