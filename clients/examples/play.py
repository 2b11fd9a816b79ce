"""Plays one game over plain HTTP, with nothing but the standard library."""

import json
import os
import time
import uuid
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

URL = os.environ.get("CLOCK_URL", "http://localhost:8000")
IS_LOCAL = urlsplit(URL).hostname in ("localhost", "127.0.0.1", "::1")
opener = build_opener(ProxyHandler({} if IS_LOCAL else None))  # a proxy cannot reach localhost


def post(path: str, **fields: object) -> Any:
    # Every retry has the same key, so the service applies the request only once.
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    request = Request(f"{URL}/v1{path}", json.dumps(fields).encode(), headers)
    for attempt in range(6):
        try:
            return json.load(opener.open(request, timeout=10))
        except HTTPError as error:
            if error.code < 500 and error.code not in (408, 429):
                return json.load(error)  # a problem, such as that the game has expired
            time.sleep(int(error.headers.get("Retry-After", 0)))
        except (OSError, HTTPException):
            pass  # no answer came, or only part of one
        time.sleep(0.1 * 2**attempt)
    raise SystemExit(f"No answer from {URL}.")


game = post("/games", mode="winnable")
while game["status"] == "playing":
    game = post(f"/games/{game['id']}/turn")
    if "last_move" in game:
        print("{number:2}. {card} goes to pile {to_pile}".format(**game["last_move"]))
print(game.get("message") or game["detail"])
