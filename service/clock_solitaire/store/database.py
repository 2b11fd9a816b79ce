"""The one way to Redis: each command is sent once, and answered or given up in time."""

from functools import cache, cached_property
from hashlib import sha1
from importlib.resources import files
from typing import Any

import gevent
from redis.exceptions import NoScriptError, RedisClusterException, RedisError

from .clients import Client, connector
from .errors import UnavailableError, UnreadableError

Argument = str | bytes | int

# Socket timeouts add up when a Cluster or the sentinels are searched; this bounds the sum.
_DEADLINE_SECONDS = 1.5


class Database:
    """Methods raise UnavailableError, or UnreadableError for a key that holds something else."""

    def __init__(self, url: str, wait_replicas: int = 0) -> None:
        self._connect = connector(url, wait_replicas)

    @cached_property
    def _client(self) -> Client:
        # Made on first use, since a Cluster client cannot be made while its nodes are down.
        return self._connect()

    def read(self, *command: Argument) -> Any:
        return self._send(command)

    def run(self, script: str, keys: list[str], *args: Argument) -> Any:
        """Run lua/<script>.lua. Every change is a script, and so is atomic."""
        source, digest = _load(script)
        try:
            return self._send(("EVALSHA", digest, len(keys), *keys, *args))
        except NoScriptError:  # it did not run, so sending it again is safe
            return self._send(("EVAL", source, len(keys), *keys, *args))

    def check_writable(self) -> None:
        """PING would not do: it succeeds while Redis is full or read-only."""
        self.run("probe", ["ready"])

    def _send(self, command: tuple[Argument, ...]) -> Any:
        try:
            with gevent.Timeout(_DEADLINE_SECONDS):
                return self._client.execute_command(*command)  # type: ignore[no-untyped-call]
        except NoScriptError:
            raise
        except (RedisError, RedisClusterException) as error:
            if str(error).startswith(("WRONGTYPE", "UNREADABLE")):
                raise UnreadableError from error
            raise UnavailableError(f"{type(error).__name__}: {error}") from error
        except gevent.Timeout:
            raise UnavailableError("Redis did not answer in time") from None


@cache
def _load(script: str) -> tuple[bytes, str]:
    """A script's source and digest. Redis has no `require`, so includes are pasted in."""
    folder = files(__package__) / "lua"
    lines = (folder / f"{script}.lua").read_bytes().splitlines(keepends=True)
    source = b"".join(
        (folder / line.split()[2].decode()).read_bytes()
        if line.startswith(b"-- include ")
        else line
        for line in lines
    )
    return source, sha1(source, usedforsecurity=False).hexdigest()
