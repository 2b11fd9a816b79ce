"""A chat bot for the daily. Standard input and output stand in for its chat platform.

Each line of input is one message: the platform's id for the update, the user's id, and a command.
"""

import os
import sys

from clock_api import ClockClient, ClockError

URL = os.environ.get("CLOCK_URL", "http://localhost:8000")
clock = ClockClient(URL, app_key=os.environ["CLOCK_KEY"])
GROUP = ["u1", "u2", "u3"]  # a real platform lists a group's members
TZ = "Europe/London"


def play(update: str, user: str, count: int) -> str:
    # With resume, a game that is half played at midnight is finished before the next is dealt.
    game = clock.new_daily(tz=TZ, resume=True, user=user, key=update)
    if count:
        clock.turn(game["id"], count, key=update)
    return str(clock.share(game)["text"])


def summary() -> str:
    day = clock.results(GROUP, tz=TZ)
    lines = ["{user}: {status}, streak {current_streak}".format(**each) for each in day["results"]]
    return "\n".join([f"The daily of {day['date']}", *lines])


def reminders() -> str:
    lines = []
    for each in clock.results(GROUP, tz=TZ)["results"]:
        if "at_stake" in each:
            advice = "finish {date} to keep your streak of {streak}".format(**each["at_stake"])
            lines.append(f"{each['user']}: {advice}")
    return "\n".join(lines) or "No streak is at stake."


def reply(update: str, user: str, command: str, count: str = "1") -> str:
    if command == "/daily":
        return play(update, user, count=0)
    if command == "/turn" and count.isdecimal():
        return play(update, user, int(count))
    if command == "/summary":
        return summary()
    if command == "/remind":
        return reminders()
    return "Send /daily, /turn [N], /summary or /remind."


for line in sys.stdin:
    words = line.split()[:4]
    if len(words) >= 3:
        try:
            print(reply(*words), flush=True)
        except ClockError as error:
            print(f"Sorry: {error.problem.get('title', 'the game is out of reach')}.", flush=True)
