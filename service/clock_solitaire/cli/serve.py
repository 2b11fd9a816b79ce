"""`clock-solitaire serve`."""

import os

import click

from ..config import options_for, read_settings
from .failures import in_one_line, require_unix


@click.command(params=options_for())
def serve(**flags: str | None) -> None:
    """Run the service. A flag overrides its environment variable."""
    with in_one_line():
        require_unix()
        settings = read_settings(flags)
        os.environ.pop("WEB_CONCURRENCY", None)  # importing gunicorn fails unless it is a number
        from ..server import startup

        startup.serve(settings)
