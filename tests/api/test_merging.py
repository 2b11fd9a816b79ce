"""Adding a guest's record to another player's, exactly once."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from greenlet import getcurrent, greenlet

from clock_solitaire.store.errors import BadTokenError, UnavailableError
from clock_solitaire.store.merging import merge
from tests.support.api import at, key_of, player_id_of, problem, user

pytestmark = pytest.mark.each_redis

ME = "/v1/players/me"
REFUSED = (422, "invalid_request")
STEPS = ["merge_claim", "merge_add", "merge_finish"]


def win_dailies(api, player, days, when=None):
    for day in days:
        date = f"2027-01-{day:02}"
        api.turn(api.deal_daily(player | at(when or f"{date}T12:00:00Z"), date=date), count=52)


def play_random(api, player, *lengths):
    for length in lengths:
        game = api.deal(player | {"Test-Ends-On-Move": str(length)})
        api.turn(game, count=4, guess_each=[13, 0, 0, 0])
        api.turn(game, count=52)


def played(api, player):
    return api.record(player)["random"]["played"]


@pytest.fixture
def guest(api):
    guest = api.sign_up()
    play_random(api, guest, 4, 4, 4, 52)
    return guest


@pytest.fixture
def after_step(api, monkeypatch):
    """Runs an action once, just after a step of a merge."""

    def arrange(step, action):
        def run(script, *args, **options):
            reply = really_run(script, *args, **options)
            if script == step and waiting:
                waiting.pop()()
            return reply

        waiting = [action]
        really_run = api.application.database.run
        monkeypatch.setattr(api.application.database, "run", run)

    return arrange


def crash():
    raise UnavailableError("A test has ended the merge here")


@pytest.mark.parametrize("kind", ["player", "user", "user token"])
def test_counts_are_added_and_dates_are_united(api, guest, kind):
    player = {
        "player": api.sign_up(),
        "user": user(),
        "user token": api.sign_in(user() | at("2027-01-07T12:00:00Z")),
    }[kind]
    game = api.deal(guest)
    play_random(api, player, 52, 4)
    win_dailies(api, guest, [1, 2, 3])
    win_dailies(api, player, [4, 5, 6, 7])
    win_dailies(api, guest, [4], when="2027-01-07T12:00:00Z")
    win_dailies(api, player, [3], when="2027-01-07T12:00:00Z")
    player |= at("2027-01-07T13:00:00Z")
    record = api.merge(guest, into=player).json
    assert record == api.record(player)
    assert record["daily"]["current_streak"] == 7
    assert record["daily"]["played"] == 7
    assert record["random"]["played"] == 6
    assert record["random"]["won"] == 2
    assert record["random"]["longest_losing_run"] == 3
    assert record["random"]["current_losing_run"] == 1
    assert record["guesses"]["made"] == 6
    assert api.get(ME, headers=guest).status_code == 401
    assert api.get(game).status_code == 404
    assert api.merge(guest, into=player).json == record
    assert len(api.get(f"{ME}/games", headers=player).json["games"]) == 7


def test_a_user_who_has_never_played_takes_the_guests_record_whole(api, guest):
    play_random(api, guest, 4)
    before = api.record(guest)
    assert api.merge(guest, into=user()).json == before


def test_an_unknown_token_the_callers_own_and_a_user_token_are_refused(api, guest):
    before = api.record(guest)
    for wrong in ({"Authorization": "Bearer unknown"}, guest, api.sign_in(user())):
        assert problem(api.merge(wrong, into=guest)) == REFUSED
        assert api.record(guest) == before


def test_a_refusal_makes_no_player_for_a_new_user(api, store):
    before = set(store.client.scan_iter("u:*"))
    assert problem(api.merge({"Authorization": "Bearer unknown"}, into=user())) == REFUSED
    assert set(store.client.scan_iter("u:*")) <= before


def test_an_unknown_caller_leaves_the_guest_free(api, guest):
    assert api.merge(guest, into={"Authorization": "Bearer unknown"}).status_code == 401
    assert api.merge(guest, into=user()).status_code == 200


def test_a_caller_who_is_deleted_meanwhile_is_told_so_and_leaves_the_guest_free(
    api, guest, after_step
):
    player = api.sign_up()
    other_device = api.application.test_client()
    after_step("merge_claim", lambda: in_a_thread(lambda: other_device.delete(ME, headers=player)))
    assert problem(api.merge(guest, into=player)) == (401, "unauthorized")
    assert api.merge(guest, into=user()).json["random"]["played"] == 4


@pytest.mark.parametrize("step", STEPS)
def test_a_retry_after_a_crash_adds_once_and_nobody_else_gets_the_guest(
    api, guest, after_step, step
):
    player = api.sign_up()
    after_step(step, crash)
    assert api.merge(guest, into=player).status_code == 503
    assert problem(api.merge(guest, into=api.sign_up())) == REFUSED
    assert api.merge(guest, into=player).json["random"]["played"] == 4


@pytest.mark.parametrize("step", STEPS[:2])
def test_a_game_that_the_guest_finishes_meanwhile_counts(api, guest, after_step, step):
    other_tab = api.application.test_client()
    after_step(step, lambda: in_a_thread(play_random, other_tab, guest, 52))
    assert api.merge(guest, into=user()).json["random"]["played"] == 5


def test_two_players_who_merge_into_each_other_lose_nothing(api, guest, after_step):
    other = api.sign_up()
    play_random(api, other, 4)
    after_step(
        "merge_claim", lambda: in_a_thread(api.application.test_client().merge, other, guest)
    )
    assert api.merge(guest, into=other).json["random"]["played"] == 5


def test_racing_merges_give_the_guest_to_one_player_once(api, guest):
    players = [api.sign_up(), api.sign_up()]
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda p: api.application.test_client().merge(guest, p), 4 * players)
        )
    assert sorted(answer.status_code for answer in answers) == [200] * 4 + [422] * 4
    assert sorted(played(api, player) for player in players) == [0, 4]


@pytest.mark.parametrize("step", STEPS[:2])
def test_a_guest_is_free_once_the_target_of_a_failed_merge_is_deleted(api, guest, after_step, step):
    player = api.sign_up()
    after_step(step, crash)
    api.merge(guest, into=player)
    api.delete(ME, headers=player)
    assert api.merge(guest, into=user()).json["random"]["played"] == 4


def test_a_failed_merge_is_finished_before_its_target_is_merged(api, guest, after_step):
    player, last = api.sign_up(), user()
    after_step("merge_add", crash)
    api.merge(guest, into=player)
    api.merge(player, into=last)
    api.merge(guest, into=last)
    assert played(api, last) == 4


class StepByStep:
    """A database that lets the test choose which request takes the next step."""

    def __init__(self, database):
        self._database = database

    def __getattr__(self, method):
        getcurrent().parent.switch()
        return getattr(self._database, method)


@pytest.mark.parametrize("pairs", ["01 10", "01 12 20", "01 12 02", "01 10 21"])
@pytest.mark.parametrize("kills", [0, 0.05])
def test_merges_in_any_order_and_with_kills_keep_the_sum(api, store, pairs, kills):
    def request(database, guest, player):
        with suppress(BadTokenError):
            merge(database, player_id_of(guest), player_id_of(player), now=0)

    database = api.application.database
    for seed in range(20):
        chance = random.Random(seed)
        players = chance.sample(sorted((api.sign_up() for _ in "012"), key=player_id_of), 3)
        for number, player in enumerate(players):
            store.client.hset(key_of(player), "random_played", 10**number)
        merges = [(players[int(a)], players[int(b)]) for a, b in pairs.split()]
        running = [greenlet(partial(request, StepByStep(database), *pair)) for pair in merges * 2]
        while running:
            one = chance.choice(running)
            steps = chance.randint(1, 4)
            while steps and not one.dead:
                one.switch()
                steps -= 1
            if one.dead or chance.random() < kills:
                running.remove(one)
        for pair in merges if kills else []:
            request(database, *pair)
        counts = [int(store.client.hget(key_of(each), "random_played") or 0) for each in players]
        assert sum(counts) == 111, seed


def in_a_thread(function, *args):
    """Outside the request that is under way."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args).result()
