import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import DEALS, until
from tests.support.api import api_for, at, id_of, keyed, problem, token_of, user
from tests.support.scenario import Steered
from tests.support.served import succeed


def test_the_whole_service_answers_under_a_scenarios_path(store):
    api = api_for(store.url, base_path="/clock")
    made = api.post("/test/scenarios", base_url="http://10.0.2.2:8000").json
    root = made["path"]
    assert made["url"] == f"http://10.0.2.2:8000{root}"
    assert root[:12] == "/clock/test/"
    game = api.post(f"{root}/v1/games").headers["Location"]
    assert game.startswith(f"{root}/v1/games/")
    assert api.get(api.get(f"{game}/share").json["picture"]).status_code == 200
    assert f'name="clock-api" content="{root}"' in api.get(root).text
    assert api.get(f"{root}/openapi.json").json["servers"][0]["url"] == root
    assert f'"{root}/openapi.json"' in api.get(f"{root}/docs").text
    assert api.get(f"/v1/games/{id_of(game)}").status_code == 200  # it is an ordinary game


def test_its_fields_are_replaced_or_cleared_and_a_header_beats_them(api):
    def played(headers=None):
        game = scenario.post("/v1/games", headers=headers).headers["Location"]
        end = api.turn(game, count=52).json
        return end["created_at"][:15], end["deck"]

    scenario = Steered(api, now="2031-01-05T09:00:00+09:00", seed="clock", ends_on_move=20)
    assert played() == ("2031-01-05T00:0", DEALS[6]["deck"].split())
    headers = at("2001-01-01T00:00:00Z") | {"Test-Ends-On-Move": "4"}
    assert played(headers) == ("2001-01-01T00:0", DEALS[5]["deck"].split())
    scenario.update(now=None, ends_on_move=None)
    today, deck = played()
    assert today[:4] != "2031"
    assert deck == DEALS[0]["deck"].split()


def test_its_clock_runs_on(api):
    scenario = Steered(api, now="2027-01-05T23:59:59.9Z")
    until(lambda: scenario.get("/v1/daily").json["date"] == "2027-01-06")
    assert scenario.requests()[-1]["time"].startswith("2027-01-06T00:00:")


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"faults": [{"fault": "slow=1", "operation": "turn"}]}, "faults.0.operation", "turnCard"),
        ({"faults": [{"fault": "boom"}]}, "faults.0.fault", "drop-reply, cut-reply"),
        ({"faults": [{"operation": "turnCard"}]}, "faults.0.fault", "unavailable"),
        ({"faults": [{"fault": "expired", "every": 0}]}, "faults.0.every", "from 1 to"),
        ({"faults": [{"fault": "expired", "once": True}]}, "faults.0.once", "takes fault, oper"),
        ({"faults": ["expired"]}, "faults.0", "Send an object"),
        ({"faults": {"fault": "expired"}}, "faults", "an array"),
        ({"faults": [{"fault": "expired"}] * 21}, "faults", "at most 20"),
        ({"player": {"played": 2, "won": 3}}, "player.won", "0 to 2"),
        ({"player": {"streak": 1001}}, "player.streak", "0 to 1000"),
        ({"player": {"tz": "Mars"}}, "player.tz", "IANA"),
        ({"now": "2027-01-05"}, "now", "RFC 3339"),
        ({"now": "2027-02-30T00:00:00Z"}, "now", "RFC 3339"),
        ({"faults": [{"fault": "outage=60001"}]}, "faults.0.fault", "0 to 60000"),
        ({"default": "yes"}, "default", "true or false"),
        ({"fault": "expired"}, "fault", "takes now, seed"),
    ],
    ids=range(16),
)
def test_a_mistake_is_named_with_the_choices(api, fields, field, words):
    for answer in (api.post("/test/scenarios", json=fields), Steered(api).update(**fields)):
        assert problem(answer) == (422, "invalid_request")
        [error] = answer.json["errors"]
        assert error["field"] == field
        assert words in error["detail"]


