"""The settings, each with its variable, its default and its check."""

import os
import re
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

import click

from .store.redis.urls import PasswordError, connector

T = TypeVar("T")
_OWN_PATHS = {
    "v1",
    "assets",
    "docs",
    "pictures",
    "test",
    "openapi.json",
    "healthz",
    "readyz",
    "metrics",
}


class BadSettingError(ValueError):
    """One line that names the setting and says what it takes."""


def _whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,10}", text) and lowest <= int(text) <= highest):
            raise ValueError(f"a whole number from {lowest} to {highest}, not {text!r}")
        return int(text)

    return read


def _switch(text: str) -> bool:
    if text.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError(f"on or off (1 or 0, true or false), not {text!r}")
    return text.lower() in ("1", "true", "yes", "on")


def _host(text: str) -> str:
    if not re.fullmatch(r"[\w.:%-]+", text.strip("[]"), re.ASCII):
        raise ValueError(f"a host name or an IP address, not {text!r}")
    return text.strip("[]")


def _folder(text: str) -> Path:
    if not text:
        raise ValueError("the path of a folder")
    return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's raises on ~unknown)


def _redis_url(text: str) -> str:
    try:
        connector(text)
    except PasswordError:
        raise ValueError(
            "a URL whose password has no bare / ? # or bracket. Percent-encode the password, "
            "as in %2F for / and %23 for #"
        ) from None
    except ValueError:
        # Neither the URL nor the library's message is repeated: either may hold a password.
        raise ValueError(
            "a URL like redis://host:6379, rediss://host, unix:///path, "
            "redis+cluster://host:port,host:port or redis+sentinel://host:port,host:port/name"
        ) from None
    return text


def _origins(text: str) -> frozenset[str]:
    origins = frozenset(part.rstrip("/").lower() for part in text.replace(",", " ").split())
    if not all(re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9_.:\[\]-]+", o) for o in origins):
        raise ValueError(f"* or a list of origins like https://example.com, not {text!r}")
    return origins


def _ancestors(text: str) -> frozenset[str]:
    words = text.replace(",", " ").split()
    others = [word for word in words if word.strip("'") != "self"]
    try:
        origins = _origins(" ".join(others))
    except ValueError:
        raise ValueError(
            f"self, * or a list of origins like https://example.com, not {text!r}"
        ) from None
    return origins if others == words else origins | {"self"}


def _base_path(text: str) -> str:
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise ValueError(f"a path like /games/clock, not {text!r}")
    # Routes answer with and without the base path, so the two must be told apart.
    first = path[1:].partition("/")[0]
    if first in _OWN_PATHS:
        raise ValueError(f"a path that does not begin with /{first}, which the service uses")
    return path


def _prefix(text: str) -> str:
    if not re.fullmatch("[!-z|~]{0,64}", text):  # a brace would take the bucket's place as hash tag
        raise ValueError(f"up to 64 visible ASCII characters with no brace, not {text!r}")
    return text


def _token(text: str) -> str:
    if not re.fullmatch(r"[\w.~+/=-]{1,512}", text, re.ASCII):
        raise ValueError("1 to 512 letters, digits or any of - . _ ~ + / =")  # it is a secret
    return text


def _setting(default: T, variable: str, read: Callable[[str], Any], purpose: str) -> T:
    return field(default=default, metadata={"variable": variable, "read": read, "help": purpose})


