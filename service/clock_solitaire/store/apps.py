"""Apps, which are other people's servers, and their keys. One hash holds them all."""

import datetime
import time
from hashlib import sha256
from typing import NamedTuple

from .database import Argument, Database
from .errors import UnreadableError
from .names import APPS

DEFAULT_QUOTA = 6000
_FORMAT = b"1"
_ID_LENGTH = 8
_TRUSTED_SECONDS = 3  # how long a worker goes on believing a key without asking Redis


class App(NamedTuple):
    name: str
    quota: int  # new games and players a minute; 0 is no limit
    key_digest: str = ""  # of the key by which the app was found


class AppKey(NamedTuple):
    """What is known of a key. The key itself is never stored."""

    digest: str
    app: str
    added: str  # a date

    @property
    def id(self) -> str:
        return self.digest[:_ID_LENGTH]


class AppStore:
    """Methods raise what Database raises."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # Only real keys are remembered, so unknown ones cannot fill a worker's memory.
        self._trusted: dict[str, tuple[App, float]] = {}

    def find(self, app_key: str) -> App | None:
        """The app that holds this key."""
        return self.find_by_digest(_digest(app_key))

    def find_by_digest(self, digest: str) -> App | None:
        now = time.monotonic()
        app, trusted_until = self._trusted.get(digest, (None, 0))
        if now < trusted_until:
            return app
        self._trusted.pop(digest, None)
        stored = self._field(f"key:{digest}")
        if stored is None:
            return None
        name = _read_key(digest, stored).app
        app = _read_app(name, self._field(f"app:{name}"))._replace(key_digest=digest)
        self._trusted[digest] = app, now + _TRUSTED_SECONDS
        return app

    def list_all(self) -> dict[App, list[AppKey]]:
        """Each app with its keys, oldest first."""
        fields = self._database.fetch("HGETALL", [APPS])
        if fields and fields.get(b"format") != _FORMAT:
            raise UnreadableError
        apps = []
        keys = []
        for field, value in sorted(fields.items()):
            kind, _, name = field.decode().partition(":")
            if kind == "app":
                apps.append(_read_app(name, value))
            elif kind == "key":
                keys.append(_read_key(name, value))
        keys.sort(key=lambda key: key.added)
        return {app: [key for key in keys if key.app == app.name] for app in apps}

    def add_key(self, name: str, app_key: str, today: datetime.date) -> None:
        """Makes the app too, if it is new."""
        self._change("HSETNX", f"app:{name}", DEFAULT_QUOTA)
        self._change("HSET", f"key:{_digest(app_key)}", f"{name} {today}")

    def set_quota(self, name: str, quota: int) -> None:
        self._change("HSET", f"app:{name}", quota)

    def revoke(self, key_or_id: str) -> AppKey | None:
        """Returns the key that was ended, if there was one."""
        for key in (key for keys in self.list_all().values() for key in keys):
            if key.id == key_or_id or key.digest == _digest(key_or_id):
                self._change("HDEL", f"key:{key.digest}")
                return key
        return None

    def _field(self, name: str) -> bytes | None:
        found: list[bytes | None] = self._database.fetch("HMGET", [APPS], "format", name)
        if found[0] not in (None, _FORMAT):
            raise UnreadableError
        return found[1]

    def _change(self, *command: Argument) -> None:
        self._database.run("change_apps", [APPS], _FORMAT, *command)


def _digest(app_key: str) -> str:
    return sha256(app_key.encode(errors="replace")).hexdigest()


def _read_app(name: str, quota: bytes | None) -> App:
    if not (quota and quota.isdigit()):
        raise UnreadableError
    return App(name, int(quota))


def _read_key(digest: str, stored: bytes) -> AppKey:
    app, _, added = stored.decode(errors="replace").partition(" ")
    return AppKey(digest, app, added)
