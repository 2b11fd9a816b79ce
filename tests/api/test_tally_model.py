"""A player's record, against a model that keeps every result in plain lists."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support.api import at, keyed

pytestmark = pytest.mark.each_redis


@dataclass
class Played:
    path: str
    kind: str
    homes: list
    day: date | None = None
    on_time: bool = False
    move_count: int = 0
    seen: int = 0
    guesses: list = field(default_factory=list)


def run_lengths(flags):
    return [len(list(run)) if flag else 0 for flag, run in groupby(flags)] or [0]


class Tally(RuleBasedStateMachine):
    games = Bundle("games")

    def __init__(self, api):
        super().__init__()
        self.api = api
        self.token = api.sign_up()
        self.now = datetime(2027, 1, 5, 12, tzinfo=UTC)
        self.finished = []
        self.dailies = {}

    @property
    def headers(self):
        return self.token | at(self.now.isoformat())

    def dealt(self, path, kind, **more):
        upcoming = self.api.get(f"{path}/moves?upcoming=true").json["upcoming"]
        return Played(path, kind, [move["to_pile"] for move in upcoming], **more)

    @rule(
        target=games, kind=st.sampled_from(["random", "winnable", "chosen"]), seed=st.integers(0, 9)
    )
    def deal(self, kind, seed):
        rigged = {"Test-Seed": str(seed), "Test-Ends-On-Move": str([4, 5, 52][seed % 3])}
        body = {"ends_on_move": 4} if kind == "chosen" else {"mode": kind}
        return self.dealt(self.api.deal(self.headers | rigged, **body), kind)

    @rule(target=games, days_ago=st.integers(0, 2))
    def open_daily(self, days_ago):
        day = self.now.date() - timedelta(days_ago)
        answer = self.api.post("/v1/daily/games", headers=self.headers, json={"date": str(day)})
        assert answer.status_code == (200 if day in self.dailies else 201)
        if day not in self.dailies:
            on_time = (self.now - timedelta(hours=12)).date() <= day
            path = answer.headers["Location"]
            self.dailies[day] = self.dealt(path, "daily", day=day, on_time=on_time)
        return self.dailies[day]

    @rule(hours=st.sampled_from([6, 13, 24]))
    def wait(self, hours):
        self.now += timedelta(hours=hours)

    @rule(game=games, action=st.sampled_from(["finish", "finish", "right", "wrong", "undo"]))
    def play_twice_with_one_key(self, game, action):
        length = len(game.homes)
        body = {"count": 52} if action == "finish" else {}
        if action in ("right", "wrong") and game.move_count < length:
            home = game.homes[game.move_count]
            body["guess"] = home if action == "right" else home % 13 + 1
            if game.move_count == game.seen:
                game.guesses.append(action == "right")
        headers = self.headers | keyed()
        for _ in range(2):
            (self.api.undo if action == "undo" else self.api.turn)(game.path, headers, **body)
        step = {"finish": 52, "undo": -1}.get(action, 1)
        game.move_count = max(0, min(length, game.move_count + step))
        if game.seen < game.move_count == length and game.kind != "chosen":
            self.finished.append(game)
        game.seen = max(game.seen, game.move_count)

    def at_stake(self, calendar, finished_days):
        for days_ago in (1, 0):
            day = self.now.date() - timedelta(days_ago)
            deadline = datetime.combine(day, time(12), UTC) + timedelta(days=1)
            game = self.dailies.get(day)
            can_be_on_time = game.on_time if game else self.now < deadline
            streak = run_lengths(calendar[days_ago + 1 :])[0]
            if streak and can_be_on_time and day not in finished_days:
                deal_by = {} if game else {"deal_by": f"{deadline:%FT%TZ}"}
                return {"at_stake": {"streak": streak, "date": str(day), **deal_by}}
        return {}

    @invariant()
    def the_record_agrees(self):
        losses = [len(game.homes) < 52 for game in self.finished if game.kind == "random"]
        guesses = [right for game in self.finished for right in game.guesses]
        days = sorted((game.day for game in self.finished if game.day), reverse=True)
        on_time = {game.day for game in self.finished if game.on_time}
        calendar = [self.now.date() - timedelta(ago) in on_time for ago in range(60)]
        assert self.api.record(self.headers) == {
            "random": {
                "played": len(losses),
                "won": losses.count(False),
                "expected_wins": len(losses) / 13,
                "current_losing_run": run_lengths(losses)[-1],
                "longest_losing_run": max(run_lengths(losses)),
            },
            "winnable": {"played": sum(game.kind == "winnable" for game in self.finished)},
            "daily": {
                "played": len(days),
                "current_streak": run_lengths(calendar if calendar[0] else calendar[1:])[0],
                "best_streak": max(run_lengths(calendar)),
                "finished_dates": [str(day) for day in days],
                "streak_dates": [str(day) for day in days if day in on_time],
                **self.at_stake(calendar, days),
            },
            "guesses": {"made": len(guesses), "correct": sum(guesses)},
        }


@pytest.mark.slow
def test_the_tally_matches_a_simple_model(api):
    effort = settings(max_examples=20, stateful_step_count=40)
    run_state_machine_as_test(lambda: Tally(api), settings=effort)
