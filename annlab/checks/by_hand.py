"""Exercises whose answer is a value. Their feedback never shows the right one."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks import slips
from annlab.checks.exercise import Exercise
from annlab.checks.observe import Observation, Probe
from annlab.checks.values import Unusable, nan_fault, same, shape_fault, to_array
from annlab.checks.verdict import Finding, Verdict, show

ROUND_FACTORS = np.array([2, 10, 100, 1000])
NOT_IT = Finding(None, "That is not it. Work it through again, one step to a line.")


@dataclass(frozen=True, kw_only=True)
class ByHand(Exercise):
    """A number or an array, right if it is `within` that distance of `reference`.

    Where many answers are right, `flaw(answer)` decides: it returns what is wrong, or None.
    """

    within: float = 1e-4
    flaw: Callable[[Array], str | None] | None = None

    def matches(self, got: Array, value: Any) -> bool:
        with suppress(Unusable):
            value = to_array(value, "A known mistake")
            return got.shape == value.shape and bool(np.all(np.abs(got - value) <= self.within))
        return False

    def probe(self, cases: Sequence[Any]) -> Probe:
        return Probe(self.id, "numbers")

    def judge(self, cases: Sequence[Any], seen: Observation) -> Verdict:
        (outcome,) = seen.outcomes
        if outcome.failure:
            return self.wrong(self.in_own_words(outcome.failure))
        (got,) = outcome.values
        finding = nan_fault(got, "Your answer") or (
            self.find_flaw(got, self.flaw) if self.flaw else self.find_difference(got)
        )
        return self.wrong(finding, (("yours", show(got)),)) if finding else self.right()

    def find_flaw(self, got: Array, flaw: Callable[[Array], str | None]) -> Finding | None:
        if fault := shape_fault(got, np.shape(self.reference), "Your answer"):
            return fault
        if not (problem := flaw(got)):
            return None
        problem = problem if isinstance(problem, str) else NOT_IT.explanation
        for mistake in self.mistakes:
            if mistake.symptom and mistake.symptom(got):
                return Finding(mistake.name, f"{problem} {mistake.explanation}")
        return Finding(None, problem)

    def find_difference(self, got: Array) -> Finding | None:
        want = np.asarray(self.reference, dtype=float)
        if self.matches(got, want):
            return None
        for mistake in self.mistakes:
            if self.matches(got, mistake.answer):
                return mistake.finding
        sample = slips.Sample((), got, want)
        for slip in slips.TRANSPOSED, slips.NEGATED:
            if slips.fits(slip, [sample]):
                return Finding(slip[0], f"Your answer {slip[1]}")
        if fault := shape_fault(got, want.shape, "Your answer"):
            return fault
        # Any one number is some multiple of any other, so there only a round factor is telling.
        factor = slips.constant_factor([sample])
        is_round = np.isclose([[factor], [1 / (factor or np.inf)]], ROUND_FACTORS).any()
        if factor and same(got, want * factor) and (is_round or want.size > 2):
            explanation = "Your answer is off by a constant factor. Check what you multiply and "
            return Finding("constant-factor", explanation + "divide by, and the units.")
        wrong = np.flatnonzero(np.abs(got - want) > self.within)
        if len(wrong) == 1 < want.size:
            return Finding(None, f"All are right but one: your {show(got.flat[wrong[0]])}.")
        return NOT_IT


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """Multiple choice. `reference` holds the right letters; each wrong letter is a `Mistake`."""

    def probe(self, cases: Sequence[Any]) -> Probe:
        return Probe(self.id, "letters")

    def judge(self, cases: Sequence[Any], seen: Observation) -> Verdict:
        right = set(self.reference)
        options = right.union(*(mistake.answer for mistake in self.mistakes))
        picked = set(re.sub(r"\band\b|[\s,;.()&]", "", seen.letters.lower()))
        if not picked or not picked <= options:
            wanted = "the question's letters" if len(right) > 1 else "one of the question's letters"
            explanation = f"Answer with {wanted}, in quotation marks."
            return self.wrong(Finding("not-an-option", explanation))
        if len(right) == 1 < len(picked):
            return self.wrong(Finding("several-options", "Only one option is right: choose one."))
        for mistake in self.mistakes:
            if picked & set(mistake.answer) - right:
                return self.wrong(mistake.finding)
        if picked != right:
            explanation = "What you chose is right, but it isn't all. Look at the others again."
            return self.wrong(Finding("incomplete", explanation))
        return self.right()


@dataclass(frozen=True, kw_only=True)
class Written:
    """A question in a teacher's own assignment that is answered in words, and marked by them."""

    id: str
    points: float = 1
