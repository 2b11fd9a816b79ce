"""The exam: rules that try every kind of fault on one game. lua/arrive.lua sets their pace."""

GAME_LENGTH = 52
# A browser hides a reset by sending the request again, but the page itself must meet a cut reply.
ON_THE_FIRST_DEAL = "cut-reply"
# Those that let an outbox gather taps come late, so that few moves are spent before the end.
ON_MOVES = (
    "cut-reply",
    "lost-reply",
    "drop-reply",
    "drop-request",
    "bad-gateway",
    "overtaken",
    "unavailable",
    "rate-limited",
    "slow=1200",
    "outage=1500",  # long enough to show a lack of backoff, and short enough for six tries
    "expired",
)
