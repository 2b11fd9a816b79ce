import json

import pytest

from clock_decks import read_deck
from tests.support import DEALS, ROOT

DECK, OTHER = (DEALS[row]["deck"].split() for row in (0, 1))
LINE = " ".join(DECK)


def table(row, header="position,card", cards=DECK):
    rows = (row.format(n=n, card=card, other=OTHER[n - 1]) for n, card in enumerate(cards, 1))
    return "\n".join([header, *rows]).encode()


@pytest.mark.parametrize(
    "saved",
    [
        *(separator.join(DECK).encode() for separator in (",", "; ", "\t", "\n", "\r\n", "\r")),
        *(f"Ma donne à moi\r\n{LINE}".encode(e) for e in ("utf-8-sig", "utf-16", "cp1252")),
        *(LINE.encode(encoding) for encoding in ("utf-16-be", "utf-16-le")),
        json.dumps(DECK, indent=2).encode(),
        json.dumps([DECK[:26], DECK[26:]]).encode(),
        json.dumps({"seed": "#1 AS", "deck": DECK, "piles": [{"face_up": ["AS"]}]}).encode(
            "utf-16"
        ),
        f"{DECK}  # as Python prints it".encode(),
        ('"' + '","'.join(DECK) + '"').encode(),
        f"# saved\n\nThe deck as dealt\n\n{LINE}  # AS is third\n,,,\n".encode(),
        table("{n},{card}"),
        table('{card};"as, dealt";{n}', "The deck as dealt\n\ncard;note;position"),
        table("{n}. {card}", ""),
        table("| {n} | {card} |", "| n | card |\n|---|---|"),
    ],
    ids=range(21),
)
def test_a_deck_is_read_as_people_save_it(saved):
    assert read_deck(saved) == read_deck(saved, 1) == DECK


def test_suit_symbols_survive_json_escapes():
    typed = [card.replace("S", "♠").replace("T", "10") for card in DECK]
    for saved in (json.dumps(typed), f"# mine\n{json.dumps(typed, indent=1)}"):
        assert read_deck(saved.encode()) == typed


@pytest.mark.parametrize(
    "saved",
    [
        f"{LINE}\n{' '.join(OTHER)}".encode(),
        "\n".join(["Monday", *DECK, "", "Tuesday", *OTHER]).encode(),
        f"name,cards\nfirst deck,{LINE}\nsecond,{','.join(OTHER)}".encode(),
        json.dumps([DECK, OTHER]).encode(),
        f"{json.dumps({'deck': DECK})}\n{json.dumps({'deck': OTHER})}\n".encode(),
        (ROOT / "openapi/deals.json").read_bytes(),
        table("{card},{other}", "one,two"),
        table("{n},{card},{other}", "position,one,two"),
    ],
    ids=range(8),
)
def test_several_decks_need_a_number(saved):
    assert read_deck(saved, 1) == DECK
    assert read_deck(saved, 2) == OTHER
    for number in (None, 0, 99):
        with pytest.raises(ValueError, match="--deck-number"):
            read_deck(saved, number)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (f"title\n{LINE.replace('AS', 'A5')}".encode(), "line 2: 'A5' is not a card"),
        (table("{n},{card}").replace(b"AS", b"A5"), "line 4: 'A5' is not a card"),
        (table("{n},{card}", cards=DECK[1:]), "found 51 cards"),
        (b"\n".join(sorted(table("{card},{n}").splitlines()[1:])), "out of order"),
        (f"{LINE}\nthe end".encode(), "line 2"),
        (b'{"status": "playing"}', "has no `deck`"),
        (b"[" * 100_000, "found 0 cards"),
        (LINE.encode().ljust(1_000_001), "over 1 MB"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_deck_says_why(saved, words):
    with pytest.raises(ValueError, match=words):
        read_deck(saved)
