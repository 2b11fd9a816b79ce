"""A group's results in one request, beside asking for each user."""

import json
import os
import time
from collections.abc import Callable
from datetime import UTC, datetime
from http.client import HTTPConnection
from statistics import median
from textwrap import wrap
from typing import Any

from clock_solitaire.dealer import Caller
from clock_solitaire.store import names
from clock_solitaire.store.game_store import Movement
from clock_solitaire.store.player_store import DAYS_A_PAGE, PlayerStore
from clock_solitaire.store.records import day_number

from .rig import APP_KEY, Rig

USERS = [str(number) for number in range(100)]


def enrol_group(rig: Rig, days: int, streak: int) -> None:
    """Each user has played for that many days, and is halfway through today's daily."""
    players = PlayerStore(rig.database)
    now = datetime.now(UTC)
    for user in USERS:
        user_id = names.hashed_id(f"app {user}")
        player_id = players.enrol(user_id, names.make_id(os.urandom(32), beside=user_id))
        game = rig.dealer.create_daily(
            Caller(now.timestamp(), player_id=player_id), now.date()
        ).game
        rig.games.move(game.id, Movement(26), None, now.timestamp())
        marks = ("S" * (days - streak - 1) + "." + "S" * streak).rjust(day_number(now.date()), ".")
        for number, page in enumerate(wrap(marks, DAYS_A_PAGE)):
            if "S" in page:
                rig.redis.hset(
                    names.key(names.PLAYER, player_id),
                    f"days:{number}",
                    page.ljust(DAYS_A_PAGE, "."),
                )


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

    print(
        "\n| Days played | Current streak | One request, ms | One by one, ms |\n|--:|--:|--:|--:|"
    )
    with Rig() as rig:
        address = rig.serve().removeprefix("http://")
        for days, streak in ((7, 7), (3650, 7), (3650, 3650)):
            rig.fill(1)
            enrol_group(rig, days, streak)
            connection = HTTPConnection(address)
            pairs = [(_ms(together), _ms(apart)) for _ in range(2 * rounds)]
            one, many = map(median, zip(*pairs, strict=True))
            print(f"| {days:,} | {streak:,} | {one:.1f} | {many:.0f} |", flush=True)


def _ms(act: Callable[[], None]) -> float:
    began = time.perf_counter()
    act()
    return 1000 * (time.perf_counter() - began)
