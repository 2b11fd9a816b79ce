"""How near a server is to evicting, which would make games and players vanish in silence."""

from collections.abc import Callable
from typing import Any

FULL_FROM = 0.9  # of maxmemory


def would_evict(info: dict[str, Any]) -> bool:
    """From what INFO says of memory."""
    return bool(info.get("maxmemory")) and info.get("maxmemory_policy") != "noeviction"


class MemoryWatch:
    def __init__(self, on_evictions: Callable[[int], None]) -> None:
        self.would_evict = False
        self.nearly_evicting = False
        self._on_evictions = on_evictions
        self._evicted = 0

    def note(self, info: dict[str, Any]) -> None:
        """Take in the server's reply to INFO."""
        used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
        self.would_evict = would_evict(info)
        self.nearly_evicting = self.would_evict and used >= FULL_FROM * info["maxmemory"]
        evicted = info.get("evicted_keys", 0)
        if evicted != self._evicted:
            self._evicted = evicted
            self._on_evictions(evicted)
