"""The Clock Solitaire API, with safe retries. It needs only `requests`, and no other file."""

import random
import time
import uuid
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth
from requests.exceptions import InvalidHeader

Json = dict[str, Any]
Game = Json | str  # a game as the service gave it, or just its id
Id = str | int | None

DEFAULT_URL = "http://127.0.0.1:8000"
_USERS_A_REQUEST = 100
_MOST_KEPT_CONNECTIONS = 100  # one for each thread that is calling


class ClockError(Exception):
    """`code` is the problem's, or `no_answer` or `http_error` if there was no problem document."""

    def __init__(self, problem: Json, retry_after: float = 0) -> None:
        super().__init__(problem["detail"])
        self.problem = problem
        self.retry_after = retry_after
        self.code: str = problem["code"]
        self.status: int = problem["status"]  # 0 if no answer came

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.retry_after)

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (0, 408, 429) or self.status >= 500


class ClockClient:
    """Methods raise ClockError, once any retries are spent.

    The player is whoever has the `token`. With an `app_key`, it is the `user` given to each call.
    A change takes your own idempotency `key`, such as a chat update's id, or makes a random one.
    Threads can share one client.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        timeout: float = 12,
        attempts: int = 6,
        on_retry: Callable[[ClockError], object] = lambda _: None,
        app_key: str | None = None,
    ) -> None:
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        # Without the login, since this is shown in errors and in links that are posted.
        self.url = parts._replace(netloc=host).geturl().rstrip("/")
        self.timeout = timeout
        self.attempts = attempts
        self.on_retry = on_retry
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(pool_maxsize=_MOST_KEPT_CONNECTIONS))
        self.session.auth = lambda request: request  # or a login from ~/.netrc would be sent
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"
        elif login:  # which is for a proxy, and needs the same header
            name, _, password = login.partition(":")
            self.session.auth = HTTPBasicAuth(unquote_to_bytes(name), unquote_to_bytes(password))
        if app_key:
            self.session.headers["Clock-Key"] = app_key

    def new_game(
        self, *, user: Id = None, key: Id = None, upcoming: bool = False, **deal: Any
    ) -> Json:
        """Takes `mode`, `seed`, `ends_on_move` or `deck`."""
        return self._change("/games" + _query(upcoming), deal, key, user=user)

    def new_daily(
        self,
        date: str | None = None,
        tz: str | None = None,
        *,
        user: Id = None,
        key: Id = None,
        upcoming: bool = False,
        resume: bool = False,
    ) -> Json:
        """A player who has this daily already gets it as it stands.

        With `resume`, they get yesterday's instead while that is dealt and unfinished.
        """
        body: Json = {"date": date, "tz": tz}
        if resume:
            body["resume"] = True
        return self._change("/daily/games" + _query(upcoming), body, key, user=user)

    def daily(self, date: str | None = None, tz: str | None = None, *, user: Id = None) -> Json:
        return self._send("GET", "/daily", user, params={"date": date, "tz": tz})

    def results(
        self, users: Iterable[str | int], date: str | None = None, tz: str | None = None
    ) -> Json:
        """The `date`, and the `results` of any number of the app's users with that daily."""
        if isinstance(users, str):
            raise TypeError("users must be a list of ids, and not one id")
        ids = [user if isinstance(user, int) else str(user) for user in users]
        if not ids:
            return {"date": self.daily(date, tz)["date"], "results": []}
        results = []
        for first in range(0, len(ids), _USERS_A_REQUEST):
            body = {"users": ids[first : first + _USERS_A_REQUEST], "date": date, "tz": tz}
            answer = self._send("POST", "/daily/results", json=body)
            date = answer["date"]  # so that midnight cannot come between two parts
            results += answer["results"]
        return {"date": date, "results": results}

    def game(self, game_id: Game, upcoming: bool = False) -> Json:
        return self._send("GET", _path(game_id) + _query(upcoming))

    def turn(
        self,
        game: Game,
        count: int = 1,
        guess: int | None = None,
        *,
        key: Id = None,
        **offline: Any,
    ) -> Json:
        """Given a whole game, this fails with `version_mismatch` if the game has moved on since.

        It also takes `guess_each` and `took_ms`, for moves that were made offline.
        """
        return self._change(
            f"{_path(game)}/turn", {"count": count, "guess": guess, **offline}, key, game
        )

    def undo(self, game: Game, count: int = 1, *, key: Id = None, **offline: Any) -> Json:
        return self._change(f"{_path(game)}/undo", {"count": count, **offline}, key, game)

    def hint(self, game: Game) -> Json:
        return self._send("GET", f"{_path(game)}/hint")

    def moves(self, game: Game, upcoming: bool = False) -> Json:
        return self._send("GET", f"{_path(game)}/moves{_query(upcoming)}")

    def odds(self, game: Game) -> Json:
        return self._send("GET", f"{_path(game)}/odds")

    def share(self, game: Game) -> Json:
        """Its `picture` and `replay` are made whole URLs."""
        share = self._send("GET", f"{_path(game)}/share")
        links = (name for name in ("picture", "replay") if name in share)
        return share | {name: urljoin(self.url, share[name]) for name in links}

    def delete_game(self, game: Game) -> None:
        self._send("DELETE", _path(game), gone="game_not_found", headers=_if_match(game))

    def new_player(self) -> str:
        """Returns the token."""
        return str(self._send("POST", "/players")["token"])

    def stats(self, tz: str = "UTC", *, user: Id = None) -> Json:
        return self._send("GET", "/players/me", user, params={"tz": tz})

    def games(self, *, user: Id = None) -> list[Json]:
        return list(self._send("GET", "/players/me/games", user)["games"])

    def delete_player(self, *, user: Id = None) -> None:
        has_token = "Authorization" in self.session.headers
        if has_token and "Clock-Key" in self.session.headers:
            # A wrong key gets the same answer as a deleted token, so it is tried by itself first.
            self._send("GET", "/daily", headers={"Authorization": None})
        self._send("DELETE", "/players/me", user, gone="unauthorized" if has_token else None)

    def _change(self, path: str, body: Json, key: Id, seen: Game = "", user: Id = None) -> Json:
        # The key is made once, outside the retries: that is what makes a change happen only once.
        headers = {"Idempotency-Key": str(uuid.uuid4() if key is None else key), **_if_match(seen)}
        return self._send("POST", path, user, json=body, headers=headers)

    def _send(
        self, method: str, path: str, user: Id = None, gone: str | None = None, **request: Any
    ) -> Json:
        """`gone` is the code with which a retry finds that an earlier attempt got through."""
        if user is not None:
            # In UTF-8 any id reaches the service, which says what it takes.
            user_id = str(user).encode(errors="surrogatepass")
            request["headers"] = {**request.get("headers", {}), "Clock-User": user_id}
        attempt = 1
        while True:
            try:
                return self._send_once(method, path, **request)
            except ClockError as error:
                if attempt > 1 and error.code == gone:
                    return {}
                if not error.retryable or attempt >= self.attempts:
                    raise
                self.on_retry(error)
                # Jitter keeps a crowd of clients from all coming back at once.
                time.sleep(error.retry_after + 0.05 * 2**attempt * random.uniform(0.5, 1.5))
                attempt += 1

    def _send_once(self, method: str, path: str, **request: Any) -> Json:
        url = f"{self.url}/v1{path}"
        try:
            response = self.session.request(method, url, timeout=self.timeout, **request)
        except (InvalidHeader, UnicodeEncodeError):  # whose own messages would quote a secret
            detail = "A key, user or token has a line end, or an invisible or stray character."
            raise ClockError({"status": 400, "code": "invalid_header", "detail": detail}) from None
        except requests.RequestException as error:
            detail = f"No answer from {self.url}. Start the service, or check its address."
            raise ClockError({"status": 0, "code": "no_answer", "detail": detail}) from error
        try:
            body = dict(response.json())
        except (ValueError, TypeError):
            body = {}  # a proxy's error page, whose status still says whether to retry
        if (response.ok and body) or response.status_code == 204:
            return body
        detail = f"{self.url} answered HTTP {response.status_code}, and not as the service would."
        problem = {"code": "http_error", "detail": detail, **body, "status": response.status_code}
        wait = response.headers.get("Retry-After", "")
        raise ClockError(problem, int(wait) if wait.isdecimal() else 0)


def _path(game: Game) -> str:
    return "/games/" + quote(game if isinstance(game, str) else game["id"], safe="")


def _query(upcoming: bool) -> str:
    return "?upcoming=true" if upcoming else ""


def _if_match(game: Game) -> dict[str, str]:
    version = None if isinstance(game, str) else game.get("version")
    return {} if version is None else {"If-Match": f'"{version}"'}
