"""What the report says, and the correct habits that it must not blame."""

import re
import sys

import pytest

from clock_solitaire.testing import scenarios
from clock_solitaire.testing.exam import report as judging
from clock_solitaire.testing.exam.report import CHECKS, report
from tests.support.api import keyed, user
from tests.support.scenario import Steered

TOKYO = {"now": "2027-01-05T20:00:00Z", "tz": "Asia/Tokyo"}  # where it is the 6th


def test_with_no_requests_it_names_the_likely_causes(api):
    scenario = Steered(api)
    assert scenario.report()["ok"] is False
    assert "base URL" in scenario.report()["detail"]
    assert '"default": true' in scenario.report()["detail"]
    assert len(scenario.verdicts("untested")) == len(CHECKS)


def test_it_is_not_ok_until_every_rule_has_struck(api):
    scenario = Steered(api, faults=[{"fault": "slow=0", "after": 1, "times": 2}])
    scenario.get("/v1/daily")
    assert scenario.report()["ok"] is False
    assert "slow=0" in scenario.report()["detail"]
    for _ in range(3):
        scenario.get("/v1/daily")
    assert scenario.report()["ok"] is True
    assert scenario.report()["faults"] == [{"fault": "slow=0", "struck": 2}]


def test_a_failure_makes_it_not_ok_and_a_doubt_does_not(api):
    scenario = Steered(api)
    for _ in range(2):
        scenario.post("/v1/players")
    assert scenario.verdicts("doubtful") == {"player_remade"}
    assert scenario.report()["ok"] is True
    assert scenario.findings() == {}
    api.turn(scenario.deal())
    assert scenario.report()["ok"] is False


@pytest.mark.parametrize(
    ("method", "path", "body", "verdict"),
    [
        ("GET", "/v1/daily", None, "failed"),
        ("POST", "/v1/daily/games", {}, "failed"),
        ("POST", "/v1/daily/games", {"resume": True}, "failed"),
        ("GET", "/v1/daily?tz=%2B09:00", None, "passed"),
        ("POST", "/v1/daily/games", {"tz": "Asia/Tokyo"}, "passed"),
        ("POST", "/v1/daily/games", {"date": "2027-01-01"}, "untested"),
        ("GET", "/v1/daily?date=2027-01-01", None, "untested"),
        ("POST", "/v1/daily/games", {"date": "2027-01-06"}, "passed"),
        ("POST", "/v1/daily/games", {"date": "2027-01-05"}, "doubtful"),
    ],
)
def test_todays_daily_must_be_the_devices(api, method, path, body, verdict):
    scenario = Steered(api, **TOKYO)
    scenario.send(method, path, json=body)
    assert "wrong_day" in scenario.verdicts(verdict)


def test_a_date_that_has_not_begun_on_the_device_is_doubtful(api):
    scenario = Steered(api, now="2027-01-06T03:00:00Z", tz="America/Los_Angeles")
    scenario.get("/v1/daily?tz=America/Los_Angeles")
    scenario.post("/v1/daily/games", json={"date": "2027-01-06"})
    assert "wrong_day" in scenario.verdicts("doubtful")


@pytest.mark.parametrize("tz", ["Asia/Tokyo", "America/Los_Angeles", "Europe/London"])
def test_while_the_dates_agree_it_is_untested_and_gives_a_time_that_tests_it(api, tz):
    scenario = Steered(api, now="2027-01-05T12:00:00Z", tz=tz)
    scenario.get("/v1/daily")
    [check] = [check for check in scenario.report()["checks"] if check["code"] == "wrong_day"]
    assert check["verdict"] == "untested"
    scenario.update(now=re.search(r"\S+Z", check["detail"])[0])
    scenario.get("/v1/daily")
    assert "wrong_day" in scenario.verdicts("failed")


def test_a_failure_is_never_forgotten_and_unjudged_requests_are_not_ok(api, monkeypatch):
    monkeypatch.setattr(scenarios, "MOST_REQUESTS", 3)
    for module in (scenarios, judging):
        monkeypatch.setattr(module, "MOST_JUDGED", 5)
    careful, careless = Steered(api), Steered(api)
    api.turn(careless.deal())
    for _ in range(10):
        careful.get("/v1/daily")
        careless.get("/v1/daily")
    assert careless.findings() == {"unprotected_change": [2]}
    assert [sent["number"] for sent in careful.requests()] == [8, 9, 10]
    assert careful.report()["ok"] is False
    assert "Only the first 5 requests" in careful.report()["detail"]


