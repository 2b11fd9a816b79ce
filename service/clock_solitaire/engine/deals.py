"""Deals made from seeds.

A seed must give the same deck in every language and every release, so the shuffle is a
sort by SHA-256 and owes nothing to a random number generator. Never change it.
"""

import unicodedata
from collections.abc import Iterable
from hashlib import sha256

from .cards import PACK, Card, Cards
from .rules import Deal

MAX_SEED_LENGTH = 384  # in NFC, which at most triples a text, so a seed of 128 always fits
_OTHERS = PACK[:48]
_KINGS = PACK[48:]


def read_seed(typed: str) -> str:
    """The seed in its normal form. Raises ValueError if the text cannot be one."""
    seed = unicodedata.normalize("NFC", typed)
    if not 1 <= len(seed) <= MAX_SEED_LENGTH:
        raise ValueError(f"Send 1 to {MAX_SEED_LENGTH} characters, not {len(seed)}.")
    if any(unicodedata.category(character) == "Cc" for character in typed):
        raise ValueError("Leave out control characters, such as line ends and tabs.")
    if any(unicodedata.category(character) == "Cs" for character in typed):
        raise ValueError("Send it in UTF-8.")  # Python keeps a command line's stray bytes so
    return seed


def order(cards: Iterable[Card], text: str) -> Cards:
    start = f"{text}:".encode()
    cards = list(cards)
    digests = {card: sha256(start + card.encode()).digest() for card in cards}
    return tuple(sorted(cards, key=digests.__getitem__))


def shuffled(seed: str) -> Deal:
    """A fair shuffle: one in 13 is won."""
    return Deal.from_deck(order(PACK, seed))


def ending_on(move: int, seed: str) -> Deal:
    """A deal whose fourth king comes up on this move, each such deal being equally likely."""
    kings = order(_KINGS, seed)
    # The first sort of the others only picks which are buried, and a win buries none.
    others = order(_OTHERS, seed) if move < 52 else _OTHERS
    before_last_king = order(others[: move - 4] + kings[:3], f"{seed}:turns")
    return Deal(turned=(*before_last_king, kings[3]), buried=others[move - 4 :])


def winnable(seed: str) -> Deal:
    return ending_on(52, seed)
