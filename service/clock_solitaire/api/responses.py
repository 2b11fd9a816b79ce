"""The shapes of answers, for the OpenAPI document. views.py builds the answers themselves."""

from typing import Any

from marshmallow import INCLUDE, Schema
from marshmallow.fields import Boolean, Date, DateTime, Field, Float, Integer, List, Nested, String


def always(kind: type[Field[Any]], description: str, *args: Any, **schema: Any) -> Field[Any]:
    """A field of every such answer."""
    if kind is Integer:
        schema.setdefault("format", "int32")
    elif kind is Float:
        schema["format"] = "double"
    return kind(*args, required=True, metadata={"description": description, **schema})


def sometimes(kind: type[Field[Any]], description: str, *args: Any, **schema: Any) -> Field[Any]:
    """A field that is left out, and never null, when it has no value."""
    field = always(kind, description, *args, **schema)
    field.required = False
    return field


class Answer(Schema):
    class Meta:
        unknown = INCLUDE  # so that a field added later breaks no strict client


_CARD = "A rank from `A23456789TJQK`, then a suit from `CDHS`."
_PILE = "1 to 12 are the hours, and 13 is the centre."
_MODE = "`random`, `winnable`, `daily`, `scripted` or `custom`. More may be added."
_STATUSES = ["playing", "won", "lost"]


class Move(Answer):
    number = always(Integer, "Counted from 1.")
    card = always(String, _CARD)
    from_pile = always(Integer, "Where the card lay face down.")
    to_pile = always(Integer, "Its home, where it now lies face up.")
    guess = sometimes(Integer, "The pile that was guessed for it, if one was recorded.")


class Pile(Answer):
    pile = always(Integer, _PILE)
    label = always(String, "`Hour 1` to `Hour 12`, or `Centre`.")
    face_down_count = always(Integer, "Cards still face down here.")
    face_up = always(List, f"In order of arrival, so the last is on top. {_CARD}", String)


class Guesses(Answer):
    made = always(Integer, "Guesses recorded. Undo takes none back.")
    correct = always(Integer, "Those that named the card's home.")


class GameSummary(Answer):
    id = always(String, "Opaque and URL-safe. Whoever holds it can play this game.")
    mode = always(String, _MODE)
    status = always(String, "The fourth king ends a game, and wins on move 52.", enum=_STATUSES)
    move_count = always(Integer, "Cards that are face up.")
    updated_at = always(DateTime, "When it last changed.")
    date = sometimes(Date, "Of a daily game.")


class Game(GameSummary):
    version = always(
        Integer,
        "0 at first, plus one for each turn or undo request applied. Of two copies of a game, "
        "keep the one with the higher version.",
    )
    kings_turned = always(Integer, "0 to 4.")
    face_down_count = always(Integer, "In all piles together.")
    next_pile = sometimes(Integer, "While playing: the pile whose top card is turned next.")
    can_undo = always(Boolean, "Whether any card is face up.")
    piles = always(List, "Piles 1 to 13, in order.", Nested(Pile))
    last_move = Nested(Move)
    guesses = Nested(Guesses, required=True)
    elapsed_ms = always(
        Integer, "From the first turn to the latest change. A pause counts for at most 60 s."
    )
    created_at = always(DateTime, "When it was dealt.")
    expires_at = always(DateTime, "When it will be forgotten. Each change puts this off.")
    message = sometimes(String, "Once over: a sentence to show the player.")
    deck = sometimes(List, "Once over: the 52 cards in dealing order.", String)
    seed = sometimes(String, "Once over, unless it was dealt from a `deck`.")


class Hint(Answer):
    pile = always(Integer, f"The pile whose top card is turned next. {_PILE}")
    label = always(String, "That pile's name.")
    message = always(String, "A sentence to show the player.")


class MoveList(Answer):
    moves = always(List, "The moves made, first move first.", Nested(Move))
    upcoming = sometimes(List, "The rest of the game, if it was asked for.", Nested(Move))


class PileChance(Answer):
    pile = always(Integer, _PILE)
    probability = always(Float, "That the next card belongs there, from 0 to 1.")


class Odds(Answer):
    win = always(Float, "The probability of winning, from 0 to 1.")
    next_card = always(List, "Piles 1 to 13, in order.", Nested(PileChance))


class Daily(Answer):
    date = always(Date, "One date is one deal, everywhere.")
    tz = always(String, "The time zone asked for, with its letter case corrected.")
    starts_at = always(DateTime, "When the date begins in that zone.")
    ends_at = always(DateTime, "When the next date begins there.")
    game_id = sometimes(String, "With a token: that player's game for the date, if there is one.")


class NewPlayer(Answer):
    token = always(String, "Send it as `Authorization: Bearer <token>`. It is never shown again.")


class RandomTally(Answer):
    played = always(Integer, "Fair shuffles finished.")
    won = always(Integer, "Those that were won.")
    expected_wins = always(Float, "`played` divided by 13.")
    current_losing_run = always(Integer, "Losses since the last win.")
    longest_losing_run = always(Integer, "The most losses in a row.")


class WinnableTally(Answer):
    played = always(Integer, "Winnable games finished.")


class DailyTally(Answer):
    played = always(Integer, "Dates finished, on time or not.")
    current_streak = always(Integer, "The run of on-time dates that ends yesterday or later.")
    best_streak = always(Integer, "The longest run of on-time dates.")
    finished_dates = always(List, "The latest 366, newest first.", Date)


class Player(Answer):
    random = Nested(RandomTally, required=True)
    winnable = Nested(WinnableTally, required=True)
    daily = Nested(DailyTally, required=True)
    guesses = Nested(Guesses, required=True)


class GameList(Answer):
    games = always(
        List, "Of the latest 50 created, those that still exist, newest first.", Nested(GameSummary)
    )


class Health(Answer):
    status = always(String, "`ok`")


class FieldError(Answer):
    field = always(String, "The name of a field or a query parameter, or `body`.")
    detail = always(String, "What to send instead.")


class Problem(Answer):
    type = always(String, "A URI that stands for `code`.")
    title = always(String, "A few words, the same for each problem with this code.")
    status = always(Integer, "The HTTP status.")
    detail = always(String, "The cause and the cure, for a developer to read.")
    code = always(String, "Stable: branch on this. More may be added.")
    errors = sometimes(List, "With `invalid_request`: each fault found.", Nested(FieldError))
    game = Nested(Game)
