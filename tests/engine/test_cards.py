import pytest

from clock_solitaire.engine.cards import PACK, read_card, read_deck


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("TH", "TH"),
        ("10h", "TH"),
        ("0d", "TD"),
        (" KS ", "KS"),
        ("qc", "QC"),
        ("A♠", "AS"),
        ("2♥\ufe0f", "2H"),
        ("3♦\ufe0e", "3D"),
        *((f"9{symbol}", f"9{suit}") for symbol, suit in zip("♣♧♢♡♤", "CCDHS", strict=True)),
    ],
)
def test_cards_are_read_as_people_type_them(typed, card):
    assert read_card(typed) == card


@pytest.mark.parametrize(
    "typed", ["", "A", "1H", "11H", "SA", "A S", "A\u017f", "AS\ufe0f", 7, None]
)
def test_what_is_no_card_is_not_guessed_at(typed):
    assert read_card(typed) is None


def test_a_bad_deck_has_each_fault_named():
    deck = [{"2S": "AS", "KH": "joker"}.get(card, card) for card in PACK]
    expected = r"Unreadable: 'joker' \(card 51\)\. Repeated: AS\. Missing: 2S, KH\."
    with pytest.raises(ValueError, match=expected):
        read_deck(deck)


@pytest.mark.parametrize(
    ("deck", "fault"), [(PACK[:51], "Missing: KS"), (PACK * 2, "Repeated: AC")]
)
def test_a_deck_has_exactly_52_cards(deck, fault):
    with pytest.raises(ValueError, match=fault):
        read_deck(deck)


def test_unreadable_cards_past_20_are_counted():
    with pytest.raises(ValueError, match=r"\(card 20\), and 32 more\. Missing: AC"):
        read_deck(["?"] * 52)
    with pytest.raises(ValueError, match=r"\(card 20\)\. Missing: AC"):
        read_deck(["?"] * 20)
