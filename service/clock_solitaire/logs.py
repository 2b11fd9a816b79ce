"""One line for each event on standard error: JSON, or plain text on a terminal."""

import logging
import re
import sys
import time
import traceback
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import orjson

# Any word as long as an id's random part or a token, except the name of an exception.
_MAYBE_SECRET = re.compile(r"\b(?![A-Za-z]+(?:Error|Exception)\b)\w*?[0-9A-Za-z]{22,}", re.ASCII)


def log(level: str, event: str, **facts: object) -> bool:
    """Facts must be the service's own words, or have been through `redact`. A None is left out.

    Returns False if the line was dropped.
    """
    facts = {name: value for name, value in facts.items() if value is not None}
    # Written directly: the logging module would cost a turn more than its rules do.
    if _on_terminal():
        words = " ".join(f"{name}={value}" for name, value in facts.items())
        line = f"{time.strftime('%H:%M:%S')} {level:<7} {event} {words}\n"
    else:
        entry = {"time": datetime.now(UTC), "level": level, "event": event, **facts}
        line = orjson.dumps(entry, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE).decode()
    try:
        sys.stderr.write(line)
    except OSError:  # a full disk or a closed pipe must not cost a move its answer
        return False
    return True


def redact(text: str) -> str:
    """Hide whatever could be an id, a token or a terminal's escape code in text from outside."""
    return _MAYBE_SECRET.sub("[hidden]", text).encode("unicode_escape").decode()


def describe(error: BaseException) -> str:
    """The error and the calls that led to it, innermost first."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    calls = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__}: {redact(str(error))} at {calls}"


class Handler(logging.Handler):
    """Brings gunicorn's messages, which may quote a request, into the same form."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        cause = describe(error) if error else None
        log(record.levelname.lower(), "server", message=redact(record.getMessage()), cause=cause)


@cache
def _on_terminal() -> bool:
    return sys.stderr.isatty()