def test_a_journal_whose_start_an_earlier_release_dropped_is_not_ok(api, monkeypatch):
    monkeypatch.setattr(judging, "MOST_REQUESTS", 3)
    scenario = Steered(api)
    for _ in range(4):
        scenario.get("/v1/daily")
    assert "were not kept" in judging.report(scenario.requests()[1:], rules=[])["detail"]


def test_an_early_retry_with_no_key_is_doubtful_even_if_another_comes_in_time(api, sleep):
    scenario = Steered(api, faults=[{"fault": "rate-limited"}])
    for pause in (0.06, 1, 0):
        scenario.post("/v1/games")
        sleep(pause)
    assert "ignored_retry_after" in scenario.verdicts("doubtful")


def test_a_poll_does_not_prove_that_a_lost_move_was_handled(api):
    scenario = Steered(api, faults=[{"fault": "lost-reply", "operation": "turnCard"}])
    game = scenario.deal()
    for _ in range(2):
        api.get(game)
        api.get(game)
        api.turn(game, keyed())
    assert "applied_twice" in scenario.verdicts("untested")


@pytest.mark.parametrize(
    ("later_versions", "verdict"), [([1], "passed"), ([0], "doubtful"), ([0, 1, 1], "untested")]
)
def test_a_late_read_must_not_replace_a_newer_game_unless_there_are_two_tabs(
    later_versions, verdict
):
    def entry(operation, arrived, ended, **more):
        times = {"number": arrived, "real_time": arrived, "ended_at": ended}
        sent = {"operation": operation, "method": "POST", "path": "/v1/games/a", "status": 200}
        return times | sent | {"applied": False, "reply_lost": False, "replayed": False} | more

    journal = [
        entry("getGame", 1, 4, fault="slow=1200", version_shown=0),
        entry("turnCard", 2, 3, if_match="0", idempotency_key="a", version_shown=1),
    ]
    version = 1
    for number, sent in enumerate(later_versions, 5):
        move = {"if_match": str(sent), "idempotency_key": str(number)}
        journal.append(
            entry("turnCard", number, number, status=200 if sent == version else 412, **move)
        )
        version += sent == version
    checks = {check["code"]: check["verdict"] for check in report(journal, rules=[])["checks"]}
    assert checks["late_answer_kept"] == verdict


def test_a_daily_whose_reply_was_lost_is_judged_too(api):
    scenario = Steered(api, faults=[{"fault": "lost-reply"}], **TOKYO)
    scenario.post("/v1/daily/games")
    assert scenario.findings() == {"wrong_day": [1]}


def test_a_replay_or_a_resumed_game_may_be_yesterdays(api):
    scenario = Steered(api, **TOKYO)
    player = user()
    for _ in ("before midnight", "after it"):
        for key, body in [("first", {}), (None, {"resume": True})]:
            sent = {"headers": player | keyed(key), "json": {"tz": "Asia/Tokyo", **body}}
            assert scenario.post("/v1/daily/games", **sent).json["date"] == "2027-01-06"
        scenario.update(now="2027-01-06T20:00:00Z")
    assert "wrong_day" in scenario.verdicts("passed")


def test_two_users_who_send_the_same_request_are_judged_apart(api):
    scenario = Steered(api, faults=[{"fault": "rate-limited", "times": 0}])
    for name in range(20):
        scenario.post("/v1/daily/games", headers=user(str(name)) | keyed("1"))
        scenario.post("/v1/players", headers={"Clock-Key": "test_bot"})
    assert scenario.findings() == {}
    scenario.post("/v1/daily/games", headers=user("19") | keyed("1"))
    assert scenario.findings() == {"ignored_retry_after": [39, 41]}


@pytest.mark.parametrize("refusals", [1, 2])
def test_another_tabs_request_is_not_taken_for_an_early_retry(api, sleep, refusals):
    scenario = Steered(api, faults=[{"fault": "unavailable", "times": refusals}])
    for pause in (0.5, 0.6, 0.5)[: 1 + refusals]:
        scenario.get("/v1/daily")
        sleep(pause)
    scenario.get("/v1/daily")
    assert scenario.findings() == {}


def test_a_read_that_is_retried_at_once_ignores_retry_after(api):
    scenario = Steered(api, faults=[{"fault": "unavailable"}])
    for _ in range(2):
        scenario.get("/v1/daily")
    assert scenario.findings() == {"ignored_retry_after": [1, 2]}


