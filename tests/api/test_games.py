from concurrent.futures import ThreadPoolExecutor

import pytest

from clock_solitaire.store.names import GAME, RECEIPTS, key
from tests.support.api import at, creation_receipt_of, id_of, keyed, problem

pytestmark = pytest.mark.each_redis


def assert_replay(first, again):
    assert "Idempotent-Replayed" not in first.headers
    assert again.headers["Idempotent-Replayed"] == "true"
    assert again.status_code == first.status_code
    assert again.data == first.data
    for name in ("ETag", "Location"):
        assert again.headers.get(name) == first.headers.get(name)


@pytest.mark.parametrize("route", ["/v1/games", "/v1/daily/games"])
def test_a_repeated_creation_gets_the_first_answer_even_after_play(api, route):
    headers = keyed()
    first = api.post(route, headers=headers)
    api.turn(first.headers["Location"], count=52)
    assert_replay(first, api.post(route, headers=headers, json={}))


def test_a_repeated_move_gets_the_first_answer_even_after_the_end(api):
    game = api.deal(mode="winnable")
    turned = api.turn(game, keyed("a") | at("2027-01-05T09:00:00Z"), guess=3)
    undone = api.undo(game, keyed("b") | at("2027-01-05T09:00:07Z"))
    api.turn(game)
    api.turn(game, guess=4)
    end = api.turn(game, count=52).json
    assert_replay(turned, api.turn(game, keyed('"a"') | {"If-Match": "99"}, guess=3, count=None))
    assert_replay(undone, api.undo(game, keyed("b")))
    assert api.get(game).json == end


def test_a_key_is_for_one_request(api):
    reused = (422, "idempotency_key_reused")
    headers = keyed()
    game = api.deal(headers)
    assert problem(api.post("/v1/games", headers=headers, json={"mode": "random"})) == reused
    assert problem(api.post("/v1/daily/games", headers=headers)) == reused
    closed = {"date": "1999-01-01"}
    assert problem(api.post("/v1/daily/games", headers=headers, json=closed)) == reused
    assert api.turn(game, headers).status_code == 200  # each game has keys of its own
    assert problem(api.turn(game, headers, count=2)) == reused
    assert problem(api.undo(game, headers)) == reused
    assert api.turn(api.deal(), headers, count=2).status_code == 200


def test_a_failure_is_not_remembered(api):
    game = api.deal()
    headers = keyed()
    assert problem(api.undo(game, headers)) == (409, "nothing_to_undo")
    api.turn(game)
    assert api.undo(game, headers).json["version"] == 2


def test_a_game_keeps_1000_receipts_for_their_full_day(api, store):
    game = api.deal()
    first = api.turn(game, keyed("first") | at("2027-01-05T09:00:00Z"))
    api.undo(game, keyed("second") | at("2027-01-05T10:00:00Z"))
    receipts = key(RECEIPTS, id_of(game))
    later_receipt = max(store.client.hvals(receipts), key=lambda receipt: receipt[4:8])
    store.client.hset(receipts, mapping=dict.fromkeys(range(997), later_receipt))
    assert api.turn(game, keyed("1,000th") | at("2027-01-05T11:00:00Z")).status_code == 200

    refused = api.turn(game, keyed("extra") | at("2027-01-06T08:59:00Z"))
    assert problem(refused) == (429, "rate_limited")
    assert refused.headers["Retry-After"] == "60"
    assert api.get(game).json["version"] == 3
    assert_replay(first, api.turn(game, keyed("first") | at("2027-01-06T08:59:00Z")))

    assert api.turn(game, keyed("extra") | at("2027-01-06T09:00:00Z")).status_code == 200
    assert store.client.hlen(receipts) == 1000


@pytest.mark.parametrize(
    ("first", "second", "is_one_caller"),
    [
        (("192.0.2.1", ""), ("192.0.2.2", ""), False),
        (("::1", "192.0.2.1, 198.51.100.1"), ("::1", "192.0.2.2, 198.51.100.1"), False),
        (("::1", "_hidden1"), ("::1", "_hidden2"), False),
        (("::1", "192.0.2.1:1, 198.51.100.1"), ("::2", "192.0.2.1:2, 198.51.100.2"), True),
    ],
)
def test_an_anonymous_callers_key_belongs_to_their_address(api, first, second, is_one_caller):
    headers = keyed()

    def deal_from(peer, forwarded_for):
        sent = headers | {"X-Forwarded-For": forwarded_for}
        return api.post("/v1/games", headers=sent, environ_base={"REMOTE_ADDR": peer}).json["id"]

    assert (deal_from(*first) == deal_from(*second)) == is_one_caller


def test_a_players_key_follows_them_to_another_address(api):
    headers = api.sign_up() | keyed()
    assert api.deal(headers) == api.deal(headers | {"X-Forwarded-For": "192.0.2.1"})


@pytest.mark.parametrize("tag", ['"1"', 'W/"1"', "1", "*"])
def test_if_match_takes_each_form(api, tag):
    game = api.deal()
    api.turn(game)
    assert api.turn(game, {"If-Match": tag}).json["version"] == 2


