"""From a URL to a redis-py client, for a single server, a Cluster or a Sentinel group."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.connection import parse_url
from redis.retry import Retry
from redis.sentinel import Sentinel, SentinelConnectionPool, SentinelManagedConnection

Client = redis.Redis | RedisCluster
Options = dict[str, Any]

_REPLICA_WAIT_MS = 700
_OPTIONS: Options = {
    # A resent script would move twice. Retrying is for the caller, who holds a key.
    "retry": Retry(NoBackoff(), 0),
    "socket_connect_timeout": 0.5,
    "socket_timeout": 1.0,
    "max_connections": 64,
    "timeout": 0.5,  # to wait for one of those connections
    "protocol": 2,
    "decode_responses": False,
}


class _BlockingSentinelPool(SentinelConnectionPool, redis.BlockingConnectionPool):
    """Waits for a free connection, where Sentinel's own pool would raise."""


def connector(url: str, wait_replicas: int = 0) -> Callable[[], Client]:
    """A function that makes the client. Raises ValueError for a malformed URL."""
    scheme = urlsplit(url).scheme
    if scheme == "redis+cluster":
        return _cluster(url, wait_replicas)
    if scheme == "redis+sentinel":
        return _sentinel(url, wait_replicas)
    options = parse_url(url) | _OPTIONS
    kind = _waiting(options.pop("connection_class", redis.Connection), wait_replicas)
    pool = redis.BlockingConnectionPool(connection_class=kind, **options)
    try:
        kind(**pool.connection_kwargs)  # opens nothing, but finds a misspelt option now
    except TypeError as error:
        raise ValueError("unknown option") from error
    return partial(redis.Redis, connection_pool=pool)


def _cluster(url: str, wait_replicas: int) -> Callable[[], Client]:
    addresses, login = _read_authority(url, default_port=6379)
    if urlsplit(url).path.strip("/") not in ("", "0") or urlsplit(url).query:
        raise ValueError("a Cluster has no databases or options")
    return lambda: RedisCluster(
        startup_nodes=[ClusterNode(*address) for address in addresses],
        connection_pool_class=redis.BlockingConnectionPool,
        connection_class=_waiting(redis.Connection, wait_replicas),
        require_full_coverage=False,
        **login,
        **_OPTIONS,
    )


def _sentinel(url: str, wait_replicas: int) -> Callable[[], Client]:
    addresses, login = _read_authority(url, default_port=26379)
    name = unquote(urlsplit(url).path.strip("/"))
    query = dict(parse_qsl(urlsplit(url).query))
    password = query.pop("sentinel_password", None)
    if not name or "/" in name or query:
        raise ValueError("expected the master's name and no unknown option")
    # Short timeouts, so that a frozen sentinel leaves time to ask the next.
    asking = {"password": password, "socket_timeout": 0.3, "socket_connect_timeout": 0.3}
    return lambda: Sentinel(addresses, sentinel_kwargs=asking).master_for(
        name,
        connection_pool_class=_BlockingSentinelPool,
        connection_class=_waiting(SentinelManagedConnection, wait_replicas),
        **login,
        **_OPTIONS,
    )


def _read_authority(url: str, default_port: int) -> tuple[list[tuple[str, int]], Options]:
    """The addresses and the login in `scheme://user:password@host:port,host:port`."""
    parts = urlsplit(url)
    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    if not all(host.hostname for host in hosts):
        raise ValueError("a host is missing")
    addresses = [(str(host.hostname), host.port or default_port) for host in hosts]
    login = {"username": parts.username, "password": parts.password}
    return addresses, {name: unquote(value) for name, value in login.items() if value}


def _waiting(kind: type[redis.Connection], replicas: int) -> type[redis.Connection]:
    """A kind of connection that answers a script only once the replicas have its writes.

    WAIT speaks for its own connection alone. Doing it here keeps the two commands
    together, wherever a redirect or a failover has sent the script.
    """
    if not replicas:
        return kind

    class Waiting(kind):  # type: ignore[valid-type,misc]
        sent_script = False

        def send_command(self, *args: Any, **kwargs: Any) -> None:
            super().send_command(*args, **kwargs)
            self.sent_script = args[0] in ("EVAL", "EVALSHA")

        def read_response(self, *args: Any, **kwargs: Any) -> Any:
            must_wait, self.sent_script = self.sent_script, False
            reply = super().read_response(*args, **kwargs)
            if must_wait:
                self.send_command("WAIT", replicas, _REPLICA_WAIT_MS)
                if super().read_response() < replicas:
                    self.disconnect()  # it may be a deposed master, so look again next time
                    raise redis.ConnectionError("too few replicas confirmed the change")
            return reply

    return Waiting
