"""How a command says that it has failed."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from .config import BadSettingError
from .logs import redact
from .runtime.errors import CannotStartError
from .store.errors import UnavailableError


@contextmanager
def in_one_line() -> Iterator[None]:
    try:
        yield
    except (BadSettingError, CannotStartError) as error:
        raise click.ClickException(str(error)) from None
    except UnavailableError as error:
        raise click.ClickException(f"Redis cannot be used: {redact(str(error))}") from None
