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
    return "\n".join(
        [
            "Moves    Games    Share    Exact",
            *(
                f"{length:5} {lengths[length]:8,} {lengths[length] / games:8.3%} "
                f"{chance_of_length(length):8.3%}  "
                f"{'#' * round(_BAR_WIDTH * lengths[length] / tallest)}".rstrip()
                for length in LENGTHS
            ),
            "",
            f"Won {won:,} of {games:,}: {won / games:.3%} (exactly 1/13 is {1 / 13:.3%})",
            f"Mean length: {mean:.2f} moves (exactly {exact_mean:.2f})",
        ]
    )
