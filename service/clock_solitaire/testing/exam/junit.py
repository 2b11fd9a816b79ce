"""An exam's results as JUnit XML, which most CI systems can show."""

from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring


class Result(NamedTuple):
    name: str
    verdict: Literal["failed", "doubtful", "untested", "passed"]
    detail: str
    seconds: float = 0


def as_junit(results: list[Result], failing: set[str]) -> bytes:
    """`failing` has the verdicts that count as failures."""
    suites = Element("testsuites")
    suite = SubElement(suites, "testsuite", name="clock-solitaire exam", errors="0")
    suite.set("tests", str(len(results)))
    suite.set("failures", str(sum(result.verdict in failing for result in results)))
    suite.set("skipped", str(sum(result.verdict == "untested" for result in results)))
    suite.set("time", f"{sum(result.seconds for result in results):.3f}")
    for name, verdict, detail, seconds in results:
        case = SubElement(suite, "testcase", classname="exam", name=name, time=f"{seconds:.3f}")
        if verdict in failing:
            SubElement(case, "failure", type=verdict, message=detail).text = detail
        elif verdict == "untested":
            SubElement(case, "skipped", message=detail).text = detail
        else:
            SubElement(case, "system-out").text = f"{verdict}: {detail}"
    return bytes(tostring(suites, encoding="utf-8", xml_declaration=True))
