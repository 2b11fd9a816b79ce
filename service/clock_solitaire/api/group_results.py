"""How some of an app's users have fared with a daily: what is asked, and what is answered."""

import datetime
from typing import Any

from flask import Response
from marshmallow.fields import Boolean, Date, Integer, List, Nested, Raw, String

from ..engine.daily import dates_that_may_be_at_stake, is_on_time, is_open, today
from ..store.player_store import Standing
from .daily import WhichDaily, blueprint
from .games.replies import GuessesSchema
from .guards.callers import USER_ID, USER_ID_FORM, id_of_user, needs_app
from .http import fields
from .http.context import current_service
from .http.problems import ProblemError
from .http.replies import Json, Reply, always, respond, sometimes
from .http.request import takes_large_body
from .openapi import examples
from .players import StakeSchema, show_stake

User = str | int

MOST_USERS = 100
_EXACT_BELOW = 2**53  # a larger number with a point may have lost its last digits on the way
_USERS = f"an array of 1 to {MOST_USERS} ids"


def _read_users(sent: list[Any]) -> list[User]:
    if len(sent) > MOST_USERS:
        raise ValueError(f"Send up to {MOST_USERS} ids at a time, not {len(sent)}.")
    return [_read_user(user, place) for place, user in enumerate(sent, 1)]


def _read_user(sent: Any, place: int) -> User:
    if type(sent) is int or (isinstance(sent, str) and USER_ID.fullmatch(sent)):
        return sent
    if isinstance(sent, float) and sent.is_integer() and abs(sent) < _EXACT_BELOW:
        return int(sent)
    raise ValueError(f"Id {place} must be {USER_ID_FORM}, or an integer of up to 64 bits.")


class DailyResultsRequest(WhichDaily):
    users = fields.read_with(
        _read_users,
        _USERS,
        required=True,
        description="Ids as in `Clock-User`. One of up to 64 bits may also be a JSON integer.",
        type="array",
        items={"type": "string"},
        minItems=1,
        maxItems=MOST_USERS,
    )


class DailyResultSchema(Reply):
    user = always(Raw, "As it was sent: a string or an integer.")
    status = always(String, "`unplayed`, `playing` or `won`. Once won, it stays so.")
    move_count = sometimes(Integer, "If the game is there: cards that are face up.")
    elapsed_ms = sometimes(Integer, "If the game is there: its playing time.")
    guesses = Nested(GuessesSchema)
    on_time = sometimes(Boolean, "Unless `unplayed`: whether it adds to a streak.")
    current_streak = always(Integer, "As in the player's record today, whatever the date.")
    at_stake = Nested(StakeSchema)


class DailyResultListSchema(Reply):
    date = always(Date, "Of the daily.")
    results = always(List, "One for each user, in the order asked.", Nested(DailyResultSchema))


def show_result(
    user: User, standing: Standing, date: datetime.date, today: datetime.date, now: float
) -> Json:
    player, games = standing
    reply: Json = {"user": user, "status": "unplayed"}
    if date in games:
        game = games[date]
        made, correct = game.score()
        reply["status"] = "playing"
        reply["move_count"] = game.position.move_count
        reply["elapsed_ms"] = game.elapsed_ms
        reply["guesses"] = {"made": made, "correct": correct}
        reply["on_time"] = is_on_time(date, game.created_at)
    if player.calendar.is_finished(date):
        reply["status"] = "won"
        reply["on_time"] = player.calendar.is_in_streak(date)
    reply["current_streak"] = player.calendar.current_streak(today)
    return reply | show_stake(standing, today, now)


_RESULTS = {
    "date": examples.DATE.isoformat(),
    "results": [show_result("42", examples.STANDING, examples.DATE, examples.DATE, examples.NOW)],
}


@blueprint.post("/results")
@blueprint.doc(problems=["daily_not_open"])
@takes_large_body
@blueprint.arguments(DailyResultsRequest(), as_kwargs=True, example={"users": ["42", "43"]})
@needs_app
@blueprint.response(200, DailyResultListSchema, description="The results.", example=_RESULTS)
def list_daily_results(
    users: list[User], date: datetime.date | None = None, tz: datetime.tzinfo = fields.UTC
) -> Response:
    """List a group's results

    For an app's own users. It changes nothing, and is not counted against the quota. Its body may
    have up to 128 KiB.
    """
    now = current_service.clock()
    date_now = today(now, tz)
    date = date or date_now
    if not is_open(date, now):
        raise ProblemError("daily_not_open")
    recent = dates_that_may_be_at_stake(date_now)
    dates = recent if date in recent else (date, *recent)
    standings = current_service.players.standings([id_of_user(user) for user in users], dates)
    results = [
        show_result(user, standing, date, today=date_now, now=now)
        for user, standing in zip(users, standings, strict=True)
    ]
    return respond({"date": date.isoformat(), "results": results})