def test_an_undo_does_not_make_an_old_etag_good_again(api):
    game = api.deal()
    api.turn(game)
    now = api.undo(game).json
    for stale in (api.turn(game, {"If-Match": '"0"'}), api.undo(game, {"If-Match": '"0"'})):
        assert problem(stale) == (412, "version_mismatch")
        assert stale.json["game"] == now


def test_unkeyed_turns_at_once_all_apply(api):
    game = api.deal(mode="winnable")
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: api.application.test_client().turn(game), range(52))
        assert sorted(answer.json["move_count"] for answer in answers) == list(range(1, 53))


def test_a_deleted_game_leaves_nothing(api, store):
    game = api.deal()
    api.turn(game, keyed("a"))
    assert api.delete(game).status_code == 204
    assert not store.client.exists(key(GAME, id_of(game)), key(RECEIPTS, id_of(game)))
    for response in (api.get(game), api.turn(game, keyed("a")), api.delete(game)):
        assert problem(response) == (404, "game_not_found")


def test_games_spread_evenly_over_the_masters(api, store):
    before = [master("DBSIZE") for master in store.masters]
    for _ in range(600):
        api.deal()
    gained = [master("DBSIZE") - had for master, had in zip(store.masters, before, strict=True)]
    assert gained == pytest.approx([600 / len(gained)] * len(gained), abs=70)  # 6 deviations


def test_scripts_are_sent_again_after_a_flush(api, store):
    game = api.deal()
    api.turn(game)
    for master in store.masters:
        master("SCRIPT", "FLUSH")
    assert api.turn(game).json["version"] == 2


def test_a_connection_that_went_stale_in_the_pool_costs_no_request(api, store):
    game = api.deal()
    for master in store.masters:
        master("CLIENT", "KILL", "TYPE", "normal")
    assert api.turn(game).json["version"] == 1


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda record: b"\x02" + record[1:], id="newer"),
        pytest.param(lambda record: record[:60] + b"\xff" + record[61:], id="flipped"),
        pytest.param(lambda record: record[:40], id="cut"),
        pytest.param(lambda record: b"", id="empty"),
        pytest.param(lambda record: {"deck": record}, id="a hash"),
    ],
)
def test_an_unreadable_record_fails_alone_and_is_left_as_it_is(api, store, damage):
    game = api.deal()
    other = api.deal()
    game_key = key(GAME, id_of(game))
    damaged = damage(store.client.getdel(game_key))
    if isinstance(damaged, dict):
        store.client.hset(game_key, mapping=damaged)
    else:
        store.client.set(game_key, damaged)
    before = store.client.dump(game_key)
    for response in (api.get(game), api.turn(game, keyed()), api.undo(game), api.delete(game)):
        assert problem(response) == (500, "internal_error")
        assert "damaged, or was written by a newer release" in response.json["detail"]
    assert store.client.dump(game_key) == before
    assert api.turn(other).status_code == 200


@pytest.mark.parametrize(
    "damage",
    [lambda r: r[:30], lambda r: r[:-1] + b"?", lambda r: b"\xc1" + r, lambda r: b""],
    ids=["cut", "flipped", "garbled", "empty"],
)
def test_a_damaged_creation_receipt_is_a_damaged_record(api, store, damage):
    headers = keyed()
    api.deal(headers)
    receipt = creation_receipt_of(headers)
    damaged = damage(store.client.get(receipt))
    store.client.set(receipt, damaged, ex=60)
    response = api.post("/v1/games", headers=headers)
    assert problem(response) == (500, "internal_error")
    assert "damaged" in response.json["detail"]
    assert store.client.get(receipt) == damaged


def test_a_damaged_move_receipt_fails_its_own_repeat_and_no_other_move(api, store):
    game = api.deal()
    api.turn(game, keyed("damaged"))
    receipts = key(RECEIPTS, id_of(game))
    store.client.hset(receipts, store.client.hkeys(receipts)[0], b"cut"[:2])
    assert "damaged" in api.turn(game, keyed("damaged")).json["detail"]
    answers = [(api.turn if n % 2 else api.undo)(game, keyed()) for n in range(66)]
    assert {answer.status_code for answer in answers} == {200}


def test_a_full_store_refuses_new_games_and_plays_on(api, store):
    player = api.sign_up()
    game = api.deal(player, mode="winnable")
    unwanted = api.deal()
    try:
        for master in store.masters:
            master("CONFIG", "SET", "maxmemory", 1)
        for response in (api.post("/v1/games"), api.post("/v1/players"), api.get("/readyz")):
            assert problem(response) == (503, "store_unavailable")
            assert response.headers["Retry-After"] == "1"
        assert api.turn(game, keyed(), count=52).json["status"] == "won"
        assert api.record(player)["winnable"]["played"] == 1
        assert api.undo(game).status_code == api.get(f"{game}/hint").status_code == 200
        assert api.delete(unwanted).status_code == 204
    finally:
        for master in store.masters:
            master("CONFIG", "SET", "maxmemory", 0)
    assert api.get("/readyz").status_code == 200
