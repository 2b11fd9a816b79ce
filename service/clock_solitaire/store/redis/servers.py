"""Which server has a key: the only one, the master that the sentinels name, or a Cluster's node.

This relies on undocumented parts of redis-py's `RedisCluster`: `get_redis_connection`, and
`move_slot` and `initialize` on its `nodes_manager`.
"""

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, cast

import redis
from redis.cluster import ClusterNode, RedisCluster
from redis.exceptions import AskError, MovedError, SlotNotCoveredError, TryAgainError

from .batcher import CommandBatcher
from .connection import Command
from .memory import MemoryWatch
from .replicas import ReplicaPolicy
from .sentinels import MasterPool
from .urls import Client
from .watch import ServerWatch

_MOST_REDIRECTS = 10


class Observer:
    """Is told of events that an operator should know of. This base class ignores them."""

    def note_evictions(self, server: str, evicted: int) -> None:
        """The number of keys that a server has evicted has changed."""

    def note_unreplicated_change(self) -> None:
        """A change was made on a master that has no replica left to take over."""


class Servers:
    """A durable command is a change that a failover must not lose."""

    def __init__(
        self, connect: Callable[[], Client], wait_replicas: int | None, observer: Observer
    ) -> None:
        self._connect = connect
        self._wait_replicas = wait_replicas
        self._observer = observer
        self._watches: dict[str, ServerWatch] = {}
        self._batchers: dict[tuple[str, bool], CommandBatcher] = {}
        self._failed: set[str] = set()  # nodes whose keys may be elsewhere by now

    @cached_property
    def client(self) -> Client:
        # Made on first use, since a Cluster client cannot be made while its nodes are down.
        return self._connect()

    @cached_property
    def _cluster(self) -> RedisCluster | None:
        # Asked once, since redis-py's classes are protocols, for which isinstance is slow.
        return self.client if isinstance(self.client, RedisCluster) else None

    def masters(self) -> list[redis.Redis]:
        return [self._server(node) for node in self._master_nodes()]

    def find_replicas(self) -> None:
        for node in self._master_nodes():
            self._refresh_watch(node)

    def may_wait_for_replica(self) -> bool:
        return any(watch.replicas.must_wait() for watch in self._watches.values())

    def is_nearly_evicting(self, key: str) -> bool:
        node = self._node_for(key)
        watch = self._watch(node)
        if watch.is_due():
            self._refresh_watch(node)
        return watch.memory.nearly_evicting

    def send(self, key: str, command: Command, is_durable: bool) -> Any:
        """A command is sent again only when a Cluster says that it was not run."""
        node = self._node_for(key)
        cluster = self._cluster
        if cluster is None or node is None:
            return self._send_to(node, [command], is_durable)
        asking: list[Command] = []
        for _ in range(_MOST_REDIRECTS):
            try:
                return self._send_to(node, [*asking, command], is_durable)
            except MovedError as moved:
                cluster.nodes_manager.move_slot(moved)
                node = cluster.get_node_from_key(key)
                asking = []
            except AskError as ask:  # the slot is moving, and this key has already moved
                host = ask.host or node.host
                node = cluster.get_node(host, ask.port) or ClusterNode(host, ask.port)
                asking = [("ASKING",)]
            except TryAgainError:
                time.sleep(0.05)
                node = cluster.get_node_from_key(key)
                asking = []
            except redis.ResponseError as error:
                if isinstance(error, redis.exceptions.ClusterDownError):
                    self._failed.add(node.name)
                raise
            except BaseException:  # including the caller's deadline
                self._failed.add(node.name)
                raise
        raise redis.ConnectionError("the keys are split between two nodes, while their slot moves")

    def read_each(self, commands: list[tuple[str, Command]]) -> list[Any]:
        """Send each command to its key's server, in one batch a server. Follows no redirect."""
        nodes = [self._node_for(key) for key, _ in commands]
        replies = {}
        for node in set(nodes):
            pairs = zip(commands, nodes, strict=True)
            nodes_commands = [command for (_, command), owner in pairs if owner == node]
            replies[node] = iter(self._read_from(node, nodes_commands))
        return [next(replies[node]) for node in nodes]

    def _read_from(self, node: ClusterNode | None, commands: list[Command]) -> list[Any]:
        try:
            return self._batcher(node, is_durable=False).send_all(commands)
        except BaseException:  # including the caller's deadline
            if node:
                self._failed.add(node.name)
            raise

    def _send_to(self, node: ClusterNode | None, commands: list[Command], is_durable: bool) -> Any:
        if not is_durable:
            return self._batcher(node, is_durable=False).send(*commands)
        watch = self._watch(node)
        policy = watch.replicas
        if policy.fixed is None and watch.is_due():
            self._refresh_watch(node)
        # A lone server's changes have nothing to wait for, so they share the reads' batches.
        has_sentinels = isinstance(self._server(node).connection_pool, MasterPool)
        must_wait = policy.must_wait()
        asks_sentinels = has_sentinels and policy.fixed is None
        may_wait = must_wait or asks_sentinels
        reply = self._batcher(node, is_durable=may_wait).send(*commands)
        # If the policy stopped waiting meanwhile, the change went through with no replica.
        was_confirmed = must_wait and policy.must_wait()
        has_gone_on_alone = policy.note_change(was_confirmed)
        if has_gone_on_alone:
            self._observer.note_unreplicated_change()
        return reply

    def _refresh_watch(self, node: ClusterNode | None) -> None:
        """Any batch carries the watch's questions when they are due."""
        self._read_from(node, [("PING",)])

    def _master_nodes(self) -> list[ClusterNode | None]:
        return list(self._cluster.get_primaries()) if self._cluster else [None]

    def _node_for(self, key: str) -> ClusterNode | None:
        cluster = self._cluster
        if not cluster:
            return None
        try:
            node: ClusterNode = cluster.get_node_from_key(key)
            if node.name not in self._failed:
                return node
            failed = node.name
        except SlotNotCoveredError:
            failed = None
        cluster.nodes_manager.initialize(
            disconnect_startup_nodes_pools=False, last_failed_node_name=failed
        )
        self._failed.discard(failed)
        return cast(ClusterNode, cluster.get_node_from_key(key))

    def _batcher(self, node: ClusterNode | None, is_durable: bool) -> CommandBatcher:
        """Durable commands have a batcher of their own, so that reads never wait for replicas."""
        server = self._server(node)
        batcher = self._batchers.get((_name_of(node), is_durable))
        # A node that has left a Cluster and come back has a new pool.
        if batcher is None or batcher.server is not server:
            batcher = CommandBatcher(server, self._watch(node), is_durable)
            self._batchers[_name_of(node), is_durable] = batcher
        return batcher

    def _watch(self, node: ClusterNode | None) -> ServerWatch:
        name = _name_of(node)
        if name not in self._watches:
            memory = MemoryWatch(partial(self._observer.note_evictions, name))
            replicas = ReplicaPolicy(name, self._wait_replicas)
            address = (node.host, node.port) if node else None
            self._watches[name] = ServerWatch(memory, replicas, address)
        return self._watches[name]

    def _server(self, node: ClusterNode | None) -> redis.Redis:
        if self._cluster and node:
            return self._cluster.get_redis_connection(node)
        return cast(redis.Redis, self.client)


def _name_of(node: ClusterNode | None) -> str:
    return node.name if node else "master"
