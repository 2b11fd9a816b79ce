"""The table as a PNG.

resvg draws well, but slowly and without letting other threads run. So it draws each piece
once, and Pillow pastes the pieces together. Each cache here holds a fixed set of pieces.
"""

from functools import cache
from io import BytesIO
from math import cos, pi, sin

from PIL import Image
from resvg_py import svg_to_bytes

from ..engine.cards import CENTRE, PACK, PILES, Card
from ..engine.rules import Status
from . import cards
from .lettering import write
from .table import Table

# Lengths are pixels from the middle of the picture.
_SIZE = 800
_RING = 315
_DIAL = 210
_NUMERALS = 172
_CARD_WIDTH = 80
_FACE_SHOWN = 23
_BACK_SHOWN = 12  # of a card that the next one in its fan covers

_FELT = "#0f2f25"
_BRASS = "#c9a24b"
_GOLD = "#ffd469"
_CREAM = "#f6efdc"
_PLATES = {"playing": "#17503f", "won": "#f3c855", "lost": "#6b1a26"}


def draw(table: Table) -> bytes:
    picture = _background(table.status).copy()
    if table.status == "playing" and table.current_pile != CENTRE:
        _paste(picture, _hand(table.current_pile), x=0, y=0)
    _paste(picture, _caption(table.status, table.move_count), x=0, y=96)
    for pile, (face_down, face_up) in enumerate(table.piles(), 1):
        fan = [cards.BACK] * face_down + face_up
        shown = [_BACK_SHOWN if card == cards.BACK else _FACE_SHOWN for card in fan[:-1]]
        x, y = _spot(pile, _RING)
        for place, card in enumerate(fan):
            _paste(picture, _card(card), x - sum(shown) / 2 + sum(shown[:place]), y)
    # With a palette the file is under half the size, and quicker to compress.
    file = BytesIO()
    picture.quantize(palette=_palette(), dither=Image.Dither.NONE).save(file, "PNG")
    return file.getvalue()


def _spot(pile: int, radius: float) -> tuple[float, float]:
    angle = pile * pi / 6
    return (0, 0) if pile == CENTRE else (radius * sin(angle), -radius * cos(angle))


def _paste(picture: Image.Image, piece: Image.Image, x: float, y: float) -> None:
    corner = round(x + (_SIZE - piece.width) / 2), round(y + (_SIZE - piece.height) / 2)
    picture.paste(piece, corner, piece)


def _render(content: str, width: int, height: int) -> Image.Image:
    box = f"{-width / 2} {-height / 2} {width} {height}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{content}</svg>'
    return _decode(svg_to_bytes(svg, width=width, skip_system_fonts=True))


def _decode(png: bytes) -> Image.Image:
    return Image.open(BytesIO(png)).convert("RGBA")


def _ink(status: Status) -> str:
    return _FELT if status == "won" else _CREAM


@cache
def _card(card: Card) -> Image.Image:
    return _decode(cards.as_png(card, _CARD_WIDTH))


@cache
def _hand(pile: int) -> Image.Image:
    shape = "M-7 0V-106L-14-114L0-146L14-114L7-106V0Z"
    hand = f'<path d="{shape}" fill="{_GOLD}" transform="rotate({pile * 30})"/>'
    return _render(hand, width=304, height=304)


@cache
def _caption(status: Status, move_count: int) -> Image.Image:
    # A backing keeps the hand, where it passes, from running through the words.
    backing = f'<rect x="-92" y="-23" width="184" height="46" rx="23" fill="{_FELT}"/>'
    words = write(f"{move_count} OF 52", x=0, y=0, height=21, colour=_GOLD)
    return _render(backing + words, width=184, height=46)


@cache
def _background(status: Status) -> Image.Image:
    ink = _ink(status)
    parts = [f'<rect x="-400" y="-400" width="800" height="800" fill="{_FELT}"/>']
    if status == "won":
        ray = '<path d="M0 0L-39-600H39Z" fill="#24603f" transform="rotate({})"/>'
        parts += [ray.format(degrees) for degrees in range(0, 360, 15)]
    parts += [
        f'<circle r="{_RING}" fill="none" stroke="#5d6a3a" stroke-width="2"/>',
        f'<circle r="{_DIAL}" fill="{_PLATES[status]}" stroke="{_BRASS}" stroke-width="8"/>',
        write("CLOCK", x=-322, y=-366, height=24, colour=_GOLD),
        write("SOLITAIRE", x=284, y=-366, height=24, colour=_GOLD),
    ]
    for minute in range(60):
        tick = f'd="M0 {7 - _DIAL}v{5 if minute % 5 else 10}" transform="rotate({minute * 6})"'
        parts.append(f'<path {tick} stroke="{ink}" stroke-width="2"/>')
    for hour in PILES[:12]:
        x, y = _spot(hour, _NUMERALS)
        parts.append(write(str(hour), x, y, height=26, colour=ink, pitch=10.5))
    if status != "playing":
        parts.append(write(status.upper(), x=0, y=-96, height=38, colour=ink, pitch=13.5))
    return _render("".join(parts), _SIZE, _SIZE).convert("RGB")


@cache
def _palette() -> Image.Image:
    """The colours of a sample that has something of everything in it."""
    statuses: list[Status] = ["playing", "won", "lost"]
    sample = Image.new("RGB", (_SIZE, _SIZE))
    for row, status in enumerate(statuses):
        sample.paste(_background(status).crop((0, 0, _SIZE, 340)).reduce((1, 2)), (0, 170 * row))
    for column, card in enumerate([cards.BACK, *PACK[38:42], *PACK[-4:]]):
        _paste(sample, _card(card), x=88 * (column - 4), y=240)
    return sample.quantize(256, Image.Quantize.FASTOCTREE)
