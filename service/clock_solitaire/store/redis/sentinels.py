"""Which server the sentinels name as master, and whether they are about to name another.

redis-py asks one sentinel, and only when it connects. But in a planned failover the old master
goes on taking writes for ten seconds, and at first only the sentinel in charge knows of it.

This relies on undocumented parts of redis-py: `Sentinel.sentinels` and `sentinel_kwargs`, and a
`SentinelConnectionPool`'s `sentinel_manager`, `service_name` and `get_master_address`.
"""

import time
from typing import Any, NamedTuple

import redis
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

Address = tuple[str, int]

_TRUSTED_SECONDS = 0.25
_REST_SECONDS = 10  # how long to skip a silent sentinel, since asking it delays requests
_SEARCH_SECONDS = 10
_PROMOTING = ("select_slave", "send_slaveof_noone", "wait_promotion")


class _View(NamedTuple):
    """What one sentinel says. Of two views, the greater is the later."""

    epoch: int  # goes up with each promotion
    is_promoting: bool
    master: Address


class Sentinels(Sentinel):
    def __init__(self, addresses: list[Address], options: dict[str, Any]) -> None:
        super().__init__(addresses, sentinel_kwargs=options)
        self._listed = set(addresses)
        self._unlisted: dict[Address, redis.Redis] = {}
        self._next_search = 0.0
        self._view: _View | None = None
        self._trusted_until = 0.0
        self._resting_until: dict[redis.Redis, float] = {}

    def discover_master(self, service_name: str) -> Address:
        """Raises MasterNotFoundError."""
        view = self._view
        if view is None or time.monotonic() > self._trusted_until:
            view = self.look(service_name)
        return view.master

    def is_promoting(self) -> bool:
        """Whether a replica was being promoted when the sentinels were last asked."""
        return self._view is not None and self._view.is_promoting

    def look(self, name: str) -> _View:
        """Ask every sentinel. If none answers, the master that they last named is kept."""
        views = []
        errors = []
        for sentinel in [*self.sentinels, *self._unlisted.values()]:
            if self._view and time.monotonic() < self._resting_until.get(sentinel, 0):
                continue
            try:
                views.append(_ask(sentinel, name))
                if time.monotonic() >= self._next_search:
                    self._find_unlisted(sentinel, name)
            except redis.RedisError as error:
                errors.append(str(error))
                if isinstance(error, redis.TimeoutError) or sentinel not in self.sentinels:
                    self._resting_until[sentinel] = time.monotonic() + _REST_SECONDS
        if views:
            self._view = max(views)
        elif self._view is None:
            raise MasterNotFoundError(f"No master found for {name!r}: {' '.join(errors)}")
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return self._view

    def _find_unlisted(self, sentinel: redis.Redis, name: str) -> None:
        """A sentinel that the URL leaves out can be told to fail over too, so it must be asked."""
        self._next_search = time.monotonic() + _SEARCH_SECONDS
        others: Any = sentinel.execute_command("SENTINEL SENTINELS", name)
        if len(others) < len(self._listed):  # the URL names them all
            return
        addresses = {(each["ip"], each["port"]) for each in others if not each["is_sdown"]}
        self._unlisted = {
            address: self._unlisted.get(address) or redis.Redis(*address, **self.sentinel_kwargs)
            for address in addresses - self._listed
        }


class MasterPool(SentinelConnectionPool, redis.BlockingConnectionPool):
    """Waits for a free connection, where Sentinel's own pool would raise."""

    sentinel_manager: Sentinels

    def follow(self) -> None:
        """Disown the connections to a server that is no longer master."""
        self.get_master_address()  # type: ignore[no-untyped-call]

    def is_still_master(self, address: Address) -> bool:
        view = self.sentinel_manager.look(self.service_name)
        return view.master == address and not view.is_promoting


def _ask(sentinel: redis.Redis, name: str) -> _View:
    questions = sentinel.pipeline(transaction=False)
    questions.execute_command("SENTINEL MASTERS")
    # Unlike SENTINEL MASTERS, this names the new master as soon as it has been promoted.
    questions.execute_command("SENTINEL GET-MASTER-ADDR-BY-NAME", name)
    groups, master = questions.execute()
    if name not in groups:
        raise MasterNotFoundError("A sentinel knows no group of that name.")
    host, port = master
    is_promoting = groups[name].get("failover-state") in _PROMOTING
    return _View(groups[name]["config-epoch"], is_promoting, (host.decode(), port))
