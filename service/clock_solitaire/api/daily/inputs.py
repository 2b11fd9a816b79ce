"""Which daily a request means."""

from typing import Any

from marshmallow import Schema, ValidationError, validates_schema

from ..http import fields


class WhichDaily(Schema):
    date = fields.date("YYYY-MM-DD, from 2000-01-01 to today at UTC+14. Today in `tz` if left out.")
    tz = fields.time_zone()


class DailyRequest(WhichDaily):
    resume = fields.true_or_false(
        "If the player's daily of yesterday in `tz` is dealt and unfinished, answer with that. "
        "Not with `date`."
    )

    @validates_schema
    def _one_way_to_choose(self, sent: dict[str, Any], **_: Any) -> None:
        if sent.get("resume") and "date" in sent:
            raise ValidationError("It chooses the date. Send either resume or date.", "resume")
