"""How many replicas must confirm a change before the service acknowledges it."""

import re
import time
from typing import Any

from ...logs import log

_WAIT_SECONDS = 5
# Errors from a server that is busy or has just been demoted. Any other error is a refusal.
_TEMPORARY_ERROR = re.compile("BUSY|UNBLOCKED|replica instance")
_NO_REPLICA = "Redis has no replica that confirms changes, so a failover can lose them."
_REPLICA_IS_BACK = "A replica is back, and changes wait for it again."
_REFUSED = (
    "Redis refuses {}, so changes do not wait for a replica and a failover can lose them. "
    "Allow that command, or set --wait-replicas 0."
)


class ReplicaPolicy:
    """The policy for one master. A `fixed` number of replicas is always required.

    With no fixed number, one replica is required once the master has had one online. If none
    confirms for five seconds, the policy logs that and requires none until a replica is back.
    """

    def __init__(self, server: str, fixed: int | None) -> None:
        self.required = fixed or 0
        self.is_automatic = fixed is None
        self.has_lost_replicas = False
        self._server = server
        self._unconfirmed_since: float | None = None
        self._previous_offset = 0
        self._has_warned = False

    def note_info(self, info: dict[str, Any] | Exception) -> None:
        """Take in the master's reply to INFO."""
        if not self.is_automatic:
            return
        if isinstance(info, Exception):
            if _is_refusal(info):
                self._warn_of_refusal("INFO")
            return
        offsets = _offsets_of_online_replicas(info)
        if self.has_lost_replicas:
            # A frozen replica stays listed as online for a minute, so it must also have caught up.
            if any(offset >= self._previous_offset for offset in offsets):
                self._resume_waiting()
        elif offsets:
            self.required = 1
        elif not self.required and _had_replica_lately(info):
            self._stop_waiting()
        self._previous_offset = info.get("master_repl_offset", 0)

    def may_acknowledge(self, confirmed: int | Exception, sent_at: float) -> bool:
        """Take in the reply to WAIT for changes that were sent at that monotonic time."""
        if not self.required:  # the policy stopped waiting while these changes were in flight
            return True
        if not isinstance(confirmed, Exception) and confirmed >= self.required:
            self._unconfirmed_since = None
            return True
        if not self.is_automatic:
            return False
        if isinstance(confirmed, Exception):
            if not _is_refusal(confirmed):
                return False
            self._warn_of_refusal("WAIT")
            self.is_automatic = False
            self.required = 0
            return True
        self._unconfirmed_since = self._unconfirmed_since or sent_at
        if time.monotonic() - self._unconfirmed_since < _WAIT_SECONDS:
            return False
        self._stop_waiting()
        return True

    def _stop_waiting(self) -> None:
        self.required = 0
        self.has_lost_replicas = True
        self._unconfirmed_since = None
        log("warning", "replicas", message=_NO_REPLICA, server=self._server)

    def _resume_waiting(self) -> None:
        self.required = 1
        self.has_lost_replicas = False
        log("info", "replicas", message=_REPLICA_IS_BACK, server=self._server)

    def _warn_of_refusal(self, command: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            log("warning", "replicas", message=_REFUSED.format(command), server=self._server)


def _is_refusal(error: Exception) -> bool:
    return not _TEMPORARY_ERROR.search(str(error))


def _offsets_of_online_replicas(info: dict[str, Any]) -> list[int]:
    listed = [value for name, value in info.items() if re.fullmatch(r"slave\d+", name)]
    # `redis-cli --rdb` is listed too, with no port.
    return [each["offset"] for each in listed if each["state"] == "online" and each["port"]]


def _had_replica_lately(info: dict[str, Any]) -> bool:
    """Whether the master lost its replicas before this worker could see one.

    A master keeps its backlog for an hour after its last replica has gone. `redis-cli --rdb`
    leaves a backlog too, but only a real replica sends PSYNC.
    """
    was_promoted = info.get("second_repl_offset", -1) > 0
    return bool(info.get("repl_backlog_active")) and (was_promoted or "cmdstat_psync" in info)
