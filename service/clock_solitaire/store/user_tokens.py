"""User tokens, with which a browser or a phone acts as one of an app's users.

A token holds its user's bucket, so one script can read both the token's record and the player.
"""

import re
from hashlib import sha256
from typing import NamedTuple

from .database import Database
from .errors import BadTokenError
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
        """Makes a token from 16 random bytes. Raises BadTokenError for an unknown player."""
        # The label changes when a user is deleted. A device's migration from format 4 reads it.
        label = sha256(grant.player_id.encode()).hexdigest()[:8]
        token = f"{_PREFIX}{grant.player_id[:3]}{label}{noise.hex()}"
        keys = [_key_of(token), key(PLAYER, grant.player_id)]
        if not self._database.run("create_user_token", keys, *grant, seconds):
            raise BadTokenError("unknown")
        return token

    def find(self, token: str) -> tuple[Grant, str]:
        """Returns the id of the token's user too. Raises BadTokenError."""
        found = self._database.run("read_user_token", [_key_of(token)])
        if isinstance(found, bytes):
            raise BadTokenError(found.decode())
        player_id, key_digest, expires_at, user_id = (each.decode() for each in found)
        return Grant(player_id, key_digest, int(expires_at)), user_id

    def revoke(self, token: str) -> None:
        self._database.change("DEL", [_key_of(token)])

    def wait_for_replica(self, token: str) -> None:
        """Returns once a replica has whatever has ended the token."""
        self._database.change("EXISTS", [_key_of(token)])

    def revoke_all(self, user_id: str) -> None:
        self._database.run("revoke_user_tokens", [key(USER, user_id)])


def _key_of(token: str) -> str:
    form = _FORM.fullmatch(token)
    return key(USER_TOKEN, hashed_id(token, beside=form[1] if form else None))
