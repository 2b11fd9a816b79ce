"""The one place that wires the service together and gives it a clock and entropy."""

import os
import time

from .api import daily, envelope, games, health, openapi, pages, players, problems, test_mode
from .api.service import Service
from .config import BadSettingError, Settings
from .games import Games
from .store.database import Database
from .store.games import GameStore
from .store.players import PlayerStore


def build_app(settings: Settings) -> Service:
    """Connects to nothing until the first request. Raises BadSettingError without a URL."""
    if not settings.redis_url:
        raise BadSettingError(
            "Set REDIS_URL, or use `clock-solitaire serve`, which can start a Redis of its own."
        )
    app = Service(__name__, static_folder=None)
    app.clock, app.entropy = time.time, os.urandom
    app.database = Database(settings.redis_url, settings.wait_replicas)
    app.games = Games(GameStore(app.database), app.entropy, settings.game_ttl)
    app.players = PlayerStore(app.database)
    app.rate_limit = 0 if settings.test_mode else settings.rate_limit
    app.trusted_proxies = settings.trusted_proxies

    # A browser will not follow a redirect after a preflight, so routes never redirect.
    app.url_map.strict_slashes = app.url_map.merge_slashes = app.url_map.redirect_defaults = False
    openapi.install(app, [games.blueprint, daily.blueprint, players.blueprint, health.blueprint])
    pages.install(app)
    problems.install(app)
    test_mode.install(app, enabled=settings.test_mode)
    envelope.install(app, settings.cors_origins)
    return app
