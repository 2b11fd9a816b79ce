"""What `clock-solitaire exam` tells its user, once the client has stopped."""

import textwrap
from typing import NamedTuple, Self

import click

from ..api.http.replies import Json
from ..testing.exam.junit import Result
from ..testing.remote import Report

_COLOURS = {"failed": "red", "doubtful": "yellow", "passed": "green", "untested": "bright_black"}
_MOST_NUMBERS = 8
_WIDTH = 80
_INDENT = " " * 9
_NOTHING_CAME = "No request has arrived. The client must call the address in CLOCK_URL or {url}."


class Outcome(NamedTuple):
    of_client: list[Result]  # how its command ended, if the exam ran one
    checks: list[Result]
    completion: Result  # whether the client met every fault
    failing: set[str]  # the verdicts that fail the exam
    note: str

    @classmethod
    def of(cls, report: Report, of_client: list[Result], failing: set[str]) -> Self:
        last_answer = report.get("last_answer", "")
        checks = [_as_result(check) for check in report["checks"]]
        incomplete = report.get("incomplete", "") if last_answer else _NOTHING_CAME
        if last_answer not in incomplete:
            of_client = [_with_likely_cause(result, last_answer) for result in of_client]
        if incomplete:
            completion = Result("whole_exam", "failed", incomplete)
        else:
            completion = Result("whole_exam", "passed", "The client met every fault.")
        return cls(of_client, checks, completion, failing, report.get("note", ""))

    @property
    def results(self) -> list[Result]:
        return [*self.of_client, *self.checks, self.completion]

    @property
    def has_failed(self) -> bool:
        return any(result.verdict in self.failing for result in self.results)

    def summary(self) -> str:
        """Why the exam was failed, with the likeliest cause first. It is empty after a pass."""
        sentences = [result.detail for result in self.of_client if result.verdict == "failed"]
        failed = [check.name for check in self.checks if check.verdict in self.failing]
        if failed:
            sentences.append(f"These checks failed: {', '.join(failed)}.")
        if self.completion.verdict == "failed":
            sentences.append(self.completion.detail)
        return " ".join(sentences)

    def show(self) -> None:
        click.echo()
        for verdict, colour in _COLOURS.items():
            for check in self.checks:
                if check.verdict == verdict:
                    _show_check(check, click.style(f"{verdict:9}", fg=colour))
        if self.note:
            click.echo(f"\n{textwrap.fill(self.note, _WIDTH)}")

        doubts = [check.name for check in self.checks if check.verdict == "doubtful"]
        if self.has_failed:
            click.echo("\nThe client has not passed.")
            click.echo(textwrap.fill(self.summary(), _WIDTH))
        elif doubts:
            click.echo(f"\nNothing failed, but --strict would fail these: {', '.join(doubts)}.")
        else:
            click.echo("\nThe client has passed.")


def _with_likely_cause(of_client: Result, last_answer: str) -> Result:
    if of_client.verdict != "failed":
        return of_client
    return of_client._replace(detail=f"{of_client.detail} {last_answer}".strip())


def _as_result(check: Json) -> Result:
    detail = check["detail"]
    if check["verdict"] in ("failed", "doubtful"):
        numbers = ", ".join(str(number) for number in check["requests"][:_MOST_NUMBERS])
        detail += f" See requests {numbers}."
    return Result(check["code"], check["verdict"], detail)


def _show_check(check: Result, label: str) -> None:
    if check.verdict == "passed":
        click.echo(f"{label}{check.name:20}{check.detail}")
    else:
        click.echo(f"{label}{check.name}")
        click.echo(textwrap.indent(textwrap.fill(check.detail, _WIDTH - len(_INDENT)), _INDENT))
