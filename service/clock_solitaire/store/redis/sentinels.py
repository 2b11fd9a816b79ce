"""Which server the sentinels name as master, and which replicas they could promote.

redis-py asks one sentinel, and only when it connects. But in a planned failover the old master
goes on taking writes for ten seconds, and at first only the sentinel in charge knows of it.

This relies on undocumented parts of redis-py: `Sentinel.sentinels` and `sentinel_kwargs`, and a
`SentinelConnectionPool`'s `sentinel_manager`, `service_name` and `get_master_address`.
"""

import math
import time
from typing import Any, NamedTuple

import redis
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from .replicas import Address, Candidates

_TRUSTED_SECONDS = 0.25
_REST_SECONDS = 10  # how long to skip a silent sentinel, since asking it delays requests
_SEARCH_SECONDS = 10
_PROMOTING = ("select_slave", "send_slaveof_noone", "wait_promotion")


class View(NamedTuple):
    """What the sentinels say together."""

    master: Address
    is_promoting: bool
    replicas: frozenset[Address]
    candidates: Candidates


class _Report(NamedTuple):
    """What one sentinel says."""

    epoch: int  # goes up with each promotion
    is_promoting: bool
    master: Address
    sentinels: int
    replicas: list[dict[str, Any]]


class Sentinels(Sentinel):
    def __init__(self, addresses: list[Address], options: dict[str, Any]) -> None:
        super().__init__(addresses, sentinel_kwargs=options)
        self._listed = set(addresses)
        self._unlisted: dict[Address, redis.Redis] = {}
        self._next_search = 0.0
        self._view: View | None = None
        self._trusted_until = 0.0
        self._resting_until: dict[redis.Redis, float] = {}

    def discover_master(self, service_name: str) -> Address:
        """Raises MasterNotFoundError."""
        return self.recall(service_name).master

    def recall(self, name: str) -> View:
        """What the sentinels said a moment ago. They are asked again if that is too old."""
        if self._view is None or time.monotonic() > self._trusted_until:
            return self.look(name)
        return self._view

    def look(self, name: str) -> View:
        """Ask every sentinel. If none answers, what they last said is kept."""
        reports = []
        errors = []
        for sentinel in [*self.sentinels, *self._unlisted.values()]:
            if self._view and time.monotonic() < self._resting_until.get(sentinel, 0):
                continue
            try:
                reports.append(_ask(sentinel, name))
                if time.monotonic() >= self._next_search:
                    self._find_unlisted(sentinel, name)
            except redis.RedisError as error:
                errors.append(str(error))
                if isinstance(error, redis.TimeoutError) or sentinel not in self.sentinels:
                    self._resting_until[sentinel] = time.monotonic() + _REST_SECONDS
        if reports:
            self._view = _combine(reports)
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

    def recall(self) -> View:
        return self.sentinel_manager.recall(self.service_name)

    def look(self) -> View:
        return self.sentinel_manager.look(self.service_name)


def _ask(sentinel: redis.Redis, name: str) -> _Report:
    # redis-py parses this reply only under its old name, which a sentinel's user may not have.
    sentinel.set_response_callback(
        "SENTINEL REPLICAS", sentinel.response_callbacks["SENTINEL SLAVES"]
    )
    questions = sentinel.pipeline(transaction=False)
    questions.execute_command("SENTINEL MASTER", name)
    # Unlike SENTINEL MASTER, this names the new master as soon as it has been promoted.
    questions.execute_command("SENTINEL GET-MASTER-ADDR-BY-NAME", name)
    questions.execute_command("SENTINEL REPLICAS", name)
    group, (host, port), replicas = questions.execute()
    is_promoting = group.get("failover-state") in _PROMOTING
    sentinels = group["num-other-sentinels"] + 1
    return _Report(group["config-epoch"], is_promoting, (host.decode(), port), sentinels, replicas)


def _combine(reports: list[_Report]) -> View:
    latest = max(reports, key=lambda report: (report.epoch, report.is_promoting))
    replicas = [
        each for report in reports if report.epoch == latest.epoch for each in report.replicas
    ]
    # A minority may be cut off along with the master, while the others promote a replica.
    is_majority = 2 * len(reports) > latest.sentinels
    up = [
        each for each in replicas if _is_eligible(each) and not (is_majority and each["is_sdown"])
    ]
    # A former master is listed among the replicas before it has become one.
    following = [each for each in up if each["runid"] and each["role-reported"] == "slave"]
    # Sentinel chooses by the lowest priority first, and only then by who is most up to date.
    priority = min((each["slave-priority"] for each in following), default=math.inf)
    preferred = _addresses([each for each in up if each["slave-priority"] <= priority])
    candidates = Candidates(
        len(preferred & _addresses(following)), _addresses(replicas) - preferred
    )
    return View(latest.master, latest.is_promoting, _addresses(replicas), candidates)


def _is_eligible(replica: dict[str, Any]) -> bool:
    """Sentinel passes over a replica of priority 0, and one that has long lost its master."""
    is_stale: bool = replica["master-link-down-time"] > 10 * replica["down-after-milliseconds"]
    return replica["slave-priority"] > 0 and not is_stale


def _addresses(replicas: list[dict[str, Any]]) -> frozenset[Address]:
    return frozenset((each["ip"], each["port"]) for each in replicas)
