"""How much each address or app has created lately, counted in Redis so that all workers agree."""

from math import ceil

from .database import Database

WINDOW_SECONDS = 60


def count_creation(database: Database, counter: str) -> tuple[int, int]:
    """How many there have been in this window, and the seconds until the next."""
    used, ms_left = database.run("count_creation", [counter], WINDOW_SECONDS, may_be_lost=True)
    return used, max(1, ceil(ms_left / 1000))
