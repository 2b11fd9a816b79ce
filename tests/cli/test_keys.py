import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from clock_solitaire.cli import main
from tests.support import until
from tests.support.served import COMMAND, Served, run

A_KEY = "clock_" + "0123456789" * 4


@pytest.fixture
def keys(store):
    store.client.delete("apps")
    return lambda *words: CliRunner().invoke(main, ["keys", *words], env={"REDIS_URL": store.url})


def test_keys_are_added_listed_and_revoked(keys):
    assert "no apps" in keys("list").stderr
    first, second = (keys("add", "bot", *more).stdout for more in (["--quota", "5"], []))
    assert re.fullmatch(r"\w{40,}\n", first)
    keys("add", "portal")
    key_line = r"  (\w{8})  added \d{4}-\d\d-\d\d\n"
    pattern = f"bot: 5 a minute\n{key_line * 2}portal: 6000 a minute\n{key_line}"
    portal_id = re.fullmatch(pattern, keys("list").stdout)[3]
    for words in (["revoke", first], ["revoke", second], ["revoke", portal_id]):
        assert keys(*words).exit_code == 0
    keys("quota", "portal", "0")
    assert keys("list").stdout == "bot: 5 a minute\nportal: no limit\n"


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["add"], "APP"),
        (["add", "My Bot"], "APP"),
        (["add", A_KEY], "APP"),
        (["add", "a" * 41], "APP"),
        (["add", "bot", A_KEY], "extra argument"),
        (["add", "bot", "--quota", "many"], "--quota"),
        (["add", "bot", "--redis-url", "localhost"], "--redis-url"),
        (["quota", "nobody", "5"], "no app nobody"),
        (["quota", "bot", "1.5"], "'N'"),
        (["revoke", A_KEY], "KEY_OR_ID"),
        (["remove"], "remove"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it_and_no_key(keys, words, named):
    result = keys(*words)
    [line] = [line for line in result.stderr.splitlines() if not line.startswith("Using the")]
    assert result.exit_code == 1
    assert result.stdout == ""
    assert named in line
    assert A_KEY not in line


def test_keys_reach_the_private_redis_whether_or_not_it_is_being_served(tmp_path):
    def add(app):
        return run(*COMMAND, "keys", "add", app, *flags).stdout.strip()

    def deal(app_key):
        return served.post("/v1/games", headers={"Clock-Key": app_key}).status_code

    flags = ("--data-dir", tmp_path, "--redis-prefix", "clock:")
    with ThreadPoolExecutor(2) as pool:
        before = list(pool.map(add, ["one", "two"]))
    with Served(*flags, "--workers", 1) as served:
        assert [deal(app_key) for app_key in [*before, add("three")]] == [201] * 3
        assert run(*COMMAND, "keys", "revoke", before[0], *flags).returncode == 0
        until(lambda: deal(before[0]) == 401)


def test_a_command_names_its_redis_without_the_password(keys, store):
    assert keys("add", "bot").stderr == f"Using the Redis at redis://{store.masters[0].address}.\n"


def test_a_command_says_when_it_uses_the_private_redis(tmp_path):
    said = run(*COMMAND, "keys", "add", "bot", "--data-dir", tmp_path).stderr
    assert said == f"Using the private Redis in {tmp_path}, as REDIS_URL is not set.\n"
