"""The `clock-solitaire` command. Most of `runtime` is imported late, since it needs Unix."""

import os
import secrets
import sys
from pathlib import Path

import click

from . import simulate
from .config import BadSettingError, Settings, options_for, read_settings
from .engine.deals import read_seed
from .failures import in_one_line
from .keys import keys
from .runtime.errors import require_unix
from .runtime.signals import exit_on_signals

_BACKUP_SETTINGS = ("data_dir", "redis_url")
_FILE = click.Path(resolve_path=True, readable=False, path_type=Path)


@click.group()
@click.version_option(package_name="clock-solitaire")
def main() -> None:
    """Clock Solitaire over HTTP."""


main.add_command(keys)


@main.command("serve", params=options_for())
def serve_command(**flags: str | None) -> None:
    """Run the service. A flag beats its variable."""
    with in_one_line():
        require_unix()
        settings = read_settings(flags)
        os.environ.pop("WEB_CONCURRENCY", None)  # importing gunicorn fails unless it is a number
        from .runtime.startup import serve

        serve(settings)


@main.command("backup", params=options_for(*_BACKUP_SETTINGS))
@click.argument("file", type=_FILE)
def backup_command(file: Path, **flags: str | None) -> None:
    """Copy the private Redis to FILE, whether or not the service is running."""
    with in_one_line():
        settings = _prepare_for_backups(flags)
        from .runtime.backup import back_up

        folder = back_up(settings, file)
    click.echo(f"Backed up {folder} to {file}.")


@main.command("restore", params=options_for(*_BACKUP_SETTINGS))
@click.argument("file", type=_FILE)
def restore_command(file: Path, **flags: str | None) -> None:
    """Fill an empty data folder from the backup FILE."""
    with in_one_line():
        settings = _prepare_for_backups(flags)
        from .runtime.restore import restore

        folder, kept, expired = restore(settings, file)
    click.echo(f"Restored {_games_and_players(*kept)} from {file} to {folder}.")
    click.echo(f"{_games_and_players(*expired)} had expired.")


def _games_and_players(games: int, players: int) -> str:
    return f"{_counted(games, 'game')} and {_counted(players, 'player')}"


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _prepare_for_backups(flags: dict[str, str | None]) -> Settings:
    settings = read_settings(flags, only=_BACKUP_SETTINGS)
    if settings.redis_url:
        raise BadSettingError(
            "This is for the private Redis, and --redis-url (REDIS_URL) names your own. Use that "
            "server's own tools, such as `redis-cli --rdb FILE` or your host's snapshots."
        )
    require_unix()
    exit_on_signals(status=1)
    return settings


@main.command("simulate")
@click.argument("games", metavar="[N]", type=click.IntRange(min=1), default=16_000)
@click.option("--seed", type=read_seed, metavar="TEXT", help="Makes the run repeatable.")
def simulate_command(games: int, seed: str | None) -> None:
    """Play N shuffles (16,000) and compare them with the odds."""
    seed = seed or secrets.token_hex(12)
    hidden = not sys.stderr.isatty()
    with click.progressbar(range(games), label="Playing", file=sys.stderr, hidden=hidden) as bar:
        lengths = simulate.play(f"{seed}:{number}" for number in bar)
    click.echo(f"{simulate.report(lengths)}\nSeed: {seed}")
