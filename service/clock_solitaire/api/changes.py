"""The steps shared by routes that create or change a game."""

from flask import Response

from ..games import Caller
from ..metrics import GAMES_CREATED, GAMES_FINISHED
from ..store.games import Outcome
from . import views
from .rate_limit import limit_creation
from .service import now, request

_SHORTEST_CREATION_KEY = 16  # nothing else tells two anonymous callers apart


def creator() -> Caller:
    """Checks the key's form, then the rate limit, then the token's form."""
    attempt = request.attempt(_SHORTEST_CREATION_KEY)
    limit_creation()
    return Caller(now(), attempt, request.player_id())


def mover() -> Caller:
    return Caller(now(), request.attempt())


def answer(outcome: Outcome) -> Response:
    game, effect, replayed = outcome
    headers = views.etag(game)
    if effect in ("created", "found"):
        headers["Location"] = f"{request.script_root}/v1/games/{game.id}"
    if replayed:
        headers["Idempotent-Replayed"] = "true"
    elif effect != "found":
        request.changed_a_game = True
        if effect == "created":
            GAMES_CREATED.labels(game.mode).inc()
        elif effect == "finished":
            GAMES_FINISHED.labels(game.mode, game.position.status).inc()
    return views.respond(views.game(game), 201 if effect == "created" else 200, headers)
