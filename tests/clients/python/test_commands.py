import json
import os
import pty
import select
import socket
import subprocess
import sys
import termios

import pytest

import clock_client
from clock_api import ClockClient
from clock_solitaire.testing.contract import FAULTS
from tests.support import DEALS, until
from tests.support.served import environment, run, succeed

pytestmark = pytest.mark.slow
SCRIPT = (sys.executable, clock_client.__file__)
DECK = DEALS[0]["deck"].split()
LINE = " ".join(DECK)


@pytest.fixture
def play(served):
    return lambda *flags, **options: succeed(
        *SCRIPT, "play", "--url", served.url, *flags, **options
    )


@pytest.mark.parametrize("fault", [*FAULTS, "slow=20"])
def test_a_game_is_finished_under_every_fault_with_no_finding(served, fault):
    scenario = served.scenario(ends_on_move=6, faults=[{"fault": fault, "after": 2, "times": 2}])
    command = (*SCRIPT, "play", "--url", scenario.url, "--auto", "--json")
    result = run(*command)
    if fault == "expired":  # which no client can play on from, so it says so and deals again
        assert "game_not_found" in result.stderr
        scenario.update(faults=None)
        result = run(*command)
    assert json.loads(result.stdout)["move_count"] == 6
    assert fault in [sent.get("fault") for sent in scenario.requests()]
    assert scenario.findings() == []


def test_keys_draw_the_clock_and_the_game_can_be_resumed(play):
    screen = play("--seed", "clock", input="ut tuhq", COLUMNS=80)
    for words in ("Hour 12", "Centre", "T♥", "Moves 2", "Turn the top card of hour 4"):
        assert words in screen
    resumed = json.loads(play("--game", screen.split()[-1], "--auto", "--json"))
    assert resumed["status"] == "lost"
    assert resumed["move_count"] == 38


def test_a_deck_file_either_way_up(play, tmp_path):
    (tmp_path / "deck").write_text(LINE)
    flags = ("--deck", tmp_path / "deck", "--auto", "--json")
    assert json.loads(play(*flags))["deck"] == DECK
    assert json.loads(play(*flags, "--bottom-first"))["deck"] == DECK[::-1]


def test_a_players_games_and_tally_show_in_stats(play, served):
    token = ClockClient(served.url).new_player()
    assert "All 52 cards are face up" in play("--winnable", "--auto", "--token", token)
    assert json.loads(play("--daily", "--auto", "--json", CLOCK_TOKEN=token))["mode"] == "daily"
    tally = succeed(*SCRIPT, "tally", 26, "--url", served.url, "--token", token)
    stats = succeed(*SCRIPT, "stats", "--url", served.url, "--token", token)
    assert "would be 2.0" in tally
    assert f"won {tally.split()[1]} of 26" in stats
    assert "played 1, streak 1" in stats


def test_new_player_is_remembered_for_its_url(play, served, tmp_path):
    def command(*words, url=served.url):
        return run(*SCRIPT, *words, "--url", url, XDG_CONFIG_HOME=tmp_path)

    assert "now count" in command("new-player").stdout
    command("play", "--daily", "--auto", url=f"{served.url}/")
    assert "already" in command("new-player").stderr
    assert "played 1, streak 1" in command("stats").stdout
    assert "new-player" in command("stats", url=served.scenario().url).stderr


def test_its_own_json_is_a_deck_file(play, tmp_path):
    games = (play("--seed", seed, "--auto", "--json") for seed in ("9", "clock"))
    (tmp_path / "games").write_text("".join(games))
    again = play("--deck", tmp_path / "games", "--deck-number", 2, "--auto", "--json")
    assert json.loads(again)["deck"] == DECK


def test_a_small_terminal_shows_all_and_rides_out_an_outage(served):
    def shows(words):
        nonlocal screen
        while words not in screen:
            assert select.select([terminal], [], [], 30)[0], screen
            screen += os.read(terminal, 65536).decode(errors="ignore")

    scenario = served.scenario()
    (terminal, its_end) = pty.openpty()
    screen = ""
    command = [*SCRIPT, "play", "--url", scenario.url, "--seed", "clock"]
    small = environment(COLUMNS=50, LINES=18, TERM="xterm")
    with subprocess.Popen(
        command, stdin=its_end, stdout=its_end, stderr=its_end, env=small
    ) as game:
        try:
            shows("q quit")
            until(lambda: not termios.tcgetattr(terminal)[3] & termios.ICANON)
            os.write(terminal, b"\x1bOQ\x1b[H\x1b[15~g0")  # F2, Home and F5 do nothing
            shows("Right!")
            scenario.update(faults=[{"fault": "drop-request", "times": 6}])
            os.write(terminal, b"t")
            shows("Trying again")
            shows("Try that key again")
            os.write(terminal, b"togq")
            shows("Guessed 1 of 2")
            os.write(terminal, b"nq")
            assert game.wait(30) == 0
        finally:
            game.kill()
    shows(f"Resume with --url {scenario.url} --game")
    assert all(words in screen for words in ("Classic shuffle", "Win 8.0%", "12 8%"))
    assert [sent["operation"] for sent in scenario.requests()].count("createGame") == 2


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (f"title\n{LINE.replace('AS', 'A5')}", "line 2: 'A5' is not a card"),
        (f"{LINE}\n{LINE}", "--deck-number"),
        (f"{LINE[:8]}\n\x1b[2Jthe end", "line 2"),
        ("", "found 0 cards"),
        (LINE.replace("2S", "AS"), "Repeated: AS. Missing: 2S."),
        (None, "No such file"),
    ],
    ids=range(6),
)
def test_a_bad_deck_gets_one_line(served, tmp_path, saved, words):
    if saved is not None:
        (tmp_path / "deck").write_text(saved)
    result = run(*SCRIPT, "play", "--url", served.url, "--deck", tmp_path / "deck")
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert result.stdout == ""
    assert line.isprintable()
    assert words in line


def test_a_server_that_is_down_gets_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(*SCRIPT, "play", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}")
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith("No answer from")


def test_an_app_plays_for_its_users_and_shares_their_games(served):
    client = ClockClient(served.url, app_key="test_python")
    game = client.new_daily(user=1, key=1)
    assert client.turn(game["id"], 52, key=2) == client.turn(game["id"], 52, key=2)
    assert [client.stats(user=user)["daily"]["played"] for user in (1, 2)] == [1, 0]
    shared = client.share(game)
    assert shared["picture"].startswith(f"{served.url}/pictures/")


@pytest.mark.parametrize(
    ("now", "shows_cards"), [("2027-01-06T11:58:00Z", False), ("2027-01-06T12:00:00Z", True)]
)
@pytest.mark.parametrize("is_replay", [False, True])
def test_share_leaves_out_a_dailys_cards_until_its_date_has_ended_everywhere(
    served, now, shows_cards, is_replay
):
    client = ClockClient(served.scenario(now=now).url)
    replay = client.new_game(mode="winnable", seed="daily:2027-01-05")
    game = client.turn(replay if is_replay else client.new_daily("2027-01-05"), count=52)
    shared = client.share(game)
    printed = succeed(*SCRIPT, "share", game["id"], "--url", client.url)
    assert shared["text"] in printed
    assert shared["replay"] in printed
    assert (shared["board"] in printed) == shows_cards
    assert (shared["picture"] in printed) == shows_cards
