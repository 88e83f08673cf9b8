"""What every kind of exercise has in common."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from annlab.checks.guards import no_warnings
from annlab.checks.observe import Args, Observation, Outcome, Probe
from annlab.checks.values import BLANK
from annlab.checks.verdict import Evidence, Finding, Verdict, show
from annlab.nn.layer import arguments_of


@dataclass(frozen=True)
class Mistake:
    """A known way to be wrong, with an `answer` that is wrong in just that way.

    A learner has made it if their answer behaves like this one: in a `Goal`, if their first
    result is `within` that distance of this one's. Where many different answers share a mistake, a
    `symptom` recognises it instead.
    """

    name: str
    explanation: str
    answer: Any
    symptom: Callable[[Any], Any] | None = None
    within: float = 1e-4

    @property
    def finding(self) -> Finding:
        return Finding(self.name, self.explanation)


def variations(
    faulty: Callable[..., Any], *slips: tuple[str, str, dict[str, Any]]
) -> list[Mistake]:
    """Mistakes that are all one `faulty` function: each has a name, an explanation and keywords.

    Two that set different keywords are also recognised when they are made together.
    """
    return [Mistake(name, text, partial(faulty, **keywords)) for name, text, keywords in slips]


def spellings(name: str, explanation: str, *answers: Any) -> list[Mistake]:
    """One mistake that can be made in several ways."""
    return [Mistake(name, explanation, answer) for answer in answers]


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """`id` is the name that the learner's answer has in the workbook."""

    id: str
    reference: Any
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    points: float = 1

    def cases(self, rng: np.random.Generator) -> Sequence[Any]:
        """The inputs to try an answer on, each with what is needed to judge the result."""
        return ()

    @abstractmethod
    def probe(self, cases: Sequence[Any]) -> Probe: ...

    @abstractmethod
    def judge(self, cases: Sequence[Any], seen: Observation) -> Verdict: ...

    def generator(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([zlib.crc32(self.id.encode()), seed])

    def draw(self, seed: int) -> Sequence[Any]:
        with no_warnings():
            return self.cases(self.generator(seed))

    def conclude(self, cases: Sequence[Any], seen: Observation) -> Verdict:
        """The verdict on what was `seen`, which may have been in another process."""
        with no_warnings():
            return self.wrong(seen.refusal) if seen.refusal else self.judge(cases, seen)

    def evaluate(self, answer: Any, seed: int = 0) -> Verdict:
        """The verdict on `answer`. Another `seed` tries it on other inputs."""
        if answer is ...:
            return self.wrong(BLANK)
        cases = self.draw(seed)
        return self.conclude(cases, self.probe(cases).observe(answer))

    def in_own_words(self, finding: Finding) -> Finding:
        """A general finding, unless this exercise has a mistake of that name to say more."""
        return next((m.finding for m in self.mistakes if m.name == finding.name), finding)

    def right(self, remark: str = "") -> Verdict:
        return Verdict(self.id, True, None, remark)

    def wrong(self, finding: Finding, evidence: Evidence = ()) -> Verdict:
        return Verdict(self.id, False, finding.name, finding.explanation, evidence)


@dataclass(frozen=True, kw_only=True)
class CodeExercise(Exercise):
    """An exercise whose answer is a function or a class.

    `returns` names the parts of a result such as (w, b). If the answer isn't simply called,
    `use(answer, *args)` puts it to work. It may call neither the reference nor anything
    that is `off_limits`.
    """

    returns: tuple[str, ...] = ()
    use: Callable[..., Any] | None = None
    off_limits: Sequence[Any] = ()
    seconds: float = 5

    @property
    def parameters(self) -> list[str]:
        names = list(arguments_of(self.use or self.reference))
        return names[1:] if self.use else names

    @property
    def subjects(self) -> list[str]:
        """How a sentence about each part of the result begins."""
        return [f"Your `{part}`" for part in self.returns] or ["Your result"]

    @property
    def swapped(self) -> Finding:
        order = ", ".join(self.returns)
        return Finding("swapped", f"Your results are in the wrong order: return `({order})`.")

    def put_to_use(self, answer: Any) -> Callable[..., Any]:
        return partial(self.use, answer) if self.use else answer

    def probe(self, cases: Sequence[Any]) -> Probe:
        inputs, off_limits = [case.args for case in cases], [self.reference, *self.off_limits]
        return Probe(self.id, "code", inputs, self.returns, self.use, off_limits, self.seconds)

    def evidence(self, args: Args, outcome: Outcome, *results: tuple[str, str]) -> Evidence:
        rows = (
            *zip(self.parameters, map(show, args), strict=False),
            ("your code", outcome.line),
            ("error", outcome.error),
            ("printed", outcome.printed.strip()),
            *results,
        )
        return tuple(row for row in rows if row[1])

    def changed_argument(self, outcome: Outcome) -> Finding | None:
        if not outcome.changed:
            return None
        return Finding(
            "changed-argument",
            f"Your code changes the array `{self.parameters[outcome.changed[0]]}` that it was "
            "given, so the original values are lost. `+=`, `-=` and `a[...] = ...` write into the "
            "existing array: build a new one, or write into a `.copy()`.",
        )

    def misconduct(self, cases: Sequence[Any], seen: Observation) -> Verdict | None:
        """Two ways for an answer to be wrong although its results are right."""
        for case, outcome in zip(cases, seen.outcomes, strict=True):
            if finding := self.changed_argument(outcome):
                return self.wrong(finding, self.evidence(case.args, outcome))
        if seen.borrowed:
            explanation = (
                f"Your code hands the work to annlab's own `{seen.borrowed}`. The exercise is to "
                "write that part yourself."
            )
            return self.wrong(Finding("library-call", explanation))
        return None
