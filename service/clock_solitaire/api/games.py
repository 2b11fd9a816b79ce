"""Routes for dealing and playing a game."""

from typing import Any

from flask import Response

from . import examples, inputs, responses, views
from .blueprint import Blueprint
from .changes import answer, creator, mover
from .service import request, service

blueprint = Blueprint("Games", __name__, url_prefix="/v1/games", description="Deal and play.")


@blueprint.post("")
@blueprint.doc(operationId="createGame", traits=["creates_game", "rigged"])
@blueprint.body(inputs.CreateGameRequest, examples=examples.CREATE_GAME_REQUESTS)
@blueprint.response(201, responses.Game, description="The new game.", example=examples.game(0))
def create_game(**deal: Any) -> Response:
    """Deal a game

    With no body, this is a fair shuffle. The body can ask for a winnable deal, a game of a
    chosen length, or a deck of your own.
    """
    return answer(service.games.create(creator(), request.rigging, **deal))


@blueprint.get("/<game_id>")
@blueprint.doc(operationId="getGame")
@blueprint.response(200, responses.Game, description="The game.", example=examples.game(38))
def get_game(game_id: str) -> Response:
    """Get a game

    Until the game is over, the answer says nothing of its face-down cards.
    """
    game = service.games.get(game_id)
    return views.respond(views.game(game), headers=views.etag(game))


@blueprint.delete("/<game_id>")
@blueprint.doc(operationId="deleteGame")
@blueprint.response(204, description="The game is gone.")
def delete_game(game_id: str) -> Response:
    """Delete a game

    This is optional, since a game that is left alone expires.
    """
    service.games.delete(game_id)
    return views.no_content()


@blueprint.post("/<game_id>/turn")
@blueprint.doc(operationId="turnCard", traits=["moves"], problems=["game_over"])
@blueprint.body(inputs.TurnRequest, example={"count": 1})
@blueprint.response(200, responses.Game, description="The game now.", example=examples.game(1))
def turn_card(game_id: str, count: int = 1, guess: int | None = None) -> Response:
    """Turn a card

    Lays the top face-down card of `next_pile` face up at the pile of its rank, which becomes
    `next_pile`. The fourth king ends the game.
    """
    return answer(service.games.move(mover(), game_id, count, request.expected_version(), guess))


@blueprint.post("/<game_id>/undo")
@blueprint.doc(operationId="undoMove", traits=["moves"], problems=["nothing_to_undo"])
@blueprint.body(inputs.UndoRequest, example={"count": 1})
@blueprint.response(200, responses.Game, description="The game now.", example=examples.game(0, 2))
def undo_move(game_id: str, count: int = 1) -> Response:
    """Undo a move

    Puts the last card back face down, and reopens a finished game. The same card comes up again.
    """
    return answer(service.games.move(mover(), game_id, -count, request.expected_version()))


@blueprint.get("/<game_id>/hint")
@blueprint.doc(operationId="getHint", problems=["game_over"])
@blueprint.response(200, responses.Hint, description="The pile.", example=examples.HINT)
def get_hint(game_id: str) -> Response:
    """Get a hint

    Names the pile whose top card is turned next. The game offers no choice to advise on.
    """
    return views.respond(views.hint(service.games.hint(game_id)))


@blueprint.get("/<game_id>/moves")
@blueprint.doc(operationId="listMoves")
@blueprint.query(inputs.MovesQuery)
@blueprint.response(200, responses.MoveList, description="The moves.", example=examples.MOVES)
def list_moves(game_id: str, upcoming: bool = False) -> Response:
    """List the moves

    With `upcoming`, an app can move each card the moment it is tapped, even with no signal, and
    catch up later with `count`.
    """
    return views.respond(views.moves(service.games.get(game_id), upcoming=upcoming))


@blueprint.get("/<game_id>/odds")
@blueprint.doc(operationId="getOdds", problems=["game_over"])
@blueprint.response(200, responses.Odds, description="The odds.", example=examples.ODDS)
def get_odds(game_id: str) -> Response:
    """Get the odds

    Exact, and worked out from the face-up cards alone. In winnable and daily games the last card
    is known to be a king. Scripted and custom games get a random game's odds.
    """
    return views.respond(views.odds(service.games.odds(game_id)))
