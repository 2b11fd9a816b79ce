"""Deck files, as people and programs save them. The service checks the cards themselves."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

MOST_BYTES = 1_000_000
_NEARLY_A_DECK = 49  # cards

Deck = list[str]
Lines = list[tuple[str, str]]  # a place in the file, such as "line 3", and its text
Rows = list[tuple[str, list[str]]]  # a place, and its cells

_LIKE_A_CARD = re.compile("(10|[0-9ATJQK])[CDHS♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?", re.IGNORECASE)
_WORD = re.compile(r"""[^\s,;"'\[\]\ufeff\u200b]+""")


def read_deck(data: bytes, number: int | None = None) -> Deck:
    """A file's deck, or the numbered one of several, counted from 1. Raises ValueError."""
    if len(data) > MOST_BYTES:
        raise ValueError("the file is over 1 MB. Save just the decks.")
    # A title in some older encoding is harmless, and a spoilt card is reported by its line.
    lines = _lines(data.decode(json.detect_encoding(data), errors="replace"))
    decks = _decks(lines)
    if number is None and len(decks) > 1:
        raise ValueError(f"found {len(decks)} decks. Choose one with --deck-number.")
    if number is not None and not 1 <= number <= len(decks):
        raise ValueError(f"--deck-number must be from 1 to {len(decks)} for this file.")
    return decks[(number or 1) - 1]


def _lines(text: str) -> Lines:
    """JSON may be the whole file, or one line of it."""
    strings = _in_json(text)
    if strings is not None:
        return [(f"entry {number}", each) for number, each in enumerate(strings, 1)]
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        bare = line.partition("#")[0]
        strings = _in_json(line) or _in_json(bare.rstrip(", "))
        lines.append((f"line {number}", " ".join(strings) if strings else bare))
    return lines


def _in_json(text: str) -> list[str] | None:
    with suppress(json.JSONDecodeError, RecursionError):
        return list(_strings(json.loads(text, parse_int=str)))
    return None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if "deck" not in value:
            raise ValueError("a JSON object has no `deck`. A game shows its deck once it is over.")
        value = value["deck"]
    if isinstance(value, list):
        for each in value:
            yield from _strings(each)
    else:
        yield str(value)


def _decks(lines: Lines) -> list[Deck]:
    """Decks run along the lines, unless the file is a table with a deck down a column."""
    # A table's rows read as prose, and must not be passed over for a log of play below them.
    opening = list(takewhile(lambda line: _is_prose(*_words_and_cards(line[1])), lines))
    if not _columns(opening):
        with suppress(ValueError):
            decks = _along(lines)
            if len(decks) == 1 or all(len(set(deck)) == 52 for deck in decks):
                return decks
    return [deck for column in _columns(lines) or [lines] for deck in _along(column)]


def _along(lines: Lines) -> list[Deck]:
    cards: Deck = []
    decks_end = 0  # the line after the latest one that completed a deck
    try:
        for number, (place, text) in enumerate(lines, 1):
            found = _cards_of_line(place, text, between_decks=len(cards) % 52 == 0)
            cards += found
            if found and len(cards) % 52 == 0:
                decks_end = number
        if not cards or len(cards) % 52:
            raise ValueError(f"found {len(cards)} cards. List all 52, written like TH or 10♥.")
    except ValueError:
        if decks_end and _are_notes(lines[decks_end:]):
            return _along(lines[:decks_end])
        raise
    return [cards[first : first + 52] for first in range(0, len(cards), 52)]


def _cards_of_line(place: str, text: str, between_decks: bool) -> Deck:
    """A title or a note has none, even if it names a few."""
    words, found = _words_and_cards(text)
    name = words[:-52]
    if between_decks and len(found) >= 52 and not any(map(_LIKE_A_CARD.fullmatch, name)):
        return found  # a whole deck after its name
    if words == found:
        return found
    if between_decks and _is_prose(words, found):
        return []
    stray = next(word for word in words if not _LIKE_A_CARD.fullmatch(word))
    raise ValueError(
        f"{place}: {stray!r:.40} is not a card. Write cards like TH or 10♥, "
        "and put # before a comment."
    )


def _are_notes(lines: Lines) -> bool:
    """Notes begin with words, unlike a card too many, and are not a deck with a slip in it."""
    written = [_words_and_cards(text) for _, text in lines if _WORD.search(text)]
    words, found = written[0]
    begins_with_words = _is_prose(words, found) or not _LIKE_A_CARD.fullmatch(words[0])
    listed = sum(len(found) for words, found in written if not _is_prose(words, found))
    return begins_with_words and listed < _NEARLY_A_DECK


def _words_and_cards(text: str) -> tuple[list[str], Deck]:
    words = _WORD.findall(text)
    return words, [word for word in words if _LIKE_A_CARD.fullmatch(word)]


def _is_prose(words: list[str], cards: Deck) -> bool:
    return len(cards) <= len(words) / 2


def _columns(lines: Lines) -> list[Lines]:
    """The columns that hold a deck, if the lines are rows of a table."""
    rows = max((_rows(lines, each) for each in ",;\t| "), key=lambda rows: len(_cards_in(rows)))
    cells = _cards_in(rows)
    counts = Counter(at for at, _ in cells)
    # Beside a column that has a whole deck, a much shorter one belongs to the notes.
    fewest = _NEARLY_A_DECK if 52 in counts.values() else 27
    holding = sorted(at for at, count in counts.items() if count >= fewest)
    if holding:
        _check_order([row for at, row in cells if at == holding[0]][:52])
    # One pass over the cells. A pass over the rows for each column would take quadratic time.
    columns: dict[int, Lines] = {at: [] for at in holding}
    for place, row in rows:
        for at, cell in enumerate(row):
            if at in columns:
                columns[at].append((place, cell))
    return list(columns.values())


def _rows(lines: Lines, delimiter: str) -> Rows:
    reader = csv.reader((text for _, text in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(place, row) for (place, _), row in zip(lines, reader, strict=True)]
    except (csv.Error, ValueError):  # such as a quote that runs over several lines
        return []


def _cards_in(rows: Rows) -> list[tuple[int, list[str]]]:
    """Each card's column, and its row."""
    cells = ((at, row) for _, row in rows for at in range(len(row)))
    return [(at, row) for at, row in cells if _LIKE_A_CARD.fullmatch(row[at].strip())]


def _check_order(rows: list[list[str]]) -> None:
    """A table that was sorted by another column would silently give another deal."""
    places = [[str(n) for n in range(first, first + 52)] for first in (0, 1)]
    columns = [[cell.strip() for cell in column] for column in zip(*rows, strict=False)]
    numbering = [column for column in columns if any(set(column) == set(p) for p in places)]
    if numbering and not any(column in places for column in numbering):
        raise ValueError("the rows are numbered out of order. Sort them by their numbers.")
