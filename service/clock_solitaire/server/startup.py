"""Starting the service: its port, its store and its workers, and clearing them up again."""

import errno
import gc
import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException
from flask import Flask

from ..config import Settings
from ..logs import log
from ..private_redis import process
from ..private_redis.data_folder import LONE_FILE, DataFolder, usual_data_folder
from ..private_redis.process import PrivateRedis, find_program
from ..store.errors import UnavailableError
from .gunicorn import Gunicorn
from .log_pipe import non_blocking_log
from .metrics_files import share_metrics
from .signals import Terminal, exit_on_signals
from .store_checks import check_store

_PORT_WAIT_SECONDS = 2  # the workers of a killed server take a second to notice
_NOT_LOADED = "The data folder's {} is not loaded. For a backup, use `clock-solitaire restore`."
_TEST_MODE_WARNING = "Any caller can fix deals, set the clock and cause faults. Not for production."


def serve(settings: Settings) -> None:
    """Run until a signal stops it. Raises ClickException."""
    if settings.wait_replicas and not settings.redis_url:
        raise ClickException("--wait-replicas needs --redis-url: the private Redis has none.")
    terminal = Terminal()
    exit_on_signals(status=0)  # until gunicorn takes over
    with ExitStack() as stack:
        stack.enter_context(non_blocking_log())
        scratch = Path(stack.enter_context(_scratch_folder()))
        listener = stack.enter_context(_listen(settings.host, settings.port))
        keep_alive = settings.keep_alive or (620 if settings.trusted_proxies else 5)
        app_settings = settings
        if not settings.redis_url:
            app_settings = replace(settings, redis_url=process.URL, wait_replicas=0)
        load = partial(_load, app_settings, scratch)
        server = Gunicorn(load, listener, settings.workers, keep_alive)
        server.terminal_has_closed = terminal.has_closed
        if settings.redis_url:
            check_store(settings.redis_url, settings)
            gc.collect()  # or workers would share the check's TLS context, which gevent cannot use
        else:
            default_folder = scratch / "data" if settings.test_mode else usual_data_folder()
            stack.enter_context(_private_store(settings.data_dir or default_folder, server))
        if settings.test_mode:
            log("warning", "test_mode", message=_TEST_MODE_WARNING)
        server.run()


@contextmanager
def _private_store(path: Path, server: Gunicorn) -> Iterator[None]:
    program = find_program()
    with DataFolder(path) as folder:
        folder.lock_for_serve()
        folder.require_no_unfinished_restore()
        os.chdir(folder.path)
        private = PrivateRedis(program, folder.path)
        with private.running():
            server.each_second = private.restart_if_dead
            server.on_stop = folder.release_serve_lock
            message = f"Started a private {Path(program).name}. Set REDIS_URL to use yours."
            log("info", "store", message=message, folder=str(folder.path))
            for name in (LONE_FILE, "dump.rdb"):
                if Path(name).exists():
                    log("warning", "store", message=_NOT_LOADED.format(name))
            yield


def _load(settings: Settings, scratch: Path) -> Flask:
    """Runs in each worker. Importing the app creates the metrics, so the import comes second."""
    share_metrics(scratch)
    from ..app import build_app

    service = build_app(settings)
    if settings.wait_replicas is None:
        with suppress(UnavailableError):  # the worker's first change will look again
            service.database.find_replicas()
    return service


def _scratch_folder() -> TemporaryDirectory[str]:
    try:
        return TemporaryDirectory(prefix="clock-solitaire-", ignore_cleanup_errors=True)
    except OSError:
        message = "Found no temporary folder with room to write. Set TMPDIR to one."
        raise ClickException(message) from None


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    give_up = time.monotonic() + _PORT_WAIT_SECONDS
    while True:
        try:
            return socket.create_server(
                (host, port), family=family, backlog=2048, dualstack_ipv6=takes_both
            )
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise ClickException(
                    f"Cannot listen on {host}, port {port}: {error.strerror}. "
                    "Check --host and --port."
                ) from None
        if time.monotonic() > give_up:
            raise ClickException(f"Port {port} is in use. Free it, or choose another --port.")
        time.sleep(0.1)
