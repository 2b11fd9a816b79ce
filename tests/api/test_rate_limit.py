import re

import pytest

from clock_solitaire.api.guards import rate_limit
from tests.support.api import api_for, problem


@pytest.fixture
def limited(store):
    store.client.flushall()
    return lambda **settings: api_for(store.url, test_mode=False, **settings)


def test_every_kind_of_creation_shares_one_limit(limited):
    api = limited(rate_limit=3)
    assert api.post("/v1/games", json={"mode": "easy"}).status_code == 422  # not counted
    first = api.post("/v1/games")
    assert first.headers["RateLimit-Policy"] == '"create";q=3;w=60'
    assert re.fullmatch(r'"create";r=2;t=\d+', first.headers["RateLimit"])
    assert api.post("/v1/daily/games").status_code == 201
    assert api.post("/v1/players").status_code == 201
    for route in ("/v1/games", "/v1/daily/games", "/v1/players"):
        refused = api.post(route, headers={"Authorization": "wrong"})
        assert problem(refused) == (429, "rate_limited")
        assert 1 <= int(refused.headers["Retry-After"]) <= 60
        assert refused.headers["RateLimit"] == f'"create";r=0;t={refused.headers["Retry-After"]}'


def test_moves_are_free(limited):
    api = limited(rate_limit=1)
    game = api.deal()
    assert api.post("/v1/games").status_code == 429
    assert api.turn(game).status_code == 200


def test_the_limit_ends_with_its_window(limited, store):
    api = limited(rate_limit=1)
    api.deal()
    assert store.client.expire("l:127.0.0.1", 0)
    assert api.post("/v1/games").status_code == 201


def test_zero_turns_it_off(limited):
    response = limited(rate_limit=0).post("/v1/games")
    assert response.status_code == 201
    assert "RateLimit" not in response.headers


@pytest.mark.parametrize(
    ("hops", "first", "second", "same_client"),
    [
        (0, ("192.0.2.1", ""), ("192.0.2.2", ""), False),
        (0, ("192.0.2.1", "198.51.100.1"), ("192.0.2.1", "198.51.100.2"), True),
        (0, ("2001:db8:0:1::1", ""), ("2001:db8:0:1:ffff::2", ""), True),
        (0, ("2001:db8:0:1::1", ""), ("2001:db8:0:2::1", ""), False),
        (0, ("::ffff:192.0.2.1", ""), ("192.0.2.1", ""), True),
        (0, ("::ffff:192.0.2.1", ""), ("::ffff:192.0.2.2", ""), False),
        (1, ("::1", "198.51.100.1"), ("::1", "198.51.100.2"), False),
        (1, ("::1", "192.0.2.1, 198.51.100.1"), ("::1", "192.0.2.2, 198.51.100.1"), True),
        (1, ("::1", "198.51.100.1:1"), ("::2", "198.51.100.1:2"), True),
        (1, ("::1", "[2001:db8:1::1]:1"), ("::1", "[2001:db8:2::1]:1"), False),
        (1, ("::1", "nonsense"), ("::1", "{more}"), True),
        (2, ("::1", "198.51.100.1, 192.0.2.1"), ("::1", "198.51.100.1, 192.0.2.2"), True),
        (2, ("::1", "198.51.100.1"), ("::1", "198.51.100.2"), True),
    ],
)
def test_who_counts_as_one_client(limited, hops, first, second, same_client):
    api = limited(rate_limit=1, trusted_proxies=hops)
    statuses = [
        api.post(
            "/v1/games", headers={"X-Forwarded-For": chain}, environ_base={"REMOTE_ADDR": peer}
        ).status_code
        for peer, chain in (first, second)
    ]
    assert statuses == [201, 429 if same_client else 201]


@pytest.mark.parametrize(
    ("hops", "peer", "forwarded_for", "warnings"),
    [
        (0, "9.9.9.9", "192.0.2.1", 1),
        (0, "10.0.0.1", None, 1),
        (0, "9.9.9.9", None, 0),
        (1, "10.0.0.1", "192.0.2.1", 0),
    ],
)
def test_the_first_429_behind_an_untrusted_proxy_is_explained(
    limited, capsys, hops, peer, forwarded_for, warnings
):
    rate_limit._warn_of_untrusted_proxy.cache_clear()
    api = limited(rate_limit=1, trusted_proxies=hops)
    headers = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
    for _ in range(3):
        api.post("/v1/games", headers=headers, environ_base={"REMOTE_ADDR": peer})
    assert capsys.readouterr().err.count("Set --trusted-proxies") == warnings


@pytest.mark.parametrize(
    ("hops", "sent", "scheme"),
    [(0, "https", "http"), (1, "https", "https"), (2, "HTTPS, http", "https")],
)
def test_a_trusted_proxy_says_which_scheme_the_visitor_used(limited, hops, sent, scheme):
    page = limited(trusted_proxies=hops).get("/", headers={"X-Forwarded-Proto": sent})
    assert f'"{scheme}://localhost/' in page.text
