"""What a worker knows of one server, from questions that are added to some batches."""

import math
import time
from typing import Any

from .candidates import Address, Candidates
from .connection import Command
from .memory import MemoryWatch
from .replicas import ReplicaPolicy

_INFO = ("INFO", "memory", "stats", "replication", "commandstats")
_SLOT_MAP = ("CLUSTER", "SLOTS")
_LISTED = "The Cluster lists the replica {}:{} as up. Check its link to the master."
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
            addresses = self._list_replicas(slot_map)
            descriptions = [_LISTED.format(*address) for address in addresses]
            self.replicas.candidates = Candidates(len(addresses), tuple(descriptions))

    def _list_replicas(self, slot_map: list[Any]) -> list[Address]:
        """The map leaves out a replica that the Cluster has marked as failed."""
        for _first_slot, _last_slot, master, *replicas in slot_map:
            if self._address_of(master) == self._node:
                return [self._address_of(replica) for replica in replicas]
        return []

    def _address_of(self, entry: list[Any]) -> Address:
        """An entry with no host is on the host that was asked."""
        assert self._node
        host, port, *_ = entry
        return (host.decode() if host else self._node[0], port)
