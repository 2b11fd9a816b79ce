"""A scenario's report: what its client did wrong, what it did right, and what was not tried."""

from marshmallow.fields import Boolean, Integer, List, Nested, String

from ...api.http.replies import Json, Reply, always, sometimes
from ..scenarios import MOST_JUDGED, MOST_REQUESTS
from . import coverage
from .checks import changes, conflicts, identity, progress, retries, staleness, taps
from .checks.sent import Sent
from .last_answer import describe_last_answer

CHECKS = [
    changes.unprotected_change,
    changes.applied_twice,
    retries.ignored_retry_after,
    changes.key_reused,
    retries.no_backoff,
    retries.refusal_retried,
    conflicts.conflict_ignored,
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
    progress.progress_fell,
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
    incomplete = sometimes(String, "That part of `detail` which is not about a failed check.")
    note = sometimes(String, "What an exam has noticed, and cannot judge.")
    last_answer = sometimes(String, "What was special about it, in case the client stopped there.")
    checks = always(List, "Every check.", Nested(CheckSchema))
    faults = always(List, "One for each rule, in order.", Nested(StruckSchema))


def report(journal: list[Json], rules: list[Json], is_exam: bool = False) -> Json:
    checks = _judge(journal, is_exam)
    faults = [_show_rule(rule) for rule in rules]
    if not journal:
        return {"ok": False, "detail": _NOTHING_CAME, "checks": checks, "faults": faults}

    requests = [Sent(entry) for entry in journal]
    last_answer = describe_last_answer(requests, is_exam)
    gaps = [*_unjudged(requests), *_unstruck(requests, faults, last_answer, is_exam)]
    failed = [check["code"] for check in checks if check["verdict"] == "failed"]
    failures = [f"These checks failed: {', '.join(failed)}."] if failed else []
    texts = {
        "detail": " ".join([*failures, *gaps]),
        "incomplete": " ".join(gaps),
        "note": coverage.note_on_endings(requests) if is_exam else "",
        "last_answer": last_answer,
    }
    reply = {"ok": not (failures or gaps), "checks": checks, "faults": faults}
    return reply | {name: text for name, text in texts.items() if text}


def findings(journal: list[Json]) -> list[Json]:
    failed = [check for check in _judge(journal) if check["verdict"] == "failed"]
    return [{name: check[name] for name in ("code", "detail", "requests")} for check in failed]


def _judge(journal: list[Json], is_exam: bool = False) -> list[Json]:
    requests = [Sent(entry) for entry in journal if entry["number"] <= MOST_JUDGED]
    return [check.judge(requests, is_exam) for check in CHECKS]


def _show_rule(rule: Json) -> Json:
    shown = {"fault": rule["fault"], "struck": rule["struck"]}
    return shown | {"only_for": rule["operation"]} if rule.get("optional") else shown


def _unjudged(journal: list[Sent]) -> list[str]:
    reasons = []
    if journal[-1].number > MOST_JUDGED:
        reasons.append(f"Only the first {MOST_JUDGED:,} requests were judged. Use more scenarios.")
    # Release 1.2 kept only the latest requests.
    if len(journal) >= MOST_REQUESTS and journal[0].number > 1:
        reasons.append("The earliest requests were not kept, so they were not judged.")
    return reasons


def _unstruck(journal: list[Sent], faults: list[Json], last: str, is_exam: bool) -> list[str]:
    needed = [rule for rule in faults if "only_for" not in rule]
    waiting = [rule["fault"] for rule in needed if not rule["struck"]]
    if not waiting:
        return []
    if not is_exam:
        return [last, f"These faults have yet to strike: {', '.join(waiting)}."]
    struck = len(needed) - len(waiting)
    count = f"The client stopped when it had met {struck} of the exam's {len(needed)} faults."
    if coverage.stopped_by_itself(journal):
        return [count, coverage.advise_more_play(journal)]
    return [count, last, "Have the client get past that, and play until its game has expired."]
