"""The one place that wires the service together and gives it a clock and entropy."""

import os
import time

from .api import accounts, errors, monitoring, pages, players, reference, sharing
from .api.daily import routes as daily
from .api.games import routes as games
from .api.http import middleware
from .api.http.context import Service
from .api.openapi import document
from .config import BadSettingError, Settings
from .games import Games, Rigging
from .metrics import StoreObserver, start_at_zero
from .store.apps import AppStore
from .store.database import Database
from .store.games import GameStore
from .store.players import PlayerStore
from .store.user_tokens import UserTokenStore
from .testing import contract


def build_app(settings: Settings) -> Service:
    """Connects to nothing until the first request. Raises BadSettingError without a URL."""
    if not settings.redis_url:
        raise BadSettingError(
            "Set REDIS_URL, or use `clock-solitaire serve`, which can start a Redis of its own."
        )
    service = Service(__name__, static_folder=None)
    service.clock = time.time
    service.entropy = os.urandom
    service.rigging = Rigging
    service.database = Database(
        settings.redis_url,
        wait_replicas=settings.wait_replicas,
        prefix=settings.redis_prefix,
        allow_eviction=settings.allow_eviction,
        observer=StoreObserver(),
    )
    service.games = Games(GameStore(service.database), service.entropy, settings.game_ttl)
    service.players = PlayerStore(service.database)
    apps = AppStore(service.database)
    service.find_app = apps.find
    service.find_app_by_digest = apps.find_by_digest
    service.user_tokens = UserTokenStore(service.database)
    service.require_key = settings.require_key
    service.metrics_token = settings.metrics_token
    service.rate_limit = settings.rate_limit
    service.trusted_proxies = settings.trusted_proxies

    # A browser will not follow a redirect after a preflight, so routes never redirect.
    service.url_map.strict_slashes = False
    service.url_map.merge_slashes = False
    service.url_map.redirect_defaults = False
    routes = (games, daily, players, accounts, sharing, monitoring)
    blueprints = [module.blueprint for module in routes]
    spec = document.install(service, blueprints, contract.route_docs, document.About())
    service.register_blueprint(sharing.pictures)
    pages.install(service, settings.frame_ancestors)
    reference.install(service)
    if settings.test_mode:
        from .testing import mode

        mode.install(service)
    else:
        contract.turn_off(service)
    start_at_zero()
    errors.install(service)
    middleware.install(service, spec, settings)
    return service
