"""A whole offline client for the daily. `offline.py N` turns N cards, and delivers what it can."""

import json
import os
import sys
import time
from datetime import UTC, datetime
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

URL = os.environ.get("CLOCK_URL", "http://localhost:8000")
IS_LOCAL = urlsplit(URL).hostname in ("localhost", "127.0.0.1", "::1")
opener = build_opener(ProxyHandler({} if IS_LOCAL else None))  # a proxy cannot reach localhost
FILE = Path("clock-offline.json")
PACK = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]
saved = json.loads(FILE.read_text()) if FILE.exists() else {"token": None, "games": {}}


def order(cards: list[str], text: str) -> list[str]:
    return sorted(cards, key=lambda card: sha256(f"{text}:{card}".encode()).digest())


def play(count: int) -> None:
    now = datetime.fromtimestamp(time.time(), UTC).astimezone()
    date = now.date().isoformat()
    game = saved["games"].setdefault(date, {"dealt_at": now.isoformat(), "moves": 0})
    kings = order(PACK[48:], f"daily:{date}")
    cards = [*order(PACK[:48] + kings[:3], f"daily:{date}:turns"), kings[3]]
    game["moves"] = min(52, game["moves"] + count)
    print(f"{date}:", *cards[: game["moves"]])


def save() -> None:
    draft = FILE.with_suffix(".new")  # so that a crash cannot leave half a file
    draft.touch(0o600)
    draft.write_text(json.dumps(saved))
    draft.replace(FILE)


def call(method: str, path: str, **fields: object) -> Any:
    body = json.dumps(fields).encode() if fields else None
    request = Request(f"{URL}/v1{path}", body, method=method)
    request.add_header("Content-Type", "application/json")
    if saved["token"]:
        request.add_header("Authorization", f"Bearer {saved['token']}")
    for attempt in range(5):  # each of this client's requests is safe to repeat
        try:
            return json.load(opener.open(request, timeout=12))
        except HTTPError as error:
            if error.code < 500 and error.code not in (408, 429):
                raise
            time.sleep(int(error.headers.get("Retry-After", 0)))
        except (OSError, HTTPException, ValueError):
            pass  # no answer came, or only part of one
        time.sleep(0.1 * 2**attempt)
    return json.load(opener.open(request, timeout=12))


def deliver() -> None:
    if not saved["token"]:
        saved["token"] = call("POST", "/players")["token"]
        save()
    # This answers with the record. It first restores the player if the service has lost them.
    record = call("PUT", "/players/me")["daily"]
    for date, game in sorted(saved["games"].items())[-60:]:
        if date not in record["streak_dates"]:
            found = call("POST", "/daily/games", date=date, dealt_at=game["dealt_at"])
            moves = game["moves"]  # with no undo, this is the furthest move and the version too
            path = f"/games/{found['id']}/progress"
            answer = call("PUT", path, move_count=moves, furthest=moves, version=moves)
            game["moves"] = answer["furthest"]
    record = call("GET", f"/players/me?tz={time.strftime('%z')}")["daily"]
    print("Streak:", record["current_streak"])


play(max(0, int(sys.argv[1])) if sys.argv[1:] else 52)
save()
try:
    deliver()
except HTTPError as error:
    print(f"The games wait, since the service answered {error.code}.")
    if error.code == 401 and json.load(error).get("reason") == "deleted":
        saved = {"token": None, "games": {}}
        print("This player was deleted, so the games are erased.")
except (OSError, HTTPException, ValueError):
    print("The games wait for a connection.")
save()
