"""What a worker knows of one server, from an INFO command that is added to some batches."""

import math
import time
from typing import Any

from .memory import MemoryWatch
from .replicas import ReplicaPolicy

INFO = ("INFO", "memory", "stats", "replication", "commandstats")
_USUAL_SECONDS = 2
_SECONDS_IF_EVICTING = 0.1  # a small server's last tenth can fill in under a second
_STALE_SECONDS = 10


class ServerWatch:
    def __init__(self, memory: MemoryWatch, replicas: ReplicaPolicy) -> None:
        self.memory = memory
        self.replicas = replicas
        self._noted_at = -math.inf

    def is_due(self) -> bool:
        """Whether the next batch should carry INFO."""
        interval = _SECONDS_IF_EVICTING if self.memory.would_evict else _USUAL_SECONDS
        return self._age() >= interval

    def may_have_unseen_replica(self) -> bool:
        """Whether a change must wait for INFO, because this worker is new or has been idle."""
        replicas = self.replicas
        return replicas.is_automatic and not replicas.required and self._age() >= _STALE_SECONDS

    def note(self, info: dict[str, Any] | Exception) -> None:
        self._noted_at = time.monotonic()
        self.memory.note({} if isinstance(info, Exception) else info)  # some hosts forbid INFO
        self.replicas.note_info(info)

    def _age(self) -> float:
        return time.monotonic() - self._noted_at
