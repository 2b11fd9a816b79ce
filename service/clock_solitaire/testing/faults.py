"""What each fault does to a request, and to its socket.

This relies on two undocumented parts of gunicorn: `gunicorn.socket` in the environ, and that
gunicorn quietly closes a connection whose body raises ConnectionResetError.
"""

import errno
import select
import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import orjson
from flask import Response

from ..api.errors import problem_for
from ..api.http.context import current_service, request
from ..api.http.problems import ProblemError
from ..store.errors import RefusedError
from ..store.game_store import Movement
from .contract import CHANGES
from .exam.rules import LATE_READ
from .fault_names import kind_of, seconds_of

SPOIL_A_REPLY = ("lost-reply", "drop-reply", "cut-reply")
READ_REFUSED = "read-refused"  # only an exam causes this
_RESET = ("drop-request", "drop-reply", "outage", READ_REFUSED)

_REFUSALS = {"unavailable": "store_unavailable", "rate-limited": "rate_limited"}
_TURNED_AWAY = "A test's fault, {}, turned this away. Nothing was applied."
_BAD_GATEWAY = "<html><head><title>502 Bad Gateway</title></head><body>Bad Gateway</body></html>\n"
_LEAD_OVER_PROGRESS = 3  # so that a client which ignores the answer sends two copies behind it
_NO_ANSWER = 499  # only for the log, where nginx has made it mean that


def answer(
    due: list[str], operation: str, amend: Callable[[Response], None] = lambda _: None
) -> tuple[Response, int | None]:
    """Apply the first due fault that can act. Returns the response, and that fault's index.

    Only running a deal or a move shows whether it changes a game. A request that changed nothing
    has no reply worth losing, so the next due fault is tried. `amend` may change the answer.
    """
    response, struck = _run(due, operation)
    amend(response)
    if struck is not None and due[struck] in SPOIL_A_REPLY:
        response = _spoil(due[struck], response)
    return response, struck


def _run(due: list[str], operation: str) -> tuple[Response, int | None]:
    usual = None
    for place, fault in enumerate(due):
        if fault in SPOIL_A_REPLY:
            if operation not in CHANGES:
                continue
            usual = usual or _apply()
            if changed_a_game():
                return usual, place
            if usual.status_code >= 500:  # then nobody knows whether it was applied
                break
        elif kind_of(fault) in ("slow", LATE_READ):
            return usual or _apply(), place
        elif fault in ("expired", "overtaken"):
            if _interfere(fault):
                return _apply(), place
        else:
            request.outcome = None
            return _turn_away(fault), place
    return usual or _apply(), None


def resets(fault: str | None) -> bool:
    return kind_of(fault) in _RESET


def changed_a_game() -> bool:
    outcome = request.outcome
    if outcome is None or outcome.replayed:
        return False
    return outcome.effect not in ("found", "unchanged")


def client_waits(fault: str | None) -> bool:
    """Hold back a slow answer. Returns False, and at once, if the client hangs up meanwhile."""
    if fault is None or kind_of(fault) != "slow":
        return True
    due = time.monotonic() + seconds_of(fault)
    client = request.environ.get("gunicorn.socket")
    if client:
        stirred, _, _ = select.select([client], [], [], max(0, due - time.monotonic()))
        try:
            if stirred and not client.recv(1, socket.MSG_PEEK):
                return False
        except OSError:
            return False
    time.sleep(max(0, due - time.monotonic()))
    return True


def _apply() -> Response:
    request.outcome = None
    try:
        return current_service.make_response(current_service.dispatch_request())
    except Exception as error:
        return problem_for(error).response()


def _interfere(fault: str) -> bool:
    """Delete the game that the request names, or play on in it. Returns whether it could."""
    with suppress(RefusedError):
        game_id = (request.view_args or {}).get("game_id", "")
        if fault == "expired":
            current_service.games.delete(game_id)
        else:
            movement = Movement(step=_cards_to_overtake(game_id))
            current_service.games.move(game_id, movement, None, current_service.clock())
        return True
    return False


def _cards_to_overtake(game_id: str) -> int:
    """One card is enough to make a turn stale. Progress must be passed, without ending the game."""
    furthest = _furthest_sent()
    if furthest is None:
        return 1
    position = current_service.games.load(game_id).position
    target = furthest + _LEAD_OVER_PROGRESS
    if target >= len(position.deal.turned):
        return 1
    return max(1, target - position.move_count)


def _furthest_sent() -> int | None:
    """The route has yet to read the body, and will refuse a bad one itself."""
    with suppress(ProblemError, ValueError, TypeError, LookupError):
        return int(orjson.loads(request.body)["furthest"])
    return None


def _turn_away(fault: str) -> Response:
    if resets(fault):
        return _reset()
    if fault == "bad-gateway":
        return Response(_BAD_GATEWAY, 502)
    return ProblemError(_REFUSALS[fault], _TURNED_AWAY.format(fault)).response()


def _spoil(fault: str, response: Response) -> Response:
    if fault == "lost-reply":
        return ProblemError("reply_lost").response()
    if fault == "drop-reply":
        return _reset()
    body = response.get_data()
    response.response = _breaking_off(body[: len(body) // 2])  # its Content-Length stays whole
    return response


def _reset() -> Response:
    client = request.environ.get("gunicorn.socket")
    if client:
        # Closing a socket that may not linger sends a reset.
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    return Response(_breaking_off(), _NO_ANSWER)


def _breaking_off(*parts: bytes) -> Iterator[bytes]:
    """gunicorn takes this error for a client that has gone, and quietly closes the socket."""
    yield from parts
    raise ConnectionResetError(errno.ECONNRESET, "A test's fault broke the connection")
