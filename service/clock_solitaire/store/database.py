"""The one way to Redis: each command is sent once, and answered or given up in time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, NamedTuple

from redis.exceptions import NoScriptError, RedisClusterException, RedisError, ResponseError

from ..greenlets import deadline
from . import names
from .errors import UnavailableError, UnreadableError
from .redis.batch import REPLICA_SECONDS
from .redis.connection import Command
from .redis.memory import FULL_FROM, would_evict
from .redis.servers import Observer, Servers
from .redis.urls import connector

Argument = str | bytes | int

# Socket timeouts add up when a Cluster or the sentinels are searched. This limits their sum.
_DEADLINE_SECONDS = 1.5
_REPLICATED_DEADLINE_SECONDS = REPLICA_SECONDS + 0.5
_DOES_NOTHING = "#!lua flags=no-writes\nreturn 1"  # in a form that is new in Redis 7
_NEARLY_EVICTING = f"Redis is past {FULL_FROM:.0%} of maxmemory, and would soon evict games"


class Database:
    """Methods raise UnavailableError, or UnreadableError for a key that holds something else.

    With `wait_replicas` None, redis/replicas.py decides how many replicas a change waits for.
    """

    def __init__(
        self,
        url: str,
        wait_replicas: int | None = None,
        prefix: str = "",
        allow_eviction: bool = False,
        observer: Observer | None = None,
    ) -> None:
        self._servers = Servers(connector(url), wait_replicas, observer or Observer())
        self._prefix = prefix
        self._allow_eviction = allow_eviction

    def execute(self, *command: Argument) -> Any:
        """Send any command just as it is, with no prefix added to its keys."""
        with _in_time():
            return self._servers.client.execute_command(*command)  # type: ignore[no-untyped-call]

    def fetch(self, command: str, keys: list[str], *args: Argument) -> Any:
        """Send a command that reads these keys."""
        keys = [self._prefix + key for key in keys]
        return self._send(keys[0], (command, *keys, *args), is_durable=False)

    def change(self, command: str, keys: list[str], *args: Argument) -> Any:
        """Send a command that changes these keys."""
        keys = [self._prefix + key for key in keys]
        return self._send(keys[0], (command, *keys, *args), is_durable=True)

    def run(
        self, script: str | Path, keys: list[str], *args: Argument, may_be_lost: bool = False
    ) -> Any:
        """Run lua/<script>.lua, or the file at a path. A script is one atomic step.

        A script that writes waits for replicas, unless what it writes `may_be_lost`.
        """
        source, digest, writes, needs_room = _load(script, self._prefix)
        keys = [self._prefix + key for key in keys]
        call = (len(keys), *keys, *args)
        is_durable = writes and not may_be_lost
        needs_room = needs_room and not self._allow_eviction
        try:
            return self._send(keys[0], ("EVALSHA", digest, *call), is_durable, needs_room)
        except UnavailableError as error:
            if not isinstance(error.__cause__, NoScriptError):
                raise
        # The script did not run, so resending is safe.
        return self._send(keys[0], ("EVAL", source, *call), is_durable)

    def run_on_each(self, script: str, keys: list[str], *args: Argument) -> list[Any]:
        """Run a script that writes nothing, once for each key, in a round trip for each server."""
        digest = _load(script, self._prefix).digest
        stored = [self._prefix + key for key in keys]
        commands: list[tuple[str, Command]] = [
            (key, ("EVALSHA", digest, 1, key, *args)) for key in stored
        ]
        with _in_time():
            replies = self._servers.read_each(commands)
        # `run` follows a redirect, loads a script that Redis lacks, and raises any other error.
        return [
            self.run(script, [key], *args) if isinstance(reply, Exception) else reply
            for key, reply in zip(keys, replies, strict=True)
        ]

    def check_writable(self) -> None:
        """Try real writes, because PING succeeds even while Redis is full or read-only."""
        self.run("probe", [names.READY])

    def check_answering(self) -> None:
        """Passes on Redis 7 or later, even a full one, which can still serve games in progress.

        It tries several buckets, since one node of a Cluster would serve some of them.
        """
        for bucket in range(16):
            key = self._prefix + names.key(names.GAME, f"{bucket:03x}")
            self._send(key, ("EVAL", _DOES_NOTHING, 1, key), is_durable=False)

    def eviction_policy(self) -> str | None:
        """The policy under which a master would evict keys, if one would."""
        with _in_time(), suppress(ResponseError):  # some hosts forbid INFO
            for master in self._servers.masters():
                info = master.info("memory")
                if would_evict(info):
                    return str(info["maxmemory_policy"])
        return None

    def lacks_append_only_file(self) -> bool:
        """Whether any master has none. A host that forbids INFO is taken to look after its data."""
        with _in_time(), suppress(ResponseError):
            states = [master.info("persistence") for master in self._servers.masters()]
            return any(state.get("aof_enabled") == 0 for state in states)
        return False

    def find_replicas(self) -> None:
        """Learn which masters have a replica now, since a replica that is cut off is not listed."""
        with _in_time():
            self._servers.find_replicas()

    def _send(self, key: str, command: Command, is_durable: bool, needs_room: bool = False) -> Any:
        may_wait = is_durable and self._servers.may_wait_for_replica()
        with _in_time(_REPLICATED_DEADLINE_SECONDS if may_wait else _DEADLINE_SECONDS):
            if needs_room and self._servers.is_nearly_evicting(key):
                raise UnavailableError(_NEARLY_EVICTING)
            return self._servers.send(key, command, is_durable)


@contextmanager
def _in_time(seconds: float = _DEADLINE_SECONDS) -> Iterator[None]:
    try:
        with deadline(seconds):
            yield
    except (RedisError, RedisClusterException) as error:
        if str(error).startswith(("WRONGTYPE", "UNREADABLE")):
            raise UnreadableError from error
        raise UnavailableError(f"{type(error).__name__}: {error}") from error
    except TimeoutError:
        raise UnavailableError("Redis did not answer in time") from None


class _Script(NamedTuple):
    source: str
    digest: str
    writes: bool
    needs_room: bool  # whether a full Redis refuses it


@cache
def _load(script: str | Path, prefix: str) -> _Script:
    source = _read_lua(script, prefix)
    digest = sha1(source.encode(), usedforsecurity=False).hexdigest()
    flags = source.splitlines()[0]
    return _Script(
        source, digest, writes="no-writes" not in flags, needs_room="flags=" not in flags
    )


def _read_lua(name: str | Path, prefix: str) -> str:
    """Redis has no `require`, so each `-- include` line is replaced by the file that it names."""
    if name == "names":
        return names.in_lua(prefix)
    path = name if isinstance(name, Path) else Path(__file__).parent / f"lua/{name}.lua"
    source = path.read_text()
    return re.sub(r"-- include (\w+)\.lua\n", lambda line: _read_lua(line[1], prefix), source)
