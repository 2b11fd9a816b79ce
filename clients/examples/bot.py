"""A chat bot for the daily. Standard input and output stand in for its chat platform.

Each line of input is one message: the platform's id for the update, the user's id, and a command.
"""

import asyncio
import os
import sys

from clock_api import AsyncClockClient, ClockError

URL = os.environ.get("CLOCK_URL", "http://localhost:8000")
GROUP = ["u1", "u2", "u3"]  # a real platform lists a group's members
TZ = "Europe/London"

clock = AsyncClockClient(URL, app_key=os.environ["CLOCK_KEY"])


async def play(update: str, user: str, count: int) -> str:
    # With resume, a game that is half played at midnight is finished before the next is dealt.
    game = await clock.new_daily(tz=TZ, resume=True, user=user, key=update)
    if count:
        await clock.turn(game["id"], count, key=update)
    shared = await clock.share(game)
    return shared["text"]


async def summary() -> str:
    day = await clock.results(GROUP, tz=TZ)
    lines = ["{user}: {status}, streak {current_streak}".format(**each) for each in day["results"]]
    return "\n".join([f"The daily of {day['date']}", *lines])


async def reminders() -> str:
    day = await clock.results(GROUP, tz=TZ)
    lines = []
    for each in day["results"]:
        if "at_stake" in each:
            advice = "finish {date} to keep your streak of {streak}".format(**each["at_stake"])
            lines.append(f"{each['user']}: {advice}")
    return "\n".join(lines) or "No streak is at stake."


async def reply(update: str, user: str, command: str, count: str = "1") -> str:
    if command == "/daily":
        return await play(update, user, count=0)
    if command == "/turn" and count.isdecimal():
        return await play(update, user, int(count))
    if command == "/summary":
        return await summary()
    if command == "/remind":
        return await reminders()
    return "Send /daily, /turn [N], /summary or /remind."


async def main() -> None:
    async with clock:
        while line := await asyncio.to_thread(sys.stdin.readline):
            words = line.split()[:4]
            if len(words) < 3:
                continue
            try:
                print(await reply(*words), flush=True)
            except ClockError as error:
                print(f"Sorry: {error.problem['title']}.", flush=True)


asyncio.run(main())
