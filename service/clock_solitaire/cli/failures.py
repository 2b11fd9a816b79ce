"""How a command says that it has failed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from click import ClickException

from ..config import BadSettingError
from ..logs import redact
from ..store.errors import UnavailableError


@contextmanager
def in_one_line() -> Iterator[None]:
    """Report a bad setting or an unreachable Redis without a traceback."""
    try:
        yield
    except BadSettingError as error:
        raise ClickException(str(error)) from None
    except UnavailableError as error:
        raise ClickException(f"Redis cannot be used: {redact(str(error))}") from None


def require_unix() -> None:
    if sys.platform == "win32":
        raise ClickException(
            "The web server and the private Redis do not run on Windows. "
            "Run this under WSL, or use `docker compose up`."
        )
