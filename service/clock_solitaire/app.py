"""The one place that wires the service together and gives it a clock and entropy."""

import os
import time

from .api import daily, errors, monitoring, pages, players, sharing
from .api.games import routes as games
from .api.http import middleware
from .api.http.context import Application
from .api.openapi import document
from .config import BadSettingError, Settings
from .games import Games, Rigging
from .metrics import Evictions
from .store.apps import AppStore
from .store.database import Database
from .store.games import GameStore
from .store.players import PlayerStore
from .testing import contract


def build_app(settings: Settings) -> Application:
    """Connects to nothing until the first request. Raises BadSettingError without a URL."""
    if not settings.redis_url:
        raise BadSettingError(
            "Set REDIS_URL, or use `clock-solitaire serve`, which can start a Redis of its own."
        )
    app = Application(__name__, static_folder=None)
    app.clock = time.time
    app.entropy = os.urandom
    app.rigging = Rigging
    app.database = Database(
        settings.redis_url,
        settings.wait_replicas,
        settings.redis_prefix,
        settings.allow_eviction,
        Evictions().note,
    )
    app.games = Games(GameStore(app.database), app.entropy, settings.game_ttl)
    app.players = PlayerStore(app.database)
    app.find_app = AppStore(app.database).find
    app.require_key = settings.require_key
    app.rate_limit = settings.rate_limit
    app.trusted_proxies = settings.trusted_proxies

    # A browser will not follow a redirect after a preflight, so routes never redirect.
    app.url_map.strict_slashes = app.url_map.merge_slashes = app.url_map.redirect_defaults = False
    blueprints = [module.blueprint for module in (games, daily, players, sharing, monitoring)]
    spec = document.install(app, blueprints, contract.terms, document.About())
    app.register_blueprint(sharing.pictures)
    pages.install(app, settings.frame_ancestors)
    if settings.test_mode:
        from .testing import mode

        mode.install(app)
    else:
        contract.turn_off(app)
    errors.install(app)
    middleware.install(app, spec, settings.cors_origins, settings.base_path)
    return app
