"""Sends a worker's waiting commands to one Redis server in batches.

A worker therefore needs one connection however busy it is. A batch is written without waiting for
earlier batches to be answered, so a distant Redis costs each command only one round trip.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

import gevent
import redis
from gevent.event import AsyncResult, Event
from gevent.pool import Pool

from ...greenlets import deadline, under_gevent, wait_one_loop_iteration
from .batch import BATCH_SECONDS, Batch, DurableBatch
from .connection import Command, PipelinedConnection
from .sentinels import MasterPool
from .watch import ServerWatch

Calls = dict["AsyncResult[Any]", Sequence[Command]]  # where each reply goes, and what is asked

_MOST_IN_FLIGHT = 32
_NEAR_SECONDS = 0.005


class CommandBatcher:
    """If `is_durable`, batches go one at a time, wait for replicas, and pause for a promotion."""

    def __init__(self, server: redis.Redis, watch: ServerWatch, is_durable: bool) -> None:
        self.server = server
        self._watch = watch
        self._is_durable = is_durable
        self._start_batch = DurableBatch if is_durable else Batch
        self._waiting: Calls = {}
        self._is_sending = False
        self._is_near = False  # whether any batch has been answered within _NEAR_SECONDS
        self._connection: PipelinedConnection | None = None
        self._latest_read: Event | None = None  # set once the latest batch has been read

    def send(self, *commands: Command) -> Any:
        """Send the commands, and return the last reply. Raises that reply if it is an error."""
        reply = self.send_all(commands)[-1]
        if isinstance(reply, Exception):
            raise reply
        return reply

    def send_all(self, commands: Sequence[Command]) -> list[Any]:
        """Send the commands once. Returns a reply or an error for each. Raises as Batch does."""
        return self._send_with_others(commands) if under_gevent() else self._send_alone(commands)

    def _send_alone(self, commands: Sequence[Command]) -> list[Any]:
        self._follow_sentinels()
        return self._start_batch(PipelinedConnection(self.server), commands, self._watch).read()

    def _send_with_others(self, commands: Sequence[Command]) -> list[Any]:
        reply: AsyncResult[Any] = AsyncResult()
        self._waiting[reply] = commands
        if not self._is_sending:
            self._is_sending = True
            gevent.spawn(self._send_waiting)  # starts after the other ready requests have run
        try:
            return cast(list[Any], reply.get())
        finally:
            self._waiting.pop(reply, None)  # commands that have timed out must not be sent

    @cached_property
    def _readers(self) -> Pool:
        # If the pool has one connection, it must be freed after each batch for other batchers.
        is_shared = self.server.connection_pool.max_connections == 1
        is_one_at_a_time = is_shared or self._is_durable
        return Pool(1 if is_one_at_a_time else _MOST_IN_FLIGHT)

    def _send_waiting(self) -> None:
        while self._waiting:
            self._gather()
            self._readers.wait_available()
            self._send_batch()
        self._is_sending = False

    def _gather(self) -> None:
        """Let requests that have just arrived join the batch, if Redis is near.

        With a distant Redis, a worker that sent all its requests together would then stand idle.
        """
        if self._is_near:
            wait_one_loop_iteration()  # in which gunicorn reads those requests
            wait_one_loop_iteration()  # in which they are admitted, and reach this batcher

    def _send_batch(self) -> None:
        calls: Calls = {}
        try:
            with deadline(BATCH_SECONDS):
                connection = self._open_connection()
                calls = self._take_waiting()
                commands = [command for asked in calls.values() for command in asked]
                batch = self._start_batch(connection, commands, self._watch)
        except Exception as error:  # each caller raises it
            if not calls:  # the connection failed before the waiting calls were taken
                calls = self._take_waiting()
            _fail(calls, error)
            return
        earlier_read = self._latest_read
        self._latest_read = Event()
        self._readers.spawn(self._answer, calls, batch, earlier_read, self._latest_read)

    def _answer(
        self, calls: Calls, batch: Batch, earlier_read: Event | None, this_read: Event
    ) -> None:
        if earlier_read:
            earlier_read.wait()
        try:
            replies = batch.read()
        except Exception as error:
            _fail(calls, error)
            return
        finally:
            this_read.set()
        if calls and batch.age() < _NEAR_SECONDS:  # an empty batch may never have left
            self._is_near = True
        answered = 0
        for reply, asked in calls.items():
            reply.set(replies[answered : answered + len(asked)])
            answered += len(asked)

    def _open_connection(self) -> PipelinedConnection:
        self._follow_sentinels()
        if not (self._connection and self._connection.can_take_more()):
            self._connection = PipelinedConnection(self.server)
            self._latest_read = None
        return self._connection

    def _take_waiting(self) -> Calls:
        calls = self._waiting
        self._waiting = {}
        return calls

    def _follow_sentinels(self) -> None:
        pool = self.server.connection_pool
        if isinstance(pool, MasterPool):
            pool.follow()
            if self._is_durable and pool.recall().is_promoting:
                raise redis.ConnectionError("the sentinels are promoting a replica")


def _fail(calls: Calls, error: Exception) -> None:
    for reply in calls:
        reply.set_exception(error)