@pytest.mark.parametrize(("times", "pause", "failed"), [(15, 0, 0), (16, 0, 1), (30, 0.14, 0)])
def test_backoff_is_judged_by_15_in_2_seconds(api, times, pause, failed):
    def entry(number):
        sent = {"number": number, "real_time": number * pause, "method": "GET", "path": "/v1/daily"}
        return sent | {"status": 502, "applied": False, "reply_lost": False, "replayed": False}

    checks = report([entry(number) for number in range(times)], rules=[])["checks"]
    assert [check["code"] for check in checks if check["verdict"] == "failed"] == [
        "no_backoff"
    ] * failed


@pytest.mark.parametrize(
    ("headers", "allowed", "code"),
    [
        ({"Idempotency-Key": "undo"}, 3, "refusal_retried"),
        ({"If-Match": "9"}, 2, "conflict_ignored"),
    ],
)
def test_a_refusal_may_be_met_a_few_times(api, headers, allowed, code):
    scenario = Steered(api)
    game = scenario.deal()
    for _ in range(allowed):
        api.undo(game, headers)
    assert scenario.findings() == {}
    api.undo(game, headers)
    assert list(scenario.findings()) == [code]


def test_an_update_may_be_delivered_three_times(api):
    scenario = Steered(api)
    game = scenario.deal()
    for _ in range(3):
        api.turn(game, keyed("update"))
    assert scenario.findings() == {}
    api.turn(game, keyed("update"))
    assert scenario.findings() == {"key_reused": [2, 3, 4, 5]}


def test_a_player_may_be_replaced_once_it_is_deleted(api):
    scenario = Steered(api)
    for delete in (
        scenario.send,
        lambda method, path, **sent: api.open(path, method=method, **sent),
    ):
        player = {"Authorization": f"Bearer {scenario.post('/v1/players').json['token']}"}
        scenario.get("/v1/players/me", headers=player)
        delete("DELETE", "/v1/players/me", headers=player)
    scenario.get("/v1/players/me", headers=player)
    scenario.post("/v1/players")
    assert "player_remade" in scenario.verdicts("passed")


def test_the_work_grows_in_step_with_the_journal():
    """Counted in lines run, on the journal that has the most lost moves to follow up."""

    def lines_run(length):
        def count(*_):
            nonlocal lines
            lines += 1
            return count

        lost = {"method": "POST", "operation": "turnCard", "applied": True, "reply_lost": True}
        lost |= {"real_time": 0, "retry_at": 1, "replayed": False}
        journal = [
            lost | {"number": n, "path": "/v1/games/a/turn", "body": n, "idempotency_key": str(n)}
            for n in range(length)
        ]
        lines = 0
        sys.settrace(count)
        try:
            report(journal, rules=[])
        finally:
            sys.settrace(None)
        return lines

    assert lines_run(800) < 8.1 * lines_run(100)


def test_the_timeline_leads_with_each_verdict_and_links_to_its_requests(api):
    scenario = Steered(api)
    api.turn(scenario.deal())
    page = api.get(scenario.controls).text
    places = sorted(CHECKS, key=lambda check: page.index(f"> {check.code}<"))
    assert places[0].code == "unprotected_change"
    assert page.index('href="#request-2"') < page.index('id="request-1"')
    assert 'href="/' not in page  # which would lead nowhere from a saved file


def test_with_no_fault_the_checks_of_retries_are_untested(api):
    scenario = Steered(api)
    api.post(f"{scenario.deal()}/turn", headers=keyed("tap"))
    assert {"tap_dropped", "retry_changed"} <= scenario.verdicts("untested")


def test_a_daily_between_a_lost_deal_and_its_retry_excuses_nothing(api):
    scenario = Steered(api, faults=[{"fault": "lost-reply", "operation": "createGame"}])
    player = user()
    for path in ("/v1/games", "/v1/daily/games", "/v1/games"):
        scenario.post(path, headers=player)
    assert "dealt_twice" in scenario.verdicts("doubtful")


def test_a_version_may_fall_after_an_answer_that_was_ahead(api):
    scenario = Steered(api, faults=[{"fault": "overtaken"}])
    game = scenario.path + api.deal(mode="winnable")
    copy = {"move_count": 1, "furthest": 2, "version": 9}
    ahead = api.open(f"{game}/progress", method="PUT", json=copy).json
    assert ahead["furthest"] == 5
    copy = {"move_count": 6, "furthest": 6, "version": ahead["version"] + 1}
    api.open(f"{game}/progress", method="PUT", json=copy)
    assert "progress_fell" in scenario.verdicts("passed")
