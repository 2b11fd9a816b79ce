"""The service's streak, against the cases that the JavaScript client is held to."""

import json

import pytest

from tests.support import ROOT

CASES = json.loads((ROOT / "openapi/streaks.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_record_has_the_streak_of_each_case(served, case):
    url = served.scenario(now=case["now"]).path
    player = {"Authorization": f"Bearer {served.post('/v1/players').json()['token']}"}
    for date in case["on_time"] + case["begun"] + case["late"]:
        dealt_at = case["now"] if date in case["late"] else f"{date}T00:00:00Z"
        body = {"date": date, "dealt_at": dealt_at}
        game = served.post(f"{url}/v1/daily/games", json=body, headers=player).json()
        if date not in case["begun"]:
            served.post(f"/v1/games/{game['id']}/turn", json={"count": 52})
    asked = served.get(f"{url}/v1/players/me", params={"tz": case["tz"]}, headers=player)
    daily = asked.json()["daily"]
    stakes = {stake["date"]: stake for stake in case["at_stake"]}
    assert daily["current_streak"] == case["current"]
    assert daily["best_streak"] == case["best"]
    assert daily.get("at_stake") == stakes.get(case["records_stake"])
