"""Games in Redis. Each method is one atomic round trip."""

from collections.abc import Sequence
from hashlib import sha256
from math import ceil
from typing import Literal, NamedTuple

from ..engine.game import Game
from . import names, records
from .database import Argument, Database
from .errors import RefusedError, TooManyKeysError
from .names import CREATION, GAME, PLAYER, RECEIPTS, key
from .player_store import why_missing
from .records import Tally


class Attempt(NamedTuple):
    """What tells a resent request from a new one."""

    key: str  # chosen by the caller
    request: bytes  # the route and fields that were sent with the key
    address: str = ""  # of a caller who has no player and no app


class Movement(NamedTuple):
    """What a turn or undo request asks for."""

    step: int  # cards to turn, or moves to undo if it is negative
    expected_version: int | None = None
    guesses: Sequence[int] = ()  # a pile, or 0, for each card that is turned
    took_ms: int | None = None


class Progress(NamedTuple):
    """A device's copy of a game."""

    move_count: int
    furthest: int
    version: int
    elapsed_ms: int = 0
    guess_each: Sequence[int] = ()  # a pile, or 0, for each move from the first


class Outcome(NamedTuple):
    game: Game
    effect: Literal["created", "found", "unchanged", "moved", "finished"]  # it finishes only once
    replayed: bool = False


class GameStore:
    """Methods raise RefusedError, besides what Database raises."""

    def __init__(self, database: Database, ttl: int) -> None:
        self._database = database
        self.ttl = ttl

    def create(
        self,
        game: Game,
        tally: Tally,
        player_id: str | None,
        attempt: Attempt | None,
        resume: bool = False,
    ) -> Outcome:
        """Store a new game, unless the attempt is a repeat or the player has this game.

        With `resume`, the player's unfinished daily of the day before is returned instead.
        """
        record = records.pack_new(game, player_id, tally)
        return self._create(game.id, record, player_id, attempt, resume)

    def replay_closed_daily(self, player_id: str | None, attempt: Attempt | None) -> Outcome:
        """Refuse a daily that is not open, unless the attempt is a repeat or the player unknown."""
        if not (player_id or attempt):
            raise RefusedError("daily_not_open")
        return self._create(game_id="", record=b"", player_id=player_id, attempt=attempt)

    def load(self, game_id: str) -> Game:
        record = self._database.run("load_game", [_game_key(game_id)])
        if record is None:
            raise RefusedError("game_not_found")
        return records.unpack(game_id, record)

    def move(
        self, game_id: str, movement: Movement, attempt: Attempt | None, now: float
    ) -> Outcome:
        keys = [_game_key(game_id)]
        args: list[Argument] = [movement.step, bytes(movement.guesses), int(now * 1000), self.ttl]
        args += _or_blank(movement.expected_version), _or_blank(movement.took_ms)
        if attempt:
            keys.append(key(RECEIPTS, game_id))
            args += _digest(attempt.key.encode(), size=8), _digest(attempt.request, size=4)
        verdict, *record = self._database.run("move", keys, *args)
        if verdict == b"too_many_keys":
            raise TooManyKeysError(seconds_to_wait=ceil(record[0] / 1000))
        game = records.unpack(game_id, record[0]) if record else None
        if game is None or verdict == b"version_mismatch":
            raise RefusedError(verdict.decode(), game)
        if verdict == b"finished":
            return Outcome(game, "finished")
        return Outcome(game, "moved", replayed=verdict == b"again")

    def put_progress(self, game_id: str, progress: Progress, now: float) -> Outcome:
        """Refuses a copy that has been further than the game goes as `past_the_end`."""
        move_count, furthest, version, elapsed_ms, guesses = progress
        copy = (move_count, furthest, version, elapsed_ms, bytes(guesses))
        args = (*copy, int(now * 1000), self.ttl)
        verdict, *record = self._database.run("put_progress", [_game_key(game_id)], *args)
        if not record:
            raise RefusedError(verdict.decode())
        return Outcome(records.unpack(game_id, record[0]), verdict.decode())

    def delete(self, game_id: str, expected_version: int | None = None) -> None:
        keys = [_game_key(game_id), key(RECEIPTS, game_id)]
        refusal = self._database.run("delete_game", keys, _or_blank(expected_version))
        if refusal:
            code, *record = refusal
            game = records.unpack(game_id, record[0]) if record else None
            raise RefusedError(code.decode(), game)

    def _create(
        self,
        game_id: str,
        record: bytes,
        player_id: str | None,
        attempt: Attempt | None,
        resume: bool = False,
    ) -> Outcome:
        receipt_id = creation_id(attempt, player_id)
        old_receipt_id = _id_without_address(attempt, None) if attempt and attempt.address else ""
        owners = [(GAME, game_id), (PLAYER, player_id)]
        owners += [(CREATION, receipt_id), (CREATION, old_receipt_id)]
        keys = [key(pattern, owner_id) for pattern, owner_id in owners if owner_id]
        request = _digest(attempt.request, size=4) if attempt else ""
        args = (
            game_id,
            record,
            player_id or "",
            receipt_id or "",
            old_receipt_id,
            request,
            int(resume),
        )
        effect, *result = self._database.run("create_game", keys, *args)
        if player_id and effect == b"unauthorized":
            raise why_missing(self._database, player_id)
        if not result:
            raise RefusedError(effect.decode())
        found_id, record, replayed = result
        game = records.unpack(found_id.decode(), record)
        return Outcome(game, effect.decode(), replayed=bool(replayed))


def creation_id(attempt: Attempt | None, player_id: str | None) -> str | None:
    """Where a creation's receipt is kept. Keys never collide between players or addresses."""
    if attempt is None:
        return None
    plain_id = _id_without_address(attempt, player_id)
    if not attempt.address:
        return plain_id
    # The bucket is the same, so that one script can also look for a receipt of release 1.2.
    return names.hashed_id(f"@{attempt.address} {attempt.key}", beside=plain_id)


def _id_without_address(attempt: Attempt, player_id: str | None) -> str:
    return names.hashed_id(f"{player_id or ''} {attempt.key}", beside=player_id)


def _game_key(game_id: str) -> str:
    if not names.is_id(game_id):
        raise RefusedError("game_not_found")
    return key(GAME, game_id)


def _or_blank(number: int | None) -> Argument:
    return "" if number is None else number


def _digest(data: bytes, size: int) -> bytes:
    return sha256(data).digest()[:size]
