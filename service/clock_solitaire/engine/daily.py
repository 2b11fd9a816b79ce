"""The daily deal: one for each date, the same all over the world."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

FIRST_DATE = date(2000, 1, 1)
_DAY = timedelta(days=1)
_EARLIEST_ZONE = timezone(timedelta(hours=14))
_LATEST_ZONE = timezone(timedelta(hours=-12))


class Streaks(NamedTuple):
    current: int
    best: int


class Stake(NamedTuple):
    streak: int
    day: date
    deal_by: float | None  # None once it has been dealt


def seed_for(day: date) -> str:
    return f"daily:{day.isoformat()}"


def today(now: float, zone: tzinfo) -> date:
    return datetime.fromtimestamp(now, zone).date()


def is_open(day: date, now: float) -> bool:
    """Whether the date has begun somewhere."""
    return FIRST_DATE <= day <= today(now, _EARLIEST_ZONE)


def is_on_time(day: date, now: float) -> bool:
    """Whether the date has yet to end somewhere, so that travel never costs a streak."""
    return today(now, _LATEST_ZONE) <= day


def on_time_until(day: date) -> float:
    return bounds(day, _LATEST_ZONE)[1]


def bounds(day: date, zone: tzinfo) -> tuple[float, float]:
    """When the date begins in the zone, and when the next one does."""
    start, end = (datetime.combine(each, time.min, zone) for each in (day, day + _DAY))
    return start.timestamp(), end.timestamp()


def streaks(days: Iterable[date], today: date) -> Streaks:
    """Runs of consecutive dates. A run is current if it ends yesterday or later."""
    run_ending: dict[date, int] = {}
    for day in sorted(days):
        run_ending[day] = run_ending.pop(day - _DAY, 0) + 1
    current = (length for end, length in run_ending.items() if end >= today - _DAY)
    return Streaks(max(current, default=0), max(run_ending.values(), default=0))


def dates_that_may_be_at_stake(today: date) -> tuple[date, date]:
    return today - _DAY, today


def at_stake(
    finished: Mapping[date, bool], dealt_at: Mapping[date, float], today: date, now: float
) -> Stake | None:
    """The streak that finishing a daily would keep going.

    `finished` says of each finished date whether it was on time. `dealt_at` has the dates whose
    games are there.
    """
    for day in dates_that_may_be_at_stake(today):
        follows_a_streak = finished.get(day - _DAY, False)
        can_be_on_time = is_on_time(day, dealt_at.get(day, now))
        if follows_a_streak and can_be_on_time and day not in finished:
            deal_by = None if day in dealt_at else on_time_until(day)
            return Stake(_run_before(day, finished), day, deal_by)
    return None


def _run_before(day: date, finished: Mapping[date, bool]) -> int:
    first = day
    while finished.get(first - _DAY):
        first -= _DAY
    return (day - first).days
