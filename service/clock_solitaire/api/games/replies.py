"""The Game reply, which other routes share, and the smaller replies about one game."""

from flask import Response
from marshmallow.fields import Boolean, Date, DateTime, Float, Integer, List, Nested, String

from ...engine.cards import CENTRE, PILES
from ...engine.daily import is_on_time
from ...engine.game import Game, Summary
from ...engine.odds import Odds
from ...metrics import APP_GAMES_CREATED, GAMES_CREATED, GAMES_FINISHED
from ...store.game_store import Outcome
from ..http.context import request
from ..http.headers import ETAG, LOCATION, REPLAYED
from ..http.replies import Json, Reply, always, respond, show_time, sometimes

_CARD = "A rank from `A23456789TJQK`, then a suit from `CDHS`."
_PILE = "1 to 12 are the hours, and 13 is the centre."
_MODE = "`random`, `winnable`, `daily`, `scripted` or `custom`. More may be added."
_STATUSES = ["playing", "won", "lost"]
_LABELS = {pile: "Centre" if pile == CENTRE else f"Hour {pile}" for pile in PILES}
_MESSAGES = {"won": "All 52 cards are face up", "lost": "The fourth king came up"}


class MoveSchema(Reply):
    number = always(Integer, "Counted from 1.")
    card = always(String, _CARD)
    from_pile = always(Integer, "Where the card lay face down.")
    to_pile = always(Integer, "Its home, where it now lies face up.")
    guess = sometimes(Integer, "The pile that was guessed for it, if one was recorded.")


def show_move(game: Game, number: int) -> Json:
    _, card, from_pile, to_pile = game.position.deal.move(number)
    reply = {"number": number, "card": card, "from_pile": from_pile, "to_pile": to_pile}
    guess = game.guess_for(number)
    if guess:
        reply["guess"] = guess
    return reply


class GameSummarySchema(Reply):
    id = always(String, "Opaque and URL-safe. Whoever holds it can play this game.")
    mode = always(String, _MODE)
    status = always(String, "The fourth king ends a game, and wins on move 52.", enum=_STATUSES)
    move_count = always(Integer, "Cards that are face up.")
    updated_at = always(DateTime, "When it last changed.")
    date = sometimes(Date, "Of a daily game.")


def show_summary(summary: Summary) -> Json:
    game_id, mode, status, move_count, updated_at, date = summary
    reply = {"id": game_id, "mode": mode, "status": status, "move_count": move_count}
    reply["updated_at"] = show_time(updated_at)
    if date:
        reply["date"] = date.isoformat()
    return reply


class PileSchema(Reply):
    pile = always(Integer, _PILE)
    label = always(String, "`Hour 1` to `Hour 12`, or `Centre`.")
    face_down_count = always(Integer, "Cards still face down here.")
    face_up = always(List, f"In order of arrival, so the last is on top. {_CARD}", String)


class GuessesSchema(Reply):
    made = always(Integer, "Guesses recorded. Undo takes none back.")
    correct = always(Integer, "Those that named the card's home.")


class GameSchema(GameSummarySchema):
    version = always(Integer, "Goes up with each change. The higher is newer.")
    furthest = always(Integer, "The most cards that have ever been face up.")
    kings_turned = always(Integer, "0 to 4.")
    face_down_count = always(Integer, "In all piles together.")
    next_pile = sometimes(Integer, "While playing: the pile whose top card is turned next.")
    can_undo = always(Boolean, "Whether any card is face up.")
    piles = always(List, "Piles 1 to 13, in order.", Nested(PileSchema))
    last_move = Nested(MoveSchema)
    guesses = Nested(GuessesSchema, required=True)
    elapsed_ms = always(Integer, "Playing time: the sum of `took_ms`, or of pauses of up to 60 s.")
    created_at = always(DateTime, "When it was dealt.")
    expires_at = always(DateTime, "When it will be forgotten. Each change puts this off.")
    message = sometimes(String, "Once over: a sentence to show the player.")
    deck = sometimes(List, "Once over: the 52 cards in dealing order.", String)
    seed = sometimes(String, "Once over, unless it was dealt from a `deck`.")
    on_time = sometimes(Boolean, "Of a daily: whether it was dealt in time to add to a streak.")
    moves = sometimes(List, "With `upcoming=true`: the moves made.", Nested(MoveSchema))
    upcoming = sometimes(List, "With `upcoming=true`: the rest of the game.", Nested(MoveSchema))
    deal_seed = sometimes(String, "With `upcoming=true`: the `seed`, even before the game is over.")
    ends_on_move = sometimes(Integer, "Beside `deal_seed`, if the game was dealt to a length.")
    counts = sometimes(Boolean, "With `upcoming=true`: true if it adds to its player's record.")
    rigged = sometimes(Boolean, "True if test mode chose the deal. Do not deliver it by its seed.")


