"""Small, correct clients in many styles, to sit the exam on a clock that never really waits."""

import math
import time
import uuid

from werkzeug.test import Client

RETRYABLE = (408, 429)


class Careful:
    """A correct client. Each of the others differs from it in one way."""

    timeout = 12

    def __init__(self, scenario, sleep, headers=None):
        self.http = Client(scenario.api.application)  # not held to the document, which has no 502
        self.root = scenario.path
        self.sleep = sleep
        self.headers = headers or {}
        self.game = None

    def sit(self):
        """Play until the game is gone."""
        self.deal()
        for _ in range(60):
            if not self.tap():
                return

    def deal(self):
        self.sign_up()
        self.game = self.send("POST", "/games", self.keyed()).json

    def sign_up(self):
        if not self.headers:
            token = self.send("POST", "/players").json["token"]
            self.headers = {"Authorization": f"Bearer {token}"}

    def tap(self):
        return self.take(self.send("POST", self.turn_path, self.protection(), self.move()))

    def take(self, answer):
        """Returns whether the game goes on."""
        if answer is not None and answer.status_code == 404:
            return False
        if answer is not None and answer.status_code in (200, 412):
            self.game = answer.json.get("game", answer.json)
        return True

    @property
    def turn_path(self):
        return f"/games/{self.game['id']}/turn"

    def move(self):
        return {}

    def protection(self):
        return self.keyed() | self.versioned()

    def keyed(self):
        return {"Idempotency-Key": str(uuid.uuid4())}

    def versioned(self):
        return {"If-Match": str(self.game["version"])}

    def send(self, method, path, headers=None, body=None):
        for attempt in range(200):
            answer = self.send_once(method, path, headers, body)
            if self.is_final(answer, attempt):
                return answer
            self.wait(answer, attempt)
            headers = self.for_retry(path, headers)
        raise AssertionError("The faults never ended.")

    def send_once(self, method, path, headers=None, body=None):
        url = f"{self.root}/v1{path}"
        headers = self.headers | (headers or {}) | {"Timeout": self.timeout}
        began = time.time()
        try:
            answer = self.http.open(url, method=method, headers=headers, json=body, buffered=True)
        except ConnectionResetError:
            return None
        return None if self.timeout and time.time() - began >= self.timeout else answer

    def is_final(self, answer, attempt):
        return (
            answer is not None and answer.status_code < 500 and answer.status_code not in RETRYABLE
        )

    def wait(self, answer, attempt):
        self.sleep(self.retry_after(answer) + self.backoff(attempt))

    def retry_after(self, answer):
        return 0 if answer is None else int(answer.headers.get("Retry-After", 0))

    def backoff(self, attempt):
        return 0.1 * 2**attempt

    def for_retry(self, path, headers):
        return headers


class KeysAlone(Careful):
    def protection(self):
        return self.keyed()


class IfMatchAlone(Careful):
    def protection(self):
        return self.versioned()


class LooksThenDecides(KeysAlone):
    def tap(self):
        answer = self.send_once("POST", self.turn_path, self.protection())
        if not self.is_final(answer, attempt=0):
            self.wait(answer, attempt=0)
            answer = self.send("GET", f"/games/{self.game['id']}")
        return self.take(answer)


class MergesTaps(Careful):
    """Taps that came while a request was in trouble go together in the next."""

    gathered = 1

    def move(self):
        count = self.gathered
        self.gathered = 1
        return {"count": count, "took_ms": 300 * count}

    def wait(self, answer, attempt):
        super().wait(answer, attempt)
        self.gathered = 2


class Browser(Careful):
    """It sends a request again at once after a reset, without telling the page."""

    def send_once(self, *request):
        return super().send_once(*request) or super().send_once(*request)


class TwoTabs(Careful):
    """While one tab waits to retry, the other reads the record and plays."""

    def deal(self):
        super().deal()
        self.other = Careful.__new__(Careful)
        vars(self.other).update(vars(self))

    def wait(self, answer, attempt):
        if self.game and attempt == 0:
            self.other.send("GET", "/players/me")
            self.other.tap()
        super().wait(answer, attempt)


class Poller(KeysAlone):
    """It reads its game five times a second, whatever else it is doing."""

    def __init__(self, scenario, sleep):
        super().__init__(scenario, self.poll_for)
        self.pass_time = sleep

    def poll_for(self, seconds):
        for _ in range(math.ceil(seconds / 0.2)):
            if self.game:
                self.send_once("GET", f"/games/{self.game['id']}")
            self.pass_time(0.2)

    def tap(self):
        self.poll_for(0.4)
        return super().tap()


class WholeGames(Careful):
    """It deals a game, and then sends all of its turns in one request."""

    games = 0

    def sit(self):
        while True:
            self.deal()
            self.games += 1
            while self.game["status"] == "playing":
                if not self.tap():
                    return

    def move(self):
        return {"count": 52}


class UsesEveryRoute(Careful):
    def deal(self):
        super().deal()
        self.send("GET", "/players/me")
        self.tap()
        self.take(self.send("POST", f"/games/{self.game['id']}/undo", self.undo_headers()))

    def undo_headers(self):
        return self.protection()


class SendsProgress(Careful):
    """It sends where its game stands, with no key and no If-Match."""

    def tap(self):
        move = self.game["move_count"] + 1
        copy = {"move_count": move, "furthest": move, "version": self.game["version"] + 1}
        return self.take(self.send("PUT", f"/games/{self.game['id']}/progress", body=copy))


class KeepsItsOwnCopy(Careful):
    """It plays on the device, with guesses, times and undos, and takes an answer that is ahead."""

    taps = 0

    def deal(self):
        super().deal()
        self.copy = {"move_count": 0, "furthest": 0, "version": 0, "elapsed_ms": 0}
        self.guesses = []

    def tap(self):
        self.taps += 1
        self.copy["move_count"] += -1 if self.taps % 4 == 3 else 1
        self.copy["furthest"] = max(self.copy["furthest"], self.copy["move_count"])
        self.copy["version"] += 1
        self.copy["elapsed_ms"] += 900 - self.taps
        self.guesses += [self.taps % 13 + 1] * (self.copy["furthest"] - len(self.guesses))
        answer = self.send("PUT", f"/games/{self.game['id']}/progress", body=self.body())
        if answer.status_code == 200:
            self.take_if_ahead(answer.json)
        return answer.status_code != 404

    def body(self):
        return self.copy | {"guess_each": self.guesses}

    def take_if_ahead(self, game):
        order = ("furthest", "version", "move_count")
        if [game[name] for name in order] > [self.copy[name] for name in order]:
            self.copy = {name: game[name] for name in self.copy}


class DealsAnExpiredDailyAgain(SendsProgress):
    def deal(self):
        self.sign_up()
        self.game = self.send("POST", "/daily/games").json

    def sit(self):
        super().sit()
        self.deal()
