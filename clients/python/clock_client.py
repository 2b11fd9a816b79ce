#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["httpx2", "rich"]
# ///
"""Clock Solitaire in the terminal. The package clock_api makes the requests."""

import argparse
import json
import math
import os
import re
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.live import Live
from rich.progress import track

from clock_api import DEFAULT_URL, ClockClient, ClockError, Game, Odds
from clock_decks import MOST_BYTES, read_deck
from clock_terminal import draw, read_keys

_PILE_KEYS = {key: pile for pile, key in enumerate("1234567890jqk", 1)} | {"a": 1, "t": 10}
_WHICH_PILE = "Which pile? 1 to 9, 0 for ten, j, q or k"


class _Session:
    """A game on the screen, and what each key does to it."""

    def __init__(self, client: ClockClient, game: Game, screen: Live) -> None:
        self.client = client
        self.game = game
        self.screen = screen
        self.guessing = False
        self.shows_odds = False

    def show(self, note: str = "") -> None:
        odds = None
        if self.shows_odds and self.game["status"] == "playing":
            with suppress(ClockError):  # the move that met the trouble has reported it
                odds = self.client.odds(self.game)
        self.say(note, odds)

    def say(self, note: str, odds: Odds | None = None) -> None:
        self.screen.update(draw(self.game, note, odds, self.screen.console.size), refresh=True)

    def keys_to_the_end(self) -> Iterator[str]:
        while self.game["status"] == "playing":
            yield "t"

    def press(self, key: str) -> str:
        """Returns a note for the player. Raises ClockError if the game cannot go on."""
        try:
            return self._act(key)
        except ClockError as error:
            if error.code == "version_mismatch":
                self.game = error.problem["game"]
                return "The game had moved on. You are now up to date."
            if error.code in ("game_over", "nothing_to_undo"):
                return error.problem["title"]
            raise

    def _act(self, key: str) -> str:
        was_guessing = self.guessing
        self.guessing = key == "g" and not self.guessing
        if was_guessing and key in _PILE_KEYS:
            self.game = self.client.turn(self.game, guess=_PILE_KEYS[key])
            right = self.game["last_move"]["to_pile"] == _PILE_KEYS[key]
            verdict = "Right!" if right else "Not this time."
            return self.game.get("message", verdict)
        if key in (" ", "t", "\n", "\r"):
            self.game = self.client.turn(self.game)
        elif key == "u":
            self.game = self.client.undo(self.game)
        elif key == "n":
            is_classic = self.game["mode"] == "random"
            self.game = self.client.new_game(mode="random" if is_classic else "winnable")
        elif key == "o":
            self.shows_odds = not self.shows_odds
        elif key == "h":
            return self.client.hint(self.game)["message"]
        return _WHICH_PILE if self.guessing else ""


def play(client: ClockClient, options: argparse.Namespace) -> None:
    game = _first_game(client, options)
    at_keyboard = sys.stdin.isatty() and not options.auto
    # With --json, standard output is kept for the result.
    console = Console(stderr=options.json, quiet=options.json and not at_keyboard)
    session = _Session(client, game, Live(console=console, auto_refresh=False))
    client.on_retry = lambda error: session.say(_waiting_note(error))
    keys = session.keys_to_the_end() if options.auto else read_keys()
    try:
        with session.screen:
            session.show()
            for key in map(str.lower, keys):
                if key == "q" and not session.guessing:
                    break
                try:
                    session.show(session.press(key))
                except ClockError as error:
                    if not (at_keyboard and error.retryable):
                        raise
                    session.say("The service is out of reach. Try that key again.")
    finally:
        if session.game["status"] == "playing":
            resume = f"\nResume with --url {shlex.quote(client.url)} --game {session.game['id']}"
            console.print(resume, markup=False, highlight=False, soft_wrap=True)
    if options.json:
        print(json.dumps(session.game))


def _first_game(client: ClockClient, options: argparse.Namespace) -> Game:
    if options.game is not None:
        return client.game(options.game)
    if options.daily:
        return client.new_daily(date=time.strftime("%Y-%m-%d"))
    if options.deck:
        try:
            with options.deck.open("rb") as file:
                deck = read_deck(file.read(MOST_BYTES + 1), vars(options).get("deck_number"))
        except (OSError, ValueError) as error:
            sys.exit(_one_line(f"{options.deck}: {getattr(error, 'strerror', error)}"))
        return client.new_game(deck=deck[::-1] if options.bottom_first else deck)
    return client.new_game(mode="winnable" if options.winnable else "random", seed=options.seed)


def tally(client: ClockClient, options: argparse.Namespace) -> None:
    games = options.games
    quiet = not sys.stderr.isatty()
    rounds = track(range(games), "Playing", console=Console(stderr=True), disable=quiet)
    won = sum(client.turn(client.new_game(), count=52)["status"] == "won" for _ in rounds)
    deviation = math.sqrt(games * 12) / 13
    print(f"Won {won} of {games} ({won / games:.1%}).")
    print(f"1 in 13 (7.7%) would be {games / 13:.1f}, give or take {deviation:.1f}.")


