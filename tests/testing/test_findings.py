"""Small wrong clients earn each finding, and a correct one earns none."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.test import Client

from clock_solitaire.testing.contract import FAULTS
from tests.support.api import keyed
from tests.support.scenario import Steered

LOSE_A_TURN = [{"fault": "lost-reply", "operation": "turnCard"}]


def test_a_move_with_no_key_and_no_version_is_unprotected(api):
    scenario = Steered(api)
    game = scenario.deal(mode="winnable")
    for headers in ({}, keyed(), {"If-Match": "*"}, {"If-Match": "3"}):
        api.turn(game, headers)
    api.undo(game)
    assert scenario.findings() == {"unprotected_change": [2, 4, 6]}


def test_a_new_key_for_the_retry_is_applied_twice(api):
    scenario = Steered(api, faults=LOSE_A_TURN)
    game = scenario.deal()
    other = scenario.deal()
    api.turn(game, keyed())
    api.get(other)
    api.turn(game, keyed())
    assert scenario.findings() == {"applied_twice": [3, 5]}


@pytest.mark.parametrize("look", ["replay", "read", "list", "412", "late replay"])
def test_a_client_that_has_seen_the_game_may_move_again(api, look):
    scenario = Steered(api, faults=LOSE_A_TURN)
    player = api.sign_up()
    game = scenario.post("/v1/games", headers=player).headers["Location"]
    api.turn(game, keyed("first"))
    {
        "replay": lambda: api.turn(game, keyed("first")),
        "read": lambda: api.get(game),
        "list": lambda: scenario.get("/v1/players/me/games", headers=player),
        "412": lambda: api.turn(game, {"If-Match": "0"}),
    }.get(look, list)()
    api.turn(game, keyed("second"))
    if look == "late replay":
        api.turn(game, keyed("first"))
    assert scenario.findings() == {}


def test_only_an_identical_request_before_its_time_ignores_retry_after(api, monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    scenario = Steered(api, faults=[{"fault": "rate-limited", "after": 1, "times": 3}])
    game = scenario.deal()
    for key, seconds in [("a", 0), ("b", 0), ("a", 1), ("a", 0.9), ("b", 0)]:
        now[0] += seconds + 0.001
        api.turn(game, keyed(key))
    assert scenario.findings() == {"ignored_retry_after": [4, 5]}


RULES = st.fixed_dictionaries(
    {"fault": st.sampled_from([*FAULTS, "slow=1", "outage=0"]), "times": st.integers(1, 4)},
    optional={
        "operation": st.sampled_from(["createGame", "turnCard", "undoMove", "getGame"]),
        "after": st.integers(0, 5),
        "every": st.integers(1, 3),
    },
)


def test_a_correct_client_earns_nothing_under_any_faults(api, sleep):
    client = Client(api.application)  # not held to the document, which has no 502

    def send(method, path, headers):
        for _ in range(30):
            try:
                answer = client.open(path, method=method, headers=headers, buffered=True)
            except ConnectionResetError:
                continue
            if answer.status_code < 500 and answer.status_code != 429:
                return answer
            sleep(int(answer.headers.get("Retry-After", 0)))
        pytest.fail("The faults never ended.")

    @settings(max_examples=60)
    @given(st.lists(RULES, max_size=5), st.sampled_from(["key", "version", "both"]))
    def play(rules, protection):
        scenario = Steered(api, ends_on_move=5, faults=rules)
        game = None
        for step in ["turn", "turn", "undo", "", "turn", "turn", "turn", "undo", "turn"]:
            game = game or send("POST", f"{scenario.path}/v1/games", keyed()).get_json()
            headers = keyed() if protection != "version" else {}
            headers |= {"If-Match": str(game["version"])} if protection != "key" else {}
            path = f"{scenario.path}/v1/games/{game['id']}/{step}"
            answer = send("POST" if step else "GET", path, headers)
            if answer.status_code != 409:
                game = None if answer.status_code == 404 else answer.json.get("game", answer.json)
        assert scenario.findings() == {}

    play()
