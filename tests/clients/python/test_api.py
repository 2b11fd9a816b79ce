import pickle
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from clock_api import ClockClient, ClockError
from tests.support.served import succeed

SLOW_TURNS = {"fault": "slow=200", "operation": "turnCard", "times": 0}


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def test_every_route_can_be_called_with_a_game_or_its_id(served):
    client = ClockClient(served.url, ClockClient(served.url).new_player())
    game = client.new_daily(tz="+05:30", upcoming=True)
    assert client.daily(tz="+05:30")["game_id"] == game["id"]
    guesses = [move["to_pile"] for move in game["upcoming"][:3]]
    turned = client.turn(game["id"], 3, guess_each=guesses, took_ms=900, key="mine")
    assert client.turn(game, 3, guess_each=guesses, took_ms=900, key="mine") == turned
    assert turned["guesses"]["correct"] == 3
    assert client.undo(game["id"], took_ms=1)["elapsed_ms"] == 901
    assert len(client.moves(game["id"], upcoming=True)["upcoming"]) == 50
    assert client.odds(game)["win"] == 1
    assert [listed["id"] for listed in client.games()] == [game["id"]]
    with pytest.raises(ClockError, match="not at the version"):
        client.delete_game(game)
    assert client.delete_game(game["id"]) is None
    assert client.games() == []
    assert client.delete_player() is None


def test_errors_carry_their_code_and_only_retryable_ones_are_retried(served, waits):
    client = ClockClient(served.url, attempts=3)
    game = client.new_game()
    client.turn(game)
    with pytest.raises(ClockError) as stale:
        client.turn(game)
    copy = pickle.loads(pickle.dumps(stale.value))
    assert copy.code == "version_mismatch"
    assert copy.request_id in served.log()
    assert copy.problem["game"]["version"] == 1
    assert waits == []
    client.headers["Test-Fault"] = "slow=2000"
    client.timeout = 0.05
    with pytest.raises(ClockError) as late:
        client.game(game["id"])
    assert late.value.code == "no_answer"
    assert len(waits) == 2


def test_a_whole_game_with_every_reply_dropped(served, waits):
    client = ClockClient(served.scenario(faults=[{"fault": "drop-reply", "times": 0}]).url)
    game = client.undo(client.turn(client.new_game(mode="winnable")))
    for move in range(1, 53):
        game = client.turn(game)
        assert game["move_count"] == move
    assert game["status"] == "won"
    assert game["version"] == 54
    assert len(waits) == 55


