"""Routes for the daily deal."""

import datetime
from functools import partial
from typing import Any

from flask import Response
from marshmallow import Schema, ValidationError, validates_schema
from marshmallow.fields import Date, DateTime, String

from ..dealer import Caller
from ..engine.daily import bounds, is_open, on_time_until, today
from ..store.game_store import Outcome
from .games.inputs import MovesQuery
from .games.replies import GameSchema, report, show_game
from .guards.callers import (
    as_player,
    deal_for_caller,
    is_new_user,
    takes_player,
)
from .guards.preconditions import takes_creation_key
from .guards.rate_limit import rate_limited
from .http import fields
from .http.context import current_service
from .http.parser import Blueprint
from .http.problems import ProblemError
from .http.replies import Json, Reply, always, respond, show_time, sometimes
from .openapi import examples

blueprint = Blueprint("Daily", __name__, url_prefix="/v1/daily", description="One deal a day.")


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


class DailySchema(Reply):
    date = always(Date, "One date is one deal, everywhere.")
    tz = always(String, "The time zone asked for, with its letter case corrected.")
    starts_at = always(DateTime, "When the date begins in that zone.")
    ends_at = always(DateTime, "When the next date begins there.")
    streak_until = always(DateTime, "A game of this date that is dealt before then is on time.")
    now = always(DateTime, "The service's time, for a device whose own clock may be wrong.")
    game_id = sometimes(String, "For a player: their game for the date, if there is one.")


def show_daily(
    date: datetime.date, zone: datetime.tzinfo, now: float, game_id: str | None = None
) -> Json:
    starts_at, ends_at = bounds(date, zone)
    reply = {
        "date": date.isoformat(),
        "tz": str(zone),
        "starts_at": show_time(starts_at),
        "ends_at": show_time(ends_at),
        "streak_until": show_time(on_time_until(date)),
        "now": show_time(now),
    }
    if game_id:
        reply["game_id"] = game_id
    return reply


_EXAMPLE = show_daily(examples.DATE, fields.read_zone("Europe/London"), examples.NOW)


@blueprint.get("")
@blueprint.doc(problems=["daily_not_open"])
@blueprint.arguments(WhichDaily(), location="query", as_kwargs=True)
@takes_player
@blueprint.response(200, DailySchema, description="The date.", example=_EXAMPLE)
def get_daily(date: datetime.date | None = None, tz: datetime.tzinfo = fields.UTC) -> Response:
    """Describe a daily

    Says which date it is in a time zone, and when that date begins and ends there.
    """
    now = current_service.clock()
    date = date or today(now, tz)
    standing = as_player(partial(current_service.players.standing, dates=[date]), otherwise=None)
    game = standing.games.get(date) if standing else None
    if not is_open(date, now):
        raise ProblemError("daily_not_open")
    return respond(show_daily(date, tz, now, game.id if game else None))


@blueprint.post("/games")
@blueprint.doc(problems=["daily_not_open"], put_last="query")
@blueprint.arguments(DailyRequest(), as_kwargs=True, example={"tz": "Europe/London"})
@blueprint.arguments(MovesQuery(), location="query", as_kwargs=True)
@takes_creation_key
@rate_limited
@takes_player
@blueprint.response(201, GameSchema, description="The game.", example=show_game(examples.daily(0)))
@blueprint.alt_response(
    200,
    schema=GameSchema,
    description="The game that this player already has, as it stands.",
    example=show_game(examples.daily(1)),
    success=True,
)
def create_daily_game(
    date: datetime.date | None = None,
    tz: datetime.tzinfo = fields.UTC,
    resume: bool = False,
    dealt_at: float | None = None,
    upcoming: bool = False,
) -> Response:
    """Deal a daily

    It is played like any other game, and keeps its date past midnight.
    """

    def deal(caller: Caller) -> Outcome:
        day = date or today(caller.now, tz)
        return current_service.dealer.create_daily(caller, day, resume, dealt_at)

    # Dealing would first create the new user's player, and a refusal must store nothing.
    if date and not is_open(date, current_service.clock()) and is_new_user():
        raise ProblemError("daily_not_open")
    return report(deal_for_caller(deal), upcoming)
