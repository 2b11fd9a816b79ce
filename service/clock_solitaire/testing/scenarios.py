"""Scenarios in Redis, where every worker counts the same requests."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ..api.http.replies import Json
from ..store.database import Argument, Database
from ..store.errors import RefusedError
from ..store.names import is_id, key

# A journal keeps its first requests to be judged, and its latest requests to be listed.
MOST_JUDGED = 10_000
MOST_REQUESTS = 1000
_SECONDS = 24 * 60 * 60
_MOST_DEFAULTS = 100
_LUA = Path(__file__).with_name("lua")

_SCENARIO = "s:{%s}%s"  # a hash of fields, each in JSON
_JOURNAL = "j:{%s}%s"  # requests in JSON, sorted by their numbers
_DEFAULTS = "default-scenarios"  # ids, latest first


class Arrival(NamedTuple):
    """One request under a scenario."""

    scenario_id: str
    number: int
    fields: Json
    due: list[int]  # the indexes of the rules that may strike this request
    arrived: float  # by the real clock

    @property
    def outage(self) -> str | None:
        """The fault that is keeping the scenario out of reach, if one is."""
        outage = self.fields["faults"].get("outage")
        return outage["fault"] if outage and self.arrived < outage["ends_at"] else None

    @property
    def is_exam(self) -> bool:
        return "exam" in self.fields["faults"]

    @property
    def hidden_game(self) -> str | None:
        """The id of the game that an exam will not show just now."""
        hidden = self.fields["faults"].get("exam", {}).get("hidden")
        return hidden["game_id"] if hidden and self.arrived < hidden["ends_at"] else None


class RuleUpdate(NamedTuple):
    """What a request means for its scenario's rules."""

    unused: Sequence[int] = ()  # the indexes of rules that were due, and did not strike
    outage: Json | None = None  # an outage that this request began
    game_ended: str | None = None
    hidden: Json | None = None  # a game that an exam will not show for a moment


class Scenarios:
    """Methods raise RefusedError for a scenario that has gone, besides what Database raises."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, scenario_id: str, fields: Json, is_new: bool = False) -> None:
        pairs = (part for name, value in fields.items() for part in (name, orjson.dumps(value)))
        _found(self._run("save", _keys(scenario_id), _SECONDS, int(is_new), *pairs))
        if fields.get("default"):
            self._run("make_default", [_DEFAULTS], scenario_id, _MOST_DEFAULTS, _SECONDS)
        elif "default" in fields:
            self._end_default(scenario_id)

    def keep(self, scenario_id: str) -> None:
        """Put off its expiry, as any use does."""
        _found(self._run("keep", _keys(scenario_id), _SECONDS))

    def delete(self, scenario_id: str) -> None:
        _found(self._database.change("DEL", _keys(scenario_id)))

    def arrive(self, scenario_id: str, operation: str, game_id: str) -> Arrival:
        now = time.time()
        scenario, _ = _keys(scenario_id)
        number, due, stored = _found(self._run("arrive", [scenario], operation, game_id, str(now)))
        pairs = zip(stored[::2], stored[1::2], strict=True)
        fields = {name.decode(): orjson.loads(value) for name, value in pairs}
        return Arrival(scenario_id, number, fields, due, arrived=now)

    def arrive_at_default(self, operation: str, game_id: str) -> Arrival | None:
        """Under the latest default scenario that is left, if there is one."""
        for scenario_id in map(bytes.decode, self._database.fetch("LRANGE", [_DEFAULTS], 0, -1)):
            try:
                arrival = self.arrive(scenario_id, operation, game_id)
            except RefusedError:
                self._end_default(scenario_id)
            else:
                self._database.change("EXPIRE", [_DEFAULTS], _SECONDS)
                return arrival
        return None

    def record(self, arrival: Arrival, entry: Json, rule_update: RuleUpdate) -> None:
        edition = arrival.fields["faults"]["edition"]
        args: list[Argument] = [arrival.number, orjson.dumps(entry), edition]
        args.append(orjson.dumps(rule_update._asdict()))
        self._run("record", _keys(arrival.scenario_id), _SECONDS, MOST_JUDGED, MOST_REQUESTS, *args)

    def faults(self, scenario_id: str) -> Json:
        scenario, _ = _keys(scenario_id)
        faults: Json = orjson.loads(_found(self._database.fetch("HGET", [scenario], "faults")))
        return faults

    def journal(self, scenario_id: str) -> list[Json]:
        self.keep(scenario_id)
        _, journal = _keys(scenario_id)
        entries = self._database.fetch("ZRANGE", [journal], 0, -1)
        return [orjson.loads(entry) for entry in entries]

    def latest_requests(self, scenario_id: str) -> list[Json]:
        return self.journal(scenario_id)[-MOST_REQUESTS:]

    def _end_default(self, scenario_id: str) -> None:
        self._database.change("LREM", [_DEFAULTS], 0, scenario_id)

    def _run(self, script: str, keys: list[str], *args: Argument) -> Any:
        return self._database.run(_LUA / f"{script}.lua", keys, *args)


def _keys(scenario_id: str) -> list[str]:
    _found(is_id(scenario_id))
    return [key(_SCENARIO, scenario_id), key(_JOURNAL, scenario_id)]


def _found(reply: Any) -> Any:
    if not reply:
        raise RefusedError("not_found")
    return reply
