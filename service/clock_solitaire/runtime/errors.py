"""Why a command cannot run. This module, unlike its neighbours, can be imported on Windows."""

import sys


class CannotStartError(Exception):
    """The message says why, and what to do."""


def require_unix() -> None:
    if sys.platform == "win32":
        raise CannotStartError(
            "The web server and the private Redis do not run on Windows. "
            "Run this under WSL, or use `docker compose up`."
        )
