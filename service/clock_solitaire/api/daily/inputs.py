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
    dealt_at = fields.time(
        "When the device dealt this daily itself, which decides whether it is on time. If the "
        "player already has this date, the earlier deal decides. Needs a `date`. A time in the "
        "future, or more than 60 days ago, is taken as now."
    )

    @validates_schema
    def _one_way_to_choose(self, sent: dict[str, Any], **_: Any) -> None:
        if sent.get("resume") and "date" in sent:
            raise ValidationError("It chooses the date. Send either resume or date.", "resume")
        if "dealt_at" in sent and "date" not in sent:
            raise ValidationError("Send it with the date that was dealt.", "dealt_at")
