"""Routes for dealing and playing a game."""

from collections.abc import Sequence
from typing import Any

from flask import Response

from ...engine.game import Game
from ...engine.odds import odds
from ...store.errors import RefusedError
from ...store.game_store import Movement, Progress
from ..guards.callers import deal_for_caller, takes_player
from ..guards.preconditions import takes_creation_key, takes_move_key, takes_version
from ..guards.rate_limit import rate_limited
from ..http.context import current_service, request
from ..http.parser import Blueprint
from ..http.problems import invalid_request
from ..http.replies import no_content, respond
from ..openapi import examples
from . import inputs, replies
from .replies import GameSchema, etag, report, show_game, show_hint, show_moves, show_odds

blueprint = Blueprint("Games", __name__, url_prefix="/v1/games", description="Deal and play.")
_MOVES = show_moves(examples.game(2))
_ODDS = show_odds(examples.ODDS)


@blueprint.post("")
@blueprint.doc(put_last="query")
@blueprint.arguments(inputs.CreateGameRequest(), as_kwargs=True, examples=examples.DEALS)
@blueprint.arguments(inputs.MovesQuery(), location="query", as_kwargs=True)
@takes_creation_key
@rate_limited
@takes_player
@blueprint.response(201, GameSchema, description="The game.", example=show_game(examples.game(0)))
@blueprint.alt_response(
    200,
    schema=GameSchema,
    description="With `dealt_at`: this player's game of that seed, as it stands.",
    example=show_game(examples.game(1)),
    success=True,
)
def create_game(upcoming: bool = False, **deal: Any) -> Response:
    """Deal a game

    With no body, this is a fair shuffle. The body can ask for a winnable deal, a game of a
    chosen length, or a deck of your own.
    """
    dealer = current_service.dealer
    rigging = current_service.rigging()
    outcome = deal_for_caller(lambda caller: dealer.create(caller, rigging, **deal))
    return report(outcome, upcoming)


@blueprint.get("/<game_id>")
@blueprint.doc(put_last="query")
@blueprint.arguments(inputs.MovesQuery(), location="query", as_kwargs=True)
@blueprint.response(200, GameSchema, description="The game.", example=show_game(examples.game(38)))
def get_game(game_id: str, upcoming: bool = False) -> Response:
    """Get a game

    Until the game is over, the answer says nothing of its face-down cards, unless you ask for
    `upcoming`.
    """
    game = current_service.games.load(game_id)
    return respond(show_game(game, upcoming), headers=etag(game))


@blueprint.delete("/<game_id>")
@blueprint.doc(put_last="IfMatch")
@takes_version
@blueprint.response(204, description="The game is gone.")
def delete_game(game_id: str) -> Response:
    """Delete a game

    This is optional, since a game that is left alone expires.
    """
    current_service.games.delete(game_id, request.version)
    return no_content()


@blueprint.post("/<game_id>/turn")
@blueprint.doc(problems=["game_over"])
@blueprint.arguments(inputs.TurnRequest(), as_kwargs=True, example={"count": 1})
@takes_move_key
@takes_version
@blueprint.response(200, GameSchema, description="The game.", example=show_game(examples.game(1)))
def turn_card(
    game_id: str,
    count: int = 1,
    guess: int = 0,
    guess_each: Sequence[int] = (),
    took_ms: int | None = None,
) -> Response:
    """Turn a card

    Lays the top face-down card of `next_pile` face up at the pile of its rank, which becomes
    `next_pile`. The fourth king ends the game.
    """
    return _move(game_id, Movement(count, request.version, guess_each or [guess], took_ms))


@blueprint.post("/<game_id>/undo")
@blueprint.doc(problems=["nothing_to_undo"])
@blueprint.arguments(inputs.UndoRequest(), as_kwargs=True, example={"count": 1})
@takes_move_key
@takes_version
@blueprint.response(200, GameSchema, description="The game.", example=show_game(examples.UNDONE))
def undo_move(game_id: str, count: int = 1, took_ms: int | None = None) -> Response:
    """Undo a move

    Puts the last card back face down, and reopens a finished game. The same card comes up again.
    """
    return _move(game_id, Movement(-count, request.version, took_ms=took_ms))


@blueprint.put("/<game_id>/progress")
@blueprint.arguments(inputs.ProgressRequest(), as_kwargs=True, example=examples.PROGRESS)
@blueprint.response(200, GameSchema, description="The game.", example=show_game(examples.game(2)))
def put_progress(game_id: str, **copy: Any) -> Response:
    """Deliver a device's copy

    Copies are compared by `furthest`, then `version`, then `move_count`. If the sent copy is ahead,
    the game takes its position, the greater time, and its guesses for moves that the game had not
    reached. Otherwise nothing changes. So it is safe to repeat, and needs no idempotency key.
    """
    try:
        now = current_service.clock()
        return report(current_service.games.put_progress(game_id, Progress(**copy), now))
    except RefusedError as refusal:
        if refusal.code != "past_the_end":
            raise
        raise invalid_request([("furthest", "The game ends before that move.")]) from None


@blueprint.get("/<game_id>/hint")
@blueprint.doc(problems=["game_over"])
@blueprint.response(200, replies.HintSchema, description="The pile.", example=show_hint(10))
def get_hint(game_id: str) -> Response:
    """Get a hint

    Names the pile whose top card is turned next. The game offers no choice to advise on.
    """
    return respond(show_hint(_in_play(game_id).position.current_pile))


@blueprint.get("/<game_id>/moves")
@blueprint.arguments(inputs.MovesQuery(), location="query", as_kwargs=True)
@blueprint.response(200, replies.MoveListSchema, description="The moves.", example=_MOVES)
def list_moves(game_id: str, upcoming: bool = False) -> Response:
    """List the moves

    With `upcoming`, a client can move each card the moment it is tapped, even with no signal, and
    catch up later with `count`.
    """
    return respond(show_moves(current_service.games.load(game_id), upcoming))


@blueprint.get("/<game_id>/odds")
@blueprint.doc(problems=["game_over"])
@blueprint.response(200, replies.OddsSchema, description="The odds.", example=_ODDS)
def get_odds(game_id: str) -> Response:
    """Get the odds

    Exact, and worked out from the face-up cards alone. In winnable and daily games the last card
    is known to be a king. Scripted and custom games get a random game's odds.
    """
    game = _in_play(game_id)
    is_winnable = game.mode in ("winnable", "daily")
    return respond(show_odds(odds(game.position, known_winnable=is_winnable)))


def _in_play(game_id: str) -> Game:
    game = current_service.games.load(game_id)
    if game.position.status != "playing":
        raise RefusedError("game_over")
    return game


def _move(game_id: str, movement: Movement) -> Response:
    now = current_service.clock()
    return report(current_service.games.move(game_id, movement, request.attempt, now))
