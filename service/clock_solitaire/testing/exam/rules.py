"""The exam: the faults that it tries on one game. lua/arrive.lua sets their pace."""

from typing import Any

GAME_LENGTH = 52
NO_REPLY = "slow=75000"  # longer than the usual timeouts, of which the longest is a minute
LATE_READ = "late-read"
# A browser hides a reset by sending the request again, but the page itself must meet a cut reply.
_ON_THE_FIRST_DEAL = "cut-reply"
# The faults that let a client gather taps come late, so that few moves are spent before the end.
_ON_MOVES = (
    "cut-reply",
    "lost-reply",
    "drop-reply",
    "drop-request",
    "bad-gateway",
    "overtaken",
    NO_REPLY,
    "unavailable",
    "rate-limited",
    "slow=1200",
    "outage=1500",  # long enough to show a lack of backoff, and short enough for six tries
    "expired",
)
# A client need not use these operations. No read gets a Retry-After, since a poll is not a retry.
_IF_USED = [
    ("createGame", "cut-reply"),  # the first deal may have been a daily, which is safe to repeat
    ("getPlayer", "bad-gateway"),
    ("undoMove", "cut-reply"),
    *[("getGame", LATE_READ)] * 3,
]
# A client meets every fault by the time that this many of its moves have been answered.
MOVES_NEEDED = len(_ON_MOVES) + 2
RULES: list[dict[str, Any]] = [
    *({"fault": fault} for fault in (_ON_THE_FIRST_DEAL, *_ON_MOVES)),
    *({"fault": fault, "operation": name, "optional": True} for name, fault in _IF_USED),
]

# After a move's reply is lost, these reads fail until the client moves again, or for this long.
# Otherwise a chance poll would excuse a client that resends the move under a new key.
HIDDEN_SECONDS = 1.5
READS_OF_A_POSITION = ("getGame", "listMoves", "getShare", "listPlayerGames")
