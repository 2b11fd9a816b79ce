from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from clock_solitaire.engine.cards import PACK
from clock_solitaire.store.names import DELETED, GAME, RECEIPTS, key
from tests.support.api import at, id_of, key_of, keyed, player_id_of, problem, token_of

pytestmark = pytest.mark.each_redis

ME = "/v1/players/me"


def finish_random(api, player, moves):
    game = api.deal(player | {"Test-Ends-On-Move": moves})
    api.turn(game, count=52)
    return game


def finish_daily(api, player, now, **body):
    api.turn(api.deal_daily(player | at(now), **body), count=52)


def streak(api, player, now, **query):
    daily = api.record(player | at(now), **query)["daily"]
    return daily["current_streak"], daily["best_streak"]


def test_random_games_are_tallied_against_one_in_13(api):
    player = api.sign_up()
    for moves in (4, 51, 20, 52, 30):
        finish_random(api, player, moves)
    api.turn(api.deal(player))  # unfinished
    assert api.record(player)["random"] == {
        "played": 5,
        "won": 1,
        "expected_wins": 5 / 13,
        "current_losing_run": 1,
        "longest_losing_run": 3,
    }


@pytest.mark.parametrize(
    "body", [{"seed": "9"}, {"seed": "9", "mode": "winnable"}, {"ends_on_move": 52}, {"deck": PACK}]
)
def test_a_chosen_deal_is_listed_but_never_counts(api, body):
    player = api.sign_up()
    before = api.record(player)
    game = api.deal(player, **body)
    api.turn(game, guess=1)
    api.turn(game, count=52)
    assert api.record(player) == before
    assert api.get(f"{ME}/games", headers=player).json["games"][0]["id"] == id_of(game)


def test_racing_finishes_retries_and_undo_count_a_game_once(api):
    player = api.sign_up()
    game = api.deal(player | {"Test-Seed": "clock"}, mode="winnable")
    api.turn(game, guess=10)
    api.turn(game, guess=1)

    def finish_and_reopen(number):
        client = api.application.test_client()
        client.turn(game, keyed(f"finish-{number // 2}"), count=52)
        client.undo(game)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(finish_and_reopen, range(16)))
    record = api.record(player)
    assert record["winnable"] == {"played": 1}
    assert record["guesses"] == {"made": 2, "correct": 1}


def test_two_devices_get_the_same_daily(api):
    player = api.sign_up() | at("2027-01-05T12:00:00Z")
    assert "game_id" not in api.get("/v1/daily", headers=player).json
    with ThreadPoolExecutor(8) as pool:
        clients = [api.application.test_client() for _ in range(8)]
        answers = list(pool.map(lambda c: c.post("/v1/daily/games", headers=player), clients))
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
    [game] = {answer.headers["Location"] for answer in answers}
    assert api.get("/v1/daily", headers=player).json["game_id"] == id_of(game)

    api.turn(game, count=5)
    retried = player | keyed()
    found = api.post("/v1/daily/games", headers=retried)
    api.turn(game)
    again = api.post("/v1/daily/games", headers=retried)
    assert again.status_code == 200
    assert again.json == found.json
    assert found.json["move_count"] == 5


def test_a_date_counts_once_though_its_game_is_deleted_and_dealt_again(api):
    player = api.sign_up() | at("2027-01-05T12:00:00Z")
    games = set()
    for _ in range(2):
        game = api.deal_daily(player)
        games.add(game)
        api.turn(game, guess=1)
        api.turn(game, count=52)
        api.delete(game)
        assert "game_id" not in api.get("/v1/daily", headers=player).json
    record = api.record(player)
    assert len(games) == 2
    assert record["daily"]["played"] == 1
    assert record["guesses"]["made"] == 1


def test_a_streak_survives_midnight_a_clock_change_and_travel(api):
    player = api.sign_up()
    saturday = api.deal_daily(player | at("2027-03-13T23:59:00-05:00"), tz="America/New_York")
    finish_daily(api, player, "2027-03-14T23:59:00-04:00", tz="America/New_York")
    finish_daily(api, player, "2027-03-16T08:00:00+13:00", tz="Pacific/Auckland")
    assert streak(api, player, "2027-03-16T08:00:00+13:00", tz="Pacific/Auckland") == (1, 1)
    # The flight skipped the 15th, which has yet to end at UTC-12.
    finish_daily(api, player, "2027-03-16T11:59:59Z", date="2027-03-15")
    api.turn(saturday, at("2027-03-17T00:01:00Z"), count=52)
    assert streak(api, player, "2027-03-17T23:59:59Z") == (4, 4)
    assert streak(api, player, "2027-03-18T00:00:00Z") == (0, 4)
    assert streak(api, player, "2027-03-18T00:00:00Z", tz="America/New_York") == (4, 4)


def test_a_past_date_fills_the_calendar_but_not_the_streak(api):
    player = api.sign_up()
    now = "2027-01-06T12:00:00Z"
    for day in ("2027-01-05", "2000-01-01", "2027-01-06"):
        finish_daily(api, player, now, date=day)
    assert api.record(player | at(now))["daily"] == {
        "played": 3,
        "current_streak": 1,
        "best_streak": 1,
        "finished_dates": ["2027-01-06", "2027-01-05", "2000-01-01"],
        "streak_dates": ["2027-01-06"],
    }


