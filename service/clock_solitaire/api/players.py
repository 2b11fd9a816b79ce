"""Routes for players: anonymous records, each known only by its token."""

from zoneinfo import ZoneInfo

from flask import Response
from marshmallow import Schema

from ..engine.daily import today
from ..store.names import hashed_id
from . import examples, inputs, responses, views
from .blueprint import Blueprint, read_body
from .fields import UTC
from .problems import ProblemError
from .rate_limit import limit_creation
from .service import now, request, service

blueprint = Blueprint(
    "Players",
    __name__,
    url_prefix="/v1/players",
    description="Optional, anonymous records: a tally, a daily streak and recent games.",
)


@blueprint.post("")
@blueprint.doc(operationId="createPlayer", traits=["reads_body", "limited"])
@blueprint.response(201, responses.NewPlayer, description="The token.", example=examples.NEW_PLAYER)
def create_player() -> Response:
    """Create a player

    Games created with the token belong to this player. Only its hash is stored, so a lost token
    cannot be recovered. A player is kept for 400 days after last playing.
    """
    read_body(Schema())  # refuses a name, say, instead of dropping it
    limit_creation()
    token = service.entropy(16).hex()
    service.players.create(hashed_id(token))
    return views.respond({"token": token}, 201)


@blueprint.get("/me")
@blueprint.doc(operationId="getPlayer", traits=["needs_token"])
@blueprint.query(inputs.PlayerQuery)
@blueprint.response(200, responses.Player, description="The record.", example=examples.PLAYER)
def get_player(tz: ZoneInfo = UTC) -> Response:
    """Get the player's record

    A game counts once, with its guesses, when it first ends. One made with a `seed`, `deck` or
    `ends_on_move` never counts. A daily is on time if it was created before its date had ended
    everywhere (at UTC-12).
    """
    return views.respond(views.player(service.players.load(_me()), today(now(), tz)))


@blueprint.get("/me/games")
@blueprint.doc(operationId="listPlayerGames", traits=["needs_token"])
@blueprint.response(200, responses.GameList, description="The games.", example=examples.GAME_LIST)
def list_player_games() -> Response:
    """List the player's games

    Use it to offer "continue playing" on another device.
    """
    return views.respond(views.game_list(service.players.games(_me())))


@blueprint.delete("/me")
@blueprint.doc(operationId="deletePlayer", traits=["needs_token"])
@blueprint.response(204, description="The record and the listed games are gone.")
def delete_player() -> Response:
    """Delete the player

    Games too old to be listed play on, and count for nobody.
    """
    service.players.delete(_me())
    return views.no_content()


def _me() -> str:
    if player_id := request.player_id():
        return player_id
    raise ProblemError("unauthorized")
