"""A game as the bytes that Redis holds. lua/prelude.lua reads the same layout.

    format | checksum | progress | setup | player id | seed | guesses

Only the progress and the guesses ever change. A game that is not a daily has no day, so that field
says how the game was rigged. Earlier releases ignore it there, and so can share a Redis with this.
"""

import datetime
from enum import IntEnum
from hashlib import sha1
from operator import itemgetter
from struct import Struct

from ..engine.cards import PACK
from ..engine.game import Game, Mode, Rigged, Summary
from ..engine.rules import Deal, Position, status_at
from .errors import UnreadableError

_FORMAT = b"\x01"
_HEADER_SIZE = 5  # the format, then a checksum of the rest
_FIELDS = Struct(
    ">IBBIQI"  # progress: version, move count, furthest move, elapsed ms, updated ms, ttl
    "BBBIH52sBH"  # setup: mode, length, tally, created, day, cards, player id size, seed size
)
_MODES: tuple[Mode, ...] = ("random", "winnable", "daily", "scripted", "custom")
_CARD_BYTES = {card: byte for byte, card in enumerate(PACK)}
_DAY_ZERO = datetime.date(2000, 1, 1).toordinal()


class Tally(IntEnum):
    """What a game adds to its player's record when it first ends."""

    NOTHING = 0
    RANDOM = 1
    WINNABLE = 2
    LATE_DAILY = 3
    STREAK_DAILY = 4


def day_number(date: datetime.date) -> int:
    return date.toordinal() - _DAY_ZERO


def date_of(day: int) -> datetime.date:
    return datetime.date.fromordinal(day + _DAY_ZERO)


def pack_new(game: Game, player_id: str | None, tally: Tally) -> bytes:
    """The record of a game in which no card has been turned."""
    deal = game.position.deal
    player = (player_id or "").encode()
    seed = (game.seed or "").encode()
    progress = (0, 0, 0, 0, int(game.updated_at * 1000), game.ttl)
    setup = (
        _MODES.index(game.mode),
        len(deal.turned),
        tally,
        int(game.created_at),
        day_number(game.date) if game.date else game.rigged,
        bytes(itemgetter(*deal.turned, *deal.buried)(_CARD_BYTES)),
        len(player),
        len(seed),
    )
    body = _FIELDS.pack(*progress, *setup) + player + seed
    return _header(body) + body


def unpack(game_id: str, record: bytes) -> Game:
    """Raises UnreadableError if the record is damaged or in an unknown format."""
    body = _checked_body(record)
    head = _FIELDS.unpack_from(body)
    version, move_count, furthest, elapsed_ms, updated_ms, ttl = head[:6]
    mode, length, tally, created_at, day, card_bytes, player_size, seed_size = head[6:]
    cards = itemgetter(*card_bytes)(PACK)
    tail = body[_FIELDS.size + player_size :]
    return Game(
        id=game_id,
        mode=_MODES[mode],
        position=Position(Deal(cards[:length], cards[length:]), move_count),
        seed=tail[:seed_size].decode() or None,
        date=date_of(day) if _MODES[mode] == "daily" else None,
        created_at=created_at,
        updated_at=updated_ms / 1000,
        ttl=ttl,
        version=version,
        elapsed_ms=elapsed_ms,
        # A replay pairs old progress with today's guesses, so cut off the later ones.
        guesses=tail[seed_size : seed_size + furthest],
        furthest=furthest,
        rigged=Rigged(day) if day and _MODES[mode] != "daily" else Rigged.NO,
        counts=tally != Tally.NOTHING,
    )


def summarise(game_id: str, record: bytes) -> Summary:
    """As `unpack`, without the cost of laying out the cards."""
    head = _FIELDS.unpack_from(_checked_body(record))
    _, move_count, _, _, updated_ms, _, mode, length, _, _, day, _, _, _ = head
    status = status_at(move_count, length)
    date = date_of(day) if _MODES[mode] == "daily" else None
    return Summary(game_id, _MODES[mode], status, move_count, updated_ms / 1000, date)


def _checked_body(record: bytes) -> bytes:
    body = record[_HEADER_SIZE:]
    if record[:_HEADER_SIZE] != _header(body):
        raise UnreadableError
    return body


def _header(body: bytes) -> bytes:
    # SHA-1 because it is the one hash that Redis gives to Lua.
    return _FORMAT + sha1(body, usedforsecurity=False).digest()[:4]
