"""Running the client's command for an exam, in the device's time zone."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from .junit import Result

_POLL_SECONDS = 0.05


def zone_with_another_date(now: float) -> str:
    """A zone in which the date is not UTC's, and will not be for half an hour."""
    is_early = datetime.fromtimestamp(now, UTC).strftime("%H:%M") < "10:30"
    return "Pacific/Pago_Pago" if is_early else "Pacific/Kiritimati"  # UTC-11 and UTC+14


def zone_variables(zone: tzinfo) -> dict[str, str]:
    """Programs agree only on a zone's name, so an offset gives way to a zone that has it now."""
    name = str(zone)
    if not isinstance(zone, ZoneInfo):
        names = sorted(available_timezones(), key=lambda each: ("Etc/" not in each, each))
        offset = zone.utcoffset(None)
        alike = (each for each in names if datetime.now(ZoneInfo(each)).utcoffset() == offset)
        name = next(alike, "")
        if not name:
            raise ValueError(f"tz: No place is at {zone} now. Give a zone's name.")
    # The system may lack a zone that the service knows.
    return {"TZ": name, "TZDIR": str(files("tzdata") / "zoneinfo")}


def proxy_variables(url: str) -> dict[str, str]:
    """The client must reach the service directly, even if `http_proxy` is set."""
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if exempt != "*":  # programs take a star for every host only if it stands alone
        hosts = [exempt, urlsplit(url).hostname, "localhost", "127.0.0.1", "::1"]
        exempt = ",".join(host for host in hosts if host)
    return {"no_proxy": exempt, "NO_PROXY": exempt}


def run(words: list[str], variables: dict[str, str], timeout: float) -> Result:
    began = time.monotonic()
    signals = _note_signals()
    try:
        # In a session of its own, so that whatever it starts can be stopped too.
        client = subprocess.Popen(words, env=os.environ | variables, start_new_session=True)
    except OSError as error:
        return Result("client", "failed", f"Cannot run {words[0]!a}: {error.strerror}.")
    while client.poll() is None and not signals and time.monotonic() < began + timeout:
        time.sleep(_POLL_SECONDS)
    status = client.poll()
    _end_session(client.pid)
    client.wait()
    if status is not None:
        detail = f"The command exited with {status}."
    elif signals:
        detail = "The exam was interrupted."
    else:
        detail = f"The command was stopped after {timeout:g} seconds."
    return Result("client", "passed" if status == 0 else "failed", detail, time.monotonic() - began)


def _note_signals() -> list[int]:
    """From now on a request to stop only adds to this list, so that the report is still written."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: signals.append(received))
    return signals


def _end_session(leader: int) -> None:
    """A child such as `timeout` makes a process group of its own, and only Linux lists those."""
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    for process in Path("/proc").glob("[0-9]*"):
        pid = int(process.name)
        with suppress(OSError):
            if os.getsid(pid) == leader:
                os.killpg(os.getpgid(pid), signal.SIGKILL)
