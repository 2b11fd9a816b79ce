"""Redis as hosts set it up: evicting, crowded, behind TLS, and with a limited user."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support import ROOT, program, stores, until
from tests.support.api import add_app, api_for, keyed, problem
from tests.support.docs import add_acl_user
from tests.support.ports import free_port
from tests.support.served import Served, succeed

pytestmark = pytest.mark.slow
MAXMEMORY = 2**24  # Redis's own buffers come and go, and must be a small share of this
EVICTING = (f"maxmemory {MAXMEMORY}", "maxmemory-policy volatile-lru")
LUA = ROOT / "service/clock_solitaire/store/lua"


def fill(redis, share):
    """With other data, in pieces that Redis may evict."""
    for number in range(400):
        if redis("INFO", "memory")["used_memory"] >= share * MAXMEMORY:
            return
        redis("SET", f"other:{number}", "x" * 80_000, "EX", 600)


def outlast_memory_readings():
    """A worker trusts what it read of an evicting Redis's memory for a tenth of a second."""
    time.sleep(0.2)


def test_a_redis_that_would_evict_counts_as_full_from_90_percent(tmp_path):
    with (
        stores.Redis(tmp_path, *EVICTING) as redis,
        Served("--redis-url", redis.url, "--allow-no-aof") as served,
    ):
        [warning] = served.events()
        assert re.search("volatile-lru.*noeviction", warning["message"])
        fill(redis, 0.75)
        game = served.deal()
        fill(redis, 0.92)
        outlast_memory_readings()
        assert served.get("/readyz").status_code == 503
        assert {served.post("/v1/games").status_code for _ in range(8)} == {503}
        assert served.post(f"{game}/turn").ok
        assert redis("INFO", "stats")["evicted_keys"] == 0
        redis("DEL", *redis("KEYS", "other:*"))
        outlast_memory_readings()
        assert {served.post("/v1/games").status_code for _ in range(8)} == {201}


def test_with_allow_eviction_games_are_dealt_and_evictions_are_made_known(tmp_path):
    with (
        stores.Redis(tmp_path, *EVICTING) as redis,
        Served("--redis-url", redis.url, "--allow-eviction", "--rate-limit", 0) as served,
    ):
        fill(redis, 2)
        until(lambda: served.deal() and '"evicted_keys":' in served.log())
        assert served.post("/v1/games").status_code == 201
        assert re.search(r"(?m)^clock_store_evicted_keys [1-9]", served.metrics())


def test_a_burst_fits_in_a_redis_that_takes_few_clients(tmp_path):
    with (
        stores.Redis(tmp_path, "maxclients 4") as redis,
        Served("--redis-url", redis.url) as served,
    ):
        game = served.deal()
        redis("CLIENT", "PAUSE", 200)
        with ThreadPoolExecutor(100) as pool:
            assert {answer.status_code for answer in pool.map(served.get, [game] * 100)} == {200}


def test_a_redis_with_no_room_for_a_client_is_used_as_soon_as_it_has(tmp_path):
    with stores.Redis(tmp_path, "maxclients 1") as redis:
        api = api_for(redis.url)
        assert problem(api.post("/v1/games")) == (503, "store_unavailable")
        redis.client.connection_pool.disconnect()
        until(lambda: api.post("/v1/games").status_code == 201)


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """Makes a server's settings for a TLS port, with a certificate that signs itself."""
    openssl = program("openssl", "apt-get install openssl")
    folder = tmp_path_factory.mktemp("tls")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    succeed(openssl, *request.split(), "-keyout", folder / "key", "-out", folder / "crt")
    files = [
        f"tls-key-file {folder}/key",
        *(f"tls-{n}-file {folder}/crt" for n in ("cert", "ca-cert")),
    ]

    def settings(port):
        return f"tls-port {port}", *files, "tls-auth-clients no", "tls-replication yes"

    return settings, f"ssl_ca_certs={folder}/crt"


@pytest.mark.parametrize("kind", ["single", "unverified", "cluster", "sentinel"])
def test_redis_over_tls(tls, tmp_path, kind):
    (settings, trust) = tls
    port = free_port()
    stack = ExitStack()
    in_cluster = ["cluster-enabled yes", "tls-cluster yes", f"cluster-port {free_port()}"]
    more = in_cluster if kind == "cluster" else []
    with stack, stores.Redis(tmp_path, *settings(port), *more, stores.APPEND_ONLY) as redis:
        url = f"rediss://{stores.LOGIN}127.0.0.1:{port}?"
        if kind == "cluster":
            redis("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
            until(lambda: b"cluster_state:ok" in redis("CLUSTER", "INFO"))
            url = url.replace("rediss", "rediss+cluster")
        elif kind == "sentinel":
            watch = (
                f"sentinel monitor games 127.0.0.1 {port} 1",
                f"sentinel auth-pass games {stores.PASSWORD}",
            )
            port = free_port()
            stack.enter_context(stores.Redis(tmp_path, *settings(port), *watch, sentinel=True))
            url = f"rediss+sentinel://{stores.LOGIN}127.0.0.1:{port}/games?"
            url += f"sentinel_password={stores.LOGIN[1:-1]}&"
        if kind != "unverified":
            assert api_for(url).get("/readyz").status_code == 503
        url += "ssl_cert_reqs=none" if kind == "unverified" else f"{trust}&max_connections=1"
        with Served("--workers", 1, REDIS_URL=url) as served:
            assert served.post(f"{served.deal()}/turn").json()["version"] == 1


@pytest.fixture
def least(own_redis):
    """The URL of the user that the docs give."""
    return add_acl_user("docs/configuration.md", own_redis)


def test_the_documented_user_is_enough(least):
    with Served("--redis-url", least, "--redis-prefix", "clock:", "--workers", 1) as served:
        player = add_app(least, "bot", prefix="clock:") | {"Clock-User": "1"}
        game = served.post("/v1/daily/games", headers=player | keyed()).headers["Location"]
        assert served.post(f"{game}/turn", headers=keyed(), json={"count": 52}).ok
        for path in ("/readyz", "/v1/daily", "/v1/players/me", "/v1/players/me/games"):
            assert served.get(path, headers=player).ok


def test_a_user_that_lacks_any_command_is_not_ready(least, own_redis, capsys):
    scripts = "".join(script.read_text() for script in LUA.glob("*.lua"))
    used = {*re.findall(r"call\('(\w+)'", scripts), "MGET", "HMGET", "HSETNX"}
    api = api_for(least, test_mode=False, redis_prefix="clock:")
    for command in used:
        own_redis("ACL", "SETUSER", "clock", f"-{command}")
        assert api.get("/readyz").status_code == 503
        assert f"({command})" in capsys.readouterr().err
        own_redis("ACL", "SETUSER", "clock", f"+{command}")
        own_redis("DEL", "clock:clock-solitaire:ready")
        assert api.get("/readyz").status_code == 200
    assert api_for(least, test_mode=False).get("/readyz").status_code == 503  # with no prefix


def test_sentinels_may_need_a_user_name(tmp_path):
    allowed = [f"+sentinel|{each}" for each in ("master", "replicas", "sentinels")]
    allowed.append("+sentinel|get-master-addr-by-name")
    with stores.sentinel(tmp_path, priorities=[]) as group:
        for sentinel in group.sentinels:
            sentinel("ACL", "SETUSER", "asker", "on", ">other", *allowed)
        address = group.url.partition("?")[0]
        api = api_for(f"{address}?sentinel_username=asker&sentinel_password=other")
        assert api.post("/v1/games").status_code == 201
