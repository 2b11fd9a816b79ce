"""Fields that take exactly what they describe, and say what to send instead."""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from marshmallow import ValidationError, fields, validate

T = TypeVar("T")
_OFFSET = re.compile("(?:utc|gmt)?([+-][0-9]{2}):([0-5][0-9])|([+-][0-9]{2})([0-5][0-9])?")
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_RFC_3339 = re.compile(rf"{_DATE}[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)


def whole_number(allowed: range, description: str, required: bool = False) -> fields.Integer:
    cure = f"Send a whole number from {allowed[0]} to {allowed[-1]}."
    return fields.Integer(
        required=required,
        strict=True,
        pre_load=_without_point_zero,
        validate=validate.Range(allowed[0], allowed[-1], error=cure),
        error_messages={"invalid": cure, "null": cure, "required": cure},
        metadata={"format": "int32", "description": description},
    )


def _without_point_zero(sent: Any) -> Any:
    """Godot has only one kind of number, and sends 3 as 3.0."""
    return int(sent) if isinstance(sent, float) and sent.is_integer() else sent


def true_or_false(description: str) -> fields.Boolean:
    return fields.Boolean(
        truthy={True},
        falsy={False},
        error_messages={"invalid": "Send true or false."},
        metadata={"description": description},
    )


def read_with(
    read: Callable[[Any], T], expected: str, required: bool = False, **schema: Any
) -> fields.Raw:
    """A string, or what `schema` says, for a function that raises ValueError to read."""
    kind = list if schema.setdefault("type", "string") == "array" else str

    def load(value: Any) -> T:
        try:
            if not isinstance(value, kind):
                raise ValueError
            return read(value)
        except ValueError as error:
            raise ValidationError(str(error) or f"Send {expected}.") from None

    missing: dict[str, Any] = {"required": f"Send {expected}."}
    return fields.Raw(post_load=load, required=required, error_messages=missing, metadata=schema)


def date(description: str) -> fields.Raw:
    expected = "a date that exists, written YYYY-MM-DD"
    # With `format: date`, a generated Swift client would send a time as well.
    return read_with(_read_date, expected, description=description, pattern=f"^{_DATE}$")


def time(description: str) -> fields.Raw:
    expected = "an RFC 3339 time with its offset, such as 2027-01-05T23:59:00Z"
    return read_with(read_time, expected, description=description, format="date-time")


def read_time(text: str) -> float:
    """Seconds since 1970. Raises ValueError."""
    if _RFC_3339.fullmatch(text.upper()):
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(text.upper()).timestamp()
    raise ValueError


def time_zone(purpose: str = "Says what day it is. UTC if left out.") -> fields.Raw:
    return read_with(
        read_zone,
        "an IANA time zone, such as Europe/London, or an offset from -12:00 to +14:00, like +05:30",
        description=f"{purpose} It is an IANA time zone in any letter case, or an offset such as "
        "`+05:30` or `GMT-03:00`.",
    )


def read_zone(sent: str) -> datetime.tzinfo:
    """As text, the zone is the name to answer with."""
    name = sent.lower().replace(" ", "+")  # a URL turns + into a space
    if name in _zone_names():
        return _load_zone(_zone_names()[name])
    match = _OFFSET.fullmatch(name)
    if match:
        hours = match[1] or match[3]
        minutes = match[2] or match[4] or "00"
        offset = datetime.timedelta(hours=int(hours), minutes=int(hours[0] + minutes))
        if -12 <= offset / datetime.timedelta(hours=1) <= 14:
            return datetime.timezone(offset, f"{hours}:{minutes}" if offset else "+00:00")
    raise ValueError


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
