"""The card art. The web page, the card files and the table's picture all take it from here.

A card is SVG on a grid of 70 by 98. It uses only paths, which any SVG library can draw.
"""

from functools import cache

from resvg_py import svg_to_bytes

from ..engine.cards import PACK, Card
from .lettering import write

WIDTH = 70
HEIGHT = 98
BACK = "back"  # stands where a card would
_PAPER = "#fffefb"
_GOLD = "#b9892a"
_WINE = "#8c1d2c"

# Each fills a square from -10 to 10.
_SUITS = {
    "C": "M0-10a4.7 4.7 0 0 1 3.7 7.6A4.7 4.7 0 1 1 1 3.6Q1.3 8 4 10h-8Q-1.3 8-1 3.6"
    "A4.7 4.7 0 1 1-3.7-2.4A4.7 4.7 0 0 1 0-10Z",
    "D": "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
    "H": "M0 9.5C-3 5-9.5 1-9.5-4.2C-9.5-10-2-11 0-4.8C2-11 9.5-10 9.5-4.2C9.5 1 3 5 0 9.5Z",
    "S": "M0-10C3-5.5 9-2.5 9 2C9 7 3 7.5 1 4Q1.3 8 4 10h-8Q-1.3 8-1 4C-3 7.5-9 7-9 2"
    "C-9-2.5-3-5.5 0-10Z",
}
# A cap for the jack, a tiara for the queen and a crown for the king.
_HEADWEAR = {
    "J": "M-11 8Q-13-5 0-5Q3-13 13-13Q11-6 6-3Q12 0 11 8ZM-12 10h24v3h-24Z",
    "Q": "M-10 8L-13-4Q-7-1-5 2Q-5-5 0-9Q5-5 5 2Q7-1 13-4L10 8ZM0-15a2.3 2.3 0 1 0 .01 0Z"
    "M-10 10h20v3h-20Z",
    "K": "M-11 8L-13-7L-6-1L-1.2-7V-10H-4v-2.4h2.8V-15h2.4v2.6H4V-10H1.2V-7L6-1L13-7L11 8Z"
    "M-11 10h22v3h-22Z",
}
# How far each pip is below the middle: those of the two side columns, and of the middle one.
_PIPS: dict[str, tuple[list[float], list[float]]] = {
    "2": ([], [-27, 27]),
    "3": ([], [-27, 0, 27]),
    "4": ([-27, 27], []),
    "5": ([-27, 27], [0]),
    "6": ([-27, 0, 27], []),
    "7": ([-27, 0, 27], [-13.5]),
    "8": ([-27, 0, 27], [-13.5, 13.5]),
    "9": ([-33, -11, 11, 33], [0]),
    "T": ([-33, -11, 11, 33], [-22, 22]),
}
_RANK_WORDS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def name_of(card: Card) -> str:
    return f"{_RANK_WORDS.get(card[0], card[0])} of {_SUIT_WORDS[card[1]]}"


# In full, because ad blockers hide a file that is named AD.png.
BY_FILE_NAME = {name_of(card).replace(" ", "-"): card for card in PACK} | {BACK: BACK}


@cache
def as_svg(card: Card) -> str:
    return _document(_draw(card))


@cache
def as_png(card: Card, width: int = 4 * WIDTH) -> bytes:
    return svg_to_bytes(as_svg(card), width=width, skip_system_fonts=True)


@cache
def sheet() -> str:
    """Every card in one file, for a page to show with `<use href="#card-TH">`."""
    drawn = "".join(f'<g id="card-{card}">{_draw(card)}</g>' for card in BY_FILE_NAME.values())
    return _document(f"<defs>{drawn}</defs>")


def _document(content: str) -> str:
    suits = "".join(f'<path id="suit-{suit}" d="{path}"/>' for suit, path in _SUITS.items())
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}"><defs>{suits}</defs>{content}</svg>'
    )


def _draw(card: Card) -> str:
    blank = f'<rect x=".5" y=".5" width="69" height="97" rx="6" fill="{_PAPER}" stroke="#7d8582"/>'
    return blank + (_draw_back() if card == BACK else _draw_face(*card))


def _draw_back() -> str:
    places = ((x, y) for x in range(11, 60, 12) for y in range(13, 86, 12))
    lozenges = "".join(f"M{x} {y - 4}l4 4l-4 4l-4-4Z" for x, y in places)
    return (
        f'<rect x="3.5" y="3.5" width="63" height="91" rx="3.5" fill="{_WINE}"/>'
        f'<path d="{lozenges}" fill="#a93846"/>'
        f'<g fill="{_WINE}" stroke="#e3be68" stroke-width="2.4" stroke-linecap="round">'
        '<circle cx="35" cy="49" r="15"/><path d="M35 40v9l6 4" stroke-linejoin="round"/></g>'
    )


def _draw_face(rank: str, suit: str) -> str:
    def pip(x: float, y: float, size: float = 15) -> str:
        place = f"translate({x} {y}) scale({size / 20})"
        return f'<use xlink:href="#suit-{suit}" transform="{place}"/>'

    # The rank stands in the strip that a fan leaves in view, and the picture is clear of it.
    colour = "#c01829" if suit in "DH" else "#181c22"
    index = write(rank, x=10.5, y=14, height=16, colour=colour)
    if rank == "T":
        ten = write("10", x=12.6, y=14, height=16, colour=colour, pitch=9.5)
        index = f'<g transform="scale(.78 1)">{ten}</g>'

    if rank in _PIPS:
        sides, middle = _PIPS[rank]
        places = [(x, y) for y in sides for x in (-12, 12)] + [(0, y) for y in middle]
        picture = "".join(pip(43 + x, 49 + y) for x, y in places)
    elif rank in _HEADWEAR:
        picture = (
            f'<rect x="22" y="7" width="42" height="84" rx="4" fill="#faf0d4" stroke="{_GOLD}"/>'
            f'<path transform="translate(43 34) scale(1.3)" fill="{_GOLD}" d="{_HEADWEAR[rank]}"/>'
        ) + pip(43, 70, size=24)
    else:
        picture = pip(43, 49, size=38)
    return f'{index}<g fill="{colour}">{pip(10.5, 35)}{picture}</g>'
