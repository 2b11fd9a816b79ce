"""The bodies and query strings that these routes take.

Defaults are told in words: a generated client would send a declared one, and a `mode`
that nobody chose would then clash with a `deck`.
"""

from typing import Any

from marshmallow import Schema, ValidationError, validates_schema
from marshmallow.fields import Boolean, Integer, List, String
from marshmallow.validate import OneOf

from ...engine.cards import PILES, read_deck
from ...engine.deals import MAX_SEED_LENGTH, read_seed
from ...engine.rules import LENGTHS
from ..http import fields

_COUNTS = range(1, 53)
_GUESSES = range(PILES.stop)  # a pile, or 0
_POSITIONS = range(53)
_VERSIONS = range(1_000_001)
_SEND_A_MODE = "Send random or winnable."


class CreateGameRequest(Schema):
    """Give at most one of `mode`, `ends_on_move` and `deck`."""

    mode = String(
        validate=OneOf(["random", "winnable"], error=_SEND_A_MODE),
        error_messages={"invalid": _SEND_A_MODE},
        metadata={"description": "`random`, the default, is won 1 time in 13; `winnable` always."},
    )
    seed = fields.read_with(
        read_seed,
        "it as a string",
        description="Any text without control characters. The same seed and kind of deal give "
        "the same deck for ever. Drawn at random if left out. Not with `deck`.",
        minLength=1,
        maxLength=MAX_SEED_LENGTH,
    )
    ends_on_move = fields.whole_number(LENGTHS, "Deal a game of exactly this length; 52 is a win.")
    deck = fields.read_with(
        read_deck,
        "an array of 52 cards",
        description="All 52 cards in dealing order, so the last is turned first. Besides `TH`, "
        "a card may have lower case, surrounding spaces, `10` or `0` for ten, and a suit symbol.",
        type="array",
        items={"type": "string"},
        minItems=52,
        maxItems=52,
    )
    dealt_at = fields.time(
        "When the device dealt this game itself, which becomes its `created_at`. The game then "
        "counts as if the service had drawn the seed. Needs a `seed`, and no `ends_on_move`. A "
        "time in the future, or more than 60 days ago, is taken as now."
    )

    @validates_schema
    def _one_kind_of_deal(self, sent: dict[str, Any], **_: Any) -> None:
        kinds = [name for name in ("mode", "ends_on_move", "deck") if name in sent]
        if len(kinds) > 1:
            raise ValidationError(f"Send only one of {' and '.join(kinds)}.", kinds[-1])
        if "seed" in sent and "deck" in sent:
            raise ValidationError("A deck is not shuffled. Send either seed or deck.", "seed")
        if "dealt_at" in sent and ("seed" not in sent or "ends_on_move" in sent):
            raise ValidationError("Send it with a seed, for a random or winnable game.", "dealt_at")


def _took_ms() -> Integer:
    return fields.whole_number(
        range(2**31),
        "How long the client saw these moves take. It is added to `elapsed_ms` in place of the "
        "service's own measure, up to 60 s for each move applied.",
    )


class TurnRequest(Schema):
    count = fields.whole_number(_COUNTS, "Cards to turn, stopping at the end. 1 if left out.")
    guess = fields.whole_number(
        _GUESSES,
        "The pile that the player thinks the card will go to, or 0 for none. Needs a `count` of 1. "
        "Ignored if the card has been turned before in this game.",
    )
    guess_each = List(
        fields.whole_number(_GUESSES, "A pile, or 0 for no guess."),
        error_messages={"invalid": "Send an array of piles."},
        metadata={"description": "A `guess` for each card. Needs a `count` equal to its length."},
    )
    took_ms = _took_ms()

    @validates_schema
    def _a_guess_for_each_card(self, sent: dict[str, Any], **_: Any) -> None:
        count = sent.get("count", 1)
        guess = sent.get("guess")
        each = sent.get("guess_each")
        if guess and each:
            raise ValidationError("Send either guess or guess_each.", "guess_each")
        if guess and count != 1:
            cure = "A guess is for one card. Leave out count, or send guess_each."
            raise ValidationError(cure, "guess")
        if each and len(each) != count:
            cure = f"It has {len(each)} guesses, and count is {count}. Send one for each card."
            raise ValidationError(cure, "guess_each")


class UndoRequest(Schema):
    count = fields.whole_number(_COUNTS, "Moves to undo, stopping at the start. 1 if left out.")
    took_ms = _took_ms()


def _read_guesses(sent: list[Any]) -> list[int]:
    """Each tap sends all of a game's guesses, so a field for each guess would be too slow."""
    are_numbers = set(map(type, sent)) <= {int, float}
    if len(sent) > 52 or not (are_numbers and set(sent).issubset(_GUESSES)):
        raise ValueError
    return list(map(int, sent))


class ProgressRequest(Schema):
    """A device's copy of a game."""

    move_count = fields.whole_number(_POSITIONS, "Cards that are face up.", required=True)
    furthest = fields.whole_number(
        _POSITIONS, "The most cards that have ever been face up.", required=True
    )
    version = fields.whole_number(
        _VERSIONS, "The last version that was heard, plus one for each tap since.", required=True
    )
    elapsed_ms = fields.whole_number(range(2**31), "The whole playing time.")
    guess_each = fields.read_with(
        _read_guesses,
        "an array of up to 52 piles, each from 1 to 13, or 0 for no guess",
        description="A pile, or 0, for each move from move 1. It may stop at the last guess.",
        type="array",
        items={"type": "integer", "format": "int32", "minimum": 0, "maximum": 13},
        maxItems=52,
    )

    @validates_schema
    def _a_copy_that_can_be(self, sent: dict[str, Any], **_: Any) -> None:
        furthest = sent["furthest"]
        guesses = sent.get("guess_each", [])
        if sent["move_count"] > furthest:
            raise ValidationError(f"Send 0 to {furthest}, since that is furthest.", "move_count")
        if any(guesses[furthest:]):
            raise ValidationError(f"Send no guess past move {furthest}.", "guess_each")


class MovesQuery(Schema):
    upcoming = Boolean(
        truthy={"true", "True"},  # Python's clients write the capital
        falsy={"false", "False"},
        error_messages={"invalid": "Send true or false."},
        metadata={"description": "List the moves still to come, which gives away the result."},
    )
