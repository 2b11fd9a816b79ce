"""Asking every sentinel of a group which server is master.

redis-py asks one sentinel, and only when it connects. But in a planned failover the old master
goes on taking writes for ten seconds, and at first only the sentinel in charge knows of it.

This relies on undocumented parts of redis-py: `Sentinel.sentinels` and `sentinel_kwargs`, and a
`SentinelConnectionPool`'s `sentinel_manager`, `service_name` and `get_master_address`.
"""

import time
from contextlib import suppress
from typing import Any

import redis
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from .candidates import Address
from .sentinel_reports import View, ask, combine

_TRUSTED_SECONDS = 0.25
_REST_SECONDS = 10  # how long to skip a silent sentinel, since asking it delays requests
_SEARCH_SECONDS = 10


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
        reports = {}
        errors = []
        for sentinel in [*self.sentinels, *self._unlisted.values()]:
            is_resting = time.monotonic() < self._resting_until.get(sentinel, 0)
            if is_resting and self._view:
                continue
            try:
                reports[sentinel] = ask(sentinel, name)
            except redis.RedisError as error:
                errors.append(str(error))
                if isinstance(error, redis.TimeoutError) or sentinel not in self.sentinels:
                    self._resting_until[sentinel] = time.monotonic() + _REST_SECONDS
        if reports:
            self._view = combine(list(reports.values()))
        elif self._view is None:
            raise MasterNotFoundError(f"No master found for {name!r}: {' '.join(errors)}")
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS

        answering = [sentinel for sentinel in self.sentinels if sentinel in reports]
        if answering and time.monotonic() >= self._next_search:
            self._next_search = time.monotonic() + _SEARCH_SECONDS
            with suppress(redis.RedisError):  # the next search tries again
                self._find_unlisted(answering, name)
        return self._view

    def _find_unlisted(self, listed: list[redis.Redis], name: str) -> None:
        """A sentinel that the URL leaves out can be told to fail over too, so it must be asked.

        Addresses cannot show which those are, since the URL may have host names. But a sentinel
        lists every sentinel except itself, so an unlisted one is in each listed one's answer.
        """
        answers: list[Any] = [each.execute_command("SENTINEL SENTINELS", name) for each in listed]
        ids_in_each = [{peer["runid"] for peer in answer} for answer in answers]
        unlisted_ids = set.intersection(*ids_in_each)
        addresses = {
            (peer["ip"], peer["port"])
            for peer in answers[0]
            if peer["runid"] in unlisted_ids and not peer["is_sdown"]
        }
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
