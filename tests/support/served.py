"""`clock-solitaire serve` as its own process."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from clock_solitaire.testing.remote import Scenario

from . import until
from .api import METRICS, METRICS_TOKEN

COMMAND = [sys.executable, "-m", "clock_solitaire"]


def environment(**variables):
    """This process's variables, less any that would point a test at a real service."""
    settings = ("REDIS_URL", "CLOCK_", "PORT", "WEB_CONCURRENCY")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    kept["XDG_CONFIG_HOME"] = os.devnull  # where the Python client remembers a player
    kept["CLOCK_METRICS_TOKEN"] = METRICS_TOKEN
    return kept | {name: str(value) for name, value in variables.items()}


def run(*command, cwd=None, input=None, timeout=300, **variables):
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**variables),
        input=input or "",
        capture_output=True,
        text=True,
        timeout=timeout,
    )


def succeed(*command, **options):
    """Run a command that must exit with 0, and return what it printed."""
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def answers(url):
    with suppress(requests.ConnectionError):
        return requests.get(url, timeout=20).ok
    return False


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class Served:
    def __init__(self, *flags, command=(*COMMAND, "serve"), cwd=None, **variables):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 (it lasts as long as this does)
        self.process = subprocess.Popen(
            [*map(str, command), *map(str, flags)],
            cwd=cwd,
            env=environment(**{"PORT": 0, "WEB_CONCURRENCY": 2, **variables}),
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            start_new_session=True,
        )
        announcement = self.process.stdout.readline()
        assert announcement.startswith("Listening on http://"), self.log()
        self.url = announcement.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(30)

    def log(self):
        return Path(self._log.name).read_text()

    def events(self):
        return [json.loads(line) for line in self.log().splitlines()]

    def children(self, named=""):
        family = psutil.process_iter(["ppid", "name"])
        mine = (child for child in family if child.info["ppid"] == self.process.pid)
        return [child.pid for child in mine if named in child.info["name"]]

    def workers(self, count=2):
        """Their process ids, once there are that many."""

        def all_there():
            found = [pid for pid in self.children() if pid not in self.children("-server")]
            return len(found) == count and found

        return until(all_there)

    def descendant(self, name):
        """The eldest with this name."""
        family = psutil.Process(self.process.pid).children(recursive=True)
        return next(member for member in family if member.name() == name)

    def connections(self):
        """Those to clients, which the workers hold open."""
        sockets = (s for pid in self.children() for s in psutil.Process(pid).net_connections("tcp"))
        return [each for each in sockets if each.raddr and each.laddr.port == self.port]

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=20, **options)

    def post(self, path, **options):
        return requests.post(self.url + path, timeout=20, **options)

    def metrics(self):
        scraped = self.get("/metrics", headers=METRICS)
        scraped.raise_for_status()
        return scraped.text

    def deal(self, **body):
        dealt = self.post("/v1/games", json=body)
        assert dealt.status_code == 201, self.log()[-2000:]
        return dealt.headers["Location"]

    def scenario(self, **fields):
        return Scenario(self.url, **fields)

    def connect(self, sending=b""):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=20)
        connection.sendall(sending)
        return connection
