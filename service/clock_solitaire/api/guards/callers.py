"""Who is calling: a player with a token, an app with a key, or one of an app's users.

Routes get only hashes of these secrets. The store refuses a player that it does not know.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from ...dealer import Caller
from ...store.apps import App
from ...store.errors import BadTokenError
from ...store.names import hashed_id, make_id
from ...store.user_tokens import is_user_token
from ..http.context import current_service, request
from ..http.headers import APP_KEY, APP_USER, METRICS_TOKEN
from ..http.problems import ProblemError, bad_token
from . import credentials
from .addresses import claimed_address
from .guard import RouteDocs, guard

T = TypeVar("T")

SCHEMES = {
    "playerToken": {
        "type": "http",
        "scheme": "bearer",
        "description": "A token from `createPlayer`, or a user token from `createUserToken`.",
    },
    "appKey": APP_KEY.as_security_scheme(),
    "appUser": APP_USER.as_security_scheme(),
    # Not a second bearer scheme, since some generated clients can set only one of those.
    "metricsToken": METRICS_TOKEN.as_security_scheme(),
}
_GUESTS_TOKEN = re.compile("[0-9a-f]{32}")
_AS_PLAYER = ("playerToken", "appKey appUser", "appKey playerToken", "playerToken appUser")
USER_ID = re.compile("[!-~]{1,512}")
USER_ID_FORM = "1 to 512 visible ASCII characters"
_UNKNOWN_KEY = (
    "Clock-Key is missing, unknown or revoked. Send a key from `clock-solitaire keys add`."
)
_NO_GUESTS_TOKEN = "Only a token from POST /v1/players can be restored. It has 32 hex digits."
_NO_USER = "This is about one of an app's users. Send Clock-Key and Clock-User."
_KEY_REQUIRED = "This service deals only through its own apps. Ask its operator for a Clock-Key."


def _security(*ways: str) -> RouteDocs:
    """Each way names the schemes that are sent together."""
    security = [{scheme: list[str]() for scheme in way.split()} for way in ways]
    return RouteDocs(problems=["unauthorized"], security=security)


@guard(_security("", *_AS_PLAYER, "appKey"))
def takes_player() -> None:
    _identify()


@guard(_security(*_AS_PLAYER))
def needs_player() -> None:
    _identify()
    if not (request.player_id or request.user_id):
        raise ProblemError("unauthorized")


@guard(_security("", "appKey"))
def takes_app() -> None:
    if APP_USER.environ_key in request.environ:
        detail = "An app's user needs no token. Leave out Clock-User, or just deal them a game."
        raise ProblemError("invalid_header", detail)
    _admit_guest()


@guard(_security("playerToken", "appKey playerToken"))
def needs_guests_token() -> None:
    _admit_guest()
    token = credentials.token()
    if token is None:
        raise ProblemError("unauthorized")
    if not _GUESTS_TOKEN.fullmatch(token):
        raise bad_token("unknown", _NO_GUESTS_TOKEN)
    request.player_id = hashed_id(token)


@guard(_security("appKey"))
def needs_app() -> None:
    if not calling_app():
        raise ProblemError("unauthorized", _UNKNOWN_KEY)


@guard(_security("appKey appUser"))
def needs_user() -> None:
    calling_app()
    if not request.user_id:
        raise ProblemError("unauthorized", _NO_USER)


@guard(_security("playerToken", "appKey appUser", "playerToken appUser"))
def needs_user_or_their_token() -> None:
    _identify()
    if not (request.user_id or is_user_token(credentials.token() or "")):
        raise ProblemError("unauthorized", _NO_USER)


def calling_app() -> App | None:
    """The app whose key the request has, if it has one."""
    environ = request.environ
    user = environ.get(APP_USER.environ_key)
    if request.app or (APP_KEY.environ_key not in environ and user is None):
        return request.app
    if user is not None and not USER_ID.fullmatch(user):
        detail = f"Clock-User must be {USER_ID_FORM}. Send the user's id."
        raise ProblemError("invalid_header", detail)
    if user and credentials.authorization() is not None:
        if not is_user_token(credentials.token() or ""):
            raise ProblemError("invalid_header", "Send Clock-User or a guest's token, not both.")
        user = None  # it says whose the token should be, and does not name the caller
        if APP_KEY.environ_key not in environ:
            return None
    app_key = credentials.app_key()
    app = current_service.find_app(app_key) if app_key else None
    if app is None:
        raise ProblemError("unauthorized", _UNKNOWN_KEY)
    request.app = app
    if user:
        request.user_id = id_of_user(user)
    return app


def id_of_user(user: str | int) -> str:
    """The hashed id under which one of the calling app's users is stored."""
    assert request.app
    return hashed_id(f"{request.app.name} {user}")


