"""Checks of a client that sends its copy of a game as progress."""

from itertools import zip_longest

from .check import Evidence, check
from .sent import Sent


@check(
    "doubtful",
    about="sends its whole copy each time, and never a smaller one",
    wrong="From one copy of a game to a later one, {}. Unless two tabs sent them, send the whole "
    "copy each time. An undo lowers only move_count: it adds one to version, and leaves furthest "
    "as it is. elapsed_ms and guess_each cover the game from its first move.",
    untested="Send a game's progress twice, with an undo between the two.",
    in_exam="Send a game's progress more than once, with an undo between two of the copies.",
)
def progress_fell(journal: list[Sent]) -> Evidence:
    evidence = Evidence()
    latest: dict[str, Sent] = {}  # each game's latest copy
    overtaken: set[str] = set()  # the games in which an answer has been ahead of that copy
    for sent in journal:
        earlier = latest.get(sent.game)
        if sent.copy:
            # Copies that were in flight together may have been sent in either order.
            if earlier and (earlier.lost or sent.came_after(earlier)):
                falls = _falls(earlier, sent, may_have_taken_answer=sent.game in overtaken)
                evidence.note([earlier, sent], is_mistake=bool(falls))
                evidence.name_parts(falls)
            latest[sent.game] = sent
            overtaken.discard(sent.game)
        for game in sent.positions_shown:
            if game in latest and sent.shows_more_than(latest[game]):
                overtaken.add(game)
        if sent.code == "game_not_found":  # the client may begin that game again
            latest.pop(sent.game, None)
    return evidence


def _falls(earlier: Sent, later: Sent, may_have_taken_answer: bool) -> list[str]:
    """Taking an answer that is ahead can rightly lower any value but `furthest`."""
    fields = ["furthest"] if may_have_taken_answer else ["furthest", "version", "elapsed_ms"]
    falls = [f"{name} fell" for name in fields if _fell(earlier.field(name), later.field(name))]
    if not may_have_taken_answer and _has_other_guesses(earlier, later):
        falls.append("an earlier guess changed")
    return falls


def _fell(before: object, after: object) -> bool:
    return isinstance(before, int | float) and isinstance(after, int | float) and after < before


def _has_other_guesses(earlier: Sent, later: Sent) -> bool:
    pairs = zip_longest(_guesses(earlier), _guesses(later))
    return any(before and before != after for before, after in pairs)


def _guesses(sent: Sent) -> list[object]:
    guesses = sent.field("guess_each")
    return guesses if isinstance(guesses, list) else []
