from datetime import date, datetime

import pytest

from clock_solitaire.engine.daily import Calendar, is_on_time, is_open


@pytest.mark.parametrize(
    ("days", "current", "best"),
    [
        ([], 0, 0),
        ([10], 1, 1),
        ([8, 9], 2, 2),  # today is still to be played
        ([7, 8], 0, 2),
        ([10, 8, 9, 1, 2, 3, 4], 3, 4),
        ([9, 10, 11], 3, 3),  # tomorrow's was played further east
        ([7, 8, 9, 11], 3, 3),  # and today's can still join the two runs
    ],
)
def test_streaks_on_the_tenth(days, current, best):
    calendar = Calendar(date(2027, 1, 1), "".join("S" if n in days else "." for n in range(1, 12)))
    assert calendar.current_streak(date(2027, 1, 10)) == current
    assert calendar.best_streak() == best


def test_a_date_opens_at_utc_plus_14_and_is_on_time_until_it_ends_at_utc_minus_12():
    day = date(2027, 1, 10)
    opens = datetime.fromisoformat("2027-01-09T10:00:00Z").timestamp()
    ends = datetime.fromisoformat("2027-01-11T12:00:00Z").timestamp()
    assert not is_open(day, opens - 1)
    assert is_open(day, opens)
    assert is_on_time(day, ends - 1)
    assert not is_on_time(day, ends)
    assert not is_open(date(1999, 12, 31), opens)
    assert is_open(date(2000, 1, 1), opens)
