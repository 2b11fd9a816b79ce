"""The guide's Prometheus queries, run by Prometheus on what a real service counts."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support import program
from tests.support.api import user
from tests.support.docs import blocks
from tests.support.served import Served, succeed

pytestmark = pytest.mark.outside


def series_over_a_day(metrics):
    """Each counter is 0 for two hours, and then has its present value."""
    for family in text_string_to_metric_families(metrics):
        for sample in family.samples if "games" in family.name else ():
            labels = ",".join(f'{name}="{value}"' for name, value in sample.labels.items())
            yield {"series": f"{sample.name}{{{labels}}}", "values": f"0 0 {sample.value}+0x30"}


def test_the_queries_count_dailies_and_each_apps_use(tmp_path):
    promtool = program("promtool", install="apt-get install prometheus")
    with Served("--test-mode", "--workers", 1) as served:
        games = [served.post("/v1/daily/games", headers=user()) for _ in range(3)]
        served.post(f"{games[0].headers['Location']}/turn", json={"count": 52})
        served.post("/v1/games", headers=user())
        series = list(series_over_a_day(served.metrics()))
    [queries] = blocks("docs/integrating.md", "promql")
    answers = [("{}", 3), ("{}", 1), ('{app="test:bot"}', 4)]
    checks = [
        {"expr": f"round({query})", "eval_time": "24h", "exp_samples": [{"labels": by, "value": n}]}
        for query, (by, n) in zip(queries.splitlines(), answers, strict=True)
    ]
    test = {"interval": "1h", "input_series": series, "promql_expr_test": checks}
    (tmp_path / "test.json").write_text(json.dumps({"evaluation_interval": "1h", "tests": [test]}))
    assert "SUCCESS" in succeed(promtool, "test", "rules", tmp_path / "test.json")
