"""A scenario's report: what its client did wrong, what it did right, and what was not tried."""

from marshmallow.fields import Boolean, Integer, List, Nested, String

from ...api.http.replies import Json, Reply, always, sometimes
from .checks import changes, players, retries
from .checks.sent import Sent

CHECKS = [
    changes.unprotected_change,
    changes.applied_twice,
    retries.ignored_retry_after,
    changes.key_reused,
    retries.no_backoff,
    retries.refusal_retried,
    retries.conflict_ignored,
    players.wrong_day,
    changes.new_key_on_retry,
    retries.change_abandoned,
    changes.changes_overlap,
    changes.dealt_twice,
    players.player_remade,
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


class ReportSchema(Reply):
    ok = always(Boolean, "Requests have arrived, no check has failed, and every rule has struck.")
    detail = sometimes(String, "Why it is not `ok`.")
    checks = always(List, "Every check.", Nested(CheckSchema))
    faults = always(List, "One for each rule, in order.", Nested(StruckSchema))


def report(journal: list[Json], rules: list[Json]) -> Json:
    checks = _judge(journal)
    faults = [{"fault": rule["fault"], "struck": rule["struck"]} for rule in rules]
    reply = {"ok": True, "checks": checks, "faults": faults}
    detail = _why_not_ok(checks, faults) if journal else _NOTHING_CAME
    if detail:
        reply |= {"ok": False, "detail": detail}
    return reply


def findings(journal: list[Json]) -> list[Json]:
    failed = [check for check in _judge(journal) if check["verdict"] == "failed"]
    return [{name: check[name] for name in ("code", "detail", "requests")} for check in failed]


def _judge(journal: list[Json]) -> list[Json]:
    requests = [Sent(entry) for entry in journal]
    return [check.judge(requests) for check in CHECKS]


def _why_not_ok(checks: list[Json], faults: list[Json]) -> str:
    failed = [check["code"] for check in checks if check["verdict"] == "failed"]
    waiting = [each["fault"] for each in faults if not each["struck"]]
    reasons = []
    if failed:
        reasons.append(f"These checks failed: {', '.join(failed)}.")
    if waiting:
        reasons.append(f"These faults have yet to strike, so play on: {', '.join(waiting)}.")
    return " ".join(reasons)
