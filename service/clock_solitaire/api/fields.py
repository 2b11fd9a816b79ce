"""Fields that take exactly what they describe, and say what to send instead."""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from marshmallow import ValidationError, fields

from ..engine.cards import Cards, read_deck
from ..engine.deals import MAX_SEED_LENGTH, read_seed

T = TypeVar("T")
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"


class Strict(fields.Field[T]):
    """Takes one JSON type through a reader that raises ValueError, and documents itself."""

    def __init__(
        self, kind: type, read: Callable[[Any], T], expected: str, **schema: object
    ) -> None:
        super().__init__(metadata=schema)
        self._kind, self._read, self._expected = kind, read, expected

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> T:
        if type(value) is not self._kind:  # to isinstance, True is a whole number
            raise ValidationError(f"Send {self._expected}.")
        try:
            return self._read(value)
        except ValueError as error:
            raise ValidationError(str(error) or f"Send {self._expected}.") from None


def whole_number(allowed: range, description: str) -> Strict[int]:
    lowest, highest = allowed[0], allowed[-1]
    return Strict(
        int,
        _one_of({number: number for number in allowed}),
        f"a whole number from {lowest} to {highest}",
        type="integer",
        format="int32",
        minimum=lowest,
        maximum=highest,
        description=description,
    )


def choice(words: list[str], description: str) -> Strict[str]:
    read = _one_of({word: word for word in words})
    return Strict(str, read, " or ".join(words), type="string", enum=words, description=description)


def switch(description: str) -> Strict[bool]:
    """For a query string, where Python's clients write True."""
    read = _one_of({"true": True, "True": True, "false": False, "False": False})
    return Strict(str, read, "true or false", type="boolean", description=description)


def seed(description: str) -> Strict[str]:
    limits = {"minLength": 1, "maxLength": MAX_SEED_LENGTH}
    return Strict(
        str, read_seed, "it as a string", type="string", description=description, **limits
    )


def deck(description: str) -> Strict[Cards]:
    shape = {"type": "array", "items": {"type": "string"}, "minItems": 52, "maxItems": 52}
    return Strict(list, read_deck, "an array of 52 cards", description=description, **shape)


def date(description: str) -> Strict[datetime.date]:
    expected = "a date that exists, written YYYY-MM-DD"
    # With `format: date`, a generated Swift client would send a time as well.
    shape = {"type": "string", "pattern": f"^{_DATE}$"}
    return Strict(str, _read_date, expected, description=description, **shape)


def time_zone(description: str) -> Strict[ZoneInfo]:
    expected = "an IANA time zone, such as Europe/London (in a URL, write + as %2B)"
    return Strict(str, read_zone, expected, type="string", description=description)


def read_zone(name: str) -> ZoneInfo:
    return _load_zone(_one_of(_zone_names())(name.lower()))


def _one_of(meanings: dict[Any, T]) -> Callable[[Any], T]:
    def read(value: Any) -> T:
        if value not in meanings:
            raise ValueError
        return meanings[value]

    return read


def _read_date(text: str) -> datetime.date:
    # Alone, fromisoformat would also take 20261225 and 2026-W52-5.
    if re.fullmatch(_DATE, text):
        with suppress(ValueError):
            return datetime.date.fromisoformat(text)
    raise ValueError


# Zones come from the tzdata package and not the system, so that all hosts agree on them.
@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in (files("tzdata") / "zones").read_text().split()}


@cache
def _load_zone(name: str) -> ZoneInfo:
    with (files("tzdata") / "zoneinfo" / name).open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


UTC = _load_zone("UTC")
