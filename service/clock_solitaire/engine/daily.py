"""The daily deal: one for each date, the same all over the world."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

FIRST_DATE = date(2000, 1, 1)
_DAY = timedelta(days=1)
_EARLIEST_ZONE = timezone(timedelta(hours=14))
_LATEST_ZONE = timezone(timedelta(hours=-12))


class Calendar(NamedTuple):
    """A player's dailies, with a mark for each date from the first.

    The mark is `S` for a daily that was finished on time, `L` for a late one, and otherwise `.`.
    """

    first: date = FIRST_DATE
    marks: str = ""

    def is_finished(self, day: date) -> bool:
        return self._mark(day) != "."

    def is_in_streak(self, day: date) -> bool:
        return self._mark(day) == "S"

    def finished_dates(self) -> list[date]:
        """Newest first."""
        places = [match.start() for match in re.finditer("[LS]", self.marks)]
        return [self.first + place * _DAY for place in reversed(places)]

    def streak_before(self, day: date) -> int:
        """The length of the run that ends on the day before."""
        place = max(0, (day - self.first).days)
        earlier = self.marks[:place].ljust(place, ".")
        return place - len(earlier.rstrip("S"))

    def current_streak(self, today: date) -> int:
        """The longest run that ends yesterday or later."""
        start = (today - self.first).days - self.streak_before(today)
        return _longest_run(self.marks[max(0, start) :])

    def best_streak(self) -> int:
        return _longest_run(self.marks)

    def _mark(self, day: date) -> str:
        place = (day - self.first).days
        return self.marks[place] if 0 <= place < len(self.marks) else "."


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


def dates_that_may_be_at_stake(today: date) -> tuple[date, date]:
    return today - _DAY, today


def at_stake(
    calendar: Calendar, dealt_at: Mapping[date, float], today: date, now: float
) -> Stake | None:
    """The streak that finishing a daily would keep going. `dealt_at` has the games in progress."""
    for day in dates_that_may_be_at_stake(today):
        streak = calendar.streak_before(day)
        can_be_on_time = is_on_time(day, dealt_at.get(day, now))
        if streak and can_be_on_time and not calendar.is_finished(day):
            deal_by = None if day in dealt_at else on_time_until(day)
            return Stake(streak, day, deal_by)
    return None


def _longest_run(marks: str) -> int:
    return max(map(len, re.findall("S+", marks)), default=0)
