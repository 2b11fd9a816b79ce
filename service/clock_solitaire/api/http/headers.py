"""Headers. Each is declared once, and the document and CORS follow from the routes that use it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Header:
    name: str
    description: str
    schema: Mapping[str, str] = field(default_factory=dict)  # what it adds to {"type": "string"}
    component: str = ""  # a request header's name in the OpenAPI document

    @cached_property
    def environ_key(self) -> str:
        return "HTTP_" + self.name.upper().replace("-", "_")

    def documented(self) -> dict[str, Any]:
        return {"description": self.description, "schema": {"type": "string", **self.schema}}

    def as_security_scheme(self) -> dict[str, str]:
        return {
            "type": "apiKey",
            "in": "header",
            "name": self.name,
            "description": self.description,
        }


APP_KEY = Header("Clock-Key", "The secret key of an app, which is a server. Never for a browser.")
APP_USER = Header(
    "Clock-User",
    "Beside `Clock-Key`, and in place of a token: the app's own id for a user, in 1 to 512 visible "
    "ASCII characters. The user's first game makes their player. Beside a user token, it names the "
    "user whom the token must stand for.",
)
METRICS_TOKEN = Header("Authorization", "`Bearer`, a space, and the value of `--metrics-token`.")

REQUEST_ID = Header("X-Request-Id", "Names this request in the service's log.")
CACHE_CONTROL = Header("Cache-Control", "`no-store`")
ETAG = Header("ETag", "The game's `version`, in quotes.")
LOCATION = Header("Location", "The game's path.")
REPLAYED = Header("Idempotent-Replayed", "`true` if this is the first answer, sent again.")
RETRY_AFTER = Header("Retry-After", "Seconds to wait.", {"type": "integer", "format": "int32"})
RATE_POLICY = Header("RateLimit-Policy", 'The quota, and its seconds: `"create";q=120;w=60`.')
RATE_LEFT = Header("RateLimit", 'What is left, and seconds to its renewal: `"create";r=119;t=60`.')
AUTHENTICATE = Header("WWW-Authenticate", "`Bearer`")
