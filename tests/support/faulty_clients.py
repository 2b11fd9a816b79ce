"""Clients that each differ from a correct one by a single bug, which the exam must find."""

import json

from .correct_clients import (
    Careful,
    KeepsItsOwnCopy,
    KeysAlone,
    LooksThenDecides,
    Poller,
    SendsProgress,
    UsesEveryRoute,
)


class UndoesWithNoKey(UsesEveryRoute):
    def undo_headers(self):
        return {}


class WipesItsToken(Careful):
    def deal(self):
        self.sign_up()
        if self.send_once("GET", "/players/me").status_code != 200:
            self.headers = {}
        super().deal()


class DropsATapOnHtml(Careful):
    def is_final(self, answer, attempt):
        return super().is_final(answer, attempt) or (answer is not None and not answer.is_json)


class PollsForEver(Careful):
    def sit(self):
        super().sit()
        for _ in range(5):
            self.send("GET", f"/games/{self.game['id']}")


class StopsAtAnUnknownCode(Careful):
    def send_once(self, *request):
        answer = super().send_once(*request)
        if answer is not None and answer.status_code == 503:
            {"store_unavailable": "retry"}[answer.json["code"]]
        return answer


class Unprotected(LooksThenDecides):
    def protection(self):
        return {}


class NewKeyEachTry(Careful):
    def for_retry(self, path, headers):
        return headers | self.keyed() if path.endswith("/turn") else headers


class NewKeyEachTryAndNoVersion(NewKeyEachTry, KeysAlone):
    pass


class PollsAndMakesANewKey(NewKeyEachTry, Poller):
    pass


class ImpatientUnderANewKey(Careful):
    def wait(self, answer, attempt):
        self.was_told_to_wait = bool(self.retry_after(answer))
        self.sleep(0.06 if self.was_told_to_wait else self.backoff(attempt))

    def for_retry(self, path, headers):
        return headers | self.keyed() if self.was_told_to_wait else headers


class AsksTheOddsThenResends(NewKeyEachTryAndNoVersion):
    def wait(self, answer, attempt):
        super().wait(answer, attempt)
        if self.game:
            self.send_once("GET", f"/games/{self.game['id']}/odds")


class Impatient(Careful):
    def retry_after(self, answer):
        return 0


class OneKeyForEver(Careful):
    def protection(self):
        return {"Idempotency-Key": "one-key"} | self.versioned()


class OneKeyAndNoVersion(Careful):
    def protection(self):
        return {"Idempotency-Key": "one-key"}


class OneKeyForOtherBodies(OneKeyAndNoVersion):
    def move(self):
        return {"took_ms": self.game["version"]}

    def sit(self):
        self.deal()
        self.tap()
        self.tap()


class Hammering(Careful):
    def backoff(self, attempt):
        return 0.01


class RetriesRefusals(Careful):
    def is_final(self, answer, attempt):
        return super().is_final(answer, attempt) and (answer.status_code != 404 or attempt >= 3)


class RetriesConflicts(Careful):
    def is_final(self, answer, attempt):
        return super().is_final(answer, attempt) and (answer.status_code != 412 or attempt >= 2)


class GivesUp(Careful):
    def tap(self):
        answer = self.send_once("POST", self.turn_path, self.protection())
        return self.is_final(answer, attempt=0) and self.take(answer)


class DealsWithNoKey(Careful):
    def deal(self):
        self.sign_up()
        self.game = self.send("POST", "/games").json


class ForgetsItsToken(Careful):
    def deal(self):
        super().deal()
        self.headers = {}
        super().deal()


class NeverRetriesATap(Careful):
    def tap(self):
        answer = self.send_once("POST", self.turn_path, self.protection(), self.move())
        if not self.is_final(answer, attempt=0):
            self.sleep(2)
            return True
        return self.take(answer)


class NeverRetriesAGuess(NeverRetriesATap):
    taps = 0

    def move(self):
        self.taps += 1
        return {"guess": self.taps % 13 + 1}


class RetriesWithNoBody(Careful):
    def move(self):
        return {"took_ms": 300}

    def send_once(self, method, path, headers=None, body=None):
        is_retry = headers == vars(self).get("last_headers")
        self.last_headers = headers
        return super().send_once(method, path, headers, None if is_retry else body)


class RetriesWithNoToken(Careful):
    def for_retry(self, path, headers):
        if path == "/games":
            self.headers = {}
        return headers


class NeverTimesOut(Careful):
    timeout = 0


class HammersWithProgress(SendsProgress):
    def backoff(self, attempt):
        return 0.01


class ImpatientWithProgress(SendsProgress):
    def retry_after(self, answer):
        return 0


class ParsesHtml(Careful):
    def is_final(self, answer, attempt):
        if answer is not None:
            json.loads(answer.text)
        return super().is_final(answer, attempt)


class ParsesStrictly(Careful):
    def sign_up(self):
        [_token] = self.send("POST", "/players").json


class KeepsAnOldToken(Careful):
    def sit(self):
        self.headers = {"Authorization": f"Bearer {'0' * 32}"}
        self.send("GET", "/players/me/games").json["games"]


class VersionIsMoveCount(KeepsItsOwnCopy):
    def body(self):
        return super().body() | {"version": self.copy["move_count"]}


class FurthestIsMoveCount(KeepsItsOwnCopy):
    def body(self):
        return self.copy | {"furthest": self.copy["move_count"]}


class SendsOnlyTheLatestTime(KeepsItsOwnCopy):
    def body(self):
        return super().body() | {"elapsed_ms": 900 - self.taps}


class SendsOnlyTheLatestGuess(KeepsItsOwnCopy):
    def body(self):
        return self.copy | {"guess_each": self.guesses[-1:]}


class IgnoresAnAnswerThatIsAhead(KeepsItsOwnCopy):
    def take_if_ahead(self, game):
        pass


class KeepsOnlyAConflictsVersion(Careful):
    def take(self, answer):
        return answer.status_code == 200 or super().take(answer)


class SendsEachTapTwice(Careful):
    def tap(self):
        twins = [self.protection(), self.protection()]
        answers = [self.send("POST", self.turn_path, headers) for headers in twins]
        return all([self.take(answer) for answer in answers])  # noqa: C419 (it takes each)


class DealsADailyAndThenWithNoKey(DealsWithNoKey):
    def deal(self):
        self.sign_up()
        self.send("POST", "/daily/games")
        super().deal()
