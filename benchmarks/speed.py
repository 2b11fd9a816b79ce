"""Requests a second. Runs to be compared alternate, so that both meet the same noise."""

from statistics import median
from urllib.request import Request, urlopen

from .rig import Call, Rig, Run

TURN = Call("POST", "/v1/games/ID/turn")
KEYED_TURN = TURN._replace(keyed=True)
CREATE = Call("POST", "/v1/games", '{"mode":"winnable"}')
CALLS = {
    "create (winnable)": CREATE,
    "turn": TURN,
    "keyed turn": KEYED_TURN,
    "undo": Call("POST", "/v1/games/ID/undo"),
    "get": Call("GET", "/v1/games/ID"),
    "hint": Call("GET", "/v1/games/ID/hint"),
    "daily (describe)": Call("GET", "/v1/daily?tz=Europe/London"),
    "daily (create)": Call("POST", "/v1/daily/games"),
}


def against_the_floor(rounds: int, seconds: int) -> None:
    with Rig() as rig:
        service, floor = rig.serve(), rig.serve_floor()
        _heading("Request", "Floor")
        for name, call in CALLS.items():
            rig.fill(10_000)
            size = _answer_size(service, call, rig.ids_file.read_text().split()[0])
            pairs = []
            for _ in range(rounds):
                rig.fill(10_000)
                bare = rig.load(floor, call._replace(path=f"/{size}"), seconds)
                pairs.append((rig.load(service, call, seconds), bare))
            _report(name, pairs)


def with_a_million_games(rounds: int, seconds: int) -> None:
    with Rig() as large, Rig() as small:
        large.fill(1_000_000)
        _heading("1,000,000 games", "With 10,000")
        _compare("turn", TURN, (large, large.serve()), (small, small.serve()), rounds, seconds)


def with_each_write_synced(rounds: int, seconds: int) -> None:
    with Rig(fsync="always") as durable, Rig() as volatile:
        first, second = (durable, durable.serve()), (volatile, volatile.serve())
        _heading("appendfsync always", "With no file")
        for name in ("create (winnable)", "keyed turn"):
            durable.fill(20_000)
            _compare(name, CALLS[name], first, second, rounds, seconds)


def _compare(
    name: str, call: Call, one: tuple[Rig, str], base: tuple[Rig, str], rounds: int, seconds: int
) -> None:
    pairs = []
    for _ in range(rounds):
        base[0].fill(10_000)
        pairs.append((one[0].load(one[1], call, seconds), base[0].load(base[1], call, seconds)))
    _report(name, pairs)


def _answer_size(url: str, call: Call, game_id: str) -> int:
    url, headers = url + call.path.replace("ID", game_id), {"Content-Type": "application/json"}
    with urlopen(Request(url, call.body.encode() or None, headers, method=call.method)) as answer:
        return len(answer.read())


def _heading(subject: str, base: str) -> None:
    columns = ["Requests/s", "p50 ms", "p99 ms", "Redis µs", base, "Ratio", "Range", "Failed"]
    print(f"\n| {subject} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")


def _report(name: str, pairs: list[tuple[Run, Run]]) -> None:
    runs, ratios = [run for run, _ in pairs], [run.rate / base.rate for run, base in pairs]
    print(
        f"| {name} | {median(run.rate for run in runs):,.0f} "
        f"| {median(run.p50 for run in runs):.1f} | {median(run.p99 for run in runs):.1f} "
        f"| {median(run.redis_cpu for run in runs):.0f} "
        f"| {median(base.rate for _, base in pairs):,.0f} "
        f"| {median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} "
        f"| {sum(run.failures + base.failures for run, base in pairs)} |",
        flush=True,
    )
