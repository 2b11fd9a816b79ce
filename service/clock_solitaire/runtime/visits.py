"""How a short command reaches the store that `serve` uses, whether or not that is running."""

from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager

from ..config import Settings
from ..store.database import Database
from .errors import require_unix


@contextmanager
def visit_store(settings: Settings) -> Iterator[Database]:
    """Raises CannotStartError. With the private Redis, the block runs in its folder."""
    if settings.redis_url:
        yield Database(settings.redis_url, settings.wait_replicas, settings.redis_prefix)
        return
    require_unix()
    from .data_folder import DataFolder, usual_data_folder
    from .private_redis import URL, PrivateRedis, find_program

    with ExitStack() as stack:
        folder = stack.enter_context(DataFolder(settings.data_dir or usual_data_folder()))
        stack.enter_context(chdir(folder.path))
        if folder.visit():
            folder.require_no_unfinished_restore()
            stack.enter_context(PrivateRedis(find_program(), folder.path).running())
        yield Database(URL, wait_replicas=0, prefix=settings.redis_prefix)
