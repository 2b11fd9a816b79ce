import json
import sys
from pathlib import Path

import pytest

from tests.support.api import METRICS_TOKEN, add_app
from tests.support.contract import DOCUMENT
from tests.support.served import Served, succeed

pytestmark = pytest.mark.needs_tools


def test_no_request_gets_a_5xx_or_an_answer_outside_the_document(store, tmp_path):
    # Test-Fault exists to cause a 5xx, and nearly all values of the other test headers are a
    # 400 that would hide the route behind them. tests/testing/test_headers.py covers them.
    document = json.loads(json.dumps(DOCUMENT))
    for item in document["paths"].values():
        for operation in (value for name, value in item.items() if name != "parameters"):
            kept = [p for p in operation["parameters"] if "/Test" not in p.get("$ref", "")]
            operation["parameters"] = kept

    with Served("--redis-url", store.url, "--rate-limit", 10**9) as served:
        tokens = {
            name: served.post("/v1/players").json()["token"] for name in ("KEPT", "TO_DELETE")
        }
        merge = document["paths"]["/v1/players/me/merge"]["post"]["requestBody"]["content"]
        merge["application/json"]["example"] = served.post("/v1/players").json()
        (tmp_path / "openapi.json").write_text(json.dumps(document))
        app_key = add_app(store.url, "fuzzer", quota=10**9)["Clock-Key"]

        def fuzz(*flags):
            return succeed(
                *(Path(sys.executable).with_name("schemathesis"), "--no-color"),
                *("--config-file", Path(__file__).with_name("schemathesis.toml")),
                *("run", "openapi.json", "--url", served.url, "-H", f"Clock-Key: {app_key}"),
                *flags,
                cwd=tmp_path,
                APP=app_key,
                METRICS=METRICS_TOKEN,
                TO_DELETE=tokens["TO_DELETE"],
            )

        # A user's routes need a run of their own, since they refuse a player's token.
        of_users = "/v1/players/me/tokens"
        fuzz("--include-path", of_users, "-H", "Clock-User: 1", "--phases", "coverage,fuzzing")
        said = fuzz("--exclude-path", of_users, "-H", f"Authorization: Bearer {tokens['KEPT']}")
    print(said)
    assert "✅ Stateful" in said
    reached = {(e["method"], e["route"]) for e in served.events() if e.get("status", 500) < 300}
    for path, item in DOCUMENT["paths"].items():
        route = path.replace("{game_id}", "<game_id>")
        assert {(method.upper(), route) for method in item.keys() - {"parameters"}} <= reached