@pytest.mark.slow
def test_a_long_history_stays_small(api, store):
    player = api.sign_up()
    days = [(date(2026, 1, 1) + timedelta(number)).isoformat() for number in range(370)]
    for day in days:
        finish_daily(api, player, f"{day}T12:00:00Z")
    daily = api.record(player | at(f"{days[-1]}T12:00:00Z"))["daily"]
    assert daily["played"] == 370
    assert daily["current_streak"] == 370
    assert daily["finished_dates"] == days[::-1][:366]
    assert store.client.hlen(key_of(player)) <= 50 + 4 + 7  # games, counts, calendar pages


def test_the_list_holds_the_latest_50_that_still_exist(api):
    player = api.sign_up()
    assert api.get(f"{ME}/games", headers=player).json == {"games": []}
    games = [api.deal(player) for _ in range(53)]
    api.delete(games.pop())
    listed = api.get(f"{ME}/games", headers=player).json["games"]
    assert [game["id"] for game in listed] == [id_of(game) for game in reversed(games[3:])]


def test_deleting_a_player_removes_the_record_for_good(api, store):
    player = api.sign_up()
    oldest, *listed = [api.deal(player) for _ in range(50)] + [api.deal_daily(player)]
    for game in listed:
        api.turn(game, keyed())
    assert api.delete(ME, headers=player).status_code == 204
    assert not store.client.exists(*(key(RECEIPTS, id_of(game)) for game in listed))
    assert {api.get(game).status_code for game in listed} == {404}
    assert store.client.ttl(key(GAME, id_of(oldest))) > 0
    assert problem(api.get(ME, headers=player)) == (401, "unauthorized")
    pattern = f"*{player_id_of(player)[3:]}*"
    left = [name for master in store.masters for name in master("KEYS", pattern)]
    assert left == [key(DELETED, player_id_of(player)).encode()]


def test_a_game_too_old_to_be_listed_stops_answering_when_its_player_is_deleted(api):
    player = api.sign_up()
    game = api.deal(player)
    api.turn(game, keyed("first"))
    for _ in range(50):
        api.deal(player)
    api.delete(ME, headers=player)
    answers = [api.get(game + route) for route in ("", "/hint", "/odds", "/moves", "/share")]
    answers += [api.turn(game), api.turn(game, keyed("first")), api.undo(game), api.delete(game)]
    assert set(map(problem, answers)) == {(404, "game_not_found")}


def test_players_share_nothing_and_no_token_is_stored(api, store):
    first = api.sign_up()
    second = api.sign_up()
    same_key = keyed()
    assert len(bytes.fromhex(token_of(first))) * 8 >= 128
    games = {api.deal(who | same_key) for who in (first, second, {})}
    assert len(games) == 3
    finish_random(api, first, 4)
    assert api.record(second)["random"]["played"] == 0
    assert len(api.get(f"{ME}/games", headers=second).json["games"]) == 1
    for master in store.masters:
        master("CONFIG", "SET", "rdbcompression", "no")
        master("SAVE")
        assert token_of(first).encode() not in (master.folder / "dump.rdb").read_bytes()


@pytest.mark.parametrize(
    "header", ["Bearer " + "0" * 32, "Bearer", "Token abc", "abc", 'Bearer ""', ""]
)
def test_a_wrong_token_is_never_taken_for_no_token(api, header):
    wrong = {"Authorization": header}
    for response in (
        api.post("/v1/games", headers=wrong),
        api.post("/v1/daily/games", headers=wrong, json={"date": "1999-01-01"}),
        api.get("/v1/daily?date=1999-01-01", headers=wrong),
        api.get(ME, headers=wrong),
        api.get(f"{ME}/games", headers=wrong),
        api.delete(ME, headers=wrong),
        api.get(ME),
    ):
        assert problem(response) == (401, "unauthorized")
        assert response.headers["WWW-Authenticate"] == "Bearer"
    assert api.turn(api.deal(), wrong).status_code == 200  # a game needs only its id


@pytest.mark.parametrize("damage", [("format", "2"), ("random_played", "many")])
def test_an_unreadable_player_is_left_alone_and_no_result_is_missed(api, store, damage):
    player = api.sign_up()
    game = api.deal(player)
    store.client.hset(key_of(player), *damage)
    before = store.client.hgetall(key_of(player))
    assert problem(api.get(ME, headers=player)) == (500, "internal_error")
    assert problem(api.turn(game, count=52)) == (500, "internal_error")
    assert store.client.hgetall(key_of(player)) == before
    assert api.get(game).json["version"] == 0


def test_a_damaged_players_games_can_still_be_read(api, store):
    player = api.sign_up()
    game = api.deal(player)
    store.client.hset(key_of(player), "format", "2")
    assert api.get(game).status_code == 200
    assert api.turn(game).status_code == 500


def test_a_damaged_game_is_not_listed_and_goes_with_its_player(api, store):
    player = api.sign_up()
    damaged = api.deal(player)
    whole = api.deal(player)
    store.client.set(key(GAME, id_of(damaged)), "damaged")
    [listed] = api.get(f"{ME}/games", headers=player).json["games"]
    assert listed["id"] == id_of(whole)
    assert api.delete(ME, headers=player).status_code == 204
    assert problem(api.get(damaged)) == (404, "game_not_found")
