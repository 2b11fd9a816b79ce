"""What a worker knows of one server, from questions that are added to some batches."""

import math
import time
from typing import Any

from .connection import Command
from .memory import MemoryWatch
from .replicas import Address, Candidates, ReplicaPolicy

_INFO = ("INFO", "memory", "stats", "replication", "commandstats")
_SLOT_MAP = ("CLUSTER", "SLOTS")
_USUAL_SECONDS = 2
_SECONDS_IF_EVICTING = 0.1  # a small server's last tenth can fill in under a second


class ServerWatch:
    """`node` is the server's address, if it is one of a Cluster's masters."""

    def __init__(self, memory: MemoryWatch, replicas: ReplicaPolicy, node: Address | None) -> None:
        self.memory = memory
        self.replicas = replicas
        self.questions: list[Command] = [_INFO, _SLOT_MAP] if node else [_INFO]
        self._node = node
        self._noted_at = -math.inf

    def is_due(self) -> bool:
        """Whether the next batch should carry the questions."""
        interval = _SECONDS_IF_EVICTING if self.memory.would_evict else _USUAL_SECONDS
        return time.monotonic() - self._noted_at >= interval

    def note(self, info: dict[str, Any] | Exception, slot_map: Any = None) -> None:
        """Take in the replies to the questions."""
        self._noted_at = time.monotonic()
        self.memory.note({} if isinstance(info, Exception) else info)  # some hosts forbid INFO
        self.replicas.note_info(info)
        if isinstance(slot_map, list):
            self.replicas.candidates = Candidates(up=self._count_replicas(slot_map))

    def _count_replicas(self, slot_map: list[Any]) -> int:
        """The map leaves out a replica that the Cluster has marked as failed."""
        assert self._node
        for _, _, (host, port, *_), *replicas in slot_map:
            if ((host or b"").decode() or self._node[0], port) == self._node:
                return len(replicas)
        return 0
