"""How near a server is to evicting, which would make games and players vanish in silence."""

import time
from collections.abc import Callable
from typing import Any

FULL_FROM = 0.9  # of maxmemory


def would_evict(info: dict[str, Any]) -> bool:
    """From what INFO says of memory."""
    return bool(info.get("maxmemory")) and info.get("maxmemory_policy") != "noeviction"


class MemoryWatch:
    """Is shown a server's INFO now and then, which rides along with other commands."""

    def __init__(self, on_evictions: Callable[[int], None]) -> None:
        self.nearly_evicting = False
        self._on_evictions = on_evictions
        self._evicted = 0
        self._next_look = 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self._next_look

    def note(self, info: dict[str, Any] | Exception) -> None:
        if isinstance(info, Exception):  # some hosts forbid INFO
            info = {}
        used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
        self.nearly_evicting = would_evict(info) and used >= FULL_FROM * info["maxmemory"]
        # A small server's last tenth can fill in under a second.
        self._next_look = time.monotonic() + (0.1 if would_evict(info) else 2)
        evicted = info.get("evicted_keys", 0)
        if evicted != self._evicted:
            self._evicted = evicted
            self._on_evictions(evicted)
