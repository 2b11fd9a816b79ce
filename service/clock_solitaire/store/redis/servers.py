"""Which server has a key: the only one, the master that the sentinels name, or a Cluster's node."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, cast

import redis
from redis.cluster import ClusterNode, RedisCluster
from redis.exceptions import AskError, MovedError, SlotNotCoveredError, TryAgainError

from .line import Line
from .memory import MemoryWatch
from .urls import Client
from .wire import Command

_MOST_REDIRECTS = 10


class Servers:
    def __init__(
        self, connect: Callable[[], Client], on_evictions: Callable[[str, int], None]
    ) -> None:
        self._connect = connect
        self._on_evictions = on_evictions
        self._lines: dict[tuple[str, int], Line] = {}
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
        nodes = self._cluster.get_primaries() if self._cluster else [None]
        return [self._server(node) for node in nodes]

    def line_for(self, key: str, wait_replicas: int) -> Line:
        return self._line(self._node_for(key), wait_replicas)

    def send(self, key: str, command: Command, wait_replicas: int) -> Any:
        """A command is sent again only when a Cluster says that it was not run."""
        node = self._node_for(key)
        cluster = self._cluster
        if cluster is None or node is None:
            return self._line(node, wait_replicas).send(command)
        asking: list[Command] = []
        for _ in range(_MOST_REDIRECTS):
            try:
                return self._line(node, wait_replicas).send(*asking, command)
            except MovedError as moved:
                cluster.nodes_manager.move_slot(moved)
                node = cluster.get_node_from_key(key)
                asking = []
            except AskError as ask:  # its slot is moving, and this key has gone ahead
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
        """Send each to its key's server, in one batch for each server. No redirect is followed."""
        nodes = [self._node_for(key) for key, _ in commands]
        replies = {}
        for node in set(nodes):
            theirs = [
                command for (_, command), at in zip(commands, nodes, strict=True) if at == node
            ]
            try:
                replies[node] = iter(self._line(node, wait_replicas=0).send_all(theirs))
            except BaseException:
                if node:
                    self._failed.add(node.name)
                raise
        return [next(replies[node]) for node in nodes]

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

    def _line(self, node: ClusterNode | None, wait_replicas: int) -> Line:
        """Reads have a line of their own if writes must wait for replicas."""
        name = node.name if node else "master"
        server = self._server(node)
        line = self._lines.get((name, wait_replicas))
        # A node that has left a Cluster and come back has a new pool. The old keeps no connection.
        if line is None or line.server is not server:
            line = Line(server, wait_replicas, MemoryWatch(partial(self._on_evictions, name)))
            self._lines[name, wait_replicas] = line
        return line

    def _server(self, node: ClusterNode | None) -> redis.Redis:
        if self._cluster and node:
            return self._cluster.get_redis_connection(node)
        return cast(redis.Redis, self.client)
