"""The table in words: as a board for a chat's code block, and as a picture's description."""

from itertools import zip_longest

from ..engine.cards import CENTRE
from .cards import name_of
from .table import Table

# The piles in each row, and the spaces between them.
_ROWS = [([11, 12, 1], 3), ([10, 2], 17), ([9, 13, 3], 8), ([8, 4], 17), ([7, 6, 5], 3)]
_WIDTH = 31
_CELL = 5  # a pile's cell is two cards wide


def board(table: Table) -> str:
    """In ASCII, since chat programs turn suit symbols into emoji of another width."""
    cells = {}
    for pile, (face_down, face_up) in enumerate(table.piles(), 1):
        label = "K" if pile == CENTRE else str(pile)
        current = pile == table.current_pile and table.status == "playing"
        cards = ["##"] * face_down + face_up
        pairs = [" ".join(cards[first : first + 2]) for first in range(0, len(cards), 2)]
        cells[pile] = [(f">{label}<" if current else f"({label})").center(_CELL), *pairs]
    lines = []
    for row, gap in _ROWS:
        for parts in zip_longest(*(cells[pile] for pile in row), fillvalue=""):
            line = (" " * gap).join(part.ljust(_CELL) for part in parts)
            lines.append(line.center(_WIDTH).rstrip())
        lines.append("")
    return "\n".join(lines).rstrip()


def description(table: Table) -> str:
    scene = "Clock Solitaire: 13 piles of cards laid out as a clock face"
    count = table.move_count
    pile = table.current_pile
    if count == 0:
        return f"{scene}, all face down. Play starts at the centre."
    if table.status == "won":
        return f"{scene}. The game is won, with all 52 cards face up."
    if table.status == "lost":
        return f"{scene}. The game is lost: the fourth king came up on move {count} of 52."
    place = "the centre" if pile == CENTRE else f"{pile} o'clock"
    return (
        f"{scene}, with {count} of 52 cards and {len(table.face_up[CENTRE - 1])} of 4 kings face "
        f"up. The {name_of(table.face_up[pile - 1][-1])} has just gone to {place}."
    )
