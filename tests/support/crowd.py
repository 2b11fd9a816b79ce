"""Keyed clients that play on while something is broken, and then check their games."""

import threading
from concurrent.futures import ThreadPoolExecutor

import requests

from . import until
from .api import keyed

MOST_GAMES_EACH = 500


class Crowd:
    def __init__(self, served, size=4):
        self.served = served
        self.games = []
        self.acknowledged = [0] * size
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(size)

    def __enter__(self):
        self._seats = [self._pool.submit(self._play, n) for n in range(len(self.acknowledged))]
        self.await_progress()
        return self

    def __exit__(self, error, *_):
        try:
            if not error:
                self.await_progress()
        finally:
            self._stop.set()
            results = [seat.result() for seat in self._seats]
        for player, games in results:
            self._check(player, games)

    def await_progress(self, moves=15):
        """Wait until each client has made more moves."""
        goals = [count + moves for count in self.acknowledged]
        until(
            lambda: (
                any(seat.done() for seat in self._seats)
                or all(count >= goal for count, goal in zip(self.acknowledged, goals, strict=True))
            ),
            seconds=40,
        )

    def _play(self, seat):
        player = {"Authorization": f"Bearer {self._send('POST', '/v1/players')['token']}"}
        games = []
        while not self._stop.is_set() and len(games) < MOST_GAMES_EACH:
            game = self._send("POST", "/v1/games", player | {"Test-Ends-On-Move": "6"})
            self.games.append(game["id"])
            # It ends, is reopened, and ends again.
            for version, verb in enumerate(["turn"] * 6 + ["undo", "turn"], 1):
                game = self._send("POST", f"/v1/games/{game['id']}/{verb}")
                assert game["version"] == version
                self.acknowledged[seat] += 1
            games.append(game)
        return player, games

    def _check(self, player, games):
        assert [self._send("GET", f"/v1/games/{game['id']}") for game in games] == games
        assert self._send("GET", "/v1/players/me", player)["random"]["played"] == len(games)
        assert len(self._send("GET", "/v1/players/me/games", player)["games"]) == min(
            len(games), 50
        )

    def _send(self, method, path, headers=None):
        headers = (headers or {}) | keyed()

        def answered():
            try:
                answer = requests.request(
                    method, self.served.url + path, headers=headers, timeout=5
                )
            except requests.RequestException:
                return None
            assert answer.ok or answer.status_code == 503, answer.text
            return answer.ok and answer.json()

        return until(answered, seconds=40)
