"""Sharing a game: the words to paste, and the paths of its pictures."""

import re
from urllib.parse import urlencode

from flask import Response
from marshmallow.fields import String

from ..engine.cards import HOME
from ..engine.game import Game
from ..pictures import words
from ..pictures.table import Table
from .http.context import current_service, request
from .http.parser import Blueprint
from .http.replies import Json, Reply, always, respond, sometimes
from .openapi import examples

blueprint = Blueprint("Sharing", __name__, description="Words and pictures to post.")

_DAILYS_SEED = re.compile("daily:([0-9]{4}-[0-9]{2}-[0-9]{2})")
_KINDS = {"random": "classic shuffle", "winnable": "winnable deal"}
_SQUARES_A_ROW = 13


class ShareSchema(Reply):
    text = always(String, "A few lines to paste into a chat. They name no card.")
    board = always(String, "The table in plain text, at most 32 columns wide, for a code block.")
    picture = always(String, "The path of a PNG of the table, 800 px square. It outlives the game.")
    alt = always(String, "That picture in a sentence or two.")
    replay = sometimes(
        String,
        "The path at which the web page deals the same cards. Only for a daily, or a finished "
        "game that was not dealt from a `deck`.",
    )


def show_share(game: Game, root: str = "") -> Json:
    """Nothing here holds the game's id, which would let a whole channel play or delete it."""
    table = Table.of(game.position)
    reply = {
        "text": _summary(game),
        "board": words.board(table),
        "picture": f"{root}/pictures/tables/{table.code}.png",
        "alt": words.description(table),
    }
    deal = _deal_to_link(game)
    if deal:
        reply["replay"] = f"{root}/?{urlencode(deal)}"
    return reply


def _summary(game: Game) -> str:
    kind = _KINDS.get(game.mode, "set deal")
    replayed = _DAILYS_SEED.fullmatch(game.seed or "")
    if game.date:
        kind = f"daily {game.date}"
    elif replayed and game.mode == "winnable":
        kind = f"replay of daily {replayed[1]}"
    moves = game.position.move_count
    minutes, seconds = divmod(game.elapsed_ms // 1000, 60)
    progress = {"won": "Won", "lost": f"Lost on move {moves}", "playing": f"{moves} of 52 turned"}
    lines = [
        f"Clock Solitaire, {kind}",
        f"{progress[game.position.status]} in {minutes}:{seconds:02}",
    ]
    if game.guesses:
        made, correct = game.score()
        # A guess still counts after its move is undone, so it keeps its square.
        cards = enumerate(game.position.deal.turned[: max(moves, len(game.guesses))], 1)
        grid = "".join(_square(game.guess_for(n), HOME[card]) for n, card in cards)
        lines.append(f"Guessed {correct} of {made}")
        lines += [grid[at : at + _SQUARES_A_ROW] for at in range(0, len(grid), _SQUARES_A_ROW)]
    return "\n".join(lines)


def _square(guess: int | None, home: int) -> str:
    if not guess:
        return "⬜"
    return "🟩" if guess == home else "🟥"


def _deal_to_link(game: Game) -> Json | None:
    if game.date:
        return {"daily": game.date}
    if not game.seed or game.position.status == "playing":
        return None
    if game.chosen_length:
        return {"ends_on_move": game.chosen_length, "seed": game.seed}
    return {"mode": game.mode, "seed": game.seed}


@blueprint.get("/v1/games/<game_id>/share")
@blueprint.response(200, ShareSchema, description="Ready.", example=show_share(examples.game(38)))
def get_share(game_id: str) -> Response:
    """Share a game

    Works in any state of the game. Resolve each path against this request's URL. Each card has
    a picture too, at `/pictures/cards/ace-of-diamonds.svg` and `.png`, with `ace`, `2` to `10`,
    `jack`, `queen` and `king`. The back is `back.svg` and `back.png`.
    """
    return respond(show_share(current_service.games.load(game_id), request.script_root))
