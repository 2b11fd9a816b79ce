"""gunicorn, set up to run the service.

This relies on undocumented parts of gunicorn: `Arbiter` and its `handle_hup`, `handle_term`,
`handle_usr2`, `manage_workers`, `spawn_worker` and `stop`; `Logger.setup` and `error_log`; a
worker's `age`; `force_close` on the response behind `start_response`; and `gunicorn.socket` in the
environ.
"""

import gc
import logging
import os
import signal
import socket
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Flask
from gunicorn import glogging
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http.message import Request
from gunicorn.workers.base import Worker

from ..api.http.request import BODY_READ, MAX_BODY_BYTES
from ..logs import Handler, log

_LINGER_SECONDS = 2
_HELD_SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}


class Gunicorn(BaseApplication):
    def __init__(
        self,
        load: Callable[[], Flask],
        listener: socket.socket,
        workers: int,
        keep_alive: int = 5,
    ) -> None:
        host, port = listener.getsockname()[:2]
        self._url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._load = load
        self.each_second: Callable[[], None] = lambda: None
        self.on_stop: Callable[[], None] = lambda: None
        self.terminal_has_closed: Callable[[], bool] = lambda: False
        # On SIGHUP gunicorn forgets every setting that is not in here.
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "clock_solitaire.server.worker.Worker",
            "keepalive": keep_alive,
            "graceful_timeout": 15,  # longer than a request can take
            "limit_request_line": 8190,  # room for the longest seed in a link to a deal
            "control_socket_disable": True,
            "forwarder_headers": "",  # or a local client could set SCRIPT_NAME
            "post_worker_init": self._worker_ready,
            "post_request": _after_request,
            "logger_class": f"{__name__}.Logger",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        # Called in each worker, once gevent has made its sockets cooperative.
        return partial(_announce_closing, self._load())

    def run(self) -> None:
        """Run until a signal stops it, and then raise SystemExit."""
        # gevent warns of redis.asyncio, which imports from ssl early but is never used.
        warnings.filterwarnings("ignore", r"(?s)Monkey-patching ssl.*\['redis\.asyncio[^,]*\]")
        master = os.getpid()
        try:
            _Master(self).run()
        except SystemExit as stop:
            if os.getpid() != master:  # a forked worker must not run the master's clean-up
                os._exit(stop.code if isinstance(stop.code, int) else 1)
            raise

    def _worker_ready(self, worker: Worker) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # only the master acts on SIGHUP
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _HELD_SIGNALS)
        # Objects from start-up are never freed, and requests leave few cycles, so collect rarely.
        gc.freeze()
        gc.set_threshold(20_000)
        if worker.age == 1:
            print(f"Listening on {self._url}", flush=True)


class _Master(Arbiter):
    app: Gunicorn
    _got_sighup = False

    def handle_hup(self) -> None:
        self._got_sighup = True
        if not self.app.terminal_has_closed():
            super().handle_hup()

    def handle_usr2(self) -> None:
        # gunicorn would start a second `serve`, which would choose a port and a store afresh.
        log("warning", "server", message="SIGUSR2 is ignored. SIGHUP replaces the workers.")

    def manage_workers(self) -> None:
        # Some terminals send the signal first, and close a moment later.
        if self._got_sighup and self.app.terminal_has_closed():
            self.handle_term()
        self.app.each_second()
        super().manage_workers()

    def spawn_worker(self) -> int:
        # A worker needs a temporary file, and the folder that was found before may have gone.
        tempfile.tempdir = None
        # A new worker would miss a stop sent before it has handlers of its own.
        signal.pthread_sigmask(signal.SIG_BLOCK, _HELD_SIGNALS)
        try:
            return super().spawn_worker()
        except OSError as error:  # the other workers go on serving, and gunicorn tries again
            log("error", "server", message=f"Cannot start a worker: {error}")
            return 0
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _HELD_SIGNALS)

    def stop(self, graceful: bool = True) -> None:
        self.app.on_stop()
        super().stop(graceful)


class Logger(glogging.Logger):
    def setup(self, cfg: Any) -> None:
        logging.basicConfig(handlers=[Handler()])
        self.error_log.propagate = True

    def access(self, *_: Any) -> None:
        """The service logs requests itself. gunicorn's line would show the game's id."""


def _announce_closing(app: Flask, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Send `Connection: close` before closing, so that a proxy does not reuse the connection."""
    body = app(environ, start_response)
    response = start_response.__self__  # gunicorn's, which has yet to send its headers
    if _has_abandoned_body(environ, response):
        response.force_close()  # gunicorn would read the rest of the body, to reuse the connection
    return body


def _after_request(_: Worker, __: Request, environ: dict[str, Any], response: Any) -> None:
    if _has_abandoned_body(environ, response):
        _hang_up(environ["gunicorn.socket"])


def _has_abandoned_body(environ: dict[str, Any], response: Any) -> bool:
    length = int(environ.get("CONTENT_LENGTH") or 0)
    maybe_huge = length > MAX_BODY_BYTES or "HTTP_TRANSFER_ENCODING" in environ
    stalled = getattr(response, "status_code", None) == 408
    return (maybe_huge or stalled) and BODY_READ not in environ


def _hang_up(client: socket.socket) -> None:
    give_up = time.monotonic() + _LINGER_SECONDS
    with suppress(OSError):
        client.shutdown(socket.SHUT_WR)
        client.settimeout(_LINGER_SECONDS)
        # Closing on unread bytes would reset the connection and destroy the answer.
        while client.recv(65536) and time.monotonic() < give_up:
            time.sleep(0.001)  # lets other requests run