def test_a_netrc_login_is_not_sent(served, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    token = ClockClient(served.url).new_player()
    assert ClockClient(served.url).new_game()["version"] == 0
    assert ClockClient(served.url, token).games() == []


@pytest.fixture
def first_answer_is_lost(monkeypatch, waits):
    """For each DELETE, on its way back from the service."""

    def send(pool, request, **options):
        answer = really_send(pool, request, **options)
        if request.method == "DELETE" and request.url not in lost:
            lost.add(request.url)
            raise httpx2.ReadError("lost")
        return answer

    lost = set()
    really_send = httpx2.Client.send
    monkeypatch.setattr(httpx2.Client, "send", send)


def test_a_deletion_whose_first_try_got_through_succeeds(served, first_answer_is_lost):
    client = ClockClient(served.url, ClockClient(served.url).new_player())
    client.delete_game(client.new_game())
    assert client.games() == []
    client.delete_player()
    with pytest.raises(ClockError, match="token"):
        client.games()


def test_deleting_a_game_that_was_never_there_raises(served):
    with pytest.raises(ClockError, match="No game has this id"):
        ClockClient(served.url).delete_game("unknown")


@pytest.mark.parametrize("token", [None, "a-token"])
def test_a_deletion_with_a_wrong_app_key_raises_even_on_a_retry(
    served, first_answer_is_lost, token
):
    client = ClockClient(served.url, token, app_key="wrong")
    with pytest.raises(ClockError, match="Clock-Key"):
        client.delete_player(user=None if token else 1)


def test_yesterdays_daily_is_resumed(served):
    scenario = served.scenario(now="2027-01-05T23:00:00Z")
    client = ClockClient(scenario.url, app_key="test_resuming")
    game = client.new_daily(user=1)
    scenario.update(now="2027-01-06T01:00:00Z")
    assert client.new_daily(user=1, resume=True)["id"] == game["id"]
    assert client.new_daily(user=1)["date"] == "2027-01-06"


def test_results_takes_any_number_of_users(served):
    client = ClockClient(served.url, app_key="test_many")
    date = client.new_daily(user=230)["date"]
    answer = client.results(range(250))
    assert answer["date"] == date
    assert [each["user"] for each in answer["results"]] == list(range(250))
    assert [each["user"] for each in answer["results"] if each["status"] == "playing"] == [230]
    assert client.results([]) == {"date": date, "results": []}
    with pytest.raises(TypeError, match="list of ids"):
        client.results("230")


def test_threads_share_one_client(served):
    def play(user):
        game = client.new_daily(user=user)
        start_together.wait(20)
        client.turn(game, count=user)

    client = ClockClient(served.scenario(faults=[SLOW_TURNS]).url, app_key="test_threads")
    users = range(1, 31)
    start_together = threading.Barrier(len(users))
    with ThreadPoolExecutor(len(users)) as pool:
        list(pool.map(play, users))
    assert [each["move_count"] for each in client.results(users)["results"]] == list(users)


@pytest.mark.parametrize("stray", ["\u200b", "é", "♠"])
def test_a_key_outside_ascii_raises_a_clock_error(served, stray):
    with pytest.raises(ClockError, match="stray character"):
        ClockClient(served.url, app_key=f"test_bot{stray}").new_game()
    with pytest.raises(ClockError) as refused:
        ClockClient(served.url, app_key="test_bot").new_game(key=f"update{stray}")
    assert refused.value.code == "invalid_header"


def test_a_login_in_the_url_is_never_shown(served):
    client = ClockClient(served.url.replace("//", "//bot:p%40ss@"))
    assert client.share(client.new_daily())["picture"].startswith(served.url)


def test_a_games_id_stays_out_of_the_programs_log(served, caplog):
    client = ClockClient(served.url)
    with caplog.at_level("INFO"):
        game = client.turn(client.new_game())
    assert "/turn" in caplog.text
    assert game["id"] not in caplog.text


FORKING = """
import multiprocessing, sys
from clock_api import ClockClient

def seed_of_new_game(seed):
    return client.turn(client.new_game(seed=seed), count=52)["seed"]

client = ClockClient(sys.argv[1], attempts=1)
client.new_game()
seeds = [str(number) for number in range(100)]
with multiprocessing.get_context("fork").Pool(4) as workers:
    assert workers.map(seed_of_new_game, seeds, chunksize=1) == seeds
assert seed_of_new_game("parent") == "parent"
"""


def test_forked_workers_get_their_own_answers(served):
    assert succeed(sys.executable, "-c", FORKING, served.url, timeout=60) == ""


def test_a_client_that_has_been_used_can_be_pickled(served):
    client = ClockClient(served.url, ClockClient(served.url).new_player())
    game = client.new_game()
    copy = pickle.loads(pickle.dumps(client))
    assert copy.games()[0]["id"] == game["id"]


@pytest.mark.parametrize("url", ["localhost:8000", "http://", "http://host:port"])
def test_an_address_that_cannot_work_is_refused_at_once(url):
    with pytest.raises(ValueError, match=r"address|Port"):
        ClockClient(url)


def test_an_app_merges_a_guest_and_gives_its_user_a_token(served):
    app = ClockClient(served.url, app_key="test_accounts")
    guest_token = app.new_player()
    guest = ClockClient(served.url, guest_token)
    guest.turn(guest.new_daily(), count=52)
    assert app.merge(guest_token, user=1)["daily"]["current_streak"] == 1
    phone = ClockClient(served.url, app.user_token(user=1, expires_in=60)["token"])
    assert phone.stats() == app.stats(user=1)
    app.revoke_tokens(user=1)
    with pytest.raises(ClockError, match="revoked"):
        phone.stats()


def test_a_lost_guest_is_restored_and_delivers_progress(served):
    clock = ClockClient(served.url, token=uuid.uuid4().hex)
    with pytest.raises(ClockError) as refused:
        clock.stats()
    assert refused.value.problem["reason"] == "unknown"
    clock.restore_player()
    game = clock.put_progress(
        clock.new_game(mode="winnable"), move_count=52, furthest=52, version=52
    )
    assert clock.find_missing_results([game["seed"], "other"]) == ["other"]
