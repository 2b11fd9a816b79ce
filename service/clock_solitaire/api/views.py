"""What a caller may see. `game` is the only way from a Game to an answer.

These build plain dicts, since marshmallow's dump is too slow for a turn. The tests hold
every answer to the schemas in responses.py.
"""

import datetime
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import orjson
from flask import Response

from ..engine import daily as dailies
from ..engine.cards import CENTRE, PILES
from ..engine.game import Game
from ..engine.odds import Odds
from ..store.players import Player

Json = dict[str, Any]

_LABELS = {pile: "Centre" if pile == CENTRE else f"Hour {pile}" for pile in PILES}
_MESSAGES = {"won": "All 52 cards are face up", "lost": "The fourth king came up"}
_LISTED_DATES = 366


def respond(
    body: Json,
    status: int = 200,
    headers: dict[str, str] | None = None,
    media_type: str = "application/json",
) -> Response:
    data = orjson.dumps(body, option=orjson.OPT_APPEND_NEWLINE)
    return Response(data, status, headers, content_type=media_type)


def no_content() -> Response:
    response = Response(status=204)
    del response.content_type
    return response


def etag(game: Game) -> dict[str, str]:
    return {"ETag": f'"{game.version}"'}


def game(game: Game) -> Json:
    position = game.position
    status, move_count = position.status, position.move_count
    piles = [
        {"pile": pile, "label": _LABELS[pile], "face_down_count": face_down, "face_up": face_up}
        for pile, (face_down, face_up) in enumerate(position.piles(), 1)
    ]
    made, correct = game.score()
    view = {
        "id": game.id,
        "version": game.version,
        "mode": game.mode,
        "status": status,
        "move_count": move_count,
        "kings_turned": position.kings_turned,
        "face_down_count": 52 - move_count,
        "can_undo": move_count > 0,
        "piles": piles,
        "guesses": {"made": made, "correct": correct},
        "elapsed_ms": game.elapsed_ms,
        "created_at": _time(int(game.created_at)),
        "updated_at": _time(int(game.updated_at)),
        "expires_at": _time(int(game.updated_at) + game.ttl),
    }
    if game.date:
        view["date"] = game.date.isoformat()
    if move_count:
        view["last_move"] = _move(game, move_count)
    if status == "playing":
        view["next_pile"] = position.current_pile
    else:
        view["message"] = _MESSAGES[status]
        view["deck"] = position.deal.deck()
        if game.seed:
            view["seed"] = game.seed
    return view


def moves(game: Game, *, upcoming: bool) -> Json:
    made, length = game.position.move_count, len(game.position.deal.turned)
    view = {"moves": [_move(game, number) for number in range(1, made + 1)]}
    if upcoming:
        view["upcoming"] = [_move(game, number) for number in range(made + 1, length + 1)]
    return view


def hint(pile: int) -> Json:
    place = "the centre" if pile == CENTRE else f"hour {pile}"
    return {"pile": pile, "label": _LABELS[pile], "message": f"Turn the top card of {place}"}


def odds(odds: Odds) -> Json:
    rows = [{"pile": pile, "probability": chance} for pile, chance in enumerate(odds.next_card, 1)]
    return {"win": odds.win, "next_card": rows}


def daily(date: datetime.date, zone: ZoneInfo, game_id: str | None) -> Json:
    starts_at, ends_at = dailies.bounds(date, zone)
    return {
        "date": date.isoformat(),
        "tz": zone.key,
        "starts_at": _time(int(starts_at)),
        "ends_at": _time(int(ends_at)),
        **({"game_id": game_id} if game_id else {}),
    }


def player(player: Player, today: datetime.date) -> Json:
    counts = player.counts
    streaks = dailies.streaks((day for day, on_time in player.dailies.items() if on_time), today)
    latest = sorted(player.dailies, reverse=True)[:_LISTED_DATES]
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
            "played": len(player.dailies),
            "current_streak": streaks.current,
            "best_streak": streaks.best,
            "finished_dates": [day.isoformat() for day in latest],
        },
        "guesses": {"made": counts.guesses_made, "correct": counts.guesses_correct},
    }


def game_list(games: list[Game]) -> Json:
    kept = ("id", "mode", "status", "move_count", "updated_at", "date")
    in_full = (game(each) for each in games)
    return {"games": [{name: view[name] for name in kept if name in view} for view in in_full]}


def _move(game: Game, number: int) -> Json:
    _, card, from_pile, to_pile = game.position.deal.move(number)
    view = {"number": number, "card": card, "from_pile": from_pile, "to_pile": to_pile}
    if guess := game.guess_for(number):
        view["guess"] = guess
    return view


@lru_cache(maxsize=1024)  # most of the times in an answer are "now"
def _time(seconds: int) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat()[:19] + "Z"
