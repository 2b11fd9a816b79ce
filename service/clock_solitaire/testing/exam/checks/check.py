"""What a check is: a function that gathers evidence, and the words for each verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....api.http.replies import Json
from .sent import Sent


@dataclass
class Evidence:
    occasions: list[Sent] = field(default_factory=list)  # on which the client could have gone wrong
    mistakes: list[Sent] = field(default_factory=list)
    doubts: list[Sent] = field(default_factory=list)  # that may be mistakes, or may be innocent
    parts: list[str] = field(default_factory=list)  # of a request, for the verdict to name
    advice: str = ""  # on how to bring the occasion about, where the journal suggests a way
    doubt: str = ""  # in place of the check's own words, where it has several kinds of doubt

    def note(self, requests: list[Sent], is_mistake: bool) -> None:
        if is_mistake:
            self.mistakes.extend(requests)
        else:
            self.occasions.extend(requests)

    def name_parts(self, parts: list[str]) -> None:
        self.parts.extend(part for part in parts if part not in self.parts)


Gather = Callable[[list[Sent]], Evidence]


class Check(NamedTuple):
    gather: Gather
    if_wrong: Literal["failed", "doubtful"]
    about: str  # what it tests, in a few words
    wrong: str  # what happened, and how to mend the client
    untested: str  # how to bring the occasion about
    in_exam: str  # the same for whoever sits an exam, and so cannot choose the faults
    doubt: str

    @property
    def code(self) -> str:
        return self.gather.__name__

    def judge(self, journal: list[Sent], is_exam: bool) -> Json:
        evidence = self.gather(journal)
        if evidence.mistakes:
            wrong = self.wrong.format(" and ".join(evidence.parts))
            return self._verdict(self.if_wrong, wrong, evidence.mistakes)
        if evidence.doubts:
            return self._verdict("doubtful", evidence.doubt or self.doubt, evidence.doubts)
        if evidence.occasions:
            return self._verdict("passed", f"The client {self.about}.", evidence.occasions)
        if is_exam:
            detail = f"It tests that the client {self.about}. {self.in_exam}"
            return self._verdict("untested", detail, [])
        return self._verdict("untested", evidence.advice or self.untested, [])

    def _verdict(self, verdict: str, detail: str, requests: list[Sent]) -> Json:
        numbers = sorted({sent.number for sent in requests})
        return {"code": self.code, "verdict": verdict, "detail": detail, "requests": numbers}


def check(
    if_wrong: Literal["failed", "doubtful"],
    about: str,
    wrong: str,
    untested: str,
    in_exam: str = "Play on, and retry after each fault, until the game has expired.",
    doubt: str = "",
) -> Callable[[Gather], Check]:
    return lambda gather: Check(gather, if_wrong, about, wrong, untested, in_exam, doubt)
