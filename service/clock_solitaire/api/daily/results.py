"""How some of an app's users have fared with a daily: what is asked, and what is answered."""

import datetime
from typing import Any

from marshmallow.fields import Boolean, Date, Integer, List, Nested, Raw, String

from ...engine.daily import is_on_time, streaks
from ...store.players import Standing
from ..games.replies import GuessesSchema
from ..guards.callers import USER_ID, USER_ID_FORM
from ..http import fields
from ..http.replies import Json, Reply, always, sometimes
from ..players import StakeSchema, show_stake
from .inputs import WhichDaily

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
    if date in player.dailies:
        reply["status"] = "won"
        reply["on_time"] = player.dailies[date]
    reply["current_streak"] = streaks(player.streak_dates(), today).current
    return reply | show_stake(standing, today, now)
