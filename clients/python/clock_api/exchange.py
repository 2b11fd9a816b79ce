"""Building a request, reading its answer, and the retry policy. Nothing here does any I/O.

A call is a generator of steps. It yields a request to be sent, or a number of seconds to wait, and
the blocking client or the async client carries out that step.
"""

import random
import re
import ssl
import time
from base64 import b64encode
from collections.abc import Callable, Generator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote_to_bytes, urlencode, urlsplit

from httpx2 import Response

from .errors import ClockError, own_problem

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"
_LONGEST_WAIT_SECONDS = 60
_LONGEST_BACKOFF_SECONDS = 3
_PROBLEM_TYPE = "urn:clock-solitaire:problem:"
_HEADER_VALUE = re.compile("([!-~]([ -~]*[!-~])?)?")


class Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: dict[str, Any] | None


Outcome = Response | Exception | None  # of a step; a wait has None
Steps = Generator[Request | float, Outcome, T]


class ConnectionSettings:
    """The service's address, the credentials for it, and how patiently to call it.

    The player is whoever has the `token`. With an `app_key`, it is the `user` given to each call.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        timeout: float = 12,
        attempts: int = 6,
        on_retry: Callable[[ClockError], object] | None = None,
        app_key: str | None = None,
    ) -> None:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f"url must be the service's address, such as {DEFAULT_URL}")
        login, _, host = parts.netloc.rpartition("@")
        # The login is left out, since `url` is shown in errors and in links that are posted.
        self.url = parts._replace(netloc=host).geturl().rstrip("/")
        self.timeout = timeout
        self.attempts = attempts
        self.on_retry = on_retry
        self.has_token = bool(token)
        self.headers: dict[str, str] = {}  # sent with every request
        if token:
            self.headers["Authorization"] = f"Bearer {token.strip()}"
        elif login:  # a proxy's login, which needs the same header as a token
            pair = unquote_to_bytes(login if ":" in login else f"{login}:")
            self.headers["Authorization"] = f"Basic {b64encode(pair).decode()}"
        if app_key:
            self.headers["Clock-Key"] = app_key.strip()


def send(
    settings: ConnectionSettings,
    method: str,
    path: str,
    *,
    query: dict[str, Any] | None = None,
    body: dict[str, Any] | None = None,
    headers: dict[str, Any] | None = None,
    done_if_retry_gets: str | None = None,
) -> Steps[Any]:
    """Send one request until it gets a final answer. A value of None is left out."""
    url = f"{settings.url}/v1{path}?{urlencode(_given(query or {}))}".removesuffix("?")
    all_headers = _checked(_given(settings.headers | (headers or {})))
    request = Request(method, url, all_headers, None if body is None else _given(body))
    attempt = 1
    while True:
        outcome = yield request
        try:
            return _read(outcome, request, settings.url)
        except ClockError as error:
            if attempt > 1 and error.code == done_if_retry_gets:
                return None
            if not error.retryable or attempt >= settings.attempts:
                raise
            if settings.on_retry:
                settings.on_retry(error)
            seconds = min(error.retry_after + _backoff(attempt), _LONGEST_WAIT_SECONDS)
        yield seconds
        attempt += 1


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _checked(headers: dict[str, Any]) -> dict[str, str]:
    """Checked here, because the HTTP library's own error would quote a secret."""
    for name, value in headers.items():
        if not _HEADER_VALUE.fullmatch(str(value)):
            detail = f"The value for {name} has a line end, or an invisible or stray character."
            raise ClockError(own_problem("invalid_header", detail, status=400))
    return {name: str(value) for name, value in headers.items()}


def _backoff(failures: int) -> float:
    # Jitter keeps a crowd of clients from all coming back at once.
    return min(0.05 * 2.0**failures, _LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1.5)


def _read(outcome: Outcome, request: Request, service: str) -> Any:
    """The answer's JSON. Raises ClockError."""
    if not isinstance(outcome, Response):
        raise _unreachable(outcome, service) from outcome
    status = outcome.status_code
    body = _json_object(outcome)
    is_answer = status == 204 if request.method == "DELETE" else outcome.is_success and body
    if is_answer:
        return body
    if str(body.get("type")).startswith(_PROBLEM_TYPE):
        problem = body
    elif outcome.is_redirect:
        target = outcome.headers.get("Location")
        detail = f"{service} redirected ({status}) to {target!r}. Use the service's final address."
        problem = own_problem("redirected", detail, status)
    else:
        detail = f"{service} answered HTTP {status}, and not as the service would."
        problem = own_problem("http_error", detail, status)
    retry_after = _seconds_until(outcome.headers.get("Retry-After", ""))
    raise ClockError(problem, retry_after, outcome.headers.get("X-Request-Id"))


def _json_object(response: Response) -> Any:
    """Empty for a proxy's error page, whose status still says whether to retry."""
    with suppress(ValueError):
        body = response.json()
        if isinstance(body, dict):
            return body
    return {}


def _unreachable(failure: BaseException | None, service: str) -> ClockError:
    while failure:
        if isinstance(failure, ssl.SSLCertVerificationError):
            detail = (
                f"The certificate of {service} is not trusted: {failure.verify_message}. "
                "To trust your own authority, name its file in SSL_CERT_FILE."
            )
            return ClockError(own_problem("bad_certificate", detail))
        failure = failure.__cause__ or failure.__context__
    detail = f"No answer from {service}. Start the service, or check its address."
    return ClockError(own_problem("no_answer", detail))


def _seconds_until(retry_after: str) -> float:
    """Retry-After is a number of seconds or an HTTP date."""
    seconds = 0.0
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        seconds = float(retry_after)
    else:
        with suppress(ValueError, OverflowError):
            date = parsedate_to_datetime(retry_after)
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return max(0, min(seconds, _LONGEST_WAIT_SECONDS))
