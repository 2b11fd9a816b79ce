"""The one place that wires the service together and gives it a clock and entropy."""

import os
import time

from .api import accounts, errors, group_results, monitoring, players, sharing
from .api.games import routes as games
from .api.http import middleware
from .api.http.context import Service
from .api.openapi import document
from .config import BadSettingError, Settings
from .dealer import Dealer, Rigging
from .metrics import StoreObserver, start_at_zero
from .store.apps import AppStore
from .store.database import Database
from .store.game_store import GameStore
from .store.player_store import PlayerStore
from .store.user_tokens import UserTokenStore
from .testing import contract
from .web import page, pictures, reference


def build_app(settings: Settings) -> Service:
    """Connects to nothing until the first request. Raises BadSettingError without a URL."""
    if not settings.redis_url:
        raise BadSettingError(
            "Set REDIS_URL, or use `clock-solitaire serve`, which can start a Redis of its own."
        )
    service = Service(__name__, static_folder=None)
    service.settings = settings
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
    service.games = GameStore(service.database, settings.game_ttl)
    service.dealer = Dealer(service.games, service.entropy)
    service.players = PlayerStore(service.database)
    apps = AppStore(service.database)
    service.find_app = apps.find
    service.find_app_by_digest = apps.find_by_digest
    service.user_tokens = UserTokenStore(service.database)

    # A browser will not follow a redirect after a preflight, so routes never redirect.
    service.url_map.strict_slashes = False
    service.url_map.merge_slashes = False
    service.url_map.redirect_defaults = False
    routes = (games, group_results, players, accounts, sharing, monitoring)
    blueprints = [module.blueprint for module in routes]
    spec = document.install(service, blueprints, contract.route_docs, document.About())
    service.register_blueprint(pictures.blueprint)
    page.install(service, settings.frame_ancestors)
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
