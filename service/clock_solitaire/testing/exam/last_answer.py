"""Says what was special about a client's last answer, since it may have crashed there."""

from .checks.sent import Sent

_BY_STATUS = {
    401: "The service did not know the token, as it will not know any from an earlier run. "
    "Restore the player, or make a new one.",
    412: "The version in If-Match was out of date, and the answer's `game` field had the game as "
    "it stood.",
    429: "The answer was a problem and not a game, and asked for a retry after Retry-After.",
    502: "Its body was HTML and not JSON, as a gateway's is.",
    503: "The answer was a problem and not a game, and asked for a retry after Retry-After.",
    504: "The change was applied, but the answer was a problem that asked for a retry.",
}
_BY_CODE = {
    "game_not_found": "The game had expired, so the answer was a problem and not a game.",
    "added_later": "Its `code` was one that no client knows, as a later release's may be.",
}
_UNKNOWN_FIELD = "It had the unknown field `added_later`, on which a strict parser stops."


def describe_last_answer(journal: list[Sent], is_exam: bool) -> str:
    *earlier, last = journal
    if last.fault == "cut-reply":
        what = "cut reply"
        special = "Its status arrived, and then its body broke off."
    elif not last.status:
        what = "lost reply" if last.lost else "slow answer"
        special = "The connection broke, or the client gave up on it." if last.lost else ""
    else:
        what = str(last.status)
        special = _describe_problem(last)
        is_first = not any(sent.succeeded and sent.operation == last.operation for sent in earlier)
        if is_exam and last.succeeded and is_first:
            special = _UNKNOWN_FIELD
    return f"Nothing came after the {what} at request {last.number}. {special}".strip()


def _describe_problem(sent: Sent) -> str:
    if sent.code in _BY_CODE:
        return _BY_CODE[sent.code]
    if sent.status in _BY_STATUS:
        return _BY_STATUS[sent.status]
    return f"Its `code` was `{sent.code}`." if sent.code else ""
