"""The guide's Prometheus queries and the alert rules, run on a real service's metrics."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support import ROOT, program
from tests.support.api import metric, user
from tests.support.docs import blocks
from tests.support.served import Served, succeed

pytestmark = pytest.mark.needs_tools


def series_over_a_day(metrics):
    """Each counter is 0 for two hours, and then has its present value."""
    for family in text_string_to_metric_families(metrics):
        for sample in family.samples if "games" in family.name else ():
            labels = ",".join(f'{name}="{value}"' for name, value in sample.labels.items())
            yield {"series": f"{sample.name}{{{labels}}}", "values": f"0 0 {sample.value}+0x30"}


def test_the_queries_count_dailies_and_each_apps_use(tmp_path):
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
    run_promtool({"interval": "1h", "input_series": series, "promql_expr_test": checks}, tmp_path)


@pytest.mark.parametrize(
    ("name", "labels", "values", "alert"),
    [
        ("clock_store_up", {}, "1 stale _x8", "ClockServiceDown"),
        ("clock_store_up", {}, "1 0x9", "ClockStoreDown"),
        ("clock_store_errors_total", {"kind": "unavailable"}, "0+1x10", "ClockStoreFailing"),
        ("clock_store_errors_total", {"kind": "unreadable"}, "0x5 1x4", "ClockRecordUnreadable"),
        ("clock_store_unreplicated_changes_total", {}, "0+1x10", "ClockNoReplica"),
        ("clock_store_evicted_keys", {}, "0x5 1x4", "ClockKeysEvicted"),
    ],
)
def test_each_alert_fires_for_its_fault_alone(served, tmp_path, name, labels, values, alert):
    healthy = metric(served.metrics(), name, **labels)
    series = name + "".join(f'{{{label}="{value}"}}' for label, value in labels.items())
    firing = 'count by (alertname) (ALERTS{alertstate="firing"})'
    cases = {f"{healthy}x10": [], values: [{"labels": f'{{alertname="{alert}"}}', "value": 1}]}
    for history, alerts in cases.items():
        check = {"expr": firing, "eval_time": "10m", "exp_samples": alerts}
        histories = {"clock_store_up": "1x10", series: history}
        inputs = [{"series": each, "values": values} for each, values in histories.items()]
        test = {"interval": "1m", "input_series": inputs, "promql_expr_test": [check]}
        run_promtool(test, tmp_path)


def run_promtool(test, folder):
    promtool = program("promtool", install="apt-get install prometheus")
    rules = [str(ROOT / "service/alerts.yml")]
    suite = {"rule_files": rules, "evaluation_interval": test["interval"], "tests": [test]}
    (folder / "test.json").write_text(json.dumps(suite))
    assert "SUCCESS" in succeed(promtool, "test", "rules", folder / "test.json")
