"""One connection, on which a batch of commands may be written before earlier ones are answered.

This relies on undocumented parts of redis-py: a connection's `pack_commands`,
`send_packed_command`, `should_reconnect` and `is_connected`; a pool's `owns_connection` and
`update_active_connections_for_reconnect`; and `Redis.parse_response`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import redis

Command = tuple[str | bytes | int, ...]


class PipelinedConnection:
    """Holds a pool's connection while any batch is in flight. Methods raise RedisError.

    Replies are matched to batches by their order alone. So each `write` that succeeds must be
    followed by one `read`, in the same order, and any failure closes the connection for good.
    """

    def __init__(self, server: redis.Redis) -> None:
        self._server = server
        self.pool = server.connection_pool
        self._connection = self.pool.get_connection()
        self._in_flight = 0
        self.address = (getattr(self._connection, "host", ""), getattr(self._connection, "port", 0))

    def can_take_more(self) -> bool:
        if not self._in_flight or self._connection.should_reconnect():
            return False
        return self._connection.is_connected and bool(self.pool.owns_connection(self._connection))

    def write(self, commands: Sequence[Command]) -> None:
        self._in_flight += 1
        try:
            self._connection.send_packed_command(self._connection.pack_commands(commands))
        except BaseException:
            self._connection.disconnect()
            self._finish_batch()
            raise

    def read(self, commands: Sequence[Command]) -> list[Any]:
        """A reply for each command. A refused command has the error as its reply."""
        try:
            return [self._read_reply(command) for command in commands]
        except BaseException:
            self._connection.disconnect()
            raise
        finally:
            self._finish_batch()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the connection out of its pool between one batch and the next."""
        self._in_flight += 1
        try:
            yield
        finally:
            self._finish_batch()

    def reconnect_pool(self) -> None:
        """Have every connection of the pool look up the server's address again."""
        self.pool.update_active_connections_for_reconnect()
        self.pool.disconnect(inuse_connections=False)

    def _read_reply(self, command: Command) -> Any:
        if not self._connection.is_connected:
            raise redis.ConnectionError("the connection was lost before the reply came")
        try:
            return self._server.parse_response(self._connection, command[0])
        except redis.ResponseError as refusal:
            return refusal

    def _finish_batch(self) -> None:
        self._in_flight -= 1
        if not self._in_flight:
            self.pool.release(self._connection)
