"""The one error that a call raises."""

from typing import Any

from .answers import Problem


class ClockError(Exception):
    """`code` is the service's own, or one that says why no answer of the service's came."""

    def __init__(
        self, problem: Problem, retry_after: float = 0, request_id: str | None = None
    ) -> None:
        super().__init__(problem["detail"])
        self.problem = problem
        self.code = problem["code"]
        self.status = problem["status"]  # 0 if no answer came
        self.retry_after = retry_after
        self.request_id = request_id  # names the request in the service's log

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.retry_after, self.request_id)

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code == "no_answer" or self.status in (408, 429) or self.status >= 500


def own_problem(code: str, detail: str, status: int = 0) -> Problem:
    """A problem that the client found, where the service sent none."""
    title = code.replace("_", " ").capitalize()
    return Problem(type="about:blank", title=title, status=status, detail=detail, code=code)
