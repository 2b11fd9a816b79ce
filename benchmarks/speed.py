"""Requests a second. A round runs one side, the other twice, and the first again, so that a drift
in the machine's speed falls on both alike."""

import json
from collections.abc import Callable
from functools import partial
from statistics import mean, median

import requests

from .rig import APP_KEY, TOKEN, Call, Rig, Run

_KEYED = "Idempotency-Key: RANDOM"
_TURN = Call("POST", "/v1/games/ID/turn")
_CREATE = Call("POST", "/v1/games", '{"mode":"winnable"}')
_APP = (f"Clock-Key: {APP_KEY}", "Clock-User: 1", _KEYED)
_FINISH = json.dumps({"count": 52, "guess_each": [7] * 52, "took_ms": 60_000})
LIST = Call(
    "GET", "/v1/players/me/games", headers=(f"Authorization: Bearer {TOKEN}",), of_players=True
)
_WHAT_CLIENTS_SEND = {
    "Keyed turn in a player's game": _TURN._replace(headers=(_KEYED,), of_players=True),
    "Keyed new game for an app's user": _CREATE._replace(headers=_APP),
}
_COPY = {"move_count": 41, "furthest": 41, "elapsed_ms": 60_000, "guess_each": [7] * 41}
_PROGRESS = json.dumps({**_COPY, "version": "RUN"}).replace('"RUN"', "RUN")
_TAP = Call("PUT", "/v1/games/ID/progress", _PROGRESS, of_players=True)
_GET = {"Get a player's game": Call("GET", "/v1/games/ID", of_players=True)}
_NEW_USER = _CREATE._replace(headers=(f"Clock-Key: {APP_KEY}", "Clock-User: RANDOM", _KEYED))
CALLS = {
    "New winnable game": _CREATE,
    "Turn": _TURN,
    "Get a game": Call("GET", "/v1/games/ID"),
    **_GET,
    "List a player's 50 games": LIST,
    **_WHAT_CLIENTS_SEND,
    "One tap as progress, with 41 guesses": _TAP,
    "Half of a game in two requests": Call(
        "POST", "/v1/games?upcoming=true", _CREATE.body, _APP, _FINISH
    ),
}
# Each has a name, each replica's distance in ms, and whether there are sentinels.
_REPLICA_SET_UPS = [
    ("one server", [0], False),
    ("Sentinel", [0], True),
    ("Sentinel and two replicas", [0, 0], True),
    ("replica 80 ms away", [80], False),
]

Side = Callable[[], Run]


def against_the_floor(rounds: int, seconds: int) -> None:
    """The service's Redis syncs each write, as it does by default. The floor's keeps no file."""
    with Rig(fsync="always") as rig, Rig() as plain:
        service = rig.serve()
        floor = plain.serve_floor()
        plain.fill(1)
        _heading("Request", "Floor")
        for name, call in CALLS.items():
            rig.fill(10_000, call.of_players)
            bare = Call(call.method, f"/{_answer_size(rig, service, call)}", call.body)
            sides = (
                partial(rig.load, service, call, seconds),
                partial(plain.load, floor, bare, seconds),
            )
            _compare(name, *sides, partial(rig.fill, 10_000, call.of_players), rounds)


def against_a_commit(commit: str, rounds: int, seconds: int) -> None:
    _heading("Request", commit)
    with Rig() as rig:
        urls = rig.serve(), rig.serve(commit=commit)
        calls = {
            **_WHAT_CLIENTS_SEND,
            "One tap as progress, with 41 guesses": _TAP,
            **_GET,
            "Keyed first game for an app's new user": _NEW_USER,
        }
        for name, call in calls.items():
            new, old = (partial(rig.load, url, call, seconds) for url in urls)
            _compare(name, new, old, partial(rig.fill, 10_000, call.of_players), rounds)


def with_a_user_token(rounds: int, seconds: int) -> None:
    with Rig() as rig:
        url = rig.serve()
        rig.fill(10_000)
        user = {"Clock-Key": APP_KEY, "Clock-User": "1"}
        token = requests.post(f"{url}/v1/players/me/tokens", headers=user).json()["token"]
        one, base = (
            partial(rig.load, url, _CREATE._replace(headers=headers), seconds)
            for headers in ((f"Authorization: Bearer {token}", _KEYED), _APP)
        )
        _heading("With a user token", "With an app key")
        _compare("Keyed new game", one, base, lambda: None, rounds)  # a refill would end the token


