"""Commands that go to a server together, and whether their replies can be passed on as true."""

import time
from collections.abc import Sequence
from typing import Any

import redis

from ...greenlets import deadline
from .sentinels import MasterPool
from .watch import INFO, ServerWatch
from .wire import Command, Wire

BATCH_SECONDS = 1.2  # a socket's own timeout is for each read, so a reply could drip for ever
_REPLICA_WAIT_MS = 700


class Batch:
    """Making one writes it. Raises RedisError, or TimeoutError."""

    def __init__(
        self, wire: Wire, commands: Sequence[Command], watch: ServerWatch, is_durable: bool
    ) -> None:
        self._wire = wire
        self._commands = list(commands)
        self._watch = watch
        self._has_wait = is_durable and watch.replicas.required > 0
        self._has_info = watch.is_due()
        if self._has_wait:  # WAIT covers only the writes of its own connection
            self._commands.append(("WAIT", watch.replicas.required, _REPLICA_WAIT_MS))
        if self._has_info:
            self._commands.append(INFO)
        self._written_at = time.monotonic()
        self._replies: list[Any] = []
        wire.write(self._commands)

    def age(self) -> float:
        return time.monotonic() - self._written_at

    def read(self) -> None:
        with deadline(max(0, BATCH_SECONDS - self.age())):
            self._replies = self._wire.read(self._commands)

    def replies(self) -> list[Any]:
        """Once it is read: a reply or an error for each of the callers' commands."""
        replies = list(self._replies)
        if self._has_info:
            self._watch.note(replies.pop())
        doubt = self._doubt(confirmed=replies.pop()) if self._has_wait else None
        if doubt or any(isinstance(reply, redis.ReadOnlyError) for reply in replies):
            # It may be a deposed master, whose address will lead to the new one next time.
            self._wire.pool.update_active_connections_for_reconnect()
            self._wire.pool.disconnect(inuse_connections=False)
        if doubt:
            return [reply if isinstance(reply, Exception) else doubt for reply in replies]
        return replies

    def _doubt(self, confirmed: int | Exception) -> Exception | None:
        if not self._watch.replicas.may_acknowledge(confirmed, self._written_at):
            return redis.ConnectionError("too few replicas confirmed the change")
        # In a planned failover, the replicas that are not promoted go on confirming for a while.
        pool = self._wire.pool
        if isinstance(pool, MasterPool):
            with deadline(BATCH_SECONDS):
                if not pool.is_still_master(self._wire.address):
                    return redis.ConnectionError("the master was being replaced")
        return None
