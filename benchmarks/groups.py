"""A group's results in one request, beside asking for each user."""

import json
import os
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from statistics import median
from typing import Any

from clock_solitaire.games import Caller
from clock_solitaire.store import names
from clock_solitaire.store.games import Movement
from clock_solitaire.store.players import PlayerStore

from .rig import APP_KEY, Rig

USERS = [str(number) for number in range(100)]


def enrol_group(rig: Rig, streak: int) -> None:
    """Each user has that streak up to yesterday, and is halfway through today's daily."""
    players = PlayerStore(rig.database)
    now = datetime.now(UTC)
    for user in USERS:
        user_id = names.hashed_id(f"app {user}")
        player_id = players.enrol(user_id, names.make_id(os.urandom(32), beside=user_id))
        for days_ago in range(streak, -1, -1):
            then = now - timedelta(days_ago)
            caller = Caller(then.timestamp(), player_id=player_id)
            game = rig.games.create_daily(caller, then.date()).game
            rig.games.move(caller, game.id, Movement(52 if days_ago else 26))


def together_and_apart(rounds: int) -> None:
    def send(method: str, path: str, user: str = "", body: str | None = None) -> Any:
        headers = {"Clock-Key": APP_KEY, "Content-Type": "application/json"}
        if user:
            headers["Clock-User"] = user
        connection.request(method, path, body, headers)
        answer = connection.getresponse()
        assert answer.status == 200
        return json.load(answer)

    def together() -> None:
        send("POST", "/v1/daily/results", body=json.dumps({"users": USERS}))

    def apart() -> None:
        for user in USERS:
            game_id = send("GET", "/v1/daily", user)["game_id"]
            send("GET", f"/v1/games/{game_id}")
            send("GET", "/v1/players/me", user)

    print("\n| Each user's streak | One request, ms | One by one, ms | Ratio |\n|--:|--:|--:|--:|")
    with Rig() as rig:
        address = rig.serve().removeprefix("http://")
        for streak in (7, 365):
            rig.fill(1)
            enrol_group(rig, streak)
            connection = HTTPConnection(address)
            pairs = [(_ms(together), _ms(apart)) for _ in range(2 * rounds)]
            one, many = map(median, zip(*pairs, strict=True))
            print(f"| {streak} days | {one:.1f} | {many:.0f} | {one / many:.3f} |", flush=True)


def _ms(act: Callable[[], None]) -> float:
    began = time.perf_counter()
    act()
    return 1000 * (time.perf_counter() - began)
