"""What Prometheus is told. No label holds anything that a caller wrote."""

import time
from contextlib import suppress
from functools import cache
from typing import get_args

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from .engine.game import Mode
from .logs import log
from .store.redis.servers import Observer

GAMES_CREATED = Counter("clock_games_created", "Games dealt.", ["mode"])
APP_GAMES_CREATED = Counter("clock_app_games_created", "Games dealt for each app.", ["app"])
GAMES_FINISHED = Counter("clock_games_finished", "Games played to the end.", ["mode", "status"])
STORE_ERRORS = Counter("clock_store_errors", "Requests that Redis could not serve.", ["kind"])
LOG_LINES_DROPPED = Counter("clock_log_lines_dropped", "Requests whose line could not be written.")
_EVICTED = Gauge(
    "clock_store_evicted_keys", "Keys that Redis has evicted.", multiprocess_mode="max"
)
STORE_UP = Gauge("clock_store_up", "Whether Redis answers.", multiprocess_mode="mostrecent")
_UNREPLICATED = Counter(
    "clock_store_unreplicated_changes", "Changes made while a master had lost its replicas."
)
_REQUESTS = Counter("clock_requests", "Requests answered.", ["method", "route", "status"])
_SECONDS = Histogram(
    "clock_request_duration_seconds",
    "Time taken to answer.",
    ["method", "route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5),
)
_SECONDS.labels("GET", "/healthz")  # opens the histograms' file now, while its folder is there
_SECONDS_BETWEEN_WARNINGS = 60


class StoreObserver(Observer):
    """Makes it known when Redis evicts keys, or takes changes with no replica."""

    def __init__(self) -> None:
        self._by_server: dict[str, int] = {}
        self._quiet_until = 0.0

    def note_evictions(self, server: str, evicted: int) -> None:
        self._by_server[server] = evicted
        total = sum(self._by_server.values())
        _EVICTED.set(total)
        if total and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            message = "Redis has evicted keys, so games or players are lost. Give it more memory."
            log("error", "store", message=message, evicted_keys=total)

    def note_unreplicated_change(self) -> None:
        _UNREPLICATED.inc()


def start_at_zero() -> None:
    """Prometheus sees no increase in a series that first appears with its first events counted."""
    for mode in get_args(Mode):
        GAMES_CREATED.labels(mode)
        GAMES_FINISHED.labels(mode, "won")
        GAMES_FINISHED.labels(mode, "lost")
    STORE_ERRORS.labels("unavailable")
    STORE_ERRORS.labels("unreadable")


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    requests, durations = _series(method, route, status)
    requests.inc()
    durations.observe(seconds)


def exposition() -> bytes:
    """All workers' figures, which they share through the files in one folder."""
    with suppress(OSError, ValueError):
        registry = CollectorRegistry()
        MultiProcessCollector(registry)
        return generate_latest(registry)
    return generate_latest(REGISTRY)  # there is no such folder, so this worker's own


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(method, route, status), _SECONDS.labels(method, route)
