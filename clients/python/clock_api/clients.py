"""The blocking client and the async client. Each carries out the steps of a call in its own way."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial, wraps
from ipaddress import ip_address
from threading import Thread
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, cast
from urllib.parse import urlsplit

import httpx2

from . import calls
from .errors import ClockError, own_problem
from .exchange import ConnectionSettings, Outcome, Request, Steps

P = ParamSpec("P")
T = TypeVar("T")
Pool = TypeVar("Pool")

_BAD_SETUP = (
    "Cannot set up a connection: {}. Check SSL_CERT_FILE, SSL_CERT_DIR and the proxy variables."
)


def _hide_game_id(record: logging.LogRecord) -> bool:
    """httpx2 logs each URL, and whoever has a game's id can play or delete that game."""
    hidden, count = re.subn(r"/v1/games/\w+", "/v1/games/[hidden]", record.getMessage())
    if count:
        record.msg = hidden
        record.args = ()
    return True


for _logger in ("httpx2", "httpcore2.http11"):  # the second logs the Location header
    logging.getLogger(_logger).addFilter(_hide_game_id)


def _is_loopback(url: str) -> bool:
    """A proxy cannot reach this machine's loopback. A pool that is given a transport uses none."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified  # `serve --host 0.0.0.0` prints the latter


class _PoolOwner(ConnectionSettings, Generic[Pool]):
    """Connections belong to the process, and the event loop, that opened them.

    Two processes that shared a connection would read each other's answers.
    """

    _owned_pool: tuple[object, Pool] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_owned_pool": None}

    def _pool_for(self, owner: object, make: Callable[[], Pool]) -> Pool:
        owned = self._owned_pool
        if owned is None or owned[0] != owner:
            try:
                owned = self._owned_pool = (owner, make())
            except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
                raise ClockError(own_problem("bad_setup", _BAD_SETUP.format(error))) from error
        return owned[1]

    def _take_pool(self, owner: object) -> Pool | None:
        owned = self._owned_pool
        self._owned_pool = None
        return owned[1] if owned and owned[0] == owner else None


def _blocking(
    call: Callable[Concatenate[ConnectionSettings, P], Steps[T]],
) -> Callable[Concatenate["ClockClient", P], T]:
    @wraps(call)
    def method(client: "ClockClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps = call(client, *args, **kwargs)
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return cast(T, end.value)
            outcome = client._carry_out(step)

    return method


class ClockClient(_PoolOwner[httpx2.Client]):
    """Methods raise ClockError once any retries are spent. Threads can share one client."""

    new_game = _blocking(calls.new_game)
    new_daily = _blocking(calls.new_daily)
    daily = _blocking(calls.daily)
    results = _blocking(calls.results)
    game = _blocking(calls.game)
    turn = _blocking(calls.turn)
    undo = _blocking(calls.undo)
    put_progress = _blocking(calls.put_progress)
    hint = _blocking(calls.hint)
    moves = _blocking(calls.moves)
    odds = _blocking(calls.odds)
    share = _blocking(calls.share)
    delete_game = _blocking(calls.delete_game)
    new_player = _blocking(calls.new_player)
    stats = _blocking(calls.stats)
    restore_player = _blocking(calls.restore_player)
    find_missing_results = _blocking(calls.find_missing_results)
    games = _blocking(calls.games)
    delete_player = _blocking(calls.delete_player)
    user_token = _blocking(calls.user_token)
    revoke_tokens = _blocking(calls.revoke_tokens)
    merge = _blocking(calls.merge)

    def close(self) -> None:
        """Close the connections. A later call opens new ones."""
        pool = self._take_pool(os.getpid())
        if pool:
            pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _new_pool(self) -> httpx2.Client:
        if _is_loopback(self.url):
            return httpx2.Client(transport=httpx2.HTTPTransport())
        return httpx2.Client()

    def _carry_out(self, step: Request | float) -> Outcome:
        if not isinstance(step, Request):
            time.sleep(step)
            return None
        pool = self._pool_for(os.getpid(), self._new_pool)
        method, url, headers, body = step
        send = partial(pool.request, method, url, headers=headers, json=body, timeout=self.timeout)
        try:
            return _within(self.timeout, send)
        except (httpx2.RequestError, TimeoutError) as failure:
            return failure


def _within(seconds: float, act: Callable[[], T]) -> T:
    """httpx2's own timeout is for each read, so a reply that drips would outlast it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(act())
        except Exception as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=[run], daemon=True).start()
    return future.result(seconds)


def _awaitable(
    call: Callable[Concatenate[ConnectionSettings, P], Steps[T]],
) -> Callable[Concatenate["AsyncClockClient", P], Coroutine[Any, Any, T]]:
    @wraps(call)
    async def method(client: "AsyncClockClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps = call(client, *args, **kwargs)
        outcome = None
        while True:
            try:
                step = steps.send(outcome)
            except StopIteration as end:
                return cast(T, end.value)
            outcome = await client._carry_out(step)

    return method


class AsyncClockClient(_PoolOwner[httpx2.AsyncClient]):
    """ClockClient's methods as coroutines. A cancelled change may or may not have been made."""

    new_game = _awaitable(calls.new_game)
    new_daily = _awaitable(calls.new_daily)
    daily = _awaitable(calls.daily)
    results = _awaitable(calls.results)
    game = _awaitable(calls.game)
    turn = _awaitable(calls.turn)
    undo = _awaitable(calls.undo)
    put_progress = _awaitable(calls.put_progress)
    hint = _awaitable(calls.hint)
    moves = _awaitable(calls.moves)
    odds = _awaitable(calls.odds)
    share = _awaitable(calls.share)
    delete_game = _awaitable(calls.delete_game)
    new_player = _awaitable(calls.new_player)
    stats = _awaitable(calls.stats)
    restore_player = _awaitable(calls.restore_player)
    find_missing_results = _awaitable(calls.find_missing_results)
    games = _awaitable(calls.games)
    delete_player = _awaitable(calls.delete_player)
    user_token = _awaitable(calls.user_token)
    revoke_tokens = _awaitable(calls.revoke_tokens)
    merge = _awaitable(calls.merge)

    async def aclose(self) -> None:
        """Close the connections. A later call opens new ones."""
        pool = self._take_pool(_process_and_loop())
        if pool:
            await pool.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _new_pool(self) -> httpx2.AsyncClient:
        if _is_loopback(self.url):
            return httpx2.AsyncClient(transport=httpx2.AsyncHTTPTransport())
        return httpx2.AsyncClient()

    async def _carry_out(self, step: Request | float) -> Outcome:
        if not isinstance(step, Request):
            await asyncio.sleep(step)
            return None
        pool = self._pool_for(_process_and_loop(), self._new_pool)
        method, url, headers, body = step
        try:
            async with asyncio.timeout(self.timeout):
                return await pool.request(method, url, headers=headers, json=body, timeout=None)
        except (httpx2.RequestError, TimeoutError) as failure:
            return failure


def _process_and_loop() -> object:
    return os.getpid(), asyncio.get_running_loop()
