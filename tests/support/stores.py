"""Real Redis servers on loopback: alone, as a Cluster, and under Sentinel."""

import random
import re
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from clock_solitaire.private_redis.process import find_program

from . import ROOT, until

PASSWORD = "p@ss/word,1"  # awkward in a URL on purpose
LOGIN = f":{quote(PASSWORD, safe='')}@"

# The service is held to the commands that the docs say it needs.
_DOCUMENTED = (ROOT / "docs/configuration.md").read_text().replace("\\|", "|")
ALL_COMMANDS = " ".join(re.findall(r"(?<=[ `])\+[a-z|]+", _DOCUMENTED))
SERVICE_LOGIN = f"service{LOGIN}"


def free_port():
    # Below the ports that outgoing connections take, so that it stays free over a restart.
    while True:
        port = random.SystemRandom().randrange(12000, 32000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Redis:
    def __init__(self, folder, *lines, sentinel=False):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"redis://{SERVICE_LOGIN}{self.address}"
        self.folder = folder / str(self.port)
        self.folder.mkdir()
        common = [f"port {self.port}", "bind 127.0.0.1", f"requirepass {PASSWORD}", "logfile log"]
        data = ['save ""', f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0"]
        data.append(f"user service on >{PASSWORD} ~* {ALL_COMMANDS}")
        (self.folder / "conf").write_text("\n".join([*common, *([] if sentinel else data), *lines]))
        self.command = [find_program(), "./conf", *(["--sentinel"] if sentinel else [])]
        once = Retry(NoBackoff(), 0)
        self.client = redis.Redis("127.0.0.1", self.port, password=PASSWORD, protocol=2, retry=once)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def __call__(self, *command):
        return self.client.execute_command(*command)

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.folder)
        until(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


@contextmanager
def single(folder):
    with Redis(folder) as server:
        yield SimpleNamespace(url=server.url, masters=[server], client=server.client)


@contextmanager
def cluster(folder, *lines):
    with ExitStack() as stack:
        masters = []
        for first, last in [(0, 5460), (5461, 10922), (10923, 16383)]:
            bus = free_port()
            node = stack.enter_context(
                Redis(folder, "cluster-enabled yes", f"cluster-port {bus}", *lines)
            )
            node("CLUSTER", "ADDSLOTSRANGE", first, last)
            node("CLUSTER", "SET-CONFIG-EPOCH", len(masters) + 1)
            for other in masters:
                other("CLUSTER", "MEET", "127.0.0.1", node.port, bus)
            masters.append(node)
        until(lambda: all(b"cluster_state:ok" in node("CLUSTER", "INFO") for node in masters))
        yield SimpleNamespace(
            url=f"redis+cluster://{SERVICE_LOGIN}{','.join(node.address for node in masters)}",
            masters=masters,
            client=redis.RedisCluster("127.0.0.1", masters[0].port, password=PASSWORD, protocol=2),
        )


@contextmanager
def sentinel(folder):
    with ExitStack() as stack:
        master = stack.enter_context(Redis(folder))
        replicas = [
            stack.enter_context(Redis(folder, f"replicaof 127.0.0.1 {master.port}")) for _ in "ab"
        ]
        until(lambda: all(r("INFO")["master_link_status"] == "up" for r in replicas))
        until(lambda: has_confirming_replica(master))
        watch = [
            f"sentinel monitor games 127.0.0.1 {master.port} 2",
            f"sentinel auth-pass games {PASSWORD}",
            "sentinel down-after-milliseconds games 1500",
            "sentinel failover-timeout games 3000",
            "sentinel parallel-syncs games 2",
        ]
        sentinels = [stack.enter_context(Redis(folder, *watch, sentinel=True)) for _ in "abc"]
        addresses = ",".join(each.address for each in sentinels)
        yield SimpleNamespace(
            url=f"redis+sentinel://{SERVICE_LOGIN}{addresses}/games?sentinel_password={LOGIN[1:-1]}",
            masters=[master],
            client=master.client,
            replicas=replicas,
            sentinels=sentinels,
        )


def has_confirming_replica(master):
    master("PUBLISH", "anything", "that moves the replication offset on")
    return master("INFO", "replication").get("slave0", {}).get("offset", 0) > 0


def move_keys(source, target, keys):
    source("MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "AUTH", PASSWORD, "KEYS", *keys)


@contextmanager
def slot_moving(cluster, key):
    """Move a key's slot to another master. Inside the block, both hold a share of it."""
    slot = cluster.client.keyslot(key)
    cluster.client.nodes_manager.initialize()
    port = cluster.client.get_node_from_key(key).port
    source, target, third = sorted(cluster.masters, key=lambda node: node.port != port)
    target("CLUSTER", "SETSLOT", slot, "IMPORTING", source("CLUSTER", "MYID"))
    source("CLUSTER", "SETSLOT", slot, "MIGRATING", target("CLUSTER", "MYID"))
    yield source, target
    while keys := source("CLUSTER", "GETKEYSINSLOT", slot, 100):
        move_keys(source, target, keys)
    for node in (target, source, third):
        node("CLUSTER", "SETSLOT", slot, "NODE", target("CLUSTER", "MYID"))
