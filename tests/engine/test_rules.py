from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock_solitaire.engine import deals
from clock_solitaire.engine.cards import PACK
from clock_solitaire.engine.odds import chance_of_length, odds
from clock_solitaire.engine.rules import LENGTHS, Deal, Position
from tests.support.table import Table, rank

decks = st.permutations(PACK).map(tuple)
seeds = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=20)


@given(decks)
def test_only_the_fourth_king_stops_a_game(deck):
    table = Table(deck).play_out()
    deal = Deal.from_deck(deck)
    assert [deal.move(number + 1) for number in range(len(deal.turned))] == table.history
    for count in range(len(deal.turned) + 1):
        position = Position(deal, count)
        assert (position.status != "playing") == (position.kings_turned == 4)
    assert position.status == ("won" if count == 52 else "lost")


@given(decks)
def test_no_card_is_lost_or_doubled(deck):
    deal = Deal.from_deck(deck)
    assert sorted(deal.turned + deal.buried) == sorted(PACK)
    assert deal.deck() == deck
    for count in range(len(deal.turned) + 1):
        piles = Position(deal, count).piles()
        assert sum(face_down for face_down, _ in piles) == 52 - count
        assert sorted(card for _, up in piles for card in up) == sorted(deal.turned[:count])


@given(decks, st.lists(st.integers(-6, 12), max_size=20))
def test_undo_inverts_a_turn(deck, steps):
    table = Table(deck)
    deal = Deal.from_deck(deck)
    count = 0
    for step in steps:
        for _ in range(abs(step)):
            if step > 0 and table.can_turn():
                table.turn()
                count += 1
            elif step < 0 and table.history:
                table.undo()
                count -= 1
        position = Position(deal, count)
        assert position.piles() == table.piles()
        assert position.current_pile == table.current


@given(seeds)
def test_a_deal_built_for_a_move_ends_on_it_when_really_played(seed):
    for move in LENGTHS:
        deck = deals.ending_on(move, seed).deck()
        assert sorted(deck) == sorted(PACK)
        assert len(Table(deck).play_out().history) == move


def test_the_exact_distribution_has_the_known_figures():
    assert sum(map(chance_of_length, LENGTHS)) == pytest.approx(1)
    assert chance_of_length(52) == pytest.approx(1 / 13)
    assert sum(length * chance_of_length(length) for length in LENGTHS) == pytest.approx(42.4)


@pytest.mark.parametrize("known_winnable", [False, True])
def test_odds_foretell_what_really_comes_up(known_winnable):
    foretold = Counter()
    seen = Counter()
    for number in range(3000):
        deal = (deals.winnable if known_winnable else deals.shuffled)(f"odds:{number}")
        if len(deal.turned) > 40:
            win, next_card = odds(Position(deal, 40), known_winnable=known_winnable)
            assert sum(next_card) == pytest.approx(1)
            assert next_card[rank(deal.turned[40]) - 1] > 0
            foretold.update({"win": win, "king": next_card[12], "ace": next_card[0]})
            card = deal.turned[40]
            seen.update({"win": not deal.buried, "king": card[0] == "K", "ace": card[0] == "A"})
    for event, expected in foretold.items():
        assert abs(seen[event] - expected) < 3 * expected**0.5
