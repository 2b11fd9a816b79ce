"""`clock-solitaire exam`, which has a client sit the exam on a service of its own."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import click

from ..server.signals import exit_on_signals
from ..testing.exam.junit import Result, as_junit
from ..testing.own_service import DidNotStartError, own_service
from ..testing.remote import Report, Scenario
from .failures import require_unix

_COLOURS = {"failed": "red", "doubtful": "yellow", "untested": "bright_black", "passed": "green"}
_POLL_SECONDS = 0.25
_LAST_REQUESTS_SECONDS = 2  # to see what a client does once its game has gone
_MOST_NUMBERS = 8
# It is opened at once, so that an earlier run's results are never taken for this run's.
_OUTPUT = click.File("wb", lazy=False)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1)
@click.option("--junit", type=_OUTPUT, help="Write the verdicts to this file, as JUnit XML.")
@click.option("--html", type=_OUTPUT, help="Write the report and the requests to this file.")
@click.option("--strict", is_flag=True, help="Fail on a doubtful check too.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=300,
    metavar="SECONDS",
    help="Stop and fail COMMAND after this long [300].",
)
@click.option("--tz", metavar="ZONE", help="The device's time zone, such as Asia/Tokyo.")
@click.option("--now", metavar="TIME", help="Set the service's clock to this RFC 3339 time.")
@click.option("--host", default="127.0.0.1", help="Address to listen on [127.0.0.1].")
@click.option("--port", default="0", help="Port to listen on [any free port].")
def exam(
    command: tuple[str, ...],
    junit: BinaryIO | None,
    html: BinaryIO | None,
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
    with ExitStack() as stack:
        log = Path(stack.enter_context(TemporaryDirectory()), "service.log")
        service = own_service(log, "--host", host, "--port", port, outlives_ctrl_c=True)
        try:
            url = stack.enter_context(service)
            scenario = Scenario(url, exam=True, default=True, tz=tz, now=now)
        except (DidNotStartError, ValueError) as error:
            raise click.ClickException(str(error).removeprefix("Error: ")) from None
        of_client = [_run(command, scenario, tz, timeout)] if command else []
        if not command:
            _watch(url, scenario)
        results = [*_results(scenario.report()), *of_client]
        if html:
            html.write(scenario.page())

    failing = {"failed", "doubtful"} if strict else {"failed"}
    if junit:
        junit.write(as_junit(results, failing))
    has_failed = any(result.verdict in failing for result in results)
    _show(results)
    click.echo("\nThe client has failed the exam." if has_failed else "\nThe client has passed.")
    sys.exit(1 if has_failed else 0)


def _run(command: tuple[str, ...], scenario: Scenario, tz: str | None, timeout: float) -> Result:
    words = [word.replace("{url}", scenario.url) for word in command]
    variables = {"CLOCK_URL": scenario.url, "CLOCK_KEY": scenario.app_key}
    if tz and "/" in tz:  # TZ reads an offset with the opposite sign
        variables["TZ"] = tz
    try:
        # In a group of its own, so that whatever it starts can be stopped too.
        client = subprocess.Popen(words, env=os.environ | variables, start_new_session=True)
    except OSError as error:
        return Result("client", "failed", f"Cannot run {words[0]!a}: {error.strerror}.")
    try:
        status = client.wait(timeout)
    except subprocess.TimeoutExpired:
        return Result("client", "failed", f"The command was stopped after {timeout:g} seconds.")
    except KeyboardInterrupt:
        return Result("client", "failed", "The command was interrupted.")
    finally:
        with suppress(OSError):
            os.killpg(client.pid, signal.SIGKILL)
        client.wait()
    return Result("client", "failed" if status else "passed", f"The command exited with {status}.")


def _watch(url: str, scenario: Scenario) -> None:
    """Shows each fault as it strikes, until the exam is over or Ctrl-C is pressed."""
    click.echo(f"Give your client this base URL: {url}")
    if "//0.0.0.0" in url or "//[::]" in url:
        click.echo("From another device, use this machine's own address with that port.")
    click.echo(
        "Deal a game, and turn cards until the game has expired. Ctrl-C ends the exam early."
    )
    shown = set()
    with suppress(KeyboardInterrupt):
        is_over = False
        while not is_over:
            time.sleep(_POLL_SECONDS)
            for sent in scenario.requests():
                if "fault" in sent and sent["number"] not in shown:
                    shown.add(sent["number"])
                    operation = sent.get("operation", "no route")
                    click.echo(f"Request {sent['number']}: {sent['fault']} struck {operation}")
                    is_over |= sent["fault"] == "expired"
        time.sleep(_LAST_REQUESTS_SECONDS)


def _results(report: Report) -> list[Result]:
    results = []
    for check in report["checks"]:
        detail = check["detail"]
        if check["verdict"] in ("failed", "doubtful"):
            detail += f" See requests {', '.join(map(str, check['requests'][:_MOST_NUMBERS]))}."
        results.append(Result(check["code"], check["verdict"], detail))
    if report["ok"]:
        return [*results, Result("report", "passed", "The report is ok.")]
    return [*results, Result("report", "failed", report["detail"])]


def _show(results: list[Result]) -> None:
    """The failures come last, where they stay in view."""
    click.echo()
    for verdict in reversed(_COLOURS):
        for name, _, detail in (result for result in results if result.verdict == verdict):
            click.echo(f"{click.style(f'{verdict:9}', fg=_COLOURS[verdict])}{name}")
            if verdict != "passed":
                click.echo(textwrap.indent(textwrap.fill(detail, width=70), " " * 9))
