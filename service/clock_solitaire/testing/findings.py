"""What a client did wrong, as a pure function of its scenario's journal."""

from collections.abc import Iterator

from marshmallow.fields import Integer, List, String

from ..api.http.replies import Json, Reply, always

_MOVES = ("turnCard", "undoMove")
_TIMER_SLACK_SECONDS = 0.02  # a timer may wake a little early

_DETAILS = {
    "unprotected_change": "A turn or undo had no Idempotency-Key and no version in If-Match, so a "
    "resend would move twice, and some HTTP libraries resend by themselves. Make a random "
    "Idempotency-Key for each tap, and send it with the request and with each retry.",
    "applied_twice": "A move was applied and its reply was lost. The client then sent it again as "
    "a new move, and it was applied again. Make the Idempotency-Key once, outside the retry loop, "
    "or get the game before deciding whether to resend.",
    "ignored_retry_after": "A request was sent again before its Retry-After had passed. Wait that "
    "many seconds, and a random fraction more, before you retry.",
}


class FindingSchema(Reply):
    code = always(String, f"{', '.join(f'`{code}`' for code in _DETAILS)}. More may be added.")
    detail = always(String, "What went wrong, and how to mend the client.")
    requests = always(List, "The numbers of the requests that show it.", Integer)


def findings(journal: list[Json]) -> list[Json]:
    found = {
        "unprotected_change": _unprotected(journal),
        "applied_twice": _applied_twice(journal),
        "ignored_retry_after": _impatient(journal),
    }
    numbers = {code: sorted({each["number"] for each in found[code]}) for code in found}
    return [
        {"code": code, "detail": _DETAILS[code], "requests": numbers[code]}
        for code in found
        if numbers[code]
    ]


def _unprotected(journal: list[Json]) -> Iterator[Json]:
    for request in journal:
        protected = "idempotency_key" in request or request.get("if_match", "*") != "*"
        if request.get("operation") in _MOVES and not protected:
            yield request


def _applied_twice(journal: list[Json]) -> Iterator[Json]:
    for place, lost in enumerate(journal):
        if not (lost.get("operation") in _MOVES and lost["applied"] and lost["reply_lost"]):
            continue
        later = journal[place + 1 :]
        game_id = lost["path"].split("/")[3]
        # A client that resends the key, however late, knew that the move in between was another.
        if "idempotency_key" in lost and any(_identical(lost, each) for each in later):
            continue
        for request in later:
            if request["applied"] and _same(lost, request):
                yield from (lost, request)
                break
            if game_id in request.get("games_shown", ()):
                break


def _impatient(journal: list[Json]) -> Iterator[Json]:
    for place, refused in enumerate(journal):
        for request in journal[place + 1 :] if "retry_at" in refused else ():
            if request["real_time"] >= refused["retry_at"] - _TIMER_SLACK_SECONDS:
                break
            if _identical(refused, request):
                yield from (refused, request)
                break


def _same(one: Json, other: Json) -> bool:
    return all(one.get(part) == other.get(part) for part in ("method", "path", "query", "body"))


def _identical(one: Json, other: Json) -> bool:
    headers = ("idempotency_key", "if_match")
    return all(one.get(header) == other.get(header) for header in headers) and _same(one, other)