def test_the_first_rule_that_can_act_strikes_and_the_others_stay_due(api):
    scenario = Steered(api)
    game = scenario.deal(mode="winnable")
    names = ["lost-reply", "overtaken", "unavailable", "expired"]
    scenario.update(faults=[{"fault": name, "operation": None} for name in names])
    answers = [
        scenario.get("/v1/daily"),  # which changes nothing, and names no game
        api.turn(game, {"Test-Fault": "slow=0"}),
        api.turn(game, keyed("a")),
        api.turn(game, keyed("a")),
        api.get(game),
        api.get(game),
    ]
    assert [answer.status_code for answer in answers] == [503, 200, 504, 200, 404, 404]
    struck = [request.get("fault") for request in scenario.requests()[1:]]
    assert struck == ["unavailable", "slow=0", "lost-reply", "overtaken", "expired", None]


def test_a_rule_counts_its_own_operation_and_new_rules_count_from_zero(api):
    rules = [{"fault": "overtaken", "operation": "turnCard", "after": 1}]
    scenario = Steered(api, faults=rules)
    game = scenario.deal(mode="winnable")
    for versions in ([1, 3, 4], [5, 7, 8]):
        api.get(game)
        api.options(game, headers={"Access-Control-Request-Method": "POST"})
        assert [api.turn(game).json["version"] for _ in versions] == versions
        scenario.update(faults=rules)
    assert len(scenario.requests()) == 9


def test_overtaken_waits_for_a_game_in_play(api):
    scenario = Steered(api)
    game = scenario.deal(ends_on_move=4)
    api.turn(game, count=4)
    scenario.update(faults=[{"fault": "overtaken"}])
    assert api.undo(game, count=2).json["move_count"] == 2
    stale = api.turn(game, {"If-Match": "2"})
    assert stale.status_code == 412
    assert stale.json["game"]["move_count"] == 3


def test_the_journal_holds_what_was_sent_within_bounds_and_no_secret(api):
    scenario = Steered(api, now="2027-01-05T09:00:00Z")
    token = scenario.post("/v1/players").json["token"]
    game = scenario.post("/v1/games", headers=user("user-31415")).headers["Location"]
    for _ in range(2):
        api.turn(game, keyed("a") | {"If-Match": '"0"', "Authorization": token}, count=2)
    scenario.get(f"/v1/{'x' * 3000}?token={token}")
    for body in (b"\xff{", b"[" * 300 + b"]" * 300, b" " * 9000, b" " * 20_000):
        api.post(f"{game}/undo", data=body, content_type="application/json")
    journal = scenario.requests()
    assert journal[3].pop("ended_at") > journal[3]["real_time"]
    assert journal[3] | {"real_time": 0, "time": journal[3]["time"][:15]} == {
        "number": 4,
        "time": "2027-01-05T09:0",
        "real_time": 0,
        "operation": "turnCard",
        "method": "POST",
        "path": f"/v1/games/{id_of(game)}/turn",
        "body": {"count": 2},
        "idempotency_key": "a",
        "if_match": '"0"',
        "status": 200,
        "replayed": True,
        "applied": False,
        "reply_lost": False,
        "games_shown": [id_of(game)],
        "version_shown": 1,
        "furthest_shown": 2,
        "move_count_shown": 2,
        "game_over": False,
    }
    assert journal[4]["status"] == 404
    assert journal[5]["status"] == 400
    assert journal[8]["status"] == 413
    assert max(len(str(entry)) for entry in journal) < 2500
    assert [secret for secret in (token, "test_bot", "user-31415") if secret in str(journal)] == []


