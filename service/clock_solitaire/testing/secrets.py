"""Keeping tokens and app keys out of a journal, wherever a client has put them."""

import re
from contextlib import suppress

from ..api.guards import credentials
from ..api.http.context import current_service, request
from ..api.http.headers import APP_USER
from ..api.http.problems import ProblemError
from ..store.names import PLAYER, hashed_id, key
from ..store.user_tokens import is_user_token

_HIDDEN = "[hidden]"
_LIKE_A_SECRET = re.compile("(clock_|user_)?[0-9a-f]{32,}", re.IGNORECASE)
_SHORTEST_SECRET = 8  # anything shorter would be found by chance inside other text
_TOKEN_LENGTH = 32


def caller() -> str | None:
    """A label that tells callers apart, and gives away nothing of them."""
    token, app_key = _own_secrets()
    user = request.environ.get(APP_USER.environ_key)
    if token:
        return label("user" if is_user_token(token) else "player", token)
    if user:
        return label("user", f"{app_key} {user}")
    return label("app", app_key) if app_key else None


def label(kind: str, secret: str) -> str:
    return f"{kind}:{hashed_id(f'label {secret}')[-8:]}"


def hidden_in_url(text: str) -> str:
    """Nothing that belongs in a URL looks like a secret."""
    return _LIKE_A_SECRET.sub(_HIDDEN, _without_own_secrets(text))


def hidden(text: str) -> str:
    """A key or a seed may look like a token, and is kept unless it is one."""
    return _LIKE_A_SECRET.sub(_hide_if_real, _without_own_secrets(text))


def _hide_if_real(match: re.Match[str]) -> str:
    has_prefix = bool(match[1])
    ends = {match[0][:_TOKEN_LENGTH].lower(), match[0][-_TOKEN_LENGTH:].lower()}
    return _HIDDEN if has_prefix or any(map(_is_token, ends)) else match[0]


def _is_token(text: str) -> bool:
    return bool(current_service.database.fetch("EXISTS", [key(PLAYER, hashed_id(text))]))


def _without_own_secrets(text: str) -> str:
    for secret in _own_secrets():
        if secret and len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    return text


def _own_secrets() -> tuple[str | None, str | None]:
    """The request's token and app key. One that is malformed is for the route to refuse."""
    token = None
    app_key = None
    with suppress(ProblemError):
        token = credentials.token()
    with suppress(ProblemError):
        app_key = credentials.app_key()
    return token, app_key
