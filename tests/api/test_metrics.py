import pytest

from tests.support.api import METRICS, api_for, problem

FROM_A_PAGE = {"Origin": "https://example.com"}


def test_with_no_token_set_the_metrics_are_off(store):
    answer = api_for(store.url, metrics_token=None).get("/metrics", headers=METRICS)
    assert problem(answer) == (404, "not_found")
    assert "--metrics-token (CLOCK_METRICS_TOKEN)" in answer.json["detail"]


@pytest.mark.parametrize("sent", [None, "Bearer wrong", "Bearer é", "Basic YTpi", "nonsense"])
def test_the_metrics_need_their_token(api, sent):
    answer = api.get("/metrics", headers={"Authorization": sent} if sent else {})
    assert problem(answer) == (401, "unauthorized")
    assert "--metrics-token" in answer.json["detail"]


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "/games/metrics", "/games//metrics"])
def test_no_page_on_another_origin_can_read_the_metrics(store, path):
    api = api_for(store.url, base_path="/games")
    answer = api.get(path, headers=METRICS | FROM_A_PAGE)
    preflight = api.options(path, headers=FROM_A_PAGE | {"Access-Control-Request-Method": "GET"})
    names = [*answer.headers.keys(), *preflight.headers.keys()]
    assert answer.status_code == 200
    assert [name for name in names if name.startswith("Access-Control")] == []
