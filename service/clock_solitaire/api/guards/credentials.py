"""A request's token and app key, read as people paste them and as proxies pass them on."""

import re

from ..http.context import request
from ..http.headers import APP_KEY
from ..http.problems import ProblemError, bad_token

_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_BEARER = re.compile("bearer +(.+)", re.ASCII | re.IGNORECASE | re.DOTALL)
# What a browser sends for a proxy's own login, and goes on sending to the service behind it.
_PROXY_LOGIN = re.compile("(basic|digest|negotiate|ntlm) ", re.ASCII | re.IGNORECASE)


def authorization() -> str | None:
    """The Authorization header, unless it holds a proxy's login."""
    header: str | None = request.environ.get("HTTP_AUTHORIZATION")
    return None if header is None or _PROXY_LOGIN.match(header) else header


def token() -> str | None:
    """The bearer token. A malformed one raises ProblemError, and never counts as no token."""
    header = authorization()
    if header is None:
        return None
    match = _BEARER.fullmatch(_unquoted(header))
    if not match:
        raise bad_token("unknown", "Send the token as Authorization: Bearer <token>.")
    return _checked(match[1].strip(_QUOTES), "The token", reason="unknown")


def app_key() -> str | None:
    """Raises ProblemError."""
    header = request.environ.get(APP_KEY.environ_key)
    return None if header is None else _checked(_unquoted(header), APP_KEY.name)


def _unquoted(header: str) -> str:
    # WSGI gives a header's bytes as Latin-1.
    return header.encode("latin-1").decode(errors="replace").strip(_QUOTES)


def _checked(secret: str, name: str, **members: str) -> str:
    stray = re.search("[^!-~]", secret)
    if stray:
        detail = (
            f"{name} has an invisible or stray character, at place {stray.start() + 1}. "
            "Copy it again, or type it."
        )
        raise ProblemError("unauthorized", detail, None, **members)
    return secret
