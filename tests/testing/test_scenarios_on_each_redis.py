"""A scenario's counts live in Redis, so they are exact wherever a request is served."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from clock_solitaire.store.names import key
from clock_solitaire.testing import scenarios
from tests.support.api import api_for, problem
from tests.support.scenario import Steered

pytestmark = pytest.mark.each_redis

DAY = 24 * 60 * 60


def test_twenty_at_once_each_count_exactly(api, store):
    workers = [api.application, api_for(store.url).application]
    made = [
        Steered(api, faults=[{"fault": "unavailable", "after": n % 3, "every": 2, "times": n % 5}])
        for n in range(20)
    ]
    calls = [(workers[n % 2], each.path) for each in made for n in range(12)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda call: call[0].test_client().get(f"{call[1]}/v1/daily"), calls))
    for n, each in enumerate(made):
        journal = each.requests()
        assert [request["number"] for request in journal] == list(range(1, 13))
        struck = [request["number"] for request in journal if request["status"] == 503]
        assert struck == list(range(n % 3 + 1, 13, 2))[: n % 5 or None]


def test_it_keeps_its_latest_requests_for_a_day_after_its_last_use(api, store, monkeypatch):
    monkeypatch.setattr(scenarios, "MOST_REQUESTS", 3)
    scenario = Steered(api)
    names = [key(pattern, scenario.id) for pattern in ("s:{%s}%s", "j:{%s}%s")]
    deal = partial(scenario.post, "/v1/games")
    page = partial(scenario.get, "/")
    for use in [deal] * 4 + [page, scenario.update, scenario.findings]:
        use()
        assert min(map(store.client.ttl, names)) > DAY - 100
        for name in names:
            store.client.expire(name, 100)
    assert [request["number"] for request in scenario.requests()] == [2, 3, 4]

    assert api.delete(scenario.controls).status_code == 204
    assert not store.client.exists(*names)
    for gone in (deal(), page(), api.get(f"{scenario.controls}/requests"), scenario.update()):
        assert problem(gone) == (404, "not_found")


def test_the_latest_default_takes_the_bare_services_requests(api):
    def length():
        return api.turn(api.deal({"Test-Seed": "clock"}), count=52).json["move_count"]

    first, second = (Steered(api, default=True, ends_on_move=moves) for moves in (4, 5))
    other = Steered(api, ends_on_move=6)
    assert length() == 5
    assert len(second.requests()) == 2
    assert first.requests() == []
    assert other.requests() == []
    api.delete(second.controls)
    assert length() == 4
    first.update(default=None)
    assert length() == 38


def test_a_player_starts_with_a_past_that_play_adds_to(api):
    past = {"streak": 70, "played": 26, "won": 3, "tz": "Asia/Tokyo"}
    scenario = Steered(api, now="2027-01-05T15:00:00Z", ends_on_move=4, player=past)
    player = {"Authorization": f"Bearer {scenario.post('/v1/players').json['token']}"}

    def record():
        answer = scenario.get("/v1/players/me?tz=Asia/Tokyo", headers=player).json
        daily = answer["daily"]
        random = answer["random"]
        return daily["current_streak"], daily["finished_dates"][0], random["played"], random["won"]

    assert record() == (70, "2027-01-05", 26, 3)
    for route, body in [("/v1/daily/games", {"tz": "Asia/Tokyo"}), ("/v1/games", {})]:
        api.turn(scenario.post(route, headers=player, json=body).headers["Location"], count=52)
    assert record() == (71, "2027-01-06", 27, 3)
