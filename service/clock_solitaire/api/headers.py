"""The headers of requests and answers, for the OpenAPI document."""

from typing import Any


def _header(description: str, **schema: Any) -> dict[str, Any]:
    return {"description": description, "schema": {"type": "string", **schema}}


def _parameter(name: str, description: str, **schema: Any) -> dict[str, Any]:
    return {"name": name, **_header(description, **schema)}


def _key_pattern(shortest: int) -> str:
    return f'^("[!-~]{{{shortest},255}}"|[!#-~][!-~]{{{shortest - 1},254}})$'


_KEY = (
    "Makes a resend safe: a repeat changes nothing and gets the first answer again. Use a new "
    "random UUID for each action, and the same one for its retries. It is remembered for 24 hours"
)

OF_REQUESTS = {
    "CreationKey": _parameter(
        "Idempotency-Key", f"{_KEY}. 16 to 255 visible ASCII characters.", pattern=_key_pattern(16)
    ),
    "MoveKey": _parameter(
        "Idempotency-Key",
        f"{_KEY}, or until 64 newer keys on the game. 1 to 255 visible ASCII characters.",
        pattern=_key_pattern(1),
    ),
    "IfMatch": _parameter(
        "If-Match",
        'Apply this only if the game is at this version: the `ETag` last seen (`"3"`, `W/"3"` or '
        "`3`), or `*`.",
        pattern=r'^(\*|(W/)?"[0-9]{1,15}"|[0-9]{1,15})$',
    ),
    "TestNow": _parameter(
        "Test-Now", "Test mode only. An RFC 3339 time, from 2000 to 2099, for this request to see."
    ),
    "TestFault": _parameter(
        "Test-Fault",
        "Test mode only. `unavailable` (503) and `rate-limited` (429) apply nothing. `slow=<ms>` "
        "applies the request and answers up to 10000 ms late. `lost-reply` applies a new game, "
        "turn or undo and answers 504.",
    ),
    "TestSeed": _parameter(
        "Test-Seed", "Test mode only. The seed to use, in UTF-8, where one would be drawn."
    ),
    "TestEndsOnMove": _parameter(
        "Test-Ends-On-Move",
        "Test mode only. The length, 4 to 52, of a `random` game whose seed would be drawn.",
    ),
}

OF_RESPONSES = {
    "X-Request-Id": _header("Names this request in the service's log."),
    "Cache-Control": _header("`no-store`"),
    "ETag": _header("The game's `version`, in quotes."),
    "Location": _header("The game's path."),
    "Idempotent-Replayed": _header("`true` if this is the first answer, sent again."),
    "Retry-After": _header("Seconds to wait before trying again.", type="integer", format="int32"),
    "RateLimit-Policy": _header('The quota and its window in seconds: `"create";q=120;w=60`.'),
    "RateLimit": _header('What is left, and seconds until it is renewed: `"create";r=119;t=60`.'),
    "WWW-Authenticate": _header("`Bearer`"),
}
