"""User tokens, with which a browser or a phone acts as one of an app's users.

A token holds its user's bucket, so one script can read both the token's record and the player.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from .database import Database
from .errors import RefusedError
from .names import PLAYER, USER, USER_TOKEN, hashed_id, key

_PREFIX = "user_"
_FORM = re.compile(f"{_PREFIX}([0-9a-f]{{3}})[0-9a-f]{{40}}")


class Grant(NamedTuple):
    """What a user token stands for."""

    player_id: str
    key_digest: str  # of the app key that made the token
    expires_at: int


def is_user_token(token: str) -> bool:
    return token.startswith(_PREFIX)


class UserTokenStore:
    """Methods raise what Database raises."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, grant: Grant, seconds: int, noise: bytes) -> str:
        """Makes a token from 16 random bytes. Raises RefusedError for an unknown player."""
        # The label lets a client see that a user was deleted and has started afresh.
        label = sha256(grant.player_id.encode()).hexdigest()[:8]
        token = f"{_PREFIX}{grant.player_id[:3]}{label}{noise.hex()}"
        keys = [_key_of(token), key(PLAYER, grant.player_id)]
        if not self._database.run("create_user_token", keys, *grant, seconds):
            raise RefusedError("unauthorized")
        return token

    def find(self, token: str) -> Grant | None:
        """None if the token is unknown or revoked, or its user has been deleted."""
        found = self._database.run("read_user_token", [_key_of(token)])
        if not found:
            return None
        player_id, key_digest, expires_at = found
        return Grant(player_id.decode(), key_digest.decode(), int(expires_at))

    def revoke(self, token: str) -> None:
        self._database.run("revoke_user_tokens", [_key_of(token)], "one")

    def revoke_all(self, user_id: str) -> None:
        self._database.run("revoke_user_tokens", [key(USER, user_id)], "all")


def _key_of(token: str) -> str:
    form = _FORM.fullmatch(token)
    return key(USER_TOKEN, hashed_id(token, beside=form[1] if form else None))
