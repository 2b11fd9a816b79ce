"""When a change may be acknowledged, so that a failover cannot lose it.

The rule is to wait while a replica that could be promoted is up, and to go on alone when none is.
"""

import re
import time
from itertools import islice
from typing import Any

from redis.exceptions import NoPermissionError

from ...logs import log, redact
from .candidates import Address, Candidates

Info = dict[str, Any] | Exception

_SILENT_SECONDS = 5
_REFUSAL = re.compile("unknown command|not allowed|not supported|unsupported|disabled", re.I)
_ALONE = "Redis has no replica that could take over, so a failover can lose changes."
_REPLICA_IS_BACK = "A replica is back, and changes wait for it again."
_WAITING = "Changes get 503, since no replica that could be promoted confirms them."
_REFUSED = (
    "Redis refuses {}, so changes do not wait for a replica and a failover can lose them. "
    "Allow that command, or set --wait-replicas 0."
)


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
        self._logged_wait = ""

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
            is_loading = replica["offset"] == 0 and info["master_repl_offset"] > 0
            if replica["state"] == "online" and not is_loading:
                self._online[address] = replica["offset"]
                self._heard_at[address] = time.monotonic() - replica["lag"]
            else:
                self._syncing.add(address)
        # A master keeps its backlog for an hour after its last replica has gone. A snapshot leaves
        # one too, so it must also have been synced from, or have been a replica itself.
        was_in_group = "cmdstat_psync" in info or info.get("total_net_repl_input_bytes")
        has_backlog_for_replica = info.get("repl_backlog_active") and was_in_group
        if self._online or has_backlog_for_replica:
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
        caught_up = [offset for offset in offsets if offset >= before["master_repl_offset"]]
        return max(wait, len(caught_up))

    def must_wait(self) -> bool:
        """Whether a replica that could be promoted is up, and is not loading a whole copy."""
        if self.fixed is not None:
            return self.fixed > 0
        if not (self.candidates.up or self._heard_at):
            return False  # a lone server's changes skip the work below
        has_ready_candidate = self.candidates.up > self._count_promotable(self._syncing)
        has_heard_from_one = self._count_promotable(self._recently_heard() - self._syncing) > 0
        return has_ready_candidate or has_heard_from_one

    def is_enough(self, confirmed: int) -> bool:
        """Whether a change may be acknowledged once that many replicas have confirmed it."""
        if self.fixed is not None:
            return confirmed >= self.fixed
        most_up_to_date = set(islice(self._online, confirmed))
        is_on_promotable_replica = self._count_promotable(most_up_to_date) > 0
        return is_on_promotable_replica or not self.must_wait()

    def is_everywhere(self, confirmed: int, listed: frozenset[Address]) -> bool:
        """Whether every replica has a change. `listed` are those that the sentinels know of."""
        replicas = listed.union(self._online)
        return bool(replicas) and confirmed >= len(replicas)

    def note_change(self, was_confirmed: bool) -> bool:
        """Returns whether the master has gone on alone, and logs when that begins and ends."""
        self._logged_wait = ""
        sentinel_list = self.candidates.sentinel_list
        has_ruled_one_out = sentinel_list is not None and bool(sentinel_list.ruled_out)
        has_had_replica = self._has_had_replica or has_ruled_one_out
        is_alone = self.fixed is None and has_had_replica and not was_confirmed
        if is_alone and not self._is_alone:
            log("warning", "replicas", message=_ALONE, server=self._server)
        elif was_confirmed and self._is_alone:
            log("info", "replicas", message=_REPLICA_IS_BACK, server=self._server)
        self._is_alone = is_alone
        return is_alone

    def note_unconfirmed(self) -> None:
        """Log whom changes are waiting for, and why. The same words are logged only once."""
        if self.fixed:
            message = f"Changes get 503, since fewer than {self.fixed} replicas confirm them."
        else:
            silent = [f"{host}:{port} is silent." for host, port in sorted(self._recently_heard())]
            reasons = self.candidates.descriptions or silent
            message = " ".join([_WAITING, *reasons])
        if message != self._logged_wait:
            self._logged_wait = message
            log("warning", "replicas", message=redact(message), server=self._server)

    def _recently_heard(self) -> set[Address]:
        recently = time.monotonic() - _SILENT_SECONDS
        return {address for address, heard_at in self._heard_at.items() if heard_at > recently}

    def _count_promotable(self, replicas: set[Address]) -> int:
        """Only sentinels rule a replica out. Without them, any could be promoted."""
        sentinel_list = self.candidates.sentinel_list
        if sentinel_list is None:
            return len(replicas)
        masters_list = replicas.union(self._online, self._syncing)
        return sentinel_list.count_promotable(replicas, masters_list)

    def _note_error(self, command: str, error: Exception) -> None:
        is_refusal = isinstance(error, NoPermissionError) or _REFUSAL.search(str(error))
        if is_refusal and self.fixed is None:
            self.fixed = 0
            log("warning", "replicas", message=_REFUSED.format(command), server=self._server)
