"""The Python client, playing until its game has gone."""

import os

from clock_api import ClockClient, ClockError

url = os.environ["CLOCK_URL"]
client = ClockClient(url, ClockClient(url).new_player())
client.stats()
game = client.undo(client.turn(client.new_daily(tz=os.environ["TZ"])))
while game:
    try:
        game = client.turn(game)
    except ClockError as error:
        game = error.problem.get("game")
