"""A scenario's report: what its client did wrong, what it did right, and what was not tried."""

from marshmallow.fields import Boolean, Integer, List, Nested, String

from ...api.http.replies import Json, Reply, always, sometimes
from ..scenarios import MOST_JUDGED, MOST_REQUESTS
from .checks import changes, identity, retries, staleness, taps
from .checks.sent import Sent
from .last_answer import describe_last_answer

CHECKS = [
    changes.unprotected_change,
    changes.applied_twice,
    retries.ignored_retry_after,
    changes.key_reused,
    retries.no_backoff,
    retries.refusal_retried,
    retries.conflict_ignored,
    identity.wrong_day,
    changes.changes_overlap,
    changes.dealt_twice,
    identity.player_remade,
    taps.tap_dropped,
    taps.retry_changed,
    taps.no_timeout,
    identity.token_dropped,
    staleness.ended_game_called,
    staleness.late_answer_kept,
]
_NOTHING_CAME = (
    "No request has arrived. The client may have joined its paths to the base URL wrongly: new "
    "URL('/v1/games', base) and urljoin both drop the scenario's path. Append to the base URL "
    'instead, or give the scenario "default": true, so that it takes requests to the bare service.'
)


def _codes(*verdicts: str) -> str:
    listed = ", ".join(f"`{check.code}`" for check in CHECKS if check.if_wrong in verdicts)
    return f"{listed}. More may be added."


class FindingSchema(Reply):
    code = always(String, _codes("failed"))
    detail = always(String, "What went wrong, and how to mend the client.")
    requests = always(List, "The numbers of the requests that show it.", Integer)


class CheckSchema(Reply):
    code = always(String, _codes("failed", "doubtful"))
    verdict = always(String, "`failed`, `doubtful`, `passed`, or `untested` for want of occasion.")
    detail = always(String, "How to mend the client, or how to bring the occasion about.")
    requests = always(List, "The numbers of the requests that the verdict rests on.", Integer)


class StruckSchema(Reply):
    fault = always(String, "The rule's fault.")
    struck = always(Integer, "How many times it has struck.")
    only_for = sometimes(
        String, "An operation that the client need not use. The rule waits for it."
    )


class ReportSchema(Reply):
    ok = always(Boolean, "Requests came, all were judged, no check failed, and every rule struck.")
    detail = sometimes(String, "Why it is not `ok`.")
    last_answer = sometimes(String, "What was special about it, in case the client stopped there.")
    checks = always(List, "Every check.", Nested(CheckSchema))
    faults = always(List, "One for each rule, in order.", Nested(StruckSchema))


def report(journal: list[Json], rules: list[Json], is_exam: bool = False) -> Json:
    checks = _judge(journal, is_exam)
    faults = [_show_rule(rule) for rule in rules]
    reply = {"ok": True, "checks": checks, "faults": faults}
    if not journal:
        return reply | {"ok": False, "detail": _NOTHING_CAME}
    reply["last_answer"] = last_answer = describe_last_answer(journal, is_exam)
    detail = _why_not_ok(journal, checks, faults, last_answer)
    return reply | {"ok": False, "detail": detail} if detail else reply


def findings(journal: list[Json]) -> list[Json]:
    failed = [check for check in _judge(journal) if check["verdict"] == "failed"]
    return [{name: check[name] for name in ("code", "detail", "requests")} for check in failed]


def _judge(journal: list[Json], is_exam: bool = False) -> list[Json]:
    requests = [Sent(entry) for entry in journal if entry["number"] <= MOST_JUDGED]
    return [check.judge(requests, is_exam) for check in CHECKS]


def _show_rule(rule: Json) -> Json:
    shown = {"fault": rule["fault"], "struck": rule["struck"]}
    return shown | {"only_for": rule["operation"]} if rule.get("optional") else shown


def _why_not_ok(journal: list[Json], checks: list[Json], faults: list[Json], last: str) -> str:
    failed = [check["code"] for check in checks if check["verdict"] == "failed"]
    waiting = [each["fault"] for each in faults if not (each["struck"] or "only_for" in each)]
    reasons = []
    if failed:
        reasons.append(f"These checks failed: {', '.join(failed)}.")
    if journal[-1]["number"] > MOST_JUDGED:
        reasons.append(f"Only the first {MOST_JUDGED:,} requests were judged. Use more scenarios.")
    # Release 1.2 kept only the latest requests.
    if len(journal) >= MOST_REQUESTS and journal[0]["number"] > 1:
        reasons.append("The earliest requests were not kept, so they were not judged.")
    if waiting:
        reasons.append(last)
        reasons.append(f"These faults have yet to strike: {', '.join(waiting)}.")
    return " ".join(reasons)
