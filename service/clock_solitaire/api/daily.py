"""Routes for the daily deal."""

import datetime
from zoneinfo import ZoneInfo

from flask import Response

from ..engine.daily import is_open, today
from . import examples, inputs, responses, views
from .blueprint import Blueprint
from .changes import answer, creator
from .fields import UTC
from .problems import ProblemError
from .service import now, request, service

blueprint = Blueprint(
    "Daily", __name__, url_prefix="/v1/daily", description="One winnable deal for each date."
)


@blueprint.get("")
@blueprint.doc(operationId="getDaily", traits=["takes_token"], problems=["daily_not_open"])
@blueprint.query(inputs.DailyRequest)
@blueprint.response(200, responses.Daily, description="The date.", example=examples.DAILY)
def get_daily(date: datetime.date | None = None, tz: ZoneInfo = UTC) -> Response:
    """Describe a daily

    Says which date it is in a time zone, and when that date begins and ends there.
    """
    date = date or today(now(), tz)
    player_id = request.player_id()
    game_id = service.players.daily_game_id(player_id, date) if player_id else None
    if not is_open(date, now()):
        raise ProblemError("daily_not_open")
    return views.respond(views.daily(date, tz, game_id))


@blueprint.post("/games")
@blueprint.doc(operationId="createDailyGame", traits=["creates_game"], problems=["daily_not_open"])
@blueprint.body(inputs.DailyRequest, example={"tz": "Europe/London"})
@blueprint.response(201, responses.Game, description="The new game.", example=examples.daily(0))
@blueprint.alt_response(
    200,
    schema=responses.Game,
    description="The game that this player already has for the date, as it stands.",
    example=examples.daily(1),
    success=True,
)
def create_daily_game(date: datetime.date | None = None, tz: ZoneInfo = UTC) -> Response:
    """Deal a daily

    It is played like any other game, and keeps its date past midnight.
    """
    caller = creator()
    return answer(service.games.create_daily(caller, date or today(caller.now, tz)))
