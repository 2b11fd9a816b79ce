"""A device's copy of a game, which is safe to send again and in any order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clock_solitaire.store.names import GAME, RECEIPTS, key
from tests.support.api import id_of, keyed, problem

pytestmark = pytest.mark.each_redis

LENGTH = 6
FIELDS = ("furthest", "version", "move_count")
copies = st.integers(0, LENGTH).flatmap(
    lambda furthest: st.tuples(st.just(furthest), st.integers(0, 12), st.integers(0, furthest))
)


def short_game(api):
    player = api.sign_up()
    return player, api.deal(player | {"Test-Ends-On-Move": str(LENGTH)})


def send(api, game, copy):
    answer = api.progress(game, **dict(zip(FIELDS, copy, strict=True))).json
    return tuple(answer[name] for name in FIELDS)


@settings(max_examples=25)
@given(st.lists(copies, min_size=1, max_size=8))
def test_any_copies_follow_the_rule_and_count_once(api, sent):
    player, game = short_game(api)
    stored = (0, 0, 0)
    for copy in sent * 2:
        if copy > stored:
            furthest, version, move_count = copy
            stored = (furthest, max(version, stored[1] + 1), move_count)
        assert send(api, game, copy) == stored
    has_ended = max(sent)[0] == LENGTH
    assert api.record(player)["random"]["played"] == has_ended


@settings(max_examples=25)
@given(st.lists(st.sampled_from([1, 1, -1]), min_size=1, max_size=12), st.randoms())
def test_a_devices_copies_leave_its_last_position_in_any_order(api, taps, random):
    player, game = short_game(api)
    history = [(0, 0, 0)]
    for step in taps:
        furthest, version, move_count = history[-1]
        move_count = max(0, min(move_count + step, LENGTH))
        history.append((max(furthest, move_count), version + 1, move_count))
    for copy in random.sample(history * 2, 2 * len(history)):
        answer = send(api, game, copy)
    assert answer == history[-1]
    assert api.record(player)["random"]["played"] == (answer[0] == LENGTH)


def test_a_copy_that_is_not_ahead_changes_nothing(api, store):
    game = api.deal(mode="winnable")
    ahead = api.progress(game, 5).json
    stored = store.client.get(key(GAME, id_of(game)))
    assert api.progress(game, 4, version=99, elapsed_ms=9000, guess_each=[1]).json == ahead
    assert store.client.get(key(GAME, id_of(game))) == stored


def test_the_greater_time_stands_and_a_card_that_was_seen_takes_no_guess(api):
    game = api.deal(mode="winnable")
    api.turn(game, count=2, guess_each=[7, 0], took_ms=5000)
    assert api.progress(game, 4, elapsed_ms=3000, guess_each=[1, 2, 3.0]).json["elapsed_ms"] == 5000
    assert [move.get("guess") for move in api.get(f"{game}/moves").json["moves"]] == [
        7,
        None,
        3,
        None,
    ]
    assert api.progress(game, 5, elapsed_ms=8000).json["elapsed_ms"] == 8000


def test_a_game_that_ended_and_was_undone_counts_with_its_guesses(api):
    player = api.sign_up()
    game = api.deal_daily(player)
    answer = api.progress(game, 50, furthest=52, version=54, guess_each=[13] * 52).json
    assert answer["status"] == "playing"
    record = api.record(player)
    assert record["daily"]["current_streak"] == 1
    assert record["guesses"] == {"made": 52, "correct": 4}


def test_if_match_notices_progress(api):
    game = api.deal(mode="winnable")
    api.turn(game)
    api.undo(game)
    assert api.progress(game, 2, version=2).headers["ETag"] == '"3"'
    assert problem(api.turn(game, {"If-Match": '"2"'})) == (412, "version_mismatch")


def test_it_stores_no_receipt(api, store):
    game = api.deal()
    api.progress(game, 1, headers=keyed())
    assert not store.client.exists(key(RECEIPTS, id_of(game)))


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"move_count": 4}, "move_count"),
        ({"move_count": None}, "move_count"),
        ({"furthest": LENGTH + 1}, "furthest"),
        ({"version": -1}, "version"),
        ({"version": 2**32}, "version"),
        ({"elapsed_ms": -1}, "elapsed_ms"),
        ({"guess_each": [0, 0, 0, 1]}, "guess_each"),
        ({"guess_each": [14]}, "guess_each"),
        ({"guess_each": [True]}, "guess_each"),
        ({"guess_each": [0] * 53}, "guess_each"),
    ],
)
def test_a_copy_that_cannot_be_is_refused(api, fault, field):
    game = api.deal(ends_on_move=LENGTH)
    copy = {"move_count": 3, "furthest": 3, "version": 3} | fault
    [error] = api.put(f"{game}/progress", json=copy).json["errors"]
    assert error["field"] == field
    assert api.get(game).json["version"] == 0


def test_a_game_that_is_gone_is_not_made(api):
    game = api.deal()
    api.delete(game)
    assert problem(api.progress(game, 1)) == (404, "game_not_found")
