"""`clock-solitaire simulate`, which compares real shuffles with the exact odds."""

import secrets
import sys
from collections import Counter

import click

from ..engine.deals import read_seed, shuffled
from ..engine.odds import chance_of_length
from ..engine.rules import LENGTHS

_BAR_WIDTH = 40


@click.command()
@click.argument("games", metavar="[N]", type=click.IntRange(min=1), default=16_000)
@click.option("--seed", type=read_seed, metavar="TEXT", help="Makes the run repeatable.")
def simulate(games: int, seed: str | None) -> None:
    """Play N shuffles (16,000) and compare them with the odds."""
    seed = seed or secrets.token_hex(12)
    hidden = not sys.stderr.isatty()
    with click.progressbar(range(games), label="Playing", file=sys.stderr, hidden=hidden) as bar:
        lengths = Counter(len(shuffled(f"{seed}:{number}").turned) for number in bar)
    click.echo(f"{_report(lengths)}\nSeed: {seed}")


def _report(lengths: Counter[int]) -> str:
    games = lengths.total()
    won = lengths[52]
    mean = sum(length * count for length, count in lengths.items()) / games
    exact_mean = sum(length * chance_of_length(length) for length in LENGTHS)
    tallest = max(lengths.values())
    lines = ["Moves    Games    Share    Exact"]
    for length in LENGTHS:
        count = lengths[length]
        bar = "#" * round(_BAR_WIDTH * count / tallest)
        figures = f"{length:5} {count:8,} {count / games:8.3%} {chance_of_length(length):8.3%}"
        lines.append(f"{figures}  {bar}".rstrip())
    lines += [
        "",
        f"Won {won:,} of {games:,}: {won / games:.3%} (exactly 1/13 is {1 / 13:.3%})",
        f"Mean length: {mean:.2f} moves (exactly {exact_mean:.2f})",
    ]
    return "\n".join(lines)
