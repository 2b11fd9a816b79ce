import json
import sys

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


TURNED = DEALS[0]["turned"].split()


@pytest.mark.parametrize(
    "deck", [LINE, "\n".join(DECK), table("{n},{card}").decode()], ids=range(3)
)
@pytest.mark.parametrize(
    "notes",
    [
        "the end",
        "Answers\nIt is lost on move 38, and the last card is KH.",
        "Answer: TH KS 4D",
        "Log of play\n" + "\n".join(TURNED),
        "\n".join(f"Move {n}: {card} goes home" for n, card in enumerate(TURNED, 1)),
        "move,card\n" + "\n".join(f"{n},{card}" for n, card in enumerate(TURNED, 1)),
    ],
    ids=range(6),
)
def test_notes_may_follow_the_last_deck(deck, notes):
    assert read_deck(f"{deck}\n\n{notes}\n".encode()) == DECK


def test_a_log_of_all_52_moves_is_never_taken_for_the_deck_above_it():
    saved = table("{n},{card}") + "\n".join(["", "Log of play", *OTHER]).encode()
    with pytest.raises(ValueError, match="found 2 decks"):
        read_deck(saved)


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
        (f"{LINE} AS\nthe end".encode(), "line 2"),
        (f"{LINE}\nAS".encode(), "found 53 cards"),
        ("\n".join([*DECK, "AS", "the end"]).encode(), "line 54"),
        (table("{n},{card}") + b"\n53,AS", "found 53 cards"),
        (f"{LINE}\nTuesday\n{' '.join(OTHER[1:])}".encode(), "found 103 cards"),
        (b'{"status": "playing"}', "has no `deck`"),
        (b"[" * 100_000, "found 0 cards"),
        (LINE.encode().ljust(1_000_001), "over 1 MB"),
    ],
    ids=range(12),
)
def test_a_file_that_is_no_deck_says_why(saved, words):
    with pytest.raises(ValueError, match=words):
        read_deck(saved)


@pytest.mark.parametrize("filler", ["\n", "note\n"])
def test_the_work_is_linear_in_the_size_of_a_wide_table_with_many_more_lines(filler):
    def lines_run(columns):
        def count(*_):
            nonlocal lines
            lines += 1
            return count

        rows = "".join(",".join([card] * columns) + "\n" for card in DECK)
        lines = 0
        sys.settrace(count)
        try:
            assert read_deck((rows + filler * 10 * columns).encode(), number=1) == DECK
        finally:
            sys.settrace(None)
        return lines

    assert lines_run(columns=200) < 4.2 * lines_run(columns=50)
