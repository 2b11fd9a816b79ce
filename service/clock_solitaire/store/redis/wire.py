"""One connection, on which a batch of commands may be written before earlier ones are answered."""

from collections.abc import Sequence
from typing import Any

import redis

Command = tuple[str | bytes | int, ...]


class Wire:
    """It is out of its pool for as long as a batch is in flight. Methods raise RedisError.

    Replies are matched to batches by their order alone. So each `write` that succeeds must be
    followed by one `read`, in the same order, and after any failure the wire is cut for good.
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
            self._land()
            raise

    def read(self, commands: Sequence[Command]) -> list[Any]:
        """A reply for each command. One that Redis refused gets the error as its reply."""
        try:
            return [self._read_reply(command) for command in commands]
        except BaseException:
            self._connection.disconnect()
            raise
        finally:
            self._land()

    def _read_reply(self, command: Command) -> Any:
        if not self._connection.is_connected:
            raise redis.ConnectionError("the connection was lost before the reply came")
        try:
            return self._server.parse_response(self._connection, command[0])
        except redis.ResponseError as refusal:
            return refusal

    def _land(self) -> None:
        self._in_flight -= 1
        if not self._in_flight:
            self.pool.release(self._connection)