_CPUS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    host: str = _setting("127.0.0.1", "CLOCK_HOST", _host, "Address to listen on.")
    port: int = _setting(8000, "PORT", _whole_number(0, 65535), "Port; 0 picks a free one.")
    workers: int = _setting(
        min(_CPUS, 8), "WEB_CONCURRENCY", _whole_number(1, 256), "Worker processes."
    )
    redis_url: str | None = _setting(
        None, "REDIS_URL", _redis_url, "Where games are kept. Without it, a private Redis starts."
    )
    data_dir: Path | None = _setting(None, "CLOCK_DATA_DIR", _folder, "The private Redis's folder.")
    game_ttl: int = _setting(
        30 * 24 * 60 * 60,
        "CLOCK_GAME_TTL",
        _whole_number(1, 2**31 - 1),
        "Seconds that a game is kept after its latest change.",
    )
    rate_limit: int = _setting(
        120,
        "CLOCK_RATE_LIMIT",
        _whole_number(0, 10**9),
        "New games and players a minute for each client address; 0 is off.",
    )
    trusted_proxies: int = _setting(
        0,
        "CLOCK_TRUSTED_PROXIES",
        _whole_number(0, 16),
        "Proxies in front whose X-Forwarded-For and X-Forwarded-Proto are believed.",
    )
    cors_origins: frozenset[str] = _setting(
        frozenset("*"), "CLOCK_CORS_ORIGINS", _origins, "Origins whose pages may call the API."
    )
    wait_replicas: int | None = _setting(
        None,
        "CLOCK_WAIT_REPLICAS",
        _whole_number(0, 16),
        "Replicas that must confirm a change: 1 while any could take over, and otherwise 0.",
    )
    test_mode: bool = _setting(
        False,
        "CLOCK_TEST_MODE",
        _switch,
        "Offer scenarios and test headers. Not for production.",
    )
    base_path: str = _setting(
        "", "CLOCK_BASE_PATH", _base_path, "Where another site puts the service, like /games/clock."
    )
    require_key: bool = _setting(
        False, "CLOCK_REQUIRE_KEY", _switch, "Deal only to apps, and to players who have a token."
    )
    redis_prefix: str = _setting("", "CLOCK_REDIS_PREFIX", _prefix, "Begins every name in Redis.")
    frame_ancestors: frozenset[str] = _setting(
        frozenset(),
        "CLOCK_FRAME_ANCESTORS",
        _ancestors,
        "Origins that may frame the page, or self.",
    )
    allow_eviction: bool = _setting(
        False, "CLOCK_ALLOW_EVICTION", _switch, "Go on dealing when Redis would evict old games."
    )
    allow_no_aof: bool = _setting(
        False, "CLOCK_ALLOW_NO_AOF", _switch, "Accept a Redis that has no append-only file."
    )
    keep_alive: int | None = _setting(
        None,
        "CLOCK_KEEP_ALIVE",
        _whole_number(1, 86400),
        "Seconds that an idle connection is kept: 5, or 620 with --trusted-proxies.",
    )
    metrics_token: str | None = _setting(
        None,
        "CLOCK_METRICS_TOKEN",
        _token,
        "The bearer token for /metrics, which is otherwise off.",
    )


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def options_for(*only: str) -> list[click.Parameter]:
    """The command-line options for these settings, or for all."""
    options: list[click.Parameter] = []
    for setting in _chosen(only):
        flag = flag_for(setting.name)
        default = setting.default
        text = f"{setting.metadata['help']} [{setting.metadata['variable']}"
        if isinstance(default, bool):
            option = click.Option([flag], flag_value="on", default=None, help=f"{text}]")
        else:
            shown = ",".join(default) if isinstance(default, frozenset) else default
            text += "]" if shown in (None, "") else f"; default {shown}]"
            option = click.Option([flag], metavar="VALUE", help=text)
        options.append(option)
    return options


def read_settings(
    flags: Mapping[str, str | None] | None = None, only: Collection[str] = ()
) -> Settings:
    """A flag overrides its variable, and an empty variable is unset. Raises BadSettingError."""
    values = {}
    for setting in _chosen(only):
        source = flag_for(setting.name)
        text = (flags or {}).get(setting.name)
        if text is None:
            source = setting.metadata["variable"]
            text = os.environ.get(source, "").strip() or None
        if text is not None:
            try:
                values[setting.name] = setting.metadata["read"](text.strip())
            except ValueError as error:
                raise BadSettingError(f"{source} must be {error}.") from None
    return Settings(**values)


def _chosen(only: Collection[str]) -> list[Field[Any]]:
    return [setting for setting in fields(Settings) if setting.name in only or not only]