def test_the_timeline_shows_what_the_client_sent_as_text(api):
    scenario = Steered(api, faults=[{"fault": "lost-reply"}])
    script = "<script>{{7*7}}</script>"
    scenario.post("/v1/games", json={"seed": script}, headers=keyed(script))
    scenario.post(f"/v1/games/{script[:8]}/turn?{script}", data=script, headers={"If-Match": "*"})
    page = api.get(scenario.controls)
    assert "<script" not in page.text
    for shown in ("&lt;script&gt;{{7*7}}", "<mark>lost-reply", "unprotected_change"):
        assert shown in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_while_test_mode_is_off_scenarios_are_refused_and_not_loaded(store):
    api = api_for(store.url, test_mode=False)
    for answer in (api.post("/test/scenarios"), api.get("/test/scenarios/a/app/v1/daily")):
        assert problem(answer) == (403, "test_mode_off")
    code = "import sys, clock_solitaire as c; c.create_app(); print(*sys.modules)"
    loaded = succeed(sys.executable, "-c", code, REDIS_URL=store.url).split()
    assert [name for name in loaded if "e.testing." in name] == ["clock_solitaire.testing.contract"]


def test_a_request_from_before_the_faults_were_replaced_leaves_the_new_rules_alone(
    api, monkeypatch
):
    def replace_faults_then_get(game_id):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as tester:
            tester.submit(scenario.update, faults=[{"fault": "unavailable", "after": 1}])
        return games.load(game_id)

    games = api.application.games
    scenario = Steered(api)
    game = scenario.deal()
    scenario.update(faults=[{"fault": "lost-reply"}])  # which a read takes, and then gives back
    monkeypatch.setattr(games, "load", replace_faults_then_get)
    api.get(game)
    assert [api.get(game).status_code for _ in range(3)] == [200, 503, 200]


def test_an_outage_resets_every_request_until_it_ends(api, sleep):
    scenario = Steered(api, faults=[{"fault": "outage=60000", "operation": "turnCard"}])
    game = scenario.deal()
    for path in (f"{game}/turn", f"{scenario.path}/v1/players"):
        with pytest.raises(ConnectionResetError):
            api.post(path, buffered=True)
        sleep(25)
    assert api.post("/v1/players").status_code == 201  # which is outside the scenario
    sleep(11)
    assert api.turn(game).json["version"] == 1
    assert scenario.report()["faults"] == [{"fault": "outage=60000", "struck": 1}]


def test_new_rules_end_an_outage(api):
    scenario = Steered(api, faults=[{"fault": "outage=60000"}])
    with pytest.raises(ConnectionResetError):
        scenario.get("/v1/daily", buffered=True)
    scenario.update(faults=None)
    assert scenario.get("/v1/daily").status_code == 200


def test_what_is_turned_away_was_not_applied_for_an_earlier_rule(api):
    rules = [{"fault": "lost-reply"}, {"fault": "unavailable", "times": 0}]
    scenario = Steered(api, faults=rules)
    player = api.sign_up()
    game = api.deal(player)
    for path in (game, "/v1/players/me"):
        assert scenario.send("DELETE", path, headers=player).status_code == 503
        assert api.get(path, headers=player).status_code == 200


def test_each_scenarios_app_key_has_users_of_its_own(api):
    first, second = ({"Clock-Key": Steered(api).app_key, "Clock-User": "1"} for _ in range(2))
    assert api.deal_daily(first) != api.deal_daily(second)


def test_a_secret_is_hidden_wherever_it_stands(api, store):
    scenario = Steered(api)
    token = token_of(api.sign_up())
    app_key = f"clock_{'5a' * 20}"
    own_key = {"Clock-Key": scenario.app_key}
    for secret in (token, token.upper(), app_key, scenario.app_key):
        headers = own_key | {"Idempotency-Key": secret, "If-Match": secret}
        scenario.post(f"/v1/games/{secret}/turn?a={secret}", headers=headers, json={secret: secret})
        scenario.post("/v1/games", headers=own_key, data=" " * 2020 + secret)
        assert secret[:26] not in str(scenario.requests())


def test_a_key_that_only_looks_like_a_token_is_kept_with_the_problems_code(api):
    scenario = Steered(api)
    api.undo(scenario.deal(), keyed("5a" * 16))
    assert scenario.requests()[-1]["idempotency_key"] == "5a" * 16
    assert scenario.requests()[-1]["code"] == "nothing_to_undo"
