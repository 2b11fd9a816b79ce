import os
import re
import sys

import pytest
from click.testing import CliRunner

from clock_solitaire import create_app
from clock_solitaire.cli import main
from clock_solitaire.config import BadSettingError, read_settings
from tests.support.served import COMMAND, Served, run


def test_simulate_sets_real_shuffles_beside_the_odds():
    output = CliRunner().invoke(main, ["simulate", "--seed", "clock"]).output
    won = re.search(r"Won ([\d,]+) of 16,000: .* 7\.692%", output)[1]
    assert int(won.replace(",", "")) == pytest.approx(16_000 / 13, abs=100)  # 3 deviations
    rows = re.findall(r"(?m)^ +(\d+) +([\d,]+) .*%", output)
    assert [int(length) for length, _ in rows] == list(range(4, 53))
    assert sum(int(count.replace(",", "")) for _, count in rows) == 16_000


def test_simulate_repeats_only_with_a_seed():
    runs = [["--seed", "a"], ["--seed", "a"], [], []]
    assert len({CliRunner().invoke(main, ["simulate", "50", *run]).output for run in runs}) == 3


def test_simulate_refuses_a_seed_that_is_not_utf_8():
    result = CliRunner().invoke(main, ["simulate", "5", "--seed", os.fsdecode(b"caf\xe9")])
    assert result.exit_code == 2
    assert "Send it in UTF-8" in result.stderr


def test_a_flag_beats_its_variable(monkeypatch):
    monkeypatch.setenv("PORT", "not read")
    monkeypatch.setenv("CLOCK_GAME_TTL", "60")
    monkeypatch.setenv("CLOCK_RATE_LIMIT", "")
    settings = read_settings({"port": "9000", "cors_origins": "https://A.example/, app://b"})
    assert settings.port == 9000
    assert settings.game_ttl == 60
    assert settings.rate_limit == 120
    assert settings.cors_origins == {"https://a.example", "app://b"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("--port", "70000"),
        ("PORT", "http"),
        ("--workers", "0"),
        ("--host", "a b"),
        ("--game-ttl", "1.5"),
        ("--cors-origins", "example.com"),
        ("--base-path", "/a b"),
        ("--base-path", "/a/../b"),
        ("--base-path", "https://example.com/clock"),
        ("CLOCK_BASE_PATH", "/v1/clock"),
        ("--redis-prefix", "{clock}"),
        ("CLOCK_RATE_LIMIT", "-1"),
        ("CLOCK_TEST_MODE", "maybe\n\x1b[0m"),
        ("REDIS_URL", "http://:hunter2@localhost"),
        ("REDIS_URL", "redis://:hunter2/x@localhost"),
        ("REDIS_URL", "redis://:hunter2@localhost?colour=red"),
        ("--redis-url", "redis+cluster://:hunter2@"),
        ("--redis-url", "redis+cluster://host?ssl_cert_reqs=none"),
        ("--frame-ancestors", "https://a.example; script-src *"),
        ("--keep-alive", "0"),
        ("--redis-url", "redis+sentinel://:hunter2@localhost:1"),
    ],
)
def test_a_bad_value_stops_the_start_with_one_line(name, value):
    flags, variables = ([name, value], {}) if name.startswith("--") else ([], {name: value})
    result = CliRunner().invoke(main, ["serve", *flags], env=variables)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert line.startswith(f"Error: {name} must be")
    assert "hunter2" not in line


@pytest.mark.parametrize("password", ["ab/cd+ef=", "57#Wc", "57?Wc", "a[b]c"])
@pytest.mark.parametrize("url", ["redis://:{}@host", "rediss+cluster://user:{}@host:1,host:2"])
def test_a_password_that_breaks_its_url_is_neither_dialled_nor_shown(url, password):
    result = CliRunner().invoke(main, ["serve"], env={"REDIS_URL": url.format(password)})
    [line] = result.stderr.splitlines()
    assert "Percent-encode the password" in line
    assert password[:2] not in line


@pytest.mark.parametrize(
    "url",
    [
        "redis://:a@b@[::1]:1",
        "redis://host?password=a@b",
        "unix:///run/user@1/redis.sock",
        "redis+cluster://host?max_connections=2",
        "rediss+sentinel://host/games?max_connections=2&ssl_cert_reqs=none",
    ],
)
def test_an_unusual_url_is_taken(url):
    assert read_settings({"redis_url": url}).redis_url == url


def test_the_factory_needs_a_url_and_starts_nothing(monkeypatch, store):
    monkeypatch.delenv("REDIS_URL", raising=False)
    with pytest.raises(BadSettingError, match="Set REDIS_URL"):
        create_app()
    monkeypatch.setenv("REDIS_URL", store.url)
    assert create_app().test_client().get("/readyz").status_code == 200


@pytest.mark.parametrize("blank", ["", " "])
def test_an_empty_variable_is_unset(store, blank):
    with Served("--redis-url", store.url, WEB_CONCURRENCY=blank) as served:
        assert served.get("/readyz").ok


def test_a_word_for_the_number_of_workers_gets_one_line():
    result = run(*COMMAND, "serve", WEB_CONCURRENCY="auto")
    [line] = result.stderr.splitlines()
    assert line == "Error: WEB_CONCURRENCY must be a whole number from 1 to 256, not 'auto'."


# As far as it can be imitated: the name of the platform, and the modules that it lacks.
ON_WINDOWS = """
import sys
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
from clock_solitaire.cli import main
sys.platform = "win32"
main()
"""


@pytest.mark.parametrize("words", ["serve", "keys list", "backup file", "restore file"])
def test_windows_gets_one_line_with_the_cure(words):
    result = run(sys.executable, "-c", ON_WINDOWS, *words.split())
    [line] = result.stderr.splitlines()
    assert "WSL" in line
