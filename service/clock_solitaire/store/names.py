"""Ids, and every name in Redis.

An id is a bucket (3 hex digits) and 22 letters and digits. The bucket is the name's hash
tag, so on a Cluster one script can change a game, its receipts and its player together.
"""

import re
from base64 import b64encode
from hashlib import sha256

# Patterns that take an id's bucket and then the rest of it.
GAME = "g:{%s}%s"
RECEIPTS = "r:{%s}%s"
CREATION = "c:{%s}%s"
PLAYER = "p:{%s}%s"
DAILY = "d:{%s}%s:%d"  # a player's id, and a day's number
USER = "u:{%s}%s"
USER_TOKEN = "t:{%s}%s"
SEEDS = "h:{%s}%s"  # a player's id
ADDED = "m:{%s}%s:%s"  # a player's id, and the id of a guest who was added to that player
DELETED = "x:{%s}%s"  # a player's id, or a user's
MERGED = "y:{%s}%s"  # a guest's id

LIMIT = "l:%s"  # a caller's address
QUOTA = "q:%s"  # an app's name
APPS = "apps"
READY = "clock-solitaire:ready"  # it is overwritten, so it must not be another program's

_ID = re.compile("[0-9a-f]{3}[0-9A-Za-z]{22}")


def key(pattern: str, owner_id: str, *more: int | str) -> str:
    return pattern % (owner_id[:3], owner_id[3:], *more)


def in_lua(prefix: str) -> str:
    """`key` and its patterns, for the scripts, which follow the ids that they find in records."""
    escaped = "".join(f"\\{byte:03}" for byte in prefix.encode())
    return f"""\
local GAME, RECEIPTS, CREATION = '{GAME}', '{RECEIPTS}', '{CREATION}'
local PLAYER, DAILY, USER, SEEDS = '{PLAYER}', '{DAILY}', '{USER}', '{SEEDS}'
local ADDED, DELETED, MERGED = '{ADDED}', '{DELETED}', '{MERGED}'
local function key(pattern, id, ...)
  return '{escaped}' .. pattern:format(id:sub(1, 3), id:sub(4), ...)
end
"""


def letters(noise: bytes, length: int) -> str:
    """Letters and digits from 32 random bytes: they survive a URL, a shell and a chat."""
    return b64encode(noise).translate(None, b"+/=")[:length].decode()


def make_id(noise: bytes, beside: str | None = None) -> str:
    """An id from 32 random bytes, in the bucket of another id if one is given."""
    bucket = (beside or noise[-2:].hex())[:3]
    return bucket + letters(noise, length=22)


def hashed_id(secret: str, beside: str | None = None) -> str:
    """The id that stands for a token, a user or a creation key, which is itself never stored."""
    return make_id(sha256(secret.encode()).digest(), beside)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
