"""Players, who are anonymous records: their routes, and what those answer."""

import datetime
from collections.abc import Sequence
from functools import partial
from typing import Any

from flask import Response
from marshmallow import Schema
from marshmallow.fields import Date, DateTime, Float, Integer, List, Nested, String

from ..engine.daily import at_stake, dates_that_may_be_at_stake, today
from ..engine.deals import read_seed
from ..engine.game import Summary
from ..store.names import hashed_id
from ..store.player_store import NEWCOMER, Standing
from .games.replies import GameSummarySchema, GuessesSchema, show_summary
from .guards.callers import as_player, needs_guests_token, needs_player, takes_app
from .guards.form import takes_no_fields
from .guards.rate_limit import rate_limited
from .http import fields
from .http.context import current_service, request
from .http.parser import Blueprint
from .http.replies import Json, Reply, always, no_content, respond, show_time, sometimes
from .http.request import takes_large_body
from .openapi import examples

_LISTED_DATES = 366
_MOST_SEEDS = 200

blueprint = Blueprint("Players", __name__, url_prefix="/v1/players", description="Their records.")


class NewPlayerSchema(Reply):
    token = always(String, "Send it as `Authorization: Bearer <token>`. It is never shown again.")


@blueprint.post("")
@takes_no_fields
@takes_app
@rate_limited
@blueprint.response(201, NewPlayerSchema, description="The token.", example=examples.NEW_PLAYER)
def create_player() -> Response:
    """Create a player

    Games created with the token belong to this player. Only its hash is stored, so a lost token
    cannot be recovered. A player is kept for 400 days after last playing.
    """
    token = current_service.entropy(16).hex()
    current_service.players.create(hashed_id(token))
    return respond({"token": token}, status=201)


class PlayerQuery(Schema):
    tz = fields.time_zone()


class RandomTallySchema(Reply):
    played = always(Integer, "Fair shuffles finished.")
    won = always(Integer, "Those that were won.")
    expected_wins = always(Float, "`played` divided by 13.")
    current_losing_run = always(Integer, "Losses since the last win.")
    longest_losing_run = always(Integer, "The most losses in a row.")


class WinnableTallySchema(Reply):
    played = always(Integer, "Winnable games finished.")


class StakeSchema(Reply):
    """A streak that finishing a daily would keep going. Left out when there is none."""

    streak = always(Integer, "The length of the run that ends the day before `date`.")
    date = always(Date, "The daily to finish: yesterday's or today's in `tz`.")
    deal_by = sometimes(DateTime, "Its `streak_until`. Left out once it has been dealt.")


def show_stake(standing: Standing, date: datetime.date, now: float) -> Json:
    """The field `at_stake` as it is on this date, or no field."""
    dealt_at = {day: game.created_at for day, game in standing.games.items()}
    stake = at_stake(standing.player.calendar, dealt_at, date, now)
    if stake is None:
        return {}
    reply = {"streak": stake.streak, "date": stake.day.isoformat()}
    if stake.deal_by:
        reply["deal_by"] = show_time(stake.deal_by)
    return {"at_stake": reply}


class DailyTallySchema(Reply):
    played = always(Integer, "Dates finished, on time or not.")
    current_streak = always(Integer, "The run of on-time dates that ends yesterday or later.")
    best_streak = always(Integer, "The longest run of on-time dates.")
    finished_dates = always(List, "The latest 366, newest first.", Date)
    streak_dates = always(List, "Those of `finished_dates` that were on time.", Date)
    at_stake = Nested(StakeSchema)


class PlayerSchema(Reply):
    random = Nested(RandomTallySchema, required=True)
    winnable = Nested(WinnableTallySchema, required=True)
    daily = Nested(DailyTallySchema, required=True)
    guesses = Nested(GuessesSchema, required=True)
    deleted_at = sometimes(
        DateTime, "For an app's user: when they were last deleted, if they were."
    )


def show_player(standing: Standing, date: datetime.date, now: float) -> Json:
    counts, calendar, _ = standing.player
    finished = calendar.finished_dates()
    latest = finished[:_LISTED_DATES]
    return {
        "random": {
            "played": counts.random_played,
            "won": counts.random_won,
            "expected_wins": counts.random_played / 13,
            "current_losing_run": counts.losing_run,
            "longest_losing_run": counts.longest_losing_run,
        },
        "winnable": {"played": counts.winnable_played},
        "daily": {
            "played": len(finished),
            "current_streak": calendar.current_streak(date),
            "best_streak": calendar.best_streak(),
            "finished_dates": [day.isoformat() for day in latest],
            "streak_dates": [day.isoformat() for day in latest if calendar.is_in_streak(day)],
            **show_stake(standing, date, now),
        },
        "guesses": {"made": counts.guesses_made, "correct": counts.guesses_correct},
    }


