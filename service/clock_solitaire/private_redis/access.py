"""How a short command reaches the private Redis, whether or not `serve` is running."""

from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager

from ..config import Settings
from ..store.database import Database
from .data_folder import DataFolder, usual_data_folder
from .process import URL, PrivateRedis, find_program


@contextmanager
def private_database(settings: Settings) -> Iterator[Database]:
    """The block runs with the data folder as its current folder. Raises ClickException."""
    with ExitStack() as stack:
        folder = stack.enter_context(DataFolder(settings.data_dir or usual_data_folder()))
        stack.enter_context(chdir(folder.path))
        if folder.lock_for_command():
            folder.require_no_unfinished_restore()
            stack.enter_context(PrivateRedis(find_program(), folder.path).running())
        yield Database(URL, wait_replicas=0, prefix=settings.redis_prefix)
