"""What real HTTP clients meet when a fault strikes gunicorn's own socket."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support import program, until
from tests.support.api import keyed
from tests.support.served import run

FETCH = """
const met = await fetch(process.argv[1], { method: "POST" }).then(
  (answer) => answer.text().then(() => answer.status, () => "cut"), (error) => error.cause.code);
console.log(String(met));
"""


def with_curl(url):
    result = run(program("curl", "apt-get install curl"), "-sX", "POST", "-w", "%{http_code}", url)
    return f"exit {result.returncode}" if result.returncode else result.stdout[-3:]


def with_requests(url):
    try:
        return str(requests.post(url).status_code)
    except requests.RequestException as error:
        return type(error).__name__


def with_node(url):
    node = program("node", "apt-get install nodejs")
    return run(node, "--input-type=module", "-e", FETCH, url).stdout.strip()


@pytest.mark.parametrize(
    ("client", "reset", "cut"),
    [
        (with_curl, "exit 56", "exit 18"),
        (with_requests, "ConnectionError", "ChunkedEncodingError"),
        (with_node, "ECONNRESET", "cut"),
    ],
)
def test_what_each_client_meets(served, client, reset, cut):
    for fault, met, applied, status in [
        ("drop-request", reset, 0, None),
        ("drop-reply", reset, 1, None),
        ("cut-reply", cut, 1, 200),
        ("bad-gateway", "502", 0, 502),
    ]:
        game = served.deal()
        scenario = served.scenario(faults=[{"fault": fault}])
        assert client(f"{scenario.url}{game}/turn") == met
        assert served.get(game).json()["move_count"] == applied
        [sent] = scenario.requests()
        assert sent["fault"] == fault
        assert sent.get("status") == status
    assert [event for event in served.events() if event["event"] == "server"] == []


def test_a_header_breaks_the_socket_too(served):
    with pytest.raises(requests.ConnectionError):
        served.post("/v1/games", headers={"Test-Fault": "drop-reply"})


def test_a_client_that_gives_up_on_a_slow_reply_never_got_it(served):
    scenario = served.scenario(faults=[{"fault": "slow=10000"}])
    turn = f"{scenario.url}{served.deal()}/turn"
    with pytest.raises(requests.Timeout):
        requests.post(turn, headers=keyed(), timeout=0.2)
    until(lambda: any(sent["reply_lost"] for sent in scenario.requests()))
    requests.post(turn, headers=keyed())
    assert [sent.get("status") for sent in scenario.requests()] == [None, 200]
    assert [finding["code"] for finding in scenario.findings()] == ["applied_twice"]


@pytest.mark.parametrize(("second_key", "verdict"), [("another", "doubtful"), ("first", "passed")])
def test_a_second_change_during_a_slow_one_overlaps_unless_it_is_a_retry(
    served, second_key, verdict
):
    scenario = served.scenario(faults=[{"fault": "slow=1500"}])
    turn = f"{scenario.url}{served.deal()}/turn"
    with ThreadPoolExecutor() as pool:
        pool.submit(requests.post, turn, headers=keyed("first"))
        until(scenario.requests)
        requests.post(turn, headers=keyed(second_key))
    checks = {check["code"]: check["verdict"] for check in scenario.report()["checks"]}
    assert checks["changes_overlap"] == verdict
    assert scenario.findings() == []
