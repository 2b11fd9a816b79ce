"""Commands that go to a server together, and whether a failover could undo them."""

import time
from collections.abc import Sequence
from typing import Any

import redis

from ...greenlets import deadline
from .connection import Command, PipelinedConnection
from .sentinel_reports import View
from .sentinels import MasterPool
from .watch import ServerWatch

BATCH_SECONDS = 1.2  # a socket's own timeout is for each read, so a reply could drip for ever
REPLICA_SECONDS = 3
_WAIT_MS = 100  # between two WAITs, the policy can learn that the replica is down
_WAIT_MS_IF_FIXED = 700  # WAIT alone must then suffice, since INFO may be forbidden
_REPLICATION = ("INFO", "replication")
# From Redis 7.2, WAIT covers only its own connection's writes. A retry that finds its work done
# writes nothing, so this write goes before each WAIT. It leaves nothing behind.
_WRITE = "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], '') redis.call('DEL', KEYS[1])"


class Batch:
    """Creating a batch sends its commands. Raises RedisError, or TimeoutError."""

    def __init__(
        self, connection: PipelinedConnection, commands: Sequence[Command], watch: ServerWatch
    ) -> None:
        self._connection = connection
        self._watch = watch
        self._questions = watch.questions if watch.is_due() else []
        self._commands = [*self._questions, *commands]
        self._written_at = time.monotonic()
        connection.write(self._commands)

    def age(self) -> float:
        return time.monotonic() - self._written_at

    def read(self) -> list[Any]:
        """A reply or an error for each command."""
        with deadline(max(0, BATCH_SECONDS - self.age())):
            replies = self._connection.read(self._commands)
        if self._questions:
            self._watch.note(*replies[: len(self._questions)])
        if any(isinstance(reply, redis.ReadOnlyError) for reply in replies):
            # The server is a demoted master, whose address may now lead to the new master.
            self._connection.reconnect_pool()
        return replies[len(self._questions) :]


class DurableBatch(Batch):
    """Its replies are given only once a replica has its changes, if the policy requires that.

    WAIT blocks its connection, so no other batch may be in flight behind this one.
    """

    def __init__(
        self, connection: PipelinedConnection, commands: Sequence[Command], watch: ServerWatch
    ) -> None:
        self._policy = watch.replicas
        self._changes = commands  # there are none if every caller has timed out
        first_wait = self._wait_for(1) if commands and self._policy.must_wait() else []
        super().__init__(connection, [*commands, *first_wait], watch)

    def read(self) -> list[Any]:
        with self._connection.held():  # WAIT covers only the writes of its own connection
            replies = super().read()
            own = replies[: len(self._changes)]
            if all(isinstance(reply, Exception) for reply in own):
                return own  # there is nothing to acknowledge, as when a script must be loaded first
            error = self._await_replica(replies[len(self._changes) :])
        if error is None:
            return own
        self._connection.reconnect_pool()  # its address may lead to a new master by now
        # A change that failed keeps its own error. Every other is now in doubt.
        return [reply if isinstance(reply, Exception) else error for reply in own]

    def _await_replica(self, wait_replies: list[Any]) -> Exception | None:
        pool = self._connection.pool
        confirmed = 0
        info_after_changes = None
        while True:
            if wait_replies:
                write, info_before_wait, count, info = wait_replies
                if isinstance(write, Exception) and isinstance(count, int):
                    count = 0  # the slot may be moving, and the offsets must then decide
                if info_after_changes is None:
                    info_after_changes = info_before_wait
                confirmed = self._policy.count_confirmations(count, info_after_changes, info)
            if isinstance(pool, MasterPool):
                view = self._consult_sentinels(pool, confirmed)
                if view.is_promoting or view.master != self._connection.address:
                    return redis.ConnectionError("the master was being replaced")
                self._policy.candidates = view.candidates
            if self._policy.is_enough(confirmed):
                return None
            has_failed = any(isinstance(reply, Exception) for reply in wait_replies[1:])
            if has_failed or self.age() > REPLICA_SECONDS:
                self._policy.note_unconfirmed()
                return redis.ConnectionError("too few replicas confirmed the change")
            next_wait = Batch(self._connection, self._wait_for(confirmed + 1), self._watch)
            wait_replies = next_wait.read()

    def _consult_sentinels(self, pool: MasterPool, confirmed: int) -> View:
        """Ask the sentinels again, unless every replica has the changes.

        In a planned failover, the replicas that are not promoted go on confirming the old master's
        changes. So a confirmation from only some of them does not show that the changes are safe.
        """
        with deadline(BATCH_SECONDS):
            view = pool.recall()
            return view if self._policy.is_everywhere(confirmed, view.replicas) else pool.look()

    def _wait_for(self, replicas: int) -> list[Command]:
        fixed = self._policy.fixed
        wait = ("WAIT", fixed, _WAIT_MS_IF_FIXED) if fixed else ("WAIT", replicas, _WAIT_MS)
        write = ("EVAL", _WRITE, 1, _key_in_same_slot(self._changes[-1]))
        return [write, _REPLICATION, wait, _REPLICATION]


def _key_in_same_slot(command: Command) -> str:
    """A name that nothing uses, and that begins with the service's prefix."""
    key = command[3] if command[0] in ("EVAL", "EVALSHA") else command[1]
    # A Cluster goes by the first text in braces. That is the key's bucket, or else the whole key.
    return f"{key!s}{{{key!s}}}"
