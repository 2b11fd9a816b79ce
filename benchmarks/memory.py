"""Bytes in Redis, and a worker's memory over a long run."""

import os
import time
import uuid
from collections.abc import Callable
from datetime import date, timedelta
from itertools import cycle

from clock_solitaire.dealer import Caller, Rigging
from clock_solitaire.engine.daily import FIRST_DATE
from clock_solitaire.store import names
from clock_solitaire.store.game_store import Attempt, Movement, Progress
from clock_solitaire.store.player_store import PlayerStore

from .rig import Rig
from .speed import CALLS

_SOAK_REQUESTS = 50_000


def in_redis() -> None:
    with Rig() as rig:
        regular = names.make_id(os.urandom(32))

        def sign_up(player_id: str = "") -> str:
            player_id = player_id or names.make_id(os.urandom(32))
            PlayerStore(rig.database).create(player_id)
            return player_id

        def keyed() -> Caller:
            return Caller(time.time(), Attempt(str(uuid.uuid4()), b""))

        def deal(caller: Caller) -> str:
            return rig.dealer.create(caller, Rigging(), "winnable").game.id

        def play(caller: Callable[[], Caller], guess: int | None = None) -> None:
            game_id = deal(caller())
            for _ in range(52):
                rig.games.move(
                    game_id, Movement(1, guesses=[guess or 0]), caller().attempt, time.time()
                )

        def tap_as_progress(player_id: str) -> None:
            game_id = deal(keyed()._replace(player_id=player_id))
            for move in range(1, 53):
                rig.games.put_progress(
                    game_id, Progress(move, move, move, 0, [1] * move), time.time()
                )

        def veteran(first: date) -> None:
            """One who has finished every daily since then, and whose games have all expired."""
            caller = Caller(time.time(), player_id=sign_up())
            for number in range((date.fromtimestamp(caller.now) - first).days):  # noqa: DTZ012
                game = rig.dealer.create_daily(caller, first + timedelta(number)).game
                rig.games.move(game.id, Movement(52), None, caller.now)
                rig.games.delete(game.id)
            rig.redis.delete(*rig.redis.keys(names.DAILY.partition("{")[0] + "*"))

        def report(name: str, count: int, make: Callable[[], object]) -> None:
            make()  # so that loading a script is not counted
            rig.redis.flushall()
            before = _dataset_bytes(rig)
            for _ in range(count):
                make()
            each = (_dataset_bytes(rig) - before) / count
            print(f"| {name} | {each:,.0f} | {count:,} |", flush=True)

        def anyone() -> Caller:
            return Caller(time.time())

        def player() -> Caller:
            return Caller(time.time(), player_id=sign_up())

        today = date.fromtimestamp(time.time())  # noqa: DTZ012
        print("\n| Stored | Bytes each | Sample |\n|---|--:|--:|")
        report("A game", 25_000, lambda: deal(anyone()))
        report("A game with 52 guesses", 400, lambda: play(anyone, guess=1))
        report("A game with its creation receipt", 6_250, lambda: deal(keyed()))
        report("A game with all 53 receipts", 400, lambda: play(keyed))
        report(
            "A player's game, tapped as progress", 400, lambda: tap_as_progress(sign_up(regular))
        )
        report("The same, with a new player", 400, lambda: tap_as_progress(sign_up()))
        report("A new player", 6_250, sign_up)
        report("A new player with a game", 6_250, lambda: deal(player()))
        report("A new player with a daily", 6_250, lambda: rig.dealer.create_daily(player(), today))
        report("A player with a year of dailies", 25, lambda: veteran(today - timedelta(365)))
        report("A player with every daily since 2000", 3, lambda: veteran(FIRST_DATE))


def of_a_worker() -> None:
    with Rig() as rig:
        url = rig.serve(workers=1)
        sent = 0
        marks = [10_000, 20_000, 35_000]
        marks.append(marks[0] + _SOAK_REQUESTS)
        [worker] = rig.workers(url)
        rig.fill(50_000, of_players=True)
        print("\n| Requests served | Worker's resident KiB |\n|--:|--:|")
        for call, _ in zip(cycle(CALLS.values()), range(300)):
            sent += rig.load(url, call, seconds=1).successes
            if sent >= marks[0]:
                print(f"| {sent:,} | {worker.memory_info().rss // 1024:,} |", flush=True)
                marks.pop(0)
            if not marks:
                return


def _dataset_bytes(rig: Rig) -> int:
    """Keys, values and the tables that index them, once any rehashing is over."""
    time.sleep(1.5)
    memory = rig.redis.info("memory")
    return int(memory["used_memory"] - memory["mem_clients_normal"])
