"""The clock in a terminal, and the keys that play it."""

import os
import re
import sys
from collections.abc import Iterator

from rich.console import Group
from rich.table import Table
from rich.text import Text

from clock_api import Game, Odds

_SUITS = {"C": ("♣", ""), "D": ("♦", "red"), "H": ("♥", "red"), "S": ("♠", "")}
_FACE = [[0, 11, 12, 1, 0], [10, 0, 0, 0, 2], [9, 0, 13, 0, 3], [8, 0, 0, 0, 4], [0, 7, 6, 5, 0]]
_MODES = {"random": "Classic shuffle", "winnable": "Winnable deal", "daily": "Daily"}
_KEYS = "space turn  u undo  h hint  g guess\no odds  n new game  q quit"
# An arrow or a function key arrives as an escape sequence, which has letters in it.
_KEY_PRESS = re.compile(r"\x1b+(?:\[\[?[0-?]*[ -/]*[@-~]|O?.)?|.", re.DOTALL)


def draw(
    game: Game, note: str, odds: Odds | None = None, size: tuple[int, int] = (80, 24)
) -> Group:
    """In a terminal of under 75 columns or 22 lines, it is drawn more tightly."""
    columns, lines = size
    roomy = columns >= 75 and lines >= 22
    face = Table.grid()
    for _ in range(5):
        face.add_column(justify="center", width=15 if roomy else 10, no_wrap=True)
    for row in _FACE:
        face.add_row(*(_draw_pile(game, pile, odds, roomy) if pile else "" for pile in row))

    title = f"{_MODES.get(game['mode'], 'Set deal')} {game.get('date', '')}".strip()
    if game["guesses"]["made"]:
        title += "   Guessed {correct} of {made}".format(**game["guesses"])
    figures = f"Moves {game['move_count']}   Kings {game['kings_turned']}/4"
    move = game.get("last_move")
    if move:
        figures += f"   Turned {_draw_card(move['card']).plain}"
    if odds:
        figures += f"   Win {odds['win']:.1%}"
    status = Text(note or game.get("message", ""), "bold")
    return Group(Text(title), face, Text(figures), status, Text(_KEYS, "dim"))


def _draw_pile(game: Game, number: int, odds: Odds | None, roomy: bool) -> Text:
    pile = game["piles"][number - 1]
    short_name = "K" if number == 13 else str(number)
    name = pile["label"] if roomy or not odds else short_name
    chance = f" {odds['next_card'][number - 1]['probability']:.0%}" if odds else ""
    label = Text(f" {name}{chance} ", "reverse" if number == game.get("next_pile") else "dim")
    cards = [Text("▒▒", "blue")] * pile["face_down_count"] + list(map(_draw_card, pile["face_up"]))
    if roomy:
        return Text.assemble(label, "\n", Text(" ").join(cards), "\n")
    return Text.assemble(label, "\n", *cards)


def _draw_card(card: str) -> Text:
    symbol, colour = _SUITS[card[1]]
    return Text(card[0] + symbol, colour)


def read_keys() -> Iterator[str]:
    """Single keys from a terminal, or characters from a pipe. Special keys are left out."""
    for typed in _read_input():
        yield from (key for key in _KEY_PRESS.findall(typed) if not key.startswith("\x1b"))


def _read_input() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from (line.rstrip("\r\n") for line in sys.stdin)
    elif sys.platform == "win32":
        import msvcrt

        for key in iter(msvcrt.getwch, "\x03"):
            yield "\x1b" + msvcrt.getwch() if key in "\x00\xe0" else key
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin)
            # A terminal sends a whole sequence at once, so one read has all of it.
            while (typed := os.read(sys.stdin.fileno(), 1024)) not in (b"", b"\x04"):
                yield typed.decode(errors="ignore")
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
