"""Real shuffles, set beside the exact odds."""

from collections import Counter
from collections.abc import Iterable

from .engine.deals import shuffled
from .engine.odds import chance_of_length
from .engine.rules import LENGTHS

_BAR_WIDTH = 40


def play(seeds: Iterable[str]) -> Counter[int]:
    """How many of these shuffles ended on each move."""
    return Counter(len(shuffled(seed).turned) for seed in seeds)


def report(lengths: Counter[int]) -> str:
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