def share(client: ClockClient, options: argparse.Namespace) -> None:
    shared = client.share(options.game)
    print(shared["text"], end="\n\n")
    if not _is_open_daily(client.game(options.game), options.url):
        print(shared["board"], f"Picture: {shared['picture']}", sep="\n\n")
    if "replay" in shared:
        print(f"Play it: {shared['replay']}")


def _is_open_daily(game: Game, url: str) -> bool:
    """Whether the game has the cards of a daily whose date has not yet ended everywhere."""
    seed = game.get("seed", "")
    date = seed.removeprefix("daily:") if seed.startswith("daily:") else game.get("date")
    return date is not None and date >= ClockClient(url).daily(tz="-12:00")["date"]


def new_player(client: ClockClient, options: argparse.Namespace) -> None:
    file = _token_file(options.url)
    if file.exists():
        sys.exit(f"You have a player there already. To start again, first move {file} away.")
    token = client.new_player()
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(token)
    except OSError as error:
        sys.exit(f"Cannot write {file}: {error.strerror}. Play with --token {token} instead.")
    print(f"Your games at {client.url} now count. Your token is in {file}.")


def _token_file(url: str) -> Path:
    folder = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder, "clock-solitaire", quote(url.rstrip("/"), safe=""))


def stats(client: ClockClient, options: argparse.Namespace) -> None:
    if not options.token:
        sys.exit("Run new-player first, or give --token: the code on the web page.")
    record = client.stats(time.strftime("%z"))
    print(
        "Classic   won {random[won]} of {random[played]}; 1 in 13 would be "
        "{random[expected_wins]:.1f}\n"
        "          losing run {random[current_losing_run]}, longest {random[longest_losing_run]}\n"
        "Winnable  played {winnable[played]}\n"
        "Daily     played {daily[played]}, streak {daily[current_streak]}, "
        "best {daily[best_streak]}\n"
        "Guesses   {guesses[correct]} right of {guesses[made]}".format(**record)
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--url", default=DEFAULT_URL, help="the service (%(default)s)")
    common.add_argument(
        "--token", default=os.environ.get("CLOCK_TOKEN"), help="play as this player (CLOCK_TOKEN)"
    )
    add_command = parser.add_subparsers(required=True, metavar="COMMAND").add_parser

    command = add_command("play", parents=[common], help="play a game")
    command.set_defaults(run=play)
    deal = command.add_mutually_exclusive_group()
    deal.add_argument("--daily", action="store_true", help="today's daily")
    deal.add_argument("--winnable", action="store_true", help="a deal that is won")
    deal.add_argument("--game", metavar="ID", help="resume a game")
    deal.add_argument("--deck", metavar="FILE", type=Path, help="52 cards in dealing order")
    command.add_argument("--deck-number", metavar="N", type=int, help="which of FILE's decks")
    command.add_argument("--seed", help="any text; the same seed gives the same deal")
    command.add_argument(
        "--bottom-first", action="store_true", help="last-dealt card first in FILE"
    )
    command.add_argument("--auto", action="store_true", help="play to the end")
    command.add_argument("--json", action="store_true", help="print only the final game")

    command = add_command("tally", parents=[common], help="play N deals, and compare with 1 in 13")
    command.set_defaults(run=tally)
    command.add_argument("games", metavar="N", type=int)
    command = add_command("share", parents=[common], help="print a game to paste into a chat")
    command.set_defaults(run=share)
    command.add_argument("game", metavar="ID")
    add_command("stats", parents=[common], help="show a player's record").set_defaults(run=stats)

    command = add_command("new-player", parents=[common], help="keep a record from now on")
    command.set_defaults(run=new_player)

    options = parser.parse_args()
    if not options.token and options.run is not new_player:
        with suppress(OSError):
            options.token = _token_file(options.url).read_text(errors="replace").strip()
    if options.token and not re.fullmatch("[!-~]+", options.token):
        sys.exit("--token has a space or a stray character in it. Copy it again.")
    if options.run is tally and options.games < 1:
        sys.exit("N must be 1 or more.")
    if options.run is play and (options.bottom_first or options.deck_number) and not options.deck:
        sys.exit("--bottom-first and --deck-number describe a file, so they need --deck.")
    if options.run is play and options.seed and (options.daily or options.game or options.deck):
        sys.exit("--seed cannot go with --daily, --game or --deck, which each fix the deal.")
    return options


def _one_line(text: str) -> str:
    """With nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _waiting_note(error: ClockError) -> str:
    if error.retry_after:
        return f"The service asks for a wait of {error.retry_after:.0f} s."
    return "No answer. Trying again..."


def _mention_wait(error: ClockError) -> None:
    if sys.stderr.isatty() or error.retry_after > 2:
        print(_waiting_note(error), file=sys.stderr)


def main() -> None:
    options = parse_options()
    try:
        client = ClockClient(options.url, options.token, on_retry=_mention_wait)
    except ValueError:
        sys.exit(f"--url must be like {DEFAULT_URL}.")
    try:
        options.run(client, options)
    except ClockError as error:
        file = _token_file(options.url)
        request = f", request {error.request_id}" if error.request_id else ""
        message = f"{error} ({error.code}{request})"
        if error.code == "unauthorized" and file.exists():
            message += f" If the token in {file} is stale, delete it and run new-player."
        sys.exit(_one_line(message))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
