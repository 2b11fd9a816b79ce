"""`clock-solitaire exam`, which has a client sit the exam on a service of its own."""

import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from ..api.http.fields import read_time, read_zone
from ..server.signals import exit_on_signals
from ..testing.exam import examinee
from ..testing.exam.junit import Result, as_junit
from ..testing.fault_names import in_words
from ..testing.own_service import DidNotStartError, own_service
from ..testing.remote import Scenario
from .exam_outcome import Outcome
from .failures import require_unix

_POLL_SECONDS = 0.25
_LAST_REQUESTS_SECONDS = 2  # to see what a client does once its game has gone


def _output(name: str) -> Path:
    """An earlier run's file goes at once, so that it is never taken for this run's."""
    path = Path(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
        if path.is_file() and not path.is_symlink():
            path.unlink()
    except OSError as error:
        raise ValueError(f"cannot write {name!a}: {error.strerror}.") from None
    return path


_OUTPUT: dict[str, Any] = {"type": _output, "metavar": "FILE", "is_eager": True}


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1)
@click.option("--junit", help="Write the verdicts to this file, as JUnit XML.", **_OUTPUT)
@click.option("--html", help="Write the report and the requests to this file.", **_OUTPUT)
@click.option("--strict", is_flag=True, help="Fail on a doubtful check too.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=300,
    metavar="SECONDS",
    help="Stop and fail COMMAND after this long [300].",
)
@click.option(
    "--tz", metavar="ZONE", help="The device's time zone [one with another date than UTC]."
)
@click.option("--now", metavar="TIME", help="Set the service's clock to this RFC 3339 time.")
@click.option("--host", default="127.0.0.1", help="Address to listen on [127.0.0.1].")
@click.option("--port", default="0", help="Port to listen on [any free port].")
def exam(
    command: tuple[str, ...],
    junit: Path | None,
    html: Path | None,
    strict: bool,
    timeout: float,
    tz: str | None,
    now: str | None,
    host: str,
    port: str,
) -> None:
    """Test how a client copes with a bad network.

    COMMAND runs with {url} replaced by the service's address, which is also in CLOCK_URL. With no
    COMMAND, this prints an address for a phone or a browser.
    """
    require_unix()
    exit_on_signals(status=1)
    failing = {"failed", "doubtful"} if strict else {"failed"}
    with ExitStack() as stack:
        log = Path(stack.enter_context(TemporaryDirectory()), "service.log")
        service = own_service(log, "--host", host, "--port", port, outlives_ctrl_c=True)
        try:
            url = stack.enter_context(service)
            scenario = Scenario(url, exam=True, default=True, tz=tz, now=now)
            of_client = [_run(command, scenario, tz, now, timeout)] if command else []
        except (DidNotStartError, ValueError) as error:
            raise click.ClickException(str(error).removeprefix("Error: ")) from None
        if not command:
            _watch(url, scenario)
        outcome = Outcome.of(scenario.report(), of_client, failing)
        if html:
            html.write_bytes(scenario.page(failure=outcome.summary()))
        if junit:
            junit.write_bytes(as_junit(outcome.results, failing))
    outcome.show()
    sys.exit(1 if outcome.has_failed else 0)


def _run(
    command: tuple[str, ...], scenario: Scenario, tz: str | None, now: str | None, timeout: float
) -> Result:
    if not tz:
        tz = examinee.zone_with_another_date(read_time(now) if now else time.time())
        scenario.update(tz=tz, allow_utc=True)
    variables = {"CLOCK_URL": scenario.url, "CLOCK_KEY": scenario.app_key}
    variables |= examinee.zone_variables(read_zone(tz))
    variables |= examinee.proxy_variables(scenario.url)
    words = [word.replace("{url}", scenario.url) for word in command]
    return examinee.run(words, variables, timeout)


def _watch(url: str, scenario: Scenario) -> None:
    """Shows each fault as it strikes, until the exam is over or Ctrl-C is pressed."""
    click.echo(f"Give your client this base URL: {url}")
    if "//0.0.0.0" in url or "//[::]" in url:
        click.echo("From another device, use this machine's own address with that port.")
    click.echo(
        "Deal a game, and turn cards until the game has expired. Ctrl-C ends the exam early."
    )
    shown = set()
    with suppress(KeyboardInterrupt, SystemExit):
        is_over = False
        while not is_over:
            time.sleep(_POLL_SECONDS)
            for sent in scenario.requests():
                if "fault" in sent and sent["number"] not in shown:
                    shown.add(sent["number"])
                    operation = sent.get("operation", "no route")
                    fault = in_words(sent["fault"])
                    click.echo(f"Request {sent['number']}: {fault} struck {operation}")
                    if fault == "expired":
                        is_over = True
        time.sleep(_LAST_REQUESTS_SECONDS)
