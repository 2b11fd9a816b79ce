"""What `serve` checks of your own Redis before it starts."""

import time

from click import ClickException
from redis.exceptions import MovedError

from ..config import Settings
from ..logs import log, redact
from ..store.database import Database
from ..store.errors import UnavailableError
from ..store.redis.urls import names_a_group

_WAIT_SECONDS = 5
_TURN_ON_AOF = (
    "Run CONFIG SET appendonly yes on every node, wait until INFO persistence shows no rewrite in "
    "progress or scheduled, and only then add `appendonly yes` to each node's file. A Redis that "
    "is simply restarted with that line comes up empty."
)
_GROUP_WITHOUT_AOF = (
    "A Redis master has no append-only file. If it restarted, its replicas would copy its stale "
    f"data, and games would be lost. {_TURN_ON_AOF} If your host promotes a replica instead of "
    "restarting a master, use --allow-no-aof."
)
_SERVER_WITHOUT_AOF = (
    "Redis has no append-only file, so a crash would lose every game and record that has changed "
    f"since its last snapshot, on its replicas too. {_TURN_ON_AOF}"
)


def check_store(url: str, settings: Settings) -> None:
    """Raises ClickException."""
    database = Database(url, wait_replicas=0, prefix=settings.redis_prefix)
    give_up = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            database.check_answering()
            policy = database.eviction_policy()
            lacks_aof = database.lacks_append_only_file()
            break
        except UnavailableError as error:
            if isinstance(error.__cause__, MovedError):
                raise ClickException(
                    "--redis-url (REDIS_URL) names a node of a Cluster. Begin it with "
                    "redis+cluster:// or, for TLS, rediss+cluster://."
                ) from None
            if time.monotonic() > give_up:
                raise ClickException(
                    "--redis-url (REDIS_URL) must name a running Redis, version 7 or later. "
                    + redact(str(error))
                ) from None
            time.sleep(0.1)

    needs_aof = not (settings.allow_no_aof or settings.test_mode)
    if lacks_aof and needs_aof:
        if names_a_group(url):
            raise ClickException(_GROUP_WITHOUT_AOF)
        log("warning", "store", message=_SERVER_WITHOUT_AOF)  # it may be a developer's Redis
    if policy:
        meanwhile = "Old games may vanish" if settings.allow_eviction else "New games stop at 90%"
        message = (
            f"Redis's maxmemory-policy is {redact(policy)}, which deletes games and players when "
            f"memory runs out. {meanwhile}. The cure is to set it to noeviction."
        )
        log("warning", "store", message=message)
