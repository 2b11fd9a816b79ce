"""What an onlooker sees of a game, and a short code for it.

The code holds the whole table, so a picture that is named by it needs no storage.
"""

import re
from itertools import permutations
from typing import NamedTuple, Self

from ..engine.cards import CENTRE, PACK, PILES, Card, Cards
from ..engine.rules import Deal, Position, Status

# The 65 ways in which a pile's four suits can lie face up. Codes are shared, so never reorder them.
_ORDERS = [order for count in range(5) for order in permutations(range(4), count)]
_CODE_LENGTH = 21


class Table(NamedTuple):
    face_up: tuple[Cards, ...]  # piles 1 to 13
    current_pile: int

    @classmethod
    def of(cls, position: Position) -> Self:
        return cls(tuple(tuple(cards) for _, cards in position.piles()), position.current_pile)

    @classmethod
    def from_code(cls, code: str) -> Self | None:
        """None unless the code names a table that a game can reach."""
        if not re.fullmatch(f"[0-9a-f]{{{_CODE_LENGTH}}}", code):
            return None
        number, current = divmod(int(code, 16), len(PILES))
        face_up = []
        for pile in PILES:
            number, order = divmod(number, len(_ORDERS))
            face_up.append(tuple(PACK[4 * (pile - 1) + suit] for suit in _ORDERS[order]))
        table = cls(tuple(face_up), current + 1)
        # Play is at the centre at its start and end, and otherwise where the last card went.
        at_rest = table.move_count == 0 or table.status != "playing"
        is_possible = table.current_pile == CENTRE if at_rest else len(face_up[current]) > 0
        has_digits_left = number > 0
        return table if is_possible and not has_digits_left else None

    @property
    def code(self) -> str:
        number = 0
        for cards in reversed(self.face_up):
            order = tuple(PACK.index(card) % 4 for card in cards)
            number = number * len(_ORDERS) + _ORDERS.index(order)
        return f"{number * len(PILES) + self.current_pile - 1:0{_CODE_LENGTH}x}"

    @property
    def move_count(self) -> int:
        return sum(map(len, self.face_up))

    @property
    def status(self) -> Status:
        if len(self.face_up[CENTRE - 1]) < 4:
            return "playing"
        return "won" if self.move_count == 52 else "lost"

    def piles(self) -> list[tuple[int, list[Card]]]:
        """As `Position.piles`, which needs only some order of play that ends at this pile."""
        ending_here = self.face_up[self.current_pile :] + self.face_up[: self.current_pile]
        turned = tuple(card for cards in ending_here for card in cards)
        return Position(Deal(turned, ()), len(turned)).piles()