def show_game(game: Game, upcoming: bool = False) -> Json:
    """What a player may see: until the game is over, nothing of its face-down cards unasked."""
    position = game.position
    made, correct = game.score()
    reply = show_summary(game.summary()) | {
        "version": game.version,
        "furthest": game.furthest,
        "kings_turned": position.kings_turned,
        "face_down_count": 52 - position.move_count,
        "can_undo": position.move_count > 0,
        "piles": [
            {"pile": pile, "label": _LABELS[pile], "face_down_count": down, "face_up": up}
            for pile, (down, up) in enumerate(position.piles(), 1)
        ],
        "guesses": {"made": made, "correct": correct},
        "elapsed_ms": game.elapsed_ms,
        "created_at": show_time(game.created_at),
        "expires_at": show_time(game.updated_at + game.ttl),
    }
    if game.date:
        reply["on_time"] = is_on_time(game.date, game.created_at)
    if upcoming:
        reply |= show_moves(game, upcoming=True)
    if upcoming and game.seed:
        reply["deal_seed"] = game.seed
    if upcoming and game.chosen_length:
        reply["ends_on_move"] = game.chosen_length
    if upcoming and game.counts:
        reply["counts"] = True
    if game.rigged:
        reply["rigged"] = True
    if position.move_count:
        reply["last_move"] = show_move(game, position.move_count)
    if position.status == "playing":
        reply["next_pile"] = position.current_pile
    else:
        reply |= {"message": _MESSAGES[position.status], "deck": position.deal.deck()}
        if game.seed:
            reply["seed"] = game.seed
    return reply


def etag(game: Game) -> dict[str, str]:
    return {ETAG.name: f'"{game.version}"'}


def report(outcome: Outcome, upcoming: bool = False) -> Response:
    """Answer a request to create or change a game, and count what it did."""
    request.outcome = outcome
    game, effect, replayed = outcome
    headers = etag(game)
    if effect in ("created", "found"):
        headers[LOCATION.name] = f"{request.script_root}/v1/games/{game.id}"
    if replayed:
        headers[REPLAYED.name] = "true"
    elif effect == "created":
        GAMES_CREATED.labels(game.mode).inc()
        if request.app:
            APP_GAMES_CREATED.labels(request.app.name).inc()
    elif effect == "finished":
        GAMES_FINISHED.labels(game.mode, "won" if game.furthest == 52 else "lost").inc()
    status = 201 if effect == "created" else 200
    return respond(show_game(game, upcoming), status, headers)


class HintSchema(Reply):
    pile = always(Integer, f"The pile whose top card is turned next. {_PILE}")
    label = always(String, "That pile's name.")
    message = always(String, "A sentence to show the player.")


def show_hint(pile: int) -> Json:
    place = "the centre" if pile == CENTRE else f"hour {pile}"
    return {"pile": pile, "label": _LABELS[pile], "message": f"Turn the top card of {place}"}


class MoveListSchema(Reply):
    moves = always(List, "The moves made, first move first.", Nested(MoveSchema))
    upcoming = sometimes(List, "The rest of the game, if it was asked for.", Nested(MoveSchema))


def show_moves(game: Game, upcoming: bool = False) -> Json:
    made = game.position.move_count
    length = len(game.position.deal.turned)
    reply = {"moves": [show_move(game, number) for number in range(1, made + 1)]}
    if upcoming:
        reply["upcoming"] = [show_move(game, number) for number in range(made + 1, length + 1)]
    return reply


class PileChanceSchema(Reply):
    pile = always(Integer, _PILE)
    probability = always(Float, "That the next card belongs there, from 0 to 1.")


class OddsSchema(Reply):
    win = always(Float, "The probability of winning, from 0 to 1.")
    next_card = always(List, "Piles 1 to 13, in order.", Nested(PileChanceSchema))


def show_odds(odds: Odds) -> Json:
    rows = [{"pile": pile, "probability": chance} for pile, chance in enumerate(odds.next_card, 1)]
    return {"win": odds.win, "next_card": rows}
