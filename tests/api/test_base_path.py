import re

import pytest

from tests.support.api import api_for, keyed

BASE = "/games/clock"


@pytest.fixture(scope="module")
def api(store):
    return api_for(store.url, base_path=BASE)


@pytest.mark.parametrize("root", [BASE, ""])
def test_every_path_that_is_given_out_has_the_base_path(api, root):
    game = api.post(f"{root}/v1/daily/games").headers["Location"]
    shared = api.get(f"{game}/share").json
    paths = [game, shared["picture"], shared["replay"]]
    for page in (root or "/", f"{root}/", f"{root}/docs", f"{root}/docs/"):
        paths += re.findall(r'(?:href=|src=|"url": )"(?!\./")([^"]+)', api.get(page).text)
    assert len(paths) > 30
    assert [p for p in paths if not p.startswith(f"{BASE}/") or api.get(p).status_code != 200] == []
    assert api.get(f"{root}/openapi.json").json["servers"][0]["url"] == BASE
    assert f'name="clock-api" content="{BASE}"' in api.get(f"{root}/").text


def test_it_is_one_service_with_or_without_the_base_path(api):
    key = keyed()
    assert api.post(f"{BASE}/v1/games", headers=key).json == api.post("/v1/games", headers=key).json
    assert api.get(f"{BASE}work/v1/daily").status_code == 404


@pytest.mark.parametrize("path", ["//v1/daily", f"{BASE}//v1/daily", f"/{BASE}/v1/daily"])
def test_a_doubled_slash_does_not_let_an_answer_be_cached(api, path):
    answer = api.get("/", environ_overrides={"PATH_INFO": path})
    assert "date" in answer.json
    assert answer.headers["Cache-Control"] == "no-store"
