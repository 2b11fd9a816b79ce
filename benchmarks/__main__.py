import argparse
import shutil
import sys
from collections.abc import Callable

from . import groups, memory, neighbours, page, speed

PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "speed": lambda o: speed.against_the_floor(o.rounds, o.seconds),
    "progress": lambda o: speed.with_progress(o.rounds, o.seconds),
    "token": lambda o: speed.with_a_user_token(o.rounds, o.seconds),
    "distance": lambda o: speed.with_a_distant_redis(o.rounds, o.seconds),
    "million": lambda o: speed.with_a_million_games(o.rounds, o.seconds),
    "fsync": lambda o: speed.with_no_file(o.rounds, o.seconds),
    "replica": lambda o: speed.waiting_for_a_replica(o.rounds, o.seconds),
    "neighbours": lambda o: neighbours.turns_beside_a_load(8 * o.seconds),
    "groups": lambda o: groups.together_and_apart(o.rounds),
    "users": lambda _: neighbours.new_users_of_an_app(),
    "page": lambda o: page.time_to_play(o.rounds),
    "offline": lambda _: page.time_to_deal_offline(),
    "taps": lambda _: page.cost_of_a_tap(),
    "bytes": lambda _: memory.in_redis(),
    "soak": lambda _: memory.of_a_worker(),
}

parser = argparse.ArgumentParser(prog="make bench", description="Prints Markdown tables.")
parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
parser.add_argument(
    "--rounds",
    type=int,
    choices=range(1, 21),
    default=5,
    metavar="N",
    help="5; --against runs three times as many",
)
parser.add_argument("--seconds", type=int, choices=range(1, 6), default=1, help="of each run")
parser.add_argument("--against", metavar="COMMIT", help="compare the speed with this commit's")
options = parser.parse_args()
if not shutil.which("wrk"):
    sys.exit("wrk is missing. To install it: apt-get install wrk")
if options.against:
    speed.against_a_commit(options.against, 3 * options.rounds, options.seconds)
for part in options.only or ([] if options.against else PARTS):
    PARTS[part](options)
