"""Each call of the API, written once for both clients."""

import uuid
from collections.abc import Iterable, Sequence
from typing import Any, Literal
from urllib.parse import quote, urljoin

from .answers import (
    Daily,
    DailyResultList,
    Game,
    GameSummary,
    Hint,
    MoveList,
    Odds,
    Player,
    Share,
    UserToken,
)
from .exchange import ConnectionSettings, Steps, send

GameOrId = GameSummary | str
Id = str | int | None

_USERS_A_REQUEST = 100


def new_game(
    self: ConnectionSettings,
    *,
    mode: Literal["random", "winnable"] | None = None,
    seed: str | None = None,
    ends_on_move: int | None = None,
    deck: Sequence[str] | None = None,
    user: Id = None,
    key: Id = None,
    upcoming: bool = False,
) -> Steps[Game]:
    """Deal a game. With no arguments, the deal is a fair shuffle."""
    body = {"mode": mode, "seed": seed, "ends_on_move": ends_on_move, "deck": deck}
    headers = {"Clock-User": user, **_keyed(key)}
    return send(self, "POST", "/games", query=_listing(upcoming), body=body, headers=headers)


def new_daily(
    self: ConnectionSettings,
    date: str | None = None,
    tz: str | None = None,
    *,
    user: Id = None,
    key: Id = None,
    upcoming: bool = False,
    resume: bool = False,
) -> Steps[Game]:
    """Deal a daily. A player who already has this daily gets that game as it stands.

    With `resume`, the player gets yesterday's daily instead while it is dealt and unfinished.
    """
    body = {"date": date, "tz": tz, "resume": resume or None}
    headers = {"Clock-User": user, **_keyed(key)}
    return send(self, "POST", "/daily/games", query=_listing(upcoming), body=body, headers=headers)


def daily(
    self: ConnectionSettings, date: str | None = None, tz: str | None = None, *, user: Id = None
) -> Steps[Daily]:
    """Describe a daily without dealing it."""
    return send(self, "GET", "/daily", query={"date": date, "tz": tz}, headers={"Clock-User": user})


def results(
    self: ConnectionSettings,
    users: Iterable[str | int],
    date: str | None = None,
    tz: str | None = None,
) -> Steps[DailyResultList]:
    """How any number of the app's users have fared with a daily."""
    if isinstance(users, str):
        raise TypeError("users must be a list of ids, and not one id")
    ids = [user if isinstance(user, int) else str(user) for user in users]
    if not ids:
        described = yield from daily(self, date, tz)
        return {"date": described["date"], "results": []}
    found = []
    for first in range(0, len(ids), _USERS_A_REQUEST):
        body = {"users": ids[first : first + _USERS_A_REQUEST], "date": date, "tz": tz}
        answer = yield from send(self, "POST", "/daily/results", body=body)
        date = answer["date"]  # so that midnight cannot come between two requests
        found += answer["results"]
    return {"date": answer["date"], "results": found}


def game(self: ConnectionSettings, game_id: GameOrId, upcoming: bool = False) -> Steps[Game]:
    return send(self, "GET", _path(game_id), query=_listing(upcoming))


def turn(
    self: ConnectionSettings,
    game: GameOrId,
    count: int = 1,
    guess: int | None = None,
    *,
    key: Id = None,
    guess_each: Sequence[int] | None = None,
    took_ms: int | None = None,
) -> Steps[Game]:
    """Given a whole game, this fails with `version_mismatch` if the game has moved on since."""
    body = {"count": count, "guess": guess, "guess_each": guess_each, "took_ms": took_ms}
    headers = _keyed(key) | _if_match(game)
    return send(self, "POST", f"{_path(game)}/turn", body=body, headers=headers)


def undo(
    self: ConnectionSettings,
    game: GameOrId,
    count: int = 1,
    *,
    key: Id = None,
    took_ms: int | None = None,
) -> Steps[Game]:
    body = {"count": count, "took_ms": took_ms}
    headers = _keyed(key) | _if_match(game)
    return send(self, "POST", f"{_path(game)}/undo", body=body, headers=headers)


def put_progress(
    self: ConnectionSettings,
    game: GameOrId,
    *,
    move_count: int,
    furthest: int,
    version: int,
    elapsed_ms: int | None = None,
    guess_each: Sequence[int] | None = None,
) -> Steps[Game]:
    """Deliver a device's copy of a game. Nothing changes unless that copy is ahead."""
    position = {"move_count": move_count, "furthest": furthest, "version": version}
    body = {**position, "elapsed_ms": elapsed_ms, "guess_each": guess_each}
    return send(self, "PUT", f"{_path(game)}/progress", body=body)


