"""The `clock-solitaire keys` commands, which manage apps and their keys."""

import datetime
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ..config import options_for, read_settings
from ..logs import redact
from ..store.apps import DEFAULT_QUOTA, AppStore
from ..store.database import Database
from ..store.errors import UnreadableError
from ..store.redis.urls import without_secrets
from .failures import in_one_line, require_unix

_STORE_SETTINGS = ("redis_url", "data_dir", "redis_prefix", "wait_replicas")
_QUOTA = click.IntRange(0, 10**9)


class _OneLineErrors(click.Group):
    """Reports an error in one line, and hides any key that was typed in the wrong place."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with in_one_line():
                return super().invoke(ctx)
        except click.UsageError as error:
            message = redact(error.format_message())
        except UnreadableError:
            message = "The stored apps are damaged, or were written by a newer release."
        raise click.ClickException(message)


@click.group(cls=_OneLineErrors)
def keys() -> None:
    """Manage the keys of apps, whether or not the service is running."""


def _app_name(text: str) -> str:
    if not re.fullmatch("[a-z0-9-]{1,40}", text):
        raise ValueError("use 1 to 40 of a-z, 0-9 and -.")
    return text


@contextmanager
def _apps(flags: dict[str, str | None]) -> Iterator[AppStore]:
    settings = read_settings(flags, only=_STORE_SETTINGS)
    prefix = f", under the prefix {settings.redis_prefix}" if settings.redis_prefix else ""
    if settings.redis_url:
        click.echo(f"Using the Redis at {without_secrets(settings.redis_url)}{prefix}.", err=True)
        yield AppStore(Database(settings.redis_url, settings.wait_replicas, settings.redis_prefix))
        return
    require_unix()
    from ..private_redis.access import private_database
    from ..private_redis.data_folder import usual_data_folder

    folder = settings.data_dir or usual_data_folder()
    click.echo(f"Using the private Redis in {folder}{prefix}, as REDIS_URL is not set.", err=True)
    with private_database(settings) as database:
        yield AppStore(database)


@keys.command(params=options_for(*_STORE_SETTINGS))
@click.argument("app", type=_app_name)
@click.option("--quota", type=_QUOTA, help=f"New games and players a minute [{DEFAULT_QUOTA}].")
def add(app: str, quota: int | None, **flags: str | None) -> None:
    """Print a new key for APP, making the app if it is new."""
    app_key = f"clock_{secrets.token_hex(20)}"
    with _apps(flags) as apps:
        if quota is not None:
            apps.set_quota(app, quota)
        apps.add_key(app, app_key, datetime.datetime.now(datetime.UTC).date())
    click.echo(app_key)


@keys.command("list", params=options_for(*_STORE_SETTINGS))
def list_keys(**flags: str | None) -> None:
    """List each app, its quota, and the id and date of each of its keys."""
    with _apps(flags) as apps:
        listed = apps.list_all()
    for app, app_keys in listed.items():
        allowance = f"{app.quota} a minute" if app.quota else "no limit"
        click.echo(f"{app.name}: {allowance}")
        for key in app_keys:
            click.echo(f"  {key.id}  added {key.added}")
    if not listed:
        click.echo("There are no apps. `clock-solitaire keys add APP` makes one.", err=True)


@keys.command(params=options_for(*_STORE_SETTINGS))
@click.argument("app", type=_app_name)
@click.argument("n", type=_QUOTA)
def quota(app: str, n: int, **flags: str | None) -> None:
    """Allow APP N new games and players a minute. 0 is no limit."""
    with _apps(flags) as apps:
        if app not in (each.name for each in apps.list_all()):
            raise click.UsageError(
                f"There is no app {app}. `clock-solitaire keys list` shows them."
            )
        apps.set_quota(app, n)


@keys.command(params=options_for(*_STORE_SETTINGS))
@click.argument("key_or_id")
def revoke(key_or_id: str, **flags: str | None) -> None:
    """End a key. Its app's users are kept, even if the app has no key left."""
    with _apps(flags) as apps:
        key = apps.revoke(key_or_id.strip())
        if not key:
            raise click.UsageError(
                "KEY_OR_ID names no key. `clock-solitaire keys list` has the ids."
            )
    click.echo(f"Revoked key {key.id} of {key.app}.")
