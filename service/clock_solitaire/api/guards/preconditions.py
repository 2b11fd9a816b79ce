"""The two headers that make a change happen exactly once. The store does the checking."""

import re

import orjson

from ...store.game_store import Attempt
from ..http.context import request
from ..http.headers import APP_KEY, REPLAYED, Header
from ..http.problems import ProblemError
from .guard import RouteDocs, guard

_SHORTEST_CREATION_KEY = 16  # anonymous callers may share an address
# Compressing proxies turn a strong ETag into the weak form, or add a suffix such as -gzip.
_TAG = "([0-9]{1,15})(?:[-;][-;0-9A-Za-z]+)?"
_VERSION = re.compile(f'(?:W/)?"{_TAG}"|{_TAG}')


def _key_header(component: str, more: str) -> Header:
    return Header(
        "Idempotency-Key",
        "Makes a resend safe: a repeat changes nothing and gets the first answer again. Use a new "
        "random UUID for each action, and the same one for its retries. It has 1 to 255 visible "
        f"ASCII characters, and is remembered for 24 hours, or less if games expire sooner. {more}",
        {"pattern": '^("[!-~]{1,255}"|[!#-~][!-~]{0,254})$'},
        component,
    )


CREATION_KEY = _key_header("CreationKey", "Without a `Clock-Key` it needs at least 16 characters.")
MOVE_KEY = _key_header("MoveKey", "A game takes 1,000 keys in that time, and then answers 429.")
IF_MATCH = Header(
    "If-Match",
    'Apply this only if the game is at this version: the `ETag` last seen (`"3"`, `W/"3"`, '
    '`"3-gzip"` or `3`), or `*`.',
    {"pattern": rf"^(\*|{_VERSION.pattern})$"},
    "IfMatch",
)


@guard(RouteDocs(reads=[CREATION_KEY], writes=[REPLAYED], problems=["idempotency_key_reused"]))
def takes_creation_key() -> None:
    from_app = APP_KEY.environ_key in request.environ
    request.attempt = _attempt(shortest_key=1 if from_app else _SHORTEST_CREATION_KEY)


@guard(RouteDocs(reads=[MOVE_KEY], writes=[REPLAYED], problems=["idempotency_key_reused"]))
def takes_move_key() -> None:
    request.attempt = _attempt(shortest_key=1)


@guard(RouteDocs(reads=[IF_MATCH], problems=["version_mismatch"]))
def takes_version() -> None:
    header = request.environ.get(IF_MATCH.environ_key, "*")
    if header != "*":
        request.version = read_version(header)
        if request.version is None:
            raise ProblemError("invalid_header")


def read_version(if_match: str) -> int | None:
    match = _VERSION.fullmatch(if_match)
    return int(match[1] or match[2]) if match else None


def _attempt(shortest_key: int) -> Attempt | None:
    """The idempotency key, with the route and fields that it was sent for."""
    key = request.environ.get(MOVE_KEY.environ_key)
    if key is None:
        return None
    if len(key) > 1 and key[0] == key[-1] == '"':
        key = key[1:-1]
    if not (shortest_key <= len(key) <= 255 and re.fullmatch("[!-~]+", key)):
        raise ProblemError(
            "invalid_header",
            f"Idempotency-Key must be {shortest_key} to 255 visible ASCII characters on this "
            "route. Send a random UUID.",
        )
    sent = {name: value for name, value in request.fields.items() if value is not None}
    # Receipts hold a digest of this, so it is part of the stored format.
    asked = orjson.dumps([request.path.rstrip("/"), sent], option=orjson.OPT_SORT_KEYS)
    return Attempt(key, asked)