EXAMPLE = show_player(examples.STANDING, examples.DATE, examples.NOW)
_EMPTY = show_player(Standing(NEWCOMER, games={}), examples.DATE, examples.NOW)


@blueprint.get("/me")
@blueprint.arguments(PlayerQuery(), location="query", as_kwargs=True)
@needs_player
@blueprint.response(200, PlayerSchema, description="The record.", example=EXAMPLE)
def get_player(tz: datetime.tzinfo = fields.UTC) -> Response:
    """Get the player's record

    A game counts once, with its guesses, when it first ends. One made with a `deck`, an
    `ends_on_move`, or a `seed` without `dealt_at` never counts, and a seed counts once. A daily is
    on time if it was dealt before its date had ended everywhere (at UTC-12).
    """
    return respond(callers_record(tz))


def callers_record(tz: datetime.tzinfo) -> Json:
    now = current_service.clock()
    date = today(now, tz)
    load = partial(current_service.players.standing, dates=dates_that_may_be_at_stake(date))
    standing = as_player(load, otherwise=Standing(NEWCOMER, games={}))
    record = show_player(standing, date, now)
    user_id = request.user_id or standing.player.user_id
    deleted_at = user_id and current_service.players.deleted_at(user_id)
    if deleted_at:
        record["deleted_at"] = show_time(deleted_at)
    return record


@blueprint.put("/me")
@blueprint.arguments(PlayerQuery(), location="query", as_kwargs=True)
@takes_no_fields
@rate_limited
@needs_guests_token
@blueprint.response(201, PlayerSchema, description="A new, empty record.", example=_EMPTY)
@blueprint.alt_response(
    200, schema=PlayerSchema, description="The record was there.", example=EXAMPLE, success=True
)
def restore_player(tz: datetime.tzinfo = fields.UTC) -> Response:
    """Restore a guest

    Makes an empty player for a guest's token that is `unknown`, as after the store was restored
    from a backup. A token that was deleted or merged is refused. Limits apply as to a new player.
    """
    is_new = current_service.players.create(request.player_id)
    return respond(callers_record(tz), status=201 if is_new else 200)


def _read_seeds(sent: list[Any]) -> list[str]:
    if len(sent) > _MOST_SEEDS or not all(isinstance(seed, str) for seed in sent):
        raise ValueError
    return [read_seed(seed) for seed in sent]


class MissingResultsRequest(Schema):
    seeds = fields.read_with(
        _read_seeds,
        f"an array of up to {_MOST_SEEDS} seeds",
        description="The seeds of results that are not dailies, oldest first.",
        type="array",
        items={"type": "string"},
        maxItems=_MOST_SEEDS,
    )


class MissingResultsSchema(Reply):
    seeds = always(List, "Those that have not counted, in the order asked.", String)


_SEEDS = {"seeds": ["clock"]}


@blueprint.post("/me/missing")
@takes_large_body
@blueprint.arguments(MissingResultsRequest(), as_kwargs=True, example=_SEEDS)
@needs_player
@blueprint.response(200, MissingResultsSchema, description="The seeds.", example=_SEEDS)
def find_missing_results(seeds: Sequence[str] = ()) -> Response:
    """Find missing results

    Says which of a device's results the record lacks, and changes nothing. The service remembers
    the seeds of a player's latest 2,000 results. Once it has that many, it calls a seed missing
    only if an earlier seed in the request is remembered.
    """
    find = partial(current_service.players.missing_seeds, seeds=seeds)
    return respond({"seeds": as_player(find, otherwise=list(seeds))})


class GameListSchema(Reply):
    games = always(List, "What is left of the latest 50, newest first.", Nested(GameSummarySchema))


_LIST = {"games": [show_summary(examples.game(2).summary())]}


@blueprint.get("/me/games")
@needs_player
@blueprint.response(200, GameListSchema, description="The games.", example=_LIST)
def list_player_games() -> Response:
    """List the player's games

    Use it to offer "continue playing" on another device.
    """
    games = as_player(current_service.players.summaries, otherwise=list[Summary]())
    return respond({"games": [show_summary(game) for game in games]})


@blueprint.delete("/me")
@needs_player
@blueprint.response(204, description="The record and the games are gone.")
def delete_player() -> Response:
    """Delete the player

    None of the player's games can be read or played afterwards.
    """
    if request.user_id:
        current_service.players.delete_user(request.user_id, current_service.clock())
    else:
        current_service.players.delete(request.player_id, current_service.clock())
    return no_content()