def with_progress(rounds: int, seconds: int) -> None:
    with Rig() as rig:
        url = rig.serve()
        turn = _TURN._replace(headers=(_KEYED,), body='{"guess":7,"took_ms":900}')
        one, base = (partial(rig.load, url, call, seconds) for call in (_TAP, turn))
        _heading("Through putProgress", "As a keyed turn")
        _compare("One tap, with its guess", one, base, partial(rig.fill, 10_000, True), rounds)


def with_a_distant_redis(rounds: int, seconds: int) -> None:
    _heading("Request, and distance to Redis", "On loopback")
    for ms_away in (2, 20):
        with Rig() as rig:
            urls = rig.serve(ms_away=ms_away), rig.serve()
            for name, call in _WHAT_CLIENTS_SEND.items():
                far, near = (partial(rig.load, url, call, seconds) for url in urls)
                refill = partial(rig.fill, 10_000, call.of_players)
                _compare(f"{name}, {ms_away} ms", far, near, refill, rounds)


def with_a_million_games(rounds: int, seconds: int) -> None:
    with Rig() as large, Rig() as small:
        large.fill(1_000_000)
        one, base = (partial(rig.load, rig.serve(), _TURN, seconds) for rig in (large, small))
        _heading("1,000,000 games", "With 10,000")
        _compare("Turn", one, base, partial(small.fill, 10_000), rounds)


def with_no_file(rounds: int, seconds: int) -> None:
    with Rig() as volatile, Rig(fsync="always") as durable:
        urls = {rig: rig.serve() for rig in (volatile, durable)}
        _heading("With no file", "Each write synced")
        for name, call in _WHAT_CLIENTS_SEND.items():
            durable.fill(20_000, call.of_players)
            one, base = (partial(rig.load, url, call, seconds) for rig, url in urls.items())
            _compare(name, one, base, partial(volatile.fill, 10_000, call.of_players), rounds)


def waiting_for_a_replica(rounds: int, seconds: int) -> None:
    _heading("Waiting for a replica", "Not waiting")
    for set_up, distances, has_sentinels in _REPLICA_SET_UPS:
        with Rig() as rig:
            for ms_away in distances:
                rig.add_replica(ms_away)
            if has_sentinels:
                rig.add_sentinels()
            urls = rig.serve(), rig.serve("--wait-replicas", "0")
            for name, call in _WHAT_CLIENTS_SEND.items():
                waiting, not_waiting = (partial(rig.load, url, call, seconds) for url in urls)
                refill = partial(rig.fill, 10_000, call.of_players)
                _compare(f"{name}, {set_up}", waiting, not_waiting, refill, rounds)


def _answer_size(rig: Rig, url: str, call: Call) -> int:
    path = call.path.replace("ID", rig.ids_file.read_text().split()[0])
    headers = dict(
        header.split(": ") for header in ("Content-Type: application/json", *call.headers)
    )
    answer = requests.request(
        call.method, url + path, data=call.body.replace("RUN", "1"), headers=headers
    )
    answer.raise_for_status()
    return len(answer.content)


def _heading(subject: str, base: str) -> None:
    columns = ["Requests/s", "p50 ms", "p99 ms", "Service µs", "Redis µs"]
    columns += [f"{base}: requests/s", "Its p50 ms", "Its p99 ms", "Ratio", "Range", "Failed"]
    print(f"\n| {subject} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")


def _compare(name: str, one: Side, base: Side, refill: Callable[[], None], rounds: int) -> None:
    ones: list[Run] = []
    bases: list[Run] = []
    ratios = []
    for _ in range(rounds):
        refill()
        first = one()
        second = base()
        third = base()
        fourth = one()
        ones += first, fourth
        bases += second, third
        ratios.append(mean([first.rate, fourth.rate]) / mean([second.rate, third.rate]))
    usual, other = (Run(*map(median, zip(*runs, strict=True))) for runs in (ones, bases))
    print(
        f"| {name} | {usual.rate:,.0f} | {usual.p50:.1f} | {usual.p99:.1f} "
        f"| {usual.service_cpu:,.0f} | {usual.redis_cpu:.0f} | {other.rate:,.0f} "
        f"| {other.p50:.1f} | {other.p99:.1f} "
        f"| {median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} "
        f"| {sum(run.failures for run in ones + bases)} |",
        flush=True,
    )
