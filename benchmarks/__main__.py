import argparse
import shutil
import sys
from collections.abc import Callable

from . import groups, memory, neighbours, page, speed

RELEASE = "d96e9d2"
PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "speed": lambda o: speed.against_the_floor(o.rounds, o.seconds),
    "release": lambda o: speed.against_a_commit(o.against, 3 * o.rounds, o.seconds),
    "distance": lambda o: speed.with_a_distant_redis(o.against, o.rounds, o.seconds),
    "million": lambda o: speed.with_a_million_games(o.rounds, o.seconds),
    "fsync": lambda o: speed.with_each_write_synced(o.rounds, o.seconds),
    "replica": lambda o: speed.waiting_for_a_replica(o.rounds, o.seconds),
    "neighbours": lambda o: neighbours.turns_beside_a_load(o.against, 4 * o.seconds),
    "groups": lambda o: groups.together_and_apart(o.rounds),
    "users": lambda _: neighbours.new_users_of_an_app(),
    "page": lambda o: page.time_to_play(o.rounds),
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
    help="5; the part `release` runs three times as many",
)
parser.add_argument("--seconds", type=int, choices=range(1, 6), default=1, help="of each run")
parser.add_argument("--against", metavar="COMMIT", help=f"compare with this, and not {RELEASE}")
options = parser.parse_args()
if not shutil.which("wrk"):
    sys.exit("wrk is missing. To install it: apt-get install wrk")
parts = options.only or (["release"] if options.against else PARTS)
options.against = options.against or RELEASE
for part in parts:
    PARTS[part](options)
