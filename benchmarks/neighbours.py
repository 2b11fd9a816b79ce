"""What one caller's load does to another, and how soon an app can serve a crowd."""

import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from http.client import HTTPConnection
from statistics import median
from typing import Any

import requests

from clock_solitaire.engine import deals
from clock_solitaire.engine.rules import Position
from clock_solitaire.pictures.table import Table
from clock_solitaire.store.apps import AppStore

from .groups import USERS, enrol_group
from .rig import APP_KEY, Call, Rig
from .speed import LIST

_USERS = 500
_HEALTH = Call("GET", "/healthz")
_RESULTS = Call(
    "POST", "/v1/daily/results", json.dumps({"users": USERS}), (f"Clock-Key: {APP_KEY}",)
)
_LOADS = [
    ("2 connections that ask for 100 users' results", 2, _RESULTS),
    ("8 connections that ask for new pictures", 8, Call("GET", "/pictures/tables/ID.png")),
    ("64 connections that list a player's 50 games", 64, LIST),
    ("64 connections that ask for `/healthz`", 64, _HEALTH),
    ("800 connections that ask for `/healthz`", 800, _HEALTH),
]


def turns_beside_a_load(seconds: int) -> None:
    print("\n| Beside | Served a second | Median turn, ms | Turns failed |\n|---|--:|--:|--:|")
    with Rig() as rig:
        url = rig.serve()
        rig.fill(1, of_players=True)
        enrol_group(rig, days=7, streak=7)
        for name, connections, call in _LOADS:
            turns = _Turns()
            _list_new_pictures(rig)
            with ThreadPoolExecutor(1) as background:
                load = background.submit(rig.load, url, call, seconds, connections)
                turns.play(url, until=load.done)
            rate = load.result().rate
            print(f"| {name} | {rate:,.0f} | {median(turns.ms):.1f} | {turns.failed} |", flush=True)


class _Turns:
    """One player's turns, each on a new connection, so that it may meet any worker."""

    def __init__(self) -> None:
        self.ms: list[float] = []
        self.failed = 0

    def play(self, url: str, until: Callable[[], bool]) -> None:
        game = url + requests.post(f"{url}/v1/games").headers["Location"]
        while not until():
            turned = requests.post(f"{game}/turn")
            self.ms.append(turned.elapsed.total_seconds() * 1000)
            if not turned.ok:
                self.failed += 1
            requests.post(f"{game}/undo")


def _list_new_pictures(rig: Rig) -> None:
    positions = (Position(deals.winnable(os.urandom(8).hex()), 10 + n % 40) for n in range(2000))
    rig.ids_file.write_text("\n".join(Table.of(position).code for position in positions))


def new_users_of_an_app() -> None:
    """One request at a time, from a client that is light enough not to be what is measured."""

    def send(method: str, path: str, body: str | None = None) -> Any:
        connection.request(method, path, body, headers)
        return json.load(connection.getresponse())

    with Rig(fsync="always") as rig:
        connection = HTTPConnection(rig.serve(limit=None).removeprefix("http://"))
        headers = {"Clock-Key": os.urandom(16).hex(), "Content-Type": "application/json"}
        AppStore(rig.database).add_key("bot", headers["Clock-Key"], date(2027, 1, 5))
        began = time.perf_counter()
        for user in range(_USERS):
            headers |= {"Clock-User": str(user), "Idempotency-Key": "1"}
            game = send("POST", "/v1/daily/games")
            send("POST", f"/v1/games/{game['id']}/turn", '{"count": 52}')
            assert send("GET", "/v1/players/me")["daily"]["current_streak"] == 1
        print(f"\n{_USERS} new users took {time.perf_counter() - began:.1f} s.", flush=True)