def hint(self: ConnectionSettings, game: GameOrId) -> Steps[Hint]:
    return send(self, "GET", f"{_path(game)}/hint")


def moves(self: ConnectionSettings, game: GameOrId, upcoming: bool = False) -> Steps[MoveList]:
    return send(self, "GET", f"{_path(game)}/moves", query=_listing(upcoming))


def odds(self: ConnectionSettings, game: GameOrId) -> Steps[Odds]:
    return send(self, "GET", f"{_path(game)}/odds")


def share(self: ConnectionSettings, game: GameOrId) -> Steps[Share]:
    """Words and a picture to post. `picture` and `replay` are whole URLs."""
    shared: Share = yield from send(self, "GET", f"{_path(game)}/share")
    shared["picture"] = urljoin(self.url, shared["picture"])
    if "replay" in shared:
        shared["replay"] = urljoin(self.url, shared["replay"])
    return shared


def delete_game(self: ConnectionSettings, game: GameOrId) -> Steps[None]:
    headers = _if_match(game)
    yield from send(
        self, "DELETE", _path(game), headers=headers, done_if_retry_gets="game_not_found"
    )


def new_player(self: ConnectionSettings) -> Steps[str]:
    """Returns the new player's token."""
    answer = yield from send(self, "POST", "/players")
    return str(answer["token"])


def stats(self: ConnectionSettings, tz: str = "UTC", *, user: Id = None) -> Steps[Player]:
    """The player's record."""
    return send(self, "GET", "/players/me", query={"tz": tz}, headers={"Clock-User": user})


def restore_player(self: ConnectionSettings, tz: str = "UTC") -> Steps[Player]:
    """Make an empty player for this client's token, if the service has lost that player."""
    return send(self, "PUT", "/players/me", query={"tz": tz})


def find_missing_results(
    self: ConnectionSettings, seeds: Sequence[str], *, user: Id = None
) -> Steps[list[str]]:
    """Those of up to 200 seeds, given oldest first, that have not counted for the player."""
    body = {"seeds": seeds}
    headers = {"Clock-User": user}
    answer = yield from send(self, "POST", "/players/me/missing", body=body, headers=headers)
    return list(answer["seeds"])


def games(self: ConnectionSettings, *, user: Id = None) -> Steps[list[GameSummary]]:
    """The player's latest games, newest first."""
    answer = yield from send(self, "GET", "/players/me/games", headers={"Clock-User": user})
    return list(answer["games"])


def delete_player(self: ConnectionSettings, *, user: Id = None) -> Steps[None]:
    if self.has_token and "Clock-Key" in self.headers:
        # A wrong app key gets the same 401 as a deleted token, so check the key alone first.
        yield from send(self, "GET", "/daily", headers={"Authorization": None})
    if_deleted = "unauthorized" if self.has_token else None
    headers = {"Clock-User": user}
    yield from send(self, "DELETE", "/players/me", headers=headers, done_if_retry_gets=if_deleted)


def user_token(
    self: ConnectionSettings, *, user: str | int, expires_in: int | None = None
) -> Steps[UserToken]:
    """A token with which the user's browser or phone plays as that user."""
    body = {"expires_in": expires_in}
    return send(self, "POST", "/players/me/tokens", body=body, headers={"Clock-User": user})


def revoke_tokens(self: ConnectionSettings, *, user: Id = None) -> Steps[None]:
    """Revoke all of the user's tokens or, for a client that has a user token, that token."""
    if_revoked = "unauthorized" if self.has_token else None
    headers = {"Clock-User": user}
    path = "/players/me/tokens"
    yield from send(self, "DELETE", path, headers=headers, done_if_retry_gets=if_revoked)


def merge(
    self: ConnectionSettings, token: str, *, user: Id = None, tz: str = "UTC"
) -> Steps[Player]:
    """Add an anonymous player's record to the caller's, and delete that player."""
    body = {"token": token}
    headers = {"Clock-User": user}
    return send(self, "POST", "/players/me/merge", query={"tz": tz}, body=body, headers=headers)


def _path(game: GameOrId) -> str:
    return "/games/" + quote(game if isinstance(game, str) else game["id"], safe="")


def _listing(upcoming: bool) -> dict[str, str]:
    return {"upcoming": "true"} if upcoming else {}


def _keyed(key: Id) -> dict[str, Any]:
    # Every retry of a change has the same key, so the service applies the change only once.
    return {"Idempotency-Key": uuid.uuid4() if key is None else key}


def _if_match(game: GameOrId) -> dict[str, Any]:
    version = None if isinstance(game, str) else game.get("version")
    return {} if version is None else {"If-Match": f'"{version}"'}
