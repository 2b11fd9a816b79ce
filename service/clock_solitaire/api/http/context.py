"""The Flask object with the parts that app.py gives it, and typed ways for routes to reach it."""

from collections.abc import Callable
from typing import cast

import flask

from ...games import Entropy, Games, Rigging
from ...store.apps import App
from ...store.database import Database
from ...store.players import PlayerStore
from ...store.user_tokens import UserTokenStore
from .request import Request


class Service(flask.Flask):
    request_class = Request

    clock: Callable[[], float]
    entropy: Entropy
    rigging: Callable[[], Rigging]
    database: Database
    games: Games
    players: PlayerStore
    find_app: Callable[[str], App | None]  # from its key
    find_app_by_digest: Callable[[str], App | None]
    user_tokens: UserTokenStore
    require_key: bool
    metrics_token: str | None
    rate_limit: int
    trusted_proxies: int


current_service = cast(Service, flask.current_app)
request = cast(Request, flask.request)
