"""The servers to be measured, the games to fill them with, and wrk to load them."""

import itertools
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from redis import Redis

from clock_solitaire.dealer import Caller, Dealer, Rigging
from clock_solitaire.private_redis.process import find_program
from clock_solitaire.store import names
from clock_solitaire.store.apps import AppStore
from clock_solitaire.store.database import Database
from clock_solitaire.store.game_store import GameStore, Movement
from clock_solitaire.store.player_store import PlayerStore

WORKERS = 2
CONNECTIONS = 32
TTL = 30 * 24 * 60 * 60
APP_KEY = "an-app-key"
TOKEN = "a-token"  # of an app, and of a player with 50 games
_MOST_GAMES_IN_PLAY = 100_000


class Call(NamedTuple):
    method: str
    path: str  # ID stands for each game in turn
    body: str = ""  # RUN stands for a number that goes up with each run
    headers: tuple[str, ...] = ()  # the value RANDOM is new in each request
    finish: str = ""  # the body of a turn that follows each new game
    of_players: bool = False  # whether the games belong to players


class Run(NamedTuple):
    successes: int
    failures: int
    rate: float  # of successes, each second
    p50: float  # ms
    p99: float
    redis_cpu: float  # µs for each success
    service_cpu: float


class Rig(ExitStack):
    """One Redis, and whatever is started on it."""

    def __init__(self, fsync: str | None = None) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        durable = ["--appendonly", "yes", "--appendfsync", fsync] if fsync else []
        port = self._start_redis("--save", "", *durable)
        self._port = port
        self.url = f"redis://127.0.0.1:{port}"
        self.redis = Redis("127.0.0.1", port, protocol=2)
        self.database = Database(self.url, wait_replicas=0)
        self.games = GameStore(self.database, TTL)
        self.dealer = Dealer(self.games, os.urandom)
        self.ids_file = self.folder / "ids"
        self._runs = itertools.count(2)
        self._masters: dict[str, psutil.Process] = {}

    def add_replica(self, ms_away: int = 0) -> None:
        port = self._distant_url(ms_away).rpartition(":")[2] if ms_away else str(self._port)
        replicas = self.redis.info("replication")["connected_slaves"] + 1
        self._start_redis("--save", "", "--replicaof", "127.0.0.1", port)
        while self.redis.wait(replicas, 500) < replicas:
            self.redis.set("probe", 1)
        time.sleep(2)  # a new replica is sent changes only from its next report

    def add_sentinels(self) -> None:
        """Services that are started after this reach Redis through three sentinels."""
        addresses = []
        for number in range(3):
            settings = self.folder / f"sentinel-{number}.conf"
            settings.write_text(f"sentinel monitor games 127.0.0.1 {self._port} 2\n")
            addresses.append(f"127.0.0.1:{self._start_redis(str(settings), '--sentinel')}")
        self.url = f"redis+sentinel://{','.join(addresses)}/games"

    def serve(
        self,
        *more_flags: str,
        workers: int = WORKERS,
        limit: int | None = 10**9,
        commit: str = "",
        ms_away: int = 0,
    ) -> str:
        """The service with its log, metrics and rate limit on. Returns its URL."""
        redis_url = self._distant_url(ms_away) if ms_away else self.url
        flags = ["--redis-url", redis_url, "--port", "0", "--workers", str(workers)]
        if limit:
            flags += ["--rate-limit", str(limit)]
        variables = {"CLOCK_ALLOW_NO_AOF": "1"}  # most set-ups keep nothing on disk
        if commit:
            source = self.enter_context(TemporaryDirectory())
            archive = subprocess.check_output(["git", "archive", commit])
            subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
            variables["PYTHONPATH"] = f"{source}/service"
        return self._listening(["clock_solitaire", "serve", *flags, *more_flags], **variables)

    def serve_floor(self) -> str:
        return self._listening(["benchmarks.floor", self.url, str(WORKERS)])

    def workers(self, url: str) -> list[psutil.Process]:
        return self._masters[url].children()

    def fill(self, count: int, of_players: bool = False) -> None:
        """Replace all data with winnable games at moves 10 to 40, an app and a player."""
        self.redis.flushall()
        apps = AppStore(self.database)
        players = PlayerStore(self.database)
        samples = []
        apps.set_quota("app", 10**9)
        apps.add_key("app", APP_KEY, date(2027, 1, 5))
        player_id = names.hashed_id(TOKEN)
        players.create(player_id)
        for number in range(50):
            caller = Caller(time.time(), player_id=player_id if of_players else None)
            game = self.dealer.create(caller, Rigging(), "winnable").game
            self.games.move(game.id, Movement(10 + number % 31), None, caller.now)
            samples.append(self.redis.get(names.key(names.GAME, game.id)))
        beside = player_id if of_players else None
        ids = [names.make_id(os.urandom(32), beside) for _ in range(count)]
        with self.redis.pipeline(transaction=False) as pipeline:
            for number, game_id in enumerate(ids, 1):
                pipeline.set(names.key(names.GAME, game_id), samples[number % 31] or b"", ex=TTL)
                if number % 10_000 == 0 or number == count:
                    pipeline.execute()
        self.ids_file.write_text("\n".join(ids[:_MOST_GAMES_IN_PLAY]))

    def load(self, url: str, call: Call, seconds: int, connections: int = CONNECTIONS) -> Run:
        script = Path(__file__).with_name("load.lua")
        wrk = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", str(script), url, "--"]
        body = call.body.replace("RUN", str(next(self._runs)))
        wrk += [
            call.method,
            call.path,
            body,
            "\n".join(call.headers),
            str(self.ids_file),
            call.finish,
        ]
        before = self._cpu_seconds(url)
        output = subprocess.check_output([*wrk, str(secrets.randbits(30))], text=True)
        successes, failures, took, p50, p99 = map(float, output.splitlines()[-1].split())
        used = zip(before, self._cpu_seconds(url), strict=True)
        redis, service = ((after - was) * 1e6 / max(1, successes) for was, after in used)
        return Run(int(successes), int(failures), successes / took, p50, p99, redis, service)

    def _distant_url(self, ms_away: int) -> str:
        return self._listening(["benchmarks.distance", str(self._port), str(ms_away)])

    def _start_redis(self, *arguments: str) -> int:
        """Returns its port."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port: int = probe.getsockname()[1]
        place = ["--bind", "127.0.0.1", "--port", str(port), "--dir", str(self.folder)]
        server = self.enter_context(self._process([find_program(), *arguments, *place]))
        next(line for line in server.stdout or () if re.search("Ready to accept|[+]monitor", line))
        return port

    def _cpu_seconds(self, url: str) -> tuple[float, float]:
        cpu = self.redis.info("cpu")
        workers = sum(sum(worker.cpu_times()[:2]) for worker in self.workers(url))
        return cpu["used_cpu_user"] + cpu["used_cpu_sys"], workers

    def _listening(self, module: list[str], **variables: str) -> str:
        process = self.enter_context(self._process([sys.executable, "-m", *module], **variables))
        url = next(iter(process.stdout or ())).split()[-1]
        self._masters[url] = psutil.Process(process.pid)
        time.sleep(2)  # the other workers are still starting
        return url

    @contextmanager
    def _process(self, command: list[str], **variables: str) -> Iterator[subprocess.Popen[str]]:
        with (
            (self.folder / "log").open("a") as log,
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | variables
            ) as process,
        ):
            try:
                yield process
            finally:
                process.send_signal(signal.SIGINT)