def is_new_user() -> bool:
    return bool(request.user_id) and current_service.players.of_user(request.user_id) is None


def deal_for_caller(deal: Callable[[Caller], T]) -> T:
    """Deal for the caller. An app's user becomes a player with their first game."""
    now = current_service.clock()
    attempt = request.attempt
    app = request.app
    if request.user_id:
        return as_users_player(lambda player_id: deal(Caller(now, attempt, player_id)))
    if request.player_id:
        return deal(Caller(now, attempt, request.player_id))
    if app and attempt:
        # Prefix the key with the app's name, so that two apps' keys never collide.
        attempt = attempt._replace(key=f"{app.name} {attempt.key}")
    elif attempt:
        attempt = attempt._replace(address=claimed_address())
    if current_service.settings.require_key and not app:
        raise ProblemError("unauthorized", _KEY_REQUIRED)
    return deal(Caller(now, attempt))


def as_player(act: Callable[[str], T], otherwise: T) -> T:
    """Act with the id of the caller's player. An app's user has none until their first game."""
    if request.player_id:
        return act(request.player_id)
    if not request.user_id:
        return otherwise
    try:
        player_id = current_service.players.of_user(request.user_id)
        return act(player_id) if player_id else otherwise
    except BadTokenError:  # the user was deleted between the two steps
        return otherwise


def _identify() -> None:
    calling_app()
    token = credentials.token()
    if token is not None:
        request.player_id = (
            _player_of_user_token(token) if is_user_token(token) else hashed_id(token)
        )


def _admit_guest() -> None:
    if not calling_app() and current_service.settings.require_key:
        raise ProblemError("unauthorized", _KEY_REQUIRED)


def _player_of_user_token(token: str) -> str:
    try:
        grant, user_id = current_service.user_tokens.find(token)
    except BadTokenError:
        if request.method == "DELETE":
            # This may be the retry of a deletion that no replica has yet.
            current_service.user_tokens.wait_for_replica(token)
        raise
    app = current_service.find_app_by_digest(grant.key_digest)
    has_expired = current_service.clock() >= grant.expires_at
    if has_expired or not app or app.name != (request.app or app).name:
        raise BadTokenError("unknown")
    request.app = app
    named_user = request.environ.get(APP_USER.environ_key)
    if named_user and id_of_user(named_user) != user_id:
        raise BadTokenError("wrong_user")
    return grant.player_id


def as_users_player(act: Callable[[str], T]) -> T:
    """Act with the id of the calling user's player, who is created if need be."""
    # The cached player may have been deleted, and so may the player that replaces it.
    for _ in range(2):
        try:
            return act(_enrol(request.user_id))
        except BadTokenError:
            _enrol.cache_clear()
    return act(_enrol(request.user_id))


@lru_cache(maxsize=10_000)  # saves a round trip on a returning user's new game
def _enrol(user_id: str) -> str:
    new_player_id = make_id(current_service.entropy(32), beside=user_id)
    return current_service.players.enrol(user_id, new_player_id)
