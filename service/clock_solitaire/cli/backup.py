"""`clock-solitaire backup`."""

from pathlib import Path

import click

from ..config import Settings, options_for, read_settings
from ..server.signals import exit_on_signals
from .failures import in_one_line, require_unix

BACKUP_SETTINGS = ("data_dir", "redis_url")
BACKUP_FILE = click.Path(resolve_path=True, readable=False, path_type=Path)


@click.command(params=options_for(*BACKUP_SETTINGS))
@click.argument("file", type=BACKUP_FILE)
def backup(file: Path, **flags: str | None) -> None:
    """Copy the private Redis to FILE, whether or not the service is running."""
    with in_one_line():
        settings = prepare_for_backups(flags)
        from ..private_redis.backup import back_up

        folder = back_up(settings, file)
    click.echo(f"Backed up {folder} to {file}.")


def prepare_for_backups(flags: dict[str, str | None]) -> Settings:
    settings = read_settings(flags, only=BACKUP_SETTINGS)
    if settings.redis_url:
        raise click.ClickException(
            "This is for the private Redis, and --redis-url (REDIS_URL) names your own. Use that "
            "server's own tools, such as `redis-cli --rdb FILE` or your host's snapshots."
        )
    require_unix()
    exit_on_signals(status=1)
    return settings
