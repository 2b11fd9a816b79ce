"""What a test may ask for, in a header or in a scenario."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from marshmallow import Schema, ValidationError, pre_load, validates_schema
from marshmallow.fields import List, Nested
from marshmallow.validate import Length

from ..api.http import fields
from ..api.http.context import current_service, request
from ..api.http.headers import Header
from ..api.http.parser import has_value
from ..api.http.problems import ProblemError
from ..api.http.replies import Json
from ..api.openapi.conventions import operation_id
from ..engine.deals import read_seed
from ..engine.rules import LENGTHS
from . import contract

T = TypeVar("T")

_A_TIME = "an RFC 3339 time from 2000 to 2099, such as 2027-01-05T23:59:00Z"
_A_SEED = "1 to 384 characters in UTF-8, with no control characters"
_A_FAULT = f"{', '.join(contract.FAULTS)}, slow=<0 to 10000 ms> or outage=<0 to 60000 ms>"
_LONGEST_MS = {"slow": 10_000, "outage": 60_000}
_COUNTS = range(1_000_001)
_MOST_RULES = 20


def _read_time(text: str) -> float:
    if not text.startswith("20"):
        raise ValueError
    return fields.read_time(text)


def _read_fault(text: str) -> str:
    timed = re.fullmatch("(slow|outage)=([0-9]{1,5})", text)
    if not (text in contract.FAULTS or (timed and int(timed[2]) <= _LONGEST_MS[timed[1]])):
        raise ValueError
    return text


def _read_operation(text: str) -> str:
    rules = current_service.url_map.iter_rules()
    known = [operation_id(rule.endpoint) for rule in rules if rule.rule.startswith("/v1")]
    if text not in known:
        raise ValueError(f"Send one of {', '.join(known)}.")
    return text


class Asked(NamedTuple):
    """What one request's headers ask for."""

    now: float | None
    seed: str | None
    ends_on_move: int | None
    fault: str | None


def read_headers() -> Asked:
    return Asked(
        _read(contract.NOW, _read_time, _A_TIME),
        # WSGI gives a header's bytes as Latin-1.
        _read(contract.SEED, lambda text: read_seed(text.encode("latin-1").decode()), _A_SEED),
        _read(contract.ENDS_ON_MOVE, _read_length, "a whole number from 4 to 52"),
        _read(contract.FAULT, _read_fault, _A_FAULT),
    )


def _read(header: Header, read: Callable[[str], T], expected: str) -> T | None:
    text = request.headers.get(header.name)
    try:
        return None if text is None else read(text)
    except ValueError:
        detail = f"{header.name} is malformed. Send {expected}."
        raise ProblemError("invalid_header", detail) from None


def _read_length(text: str) -> int:
    if not (text.isdigit() and int(text) in LENGTHS):
        raise ValueError
    return int(text)


class _Part(Schema):
    """An object inside a request, read as the body itself is."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        takes = f"It takes {', '.join(self.fields)}."
        self.error_messages["type"] = f"Send an object. {takes}"
        self.error_messages["unknown"] = f"There is no such field. {takes}"

    @pre_load
    def _leave_out_nulls(self, sent: Any, **_: Any) -> Any:
        return {n: v for n, v in sent.items() if has_value(v)} if isinstance(sent, dict) else sent


class FaultRule(_Part):
    fault = fields.read_with(
        _read_fault, _A_FAULT, required=True, description=f"One of {_A_FAULT}."
    )
    operation = fields.read_with(
        _read_operation,
        "an operationId, such as turnCard",
        description="The operationId of the requests to count. Any under `/v1` if left out.",
    )
    after = fields.whole_number(_COUNTS, "How many to let pass first. 0 if left out.")
    times = fields.whole_number(_COUNTS, "How often to strike; 0 is without end. 1 if left out.")
    every = fields.whole_number(_COUNTS[1:], "Strike one in this many. 1 if left out.")


class PastPlay(_Part):
    streak = fields.whole_number(range(1001), "Days in a daily streak that ends yesterday in `tz`.")
    played = fields.whole_number(_COUNTS, "Fair shuffles that have been finished.")
    won = fields.whole_number(_COUNTS, "Those that were won.")
    tz = fields.time_zone()

    @validates_schema
    def _no_more_wins_than_games(self, sent: Json, **_: Any) -> None:
        played = sent.get("played", 0)
        if sent.get("won", 0) > played:
            raise ValidationError(f"Send 0 to {played}, since that is `played`.", "won")


class ScenarioRequest(Schema):
    now = fields.read_with(_read_time, _A_TIME, description="Sets the clock, which then runs on.")
    seed = fields.read_with(read_seed, _A_SEED, description="As the `Test-Seed` header.")
    ends_on_move = fields.whole_number(LENGTHS, "As the `Test-Ends-On-Move` header.")
    player = Nested(PastPlay)
    faults = List(
        Nested(FaultRule),
        validate=Length(max=_MOST_RULES, error="Send at most {max} rules."),
        error_messages={"invalid": "Send an array of rules."},
        metadata={"description": "Of the rules that are due, the first that can act strikes."},
    )
    default = fields.true_or_false("Also take requests to the bare service. The latest such wins.")
    exam = fields.true_or_false(
        "Strike with the exam's faults, in place of `faults`. Games then last 52 moves."
    )
    tz = fields.time_zone("Where the device is, for the check `wrong_day`.")
    allow_utc = fields.true_or_false("Makes UTC's date only doubtful, for the check `wrong_day`.")

    @validates_schema
    def _an_exam_has_its_own_rules(self, sent: Json, **_: Any) -> None:
        for name in ("faults", "ends_on_move"):
            if sent.get("exam") and name in sent:
                raise ValidationError(f"An exam sets its own. Send either exam or {name}.", name)
