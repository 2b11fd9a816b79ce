"""The daily deal: its routes, what they take and what they answer."""

import datetime
from functools import partial

from flask import Response
from marshmallow import Schema
from marshmallow.fields import Date, DateTime, String

from ..engine.daily import bounds, is_open, on_time_until, today
from ..games import Caller
from ..store.games import Outcome
from .games.inputs import MovesQuery
from .games.replies import GameSchema, report, show_game
from .guards.callers import as_dealer, as_player, takes_player
from .guards.preconditions import takes_creation_key
from .guards.rate_limit import rate_limited
from .http import fields
from .http.context import current_service
from .http.parser import Blueprint
from .http.problems import ProblemError
from .http.replies import Json, Reply, always, respond, show_time, sometimes
from .openapi import examples

blueprint = Blueprint("Daily", __name__, url_prefix="/v1/daily", description="One deal a day.")


class DailyRequest(Schema):
    date = fields.date("YYYY-MM-DD, from 2000-01-01 to today at UTC+14. Today in `tz` if left out.")
    tz = fields.time_zone()


class DailySchema(Reply):
    date = always(Date, "One date is one deal, everywhere.")
    tz = always(String, "The time zone asked for, with its letter case corrected.")
    starts_at = always(DateTime, "When the date begins in that zone.")
    ends_at = always(DateTime, "When the next date begins there.")
    streak_until = always(DateTime, "A game of this date that is dealt before then is on time.")
    game_id = sometimes(String, "For a player: their game for the date, if there is one.")


def show_daily(date: datetime.date, zone: datetime.tzinfo, game_id: str | None = None) -> Json:
    starts_at, ends_at = bounds(date, zone)
    reply = {
        "date": date.isoformat(),
        "tz": str(zone),
        "starts_at": show_time(starts_at),
        "ends_at": show_time(ends_at),
        "streak_until": show_time(on_time_until(date)),
    }
    if game_id:
        reply["game_id"] = game_id
    return reply


_EXAMPLE = show_daily(examples.DATE, fields.read_zone("Europe/London"))


@blueprint.get("")
@blueprint.doc(problems=["daily_not_open"])
@blueprint.arguments(DailyRequest(), location="query", as_kwargs=True)
@takes_player
@blueprint.response(200, DailySchema, description="The date.", example=_EXAMPLE)
def get_daily(date: datetime.date | None = None, tz: datetime.tzinfo = fields.UTC) -> Response:
    """Describe a daily

    Says which date it is in a time zone, and when that date begins and ends there.
    """
    now = current_service.clock()
    date = date or today(now, tz)
    game_id = as_player(partial(current_service.players.daily_game_id, date=date), otherwise=None)
    if not is_open(date, now):
        raise ProblemError("daily_not_open")
    return respond(show_daily(date, tz, game_id))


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
    description="The game that this player already has for the date, as it stands.",
    example=show_game(examples.daily(1)),
    success=True,
)
def create_daily_game(
    date: datetime.date | None = None, tz: datetime.tzinfo = fields.UTC, upcoming: bool = False
) -> Response:
    """Deal a daily

    It is played like any other game, and keeps its date past midnight.
    """

    def deal(caller: Caller) -> Outcome:
        return current_service.games.create_daily(caller, date or today(caller.now, tz))

    return report(as_dealer(deal), upcoming)
