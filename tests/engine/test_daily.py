from datetime import date

import pytest

from clock_solitaire.engine.daily import streaks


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
    assert streaks([date(2027, 1, day) for day in days], date(2027, 1, 10)) == (current, best)
