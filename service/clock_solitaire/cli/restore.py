"""`clock-solitaire restore`."""

from pathlib import Path

import click

from ..config import options_for
from .backup import BACKUP_FILE, BACKUP_SETTINGS, prepare_for_backups
from .failures import in_one_line


@click.command(params=options_for(*BACKUP_SETTINGS))
@click.argument("file", type=BACKUP_FILE)
def restore(file: Path, **flags: str | None) -> None:
    """Fill an empty data folder from the backup FILE."""
    with in_one_line():
        settings = prepare_for_backups(flags)
        from ..private_redis.data_folder import usual_data_folder
        from ..private_redis.restore import restore_backup

        folder = settings.data_dir or usual_data_folder()
        kept, expired, app_keys = restore_backup(folder, file)
    click.echo(f"Restored {_games_and_players(*kept)} from {file} to {folder}.")
    click.echo(f"{_games_and_players(*expired)} had expired.")
    for key in app_keys:
        click.echo(f"Restored key {key.id} of {key.app}.")
    click.echo("Repeat any revocation of a key, and any deletion of a user, made since the backup.")


def _games_and_players(games: int, players: int) -> str:
    return f"{_counted(games, 'game')} and {_counted(players, 'player')}"


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
