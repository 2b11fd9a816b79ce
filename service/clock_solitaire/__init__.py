"""Clock Solitaire over HTTP."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def create_app() -> "Flask":
    """The service, for any WSGI server. Raises BadSettingError without REDIS_URL."""
    # Imported late because pytest loads this package, for its plugin, on every run.
    from .app import build_app
    from .config import read_settings

    return build_app(read_settings())
