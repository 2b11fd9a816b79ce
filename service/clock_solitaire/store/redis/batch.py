"""Commands that go to a server together, and whether a failover could undo them."""

import time
from collections.abc import Sequence
from typing import Any

import redis

from ...greenlets import deadline
from .connection import Command, PipelinedConnection
from .sentinels import MasterPool
from .watch import INFO, ServerWatch

BATCH_SECONDS = 1.2  # a socket's own timeout is for each read, so a reply could drip for ever
_REPLICA_WAIT_MS = 700


class Batch:
    """Creating a batch sends its commands. Raises RedisError, or TimeoutError."""

    def __init__(
        self,
        connection: PipelinedConnection,
        commands: Sequence[Command],
        watch: ServerWatch,
        is_durable: bool,
    ) -> None:
        self._connection = connection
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
        connection.write(self._commands)

    def age(self) -> float:
        return time.monotonic() - self._written_at

    def read(self) -> None:
        with deadline(max(0, BATCH_SECONDS - self.age())):
            self._replies = self._connection.read(self._commands)

    def replies(self) -> list[Any]:
        """A reply or an error for each of the callers' commands. Call `read` first."""
        replies = list(self._replies)
        if self._has_info:
            self._watch.note(replies.pop())
        error = self._replication_error(confirmed=replies.pop()) if self._has_wait else None
        if error or any(isinstance(reply, redis.ReadOnlyError) for reply in replies):
            # The server may be a demoted master, whose address now leads to the new master.
            self._connection.reconnect_pool()
        if error:
            return [reply if isinstance(reply, Exception) else error for reply in replies]
        return replies

    def _replication_error(self, confirmed: int | Exception) -> Exception | None:
        if not self._watch.replicas.may_acknowledge(confirmed, self._written_at):
            return redis.ConnectionError("too few replicas confirmed the change")
        # In a planned failover, the replicas that are not promoted go on confirming for a while.
        pool = self._connection.pool
        if isinstance(pool, MasterPool):
            with deadline(BATCH_SECONDS):
                if not pool.is_still_master(self._connection.address):
                    return redis.ConnectionError("the master was being replaced")
        return None
