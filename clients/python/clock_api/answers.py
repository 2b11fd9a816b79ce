"""The service's answers, which are plain dicts. The OpenAPI document describes each field."""

from typing import Literal, NotRequired, TypedDict


class Move(TypedDict):
    number: int
    card: str
    from_pile: int
    to_pile: int
    guess: NotRequired[int]


class Pile(TypedDict):
    pile: int
    label: str
    face_down_count: int
    face_up: list[str]


class Guesses(TypedDict):
    made: int
    correct: int


class GameSummary(TypedDict):
    id: str
    mode: str
    status: Literal["playing", "won", "lost"]
    move_count: int
    updated_at: str
    date: NotRequired[str]


class Game(GameSummary):
    version: int
    furthest: int
    kings_turned: int
    face_down_count: int
    next_pile: NotRequired[int]
    can_undo: bool
    piles: list[Pile]
    last_move: NotRequired[Move]
    guesses: Guesses
    elapsed_ms: int
    created_at: str
    expires_at: str
    message: NotRequired[str]
    deck: NotRequired[list[str]]
    seed: NotRequired[str]
    on_time: NotRequired[bool]
    moves: NotRequired[list[Move]]
    upcoming: NotRequired[list[Move]]
    deal_seed: NotRequired[str]
    counts: NotRequired[bool]
    ends_on_move: NotRequired[int]
    rigged: NotRequired[bool]


class Hint(TypedDict):
    pile: int
    label: str
    message: str


class MoveList(TypedDict):
    moves: list[Move]
    upcoming: NotRequired[list[Move]]


class PileChance(TypedDict):
    pile: int
    probability: float


class Odds(TypedDict):
    win: float
    next_card: list[PileChance]


class Share(TypedDict):
    text: str
    board: str
    picture: str
    alt: str
    replay: NotRequired[str]


class Daily(TypedDict):
    date: str
    tz: str
    starts_at: str
    ends_at: str
    streak_until: str
    now: str
    game_id: NotRequired[str]


class Stake(TypedDict):
    streak: int
    date: str
    deal_by: NotRequired[str]


class DailyResult(TypedDict):
    user: str | int
    status: str
    move_count: NotRequired[int]
    elapsed_ms: NotRequired[int]
    guesses: NotRequired[Guesses]
    on_time: NotRequired[bool]
    current_streak: int
    at_stake: NotRequired[Stake]


class DailyResultList(TypedDict):
    date: str
    results: list[DailyResult]


class RandomTally(TypedDict):
    played: int
    won: int
    expected_wins: float
    current_losing_run: int
    longest_losing_run: int


class WinnableTally(TypedDict):
    played: int


class DailyTally(TypedDict):
    played: int
    current_streak: int
    best_streak: int
    finished_dates: list[str]
    streak_dates: list[str]
    at_stake: NotRequired[Stake]


class Player(TypedDict):
    random: RandomTally
    winnable: WinnableTally
    daily: DailyTally
    guesses: Guesses
    deleted_at: NotRequired[str]


class UserToken(TypedDict):
    token: str
    expires_at: str


class FieldError(TypedDict):
    field: str
    detail: str


class Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    code: str
    reason: NotRequired[str]
    errors: NotRequired[list[FieldError]]
    game: NotRequired[Game]
