import re
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from clock_solitaire.engine import deals
from clock_solitaire.engine.rules import Position
from clock_solitaire.pictures import drawing, words
from clock_solitaire.pictures.table import Table


@given(st.integers(4, 52), st.text(min_size=1), st.integers(0, 52))
def test_a_code_and_a_board_hold_the_whole_table(length, seed, moves):
    position = Position(deals.ending_on(length, seed), min(moves, length))
    table = Table.from_code(Table.of(position).code)
    assert table.piles() == position.piles()
    assert table.status == position.status
    assert table.current_pile == position.current_pile
    board = words.board(table)
    shown = Counter(re.findall("##|[A2-9TJQK][CDHS]", board))
    turned = position.deal.turned[: position.move_count]
    assert shown == Counter([*turned, *["##"] * (52 - len(turned))])
    assert max(map(len, board.splitlines())) <= 32


def test_a_table_that_no_game_reaches_has_no_code():
    empty = ((),) * 12
    kings = ("KC", "KD", "KH", "KS")
    for impossible in [
        Table((*empty, ()), 1),
        Table((("AS",), *empty), 13),
        Table((("AS",), *empty[1:], kings), 1),
    ]:
        assert Table.from_code(impossible.code) is None
    assert Table.from_code(f"{13 * 65**13 + 12:021x}") is None


def test_a_description_tells_how_the_game_stands():
    def after(moves, length):
        return words.description(Table.of(Position(deals.ending_on(length, "clock"), moves)))

    assert "all face down" in after(0, 9)
    assert "8 of 52 cards and 3 of 4 kings" in after(8, 9)
    assert "lost: the fourth king came up on move 9" in after(9, 9)
    assert "is won" in after(52, 52)


def test_each_move_changes_the_picture():
    deal = deals.ending_on(9, "clock")
    assert len({drawing.draw(Table.of(Position(deal, moves))) for moves in range(10)}) == 10
