"""From a URL to a redis-py client, for a single server, a Cluster or a Sentinel group.

This relies on one undocumented part of redis-py: `redis.connection.parse_url`.
"""

import queue
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.connection import parse_url
from redis.retry import Retry

from .sentinels import MasterPool, Sentinels

Client = redis.Redis | RedisCluster
Options = dict[str, Any]

_OPTIONS: Options = {
    # A resent script would move twice. Retrying is for the caller, who holds a key.
    "retry": Retry(NoBackoff(), 0),
    "socket_connect_timeout": 0.5,
    "socket_timeout": 1.0,
    "timeout": 1.0,  # to wait for a connection, if `max_connections` are in use
    # Looked up late, to get gevent's where it runs: the plain one yields at each get and put.
    "queue_class": lambda size: queue.LifoQueue(size),
    "protocol": 2,
    "decode_responses": False,
}
# A login that a /, # or bracket has broken, or a ? that begins no option.
_BROKEN_LOGIN = re.compile(r"(?!unix)[^/]*//[^?]*([/#\[\]][^?]*|\?(?!\w+=).*)@")


class PasswordError(ValueError):
    """Part of the password would be taken for the host, and so be dialled or printed."""


def connector(url: str) -> Callable[[], Client]:
    """A function that makes the client. Raises ValueError for a malformed URL."""
    if _BROKEN_LOGIN.match(url) or re.search("sentinel_password=.*#", url):
        raise PasswordError
    scheme, _, kind = urlsplit(url).scheme.partition("+")
    if not kind:
        pool = redis.BlockingConnectionPool(**parse_url(url) | _OPTIONS)
        _check(pool.connection_class, pool.connection_kwargs)
        return partial(redis.Redis, connection_pool=pool)

    parts = urlsplit(url)
    login, _, hosts = parts.netloc.rpartition("@")
    # Whatever is not particular to the group is read as it would be for one server.
    options = parse_url(f"{scheme}://{login}@any?{parts.query}")
    del options["host"]
    uses_tls = bool(options.pop("connection_class", None))
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    _check(redis.SSLConnection if uses_tls else redis.Connection, tls)
    sentinel_login = {
        name: options.pop(f"sentinel_{name}")
        for name in ("username", "password")
        if f"sentinel_{name}" in options
    }
    known = {"username", "password", "max_connections", *tls}
    if scheme == "unix" or options.keys() - known:
        raise ValueError("unknown option")
    options |= _OPTIONS | {"ssl": uses_tls}

    name = unquote(parts.path.strip("/"))
    if kind == "cluster" and name in ("", "0") and not sentinel_login:
        return partial(_cluster, _addresses(hosts, default_port=6379), options)
    if kind == "sentinel" and name and "/" not in name:
        asking = {**sentinel_login, "ssl": uses_tls, **tls}
        return partial(_sentinel, _addresses(hosts, default_port=26379), asking, name, options)
    raise ValueError("expected a Cluster with no database, or a Sentinel group's name")


def names_a_group(url: str) -> bool:
    """Whether the URL is a Sentinel group's or a Cluster's."""
    return "+" in urlsplit(url).scheme


def without_secrets(url: str) -> str:
    """The URL with no login and no options, which may be shown."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _cluster(addresses: list[tuple[str, int]], options: Options) -> Client:
    return RedisCluster(
        startup_nodes=[ClusterNode(*address) for address in addresses],
        dynamic_startup_nodes=False,  # or it could not find a Cluster whose nodes have all moved
        connection_pool_class=redis.BlockingConnectionPool,
        require_full_coverage=False,
        **options,
    )


def _sentinel(
    addresses: list[tuple[str, int]], asking: Options, name: str, options: Options
) -> Client:
    # Short timeouts, so that a frozen sentinel leaves time to ask the next.
    asking = asking | {"socket_timeout": 0.3, "socket_connect_timeout": 0.3, "protocol": 2}
    sentinels = Sentinels(addresses, asking)
    master: Client = sentinels.master_for(name, connection_pool_class=MasterPool, **options)
    return master


def _addresses(hosts: str, default_port: int) -> list[tuple[str, int]]:
    parts = [urlsplit(f"//{host}") for host in hosts.split(",")]
    if not all(part.hostname for part in parts):
        raise ValueError("a host is missing")
    return [(str(part.hostname), part.port or default_port) for part in parts]


def _check(kind: Callable[..., object], options: Options) -> None:
    try:
        kind(**options)  # opens nothing, but finds a misspelt option now
    except (TypeError, redis.RedisError) as error:
        raise ValueError("unknown option") from error
