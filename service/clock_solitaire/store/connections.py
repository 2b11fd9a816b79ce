"""Two changes to how redis-py's connections behave, for any kind of connection."""

import select
from typing import Any

import redis
from gevent.monkey import get_original

_REPLICA_WAIT_MS = 700
_plain_poll = get_original("select", "poll")


class _QuickToCheck(redis.connection.AbstractConnection):
    """The pool checks for a stale socket before each command.

    gevent's poll would make that a trip round its event loop, though it never has to wait.
    """

    def can_read(self, timeout: float = 0) -> bool:
        poller = _plain_poll()
        poller.register(self._sock, select.POLLIN)
        return bool(timeout or poller.poll(0)) and super().can_read(timeout)


class _WaitsForReplicas(redis.connection.AbstractConnection):
    """Answers a script only once enough replicas have its writes.

    WAIT speaks for its own connection alone. Sending it from here keeps the two commands
    together, wherever a redirect or a failover has sent the script.
    """

    replicas: int
    _sent_script = False

    def send_command(self, *args: Any, **kwargs: Any) -> None:
        super().send_command(*args, **kwargs)  # type: ignore[no-untyped-call]
        self._sent_script = args[0] in ("EVAL", "EVALSHA")

    def read_response(self, *args: Any, **kwargs: Any) -> Any:
        must_wait, self._sent_script = self._sent_script, False
        reply = super().read_response(*args, **kwargs)
        if must_wait:
            self.send_command("WAIT", self.replicas, _REPLICA_WAIT_MS)
            if super().read_response() < self.replicas:
                # It may be a deposed master, so look for the master again next time.
                self.disconnect()  # type: ignore[no-untyped-call]
                raise redis.ConnectionError("too few replicas confirmed the change")
        return reply


def adapted(kind: type, wait_replicas: int) -> Any:
    """A subclass of `kind` with those changes."""
    waiting = (_WaitsForReplicas,) if wait_replicas else ()
    return type(kind.__name__, (*waiting, _QuickToCheck, kind), {"replicas": wait_replicas})
