"""Cards, their homes, and the ways people type them."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence

Card = str  # rank then suit, as in "TH"
Cards = tuple[Card, ...]

PACK: Cards = tuple(rank + suit for rank in "A23456789TJQK" for suit in "CDHS")
HOME = {card: index // 4 + 1 for index, card in enumerate(PACK)}
PILES = range(1, 14)
CENTRE = 13

_MOST_NAMED = 20
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_TYPED_CARD = re.compile(
    "(?:(?P<ten>1?0)|(?P<rank>[A2-9TJQK]))(?P<suit>[CDHS]|[♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?)",
    re.ASCII | re.IGNORECASE,
)


def read_card(typed: object) -> Card | None:
    """The card that "10h", " KS" or "A♠" means, or None if it means none."""
    match = _TYPED_CARD.fullmatch(typed.strip()) if isinstance(typed, str) else None
    if match is None:
        return None
    rank = "T" if match["ten"] else match["rank"]
    return (rank + match["suit"].translate(_SUIT_LETTERS)).upper()


def read_deck(typed: Sequence[object]) -> Cards:
    """Read 52 cards. Raises ValueError naming the unreadable, repeated and missing ones."""
    cards = [read_card(entry) for entry in typed]
    seen = Counter(cards)
    unreadable = [
        f"{reprlib.repr(entry):.30} (card {place})"
        for place, entry in enumerate(typed, 1)
        if cards[place - 1] is None
    ]
    if len(unreadable) > _MOST_NAMED:
        unreadable[_MOST_NAMED:] = [f"and {len(unreadable) - _MOST_NAMED} more"]
    faults = {
        "Unreadable": unreadable,
        "Repeated": [card for card in PACK if seen[card] > 1],
        "Missing": [card for card in PACK if seen[card] == 0],
    }
    found = [f"{fault}: {', '.join(names)}." for fault, names in faults.items() if names]
    if found:
        raise ValueError(" ".join([*found, "Send each of the 52 cards once, written like TH."]))
    return tuple(card for card in cards if card)
