"""The Flask object with the parts that app.py gives it, and typed ways for routes to reach it."""

from collections.abc import Callable
from typing import cast

import flask

from ...config import Settings
from ...dealer import Dealer, Entropy, Rigging
from ...store.apps import App
from ...store.database import Database
from ...store.game_store import GameStore
from ...store.player_store import PlayerStore
from ...store.user_tokens import UserTokenStore
from .request import Request


class Service(flask.Flask):
    request_class = Request

    settings: Settings
    clock: Callable[[], float]
    entropy: Entropy
    rigging: Callable[[], Rigging]
    database: Database
    dealer: Dealer
    games: GameStore
    players: PlayerStore
    find_app: Callable[[str], App | None]  # from its key
    find_app_by_digest: Callable[[str], App | None]
    user_tokens: UserTokenStore


current_service = cast(Service, flask.current_app)
request = cast(Request, flask.request)
