"""The Clock Solitaire API, with safe retries, for blocking code and for asyncio."""

from .answers import (
    Daily,
    DailyResult,
    DailyResultList,
    Game,
    GameSummary,
    Hint,
    Move,
    MoveList,
    Odds,
    Pile,
    Player,
    Problem,
    Share,
    UserToken,
)
from .clients import AsyncClockClient, ClockClient
from .errors import ClockError
from .exchange import DEFAULT_URL

__all__ = [
    "DEFAULT_URL",
    "AsyncClockClient",
    "ClockClient",
    "ClockError",
    "Daily",
    "DailyResult",
    "DailyResultList",
    "Game",
    "GameSummary",
    "Hint",
    "Move",
    "MoveList",
    "Odds",
    "Pile",
    "Player",
    "Problem",
    "Share",
    "UserToken",
]
