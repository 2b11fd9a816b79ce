"""A request in the journal, as the checks speak of it."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

import orjson

from ....api.guards.preconditions import read_version
from ....api.http.replies import Json

MOVES = ("turnCard", "undoMove", "putProgress")
DEALS = ("createGame", "createDailyGame")
_NO_POSITION = ("getHint", "getOdds")  # they name a game, but do not say how far it has got


class Position(NamedTuple):
    """Of two positions in a game, the greater is the one that is ahead."""

    furthest: int
    version: int
    move_count: int


class Sent:
    """A journal from an earlier release lacks some fields, so those are all optional."""

    def __init__(self, entry: Json) -> None:
        self.entry = entry
        self.number: int = entry["number"]
        self.arrived: float = entry["real_time"]
        self.ended: float = entry.get("ended_at") or self.arrived
        self.operation: str = entry.get("operation", "")
        self.caller: str = entry.get("caller", "")
        self.path: str = entry["path"].rstrip("/")
        self.is_progress = self.operation == "putProgress"  # safe to repeat, and in any order
        self.key: str | None = None if self.is_progress else entry.get("idempotency_key")
        self.version = read_version(entry.get("if_match", "*"))
        self.status: int = entry.get("status", 0)
        self.code: str = entry.get("code", "")
        self.applied: bool = entry["applied"]
        self.lost: bool = entry["reply_lost"]
        self.fault: str = entry.get("fault", "")
        self.version_shown: int = entry.get("version_shown", -1)
        self.is_move = self.operation in MOVES
        self.is_deal = self.operation in DEALS

    @property
    def game(self) -> str:
        """The id of the game that it names, or nothing."""
        parts = self.path.split("/")
        return parts[3] if self.path.startswith("/v1/games/") else ""

    @property
    def asked(self) -> Hashable:
        """The same for two requests in which one caller asks for the same thing."""
        body = orjson.dumps(self.entry.get("body"), option=orjson.OPT_SORT_KEYS)
        return self.caller, self.entry["method"], self.path, self.entry.get("query"), body

    @property
    def identity(self) -> Hashable:
        """The same for a request and its retry."""
        # An app that names no user, game or key may be acting for anyone, so this is like no other.
        if self.caller.startswith("app:") and not (self.key or self.game):
            return self.number
        if self.is_progress:  # a retry carries the taps that were made meanwhile
            return self.caller, self.path
        return self.asked, self.key, self.entry.get("if_match")

    @property
    def receipt(self) -> Hashable:
        """The same for two requests whose keys the service takes for one."""
        return self.game or self.caller, self.key

    def field(self, name: str) -> Any:
        body = self.entry.get("body")
        return body.get(name) if isinstance(body, dict) else None

    @property
    def copy(self) -> Position | None:
        """The position that it sends as progress."""
        values = [self.field(name) for name in Position._fields]
        is_readable = all(isinstance(value, int | float) for value in values)
        return Position(*values) if self.is_progress and is_readable else None

    def shows_more_than(self, other: "Sent") -> bool:
        """Whether the game that the client saw in this answer is ahead of the other's copy."""
        if not other.copy or "furthest_shown" not in self.entry:
            return False
        shown = Position(*(self.entry[f"{name}_shown"] for name in Position._fields))
        return shown > other.copy

    def came_after(self, other: "Sent") -> bool:
        """Whether it was not already on its way when the other was answered."""
        return self.arrived > other.ended

    @property
    def is_in_flight(self) -> bool:
        return not self.status and not self.lost

    @property
    def succeeded(self) -> bool:
        """As far as the client could tell."""
        return 200 <= self.status < 300 and not self.lost

    @property
    def met_retryable_fault(self) -> bool:
        return self.lost or self.status in (408, 429) or self.status >= 500

    @property
    def was_refused(self) -> bool:
        """For good: the same request would only be refused again."""
        return 400 <= self.status < 500 and not self.met_retryable_fault

    @property
    def positions_shown(self) -> list[str]:
        """The ids of the games whose position the client saw in the answer."""
        return [] if self.operation in _NO_POSITION else self.entry.get("games_shown", [])


def last_use_of_keys(journal: list[Sent]) -> dict[Hashable, int]:
    """For each key, the number of the last request that came with it."""
    return {sent.receipt: sent.number for sent in journal if sent.key}


def polled_games(journal: list[Sent]) -> set[str]:
    """The games that the client reads again and again, and not only to see what a fault did."""
    in_doubt: set[str] = set()
    idle_reads: Counter[str] = Counter()
    for sent in journal:
        if sent.is_move and sent.met_retryable_fault:
            in_doubt.add(sent.game)
        elif sent.entry["method"] == "GET":
            idle_reads.update(game for game in sent.positions_shown if game not in in_doubt)
        in_doubt.difference_update(sent.positions_shown)
    return {game for game, reads in idle_reads.items() if reads > 1}
