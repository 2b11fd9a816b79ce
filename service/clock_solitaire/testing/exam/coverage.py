"""Whether a client has played enough for the exam, and what it should do if it has not."""

import math

from .checks.sent import Sent
from .rules import MOVES_NEEDED

_SEVERAL_GAMES = 3  # a game that expires and is dealt again makes two


def stopped_by_itself(journal: list[Sent]) -> bool:
    """Whether the client played, and its last request met no trouble that could have crashed it."""
    return journal[-1].succeeded and bool(_answered_moves(journal))


def advise_more_play(journal: list[Sent]) -> str:
    moves = _answered_moves(journal)
    if not any(move.entry.get("game_over") for move in moves):
        return "Have the client deal a game, and turn cards until that game has expired."
    games = len({move.game for move in moves})
    games_needed = math.ceil(MOVES_NEEDED * games / len(moves))
    return (
        "The exam strikes only one request at a time, so have the client play more games in one "
        f"run: about {max(games_needed, games + 1)} in all."
    )


def note_on_endings(journal: list[Sent]) -> str:
    """A server cannot tell last taps that were lost from a player who left, so this is no check."""
    moves = [sent for sent in journal if sent.is_move and "game_over" in sent.entry]
    games = len({move.game for move in moves})
    if games < _SEVERAL_GAMES or any(move.entry["game_over"] for move in moves):
        return ""
    return (
        f"None of the {games} games that were played reached its end on the service. If the client "
        "finished any, its last taps were never sent."
    )


def _answered_moves(journal: list[Sent]) -> list[Sent]:
    return [sent for sent in journal if sent.is_move and sent.succeeded]
