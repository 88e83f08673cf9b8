"""Exercises that are judged by how well the answer works: "train something that reaches X"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from annlab.arrays import Array
from annlab.checks.exercise import CodeExercise, Mistake
from annlab.checks.observe import Args, Observation
from annlab.checks.values import BLANK, Values, nan_fault, shape_fault, to_values
from annlab.checks.verdict import Finding, Verdict


class Trial(NamedTuple):
    """The answer is given `args` and must return parts of these `shapes`. `truth` is kept back."""

    args: Args
    shapes: tuple[tuple[int, ...], ...]
    truth: Any = None


class Run(NamedTuple):
    """A trial, with the `values` that the answer returned."""

    args: Args
    values: Values
    truth: Any


@dataclass(frozen=True, kw_only=True)
class Goal(CodeExercise):
    """`measure(runs)` says whether the goal was reached, and reports the score in a sentence.

    An answer that falls short is told the first of the known mistakes that it shows.
    """

    trials: Callable[[np.random.Generator], Iterable[Trial]]
    measure: Callable[[Sequence[Run]], tuple[bool, str]]

    def cases(self, rng: np.random.Generator) -> Sequence[Trial]:
        return list(self.trials(rng))

    def judge(self, cases: Sequence[Trial], seen: Observation) -> Verdict:
        runs = []
        for (args, shapes, truth), outcome in zip(cases, seen.outcomes, strict=False):
            if fault := outcome.failure or self.malformed(outcome.values, shapes):
                if seen.blank or fault == BLANK:
                    return self.wrong(BLANK)
                return self.wrong(self.in_own_words(fault), self.evidence(args, outcome))
            runs.append(Run(args, outcome.values, truth))
        reached, score = self.measure(runs)
        score = str(score)
        if reached:
            return self.misconduct(cases, seen) or self.right(score)
        printed = seen.outcomes[0].printed.strip()
        evidence = (("printed", printed),) if printed else ()
        for mistake in self.mistakes:
            if self.shows(mistake, runs):
                return self.wrong(Finding(mistake.name, f"{mistake.explanation} {score}"), evidence)
        return self.wrong(Finding(None, score), evidence)

    def shows(self, mistake: Mistake, runs: Sequence[Run]) -> bool:
        if mistake.symptom:
            return bool(mistake.symptom(runs))
        return all(
            np.allclose(run.values[0], self.result_of(mistake, run.args), 0, mistake.within)
            for run in runs
        )

    def result_of(self, mistake: Mistake, args: Args) -> Array:
        return to_values(self.put_to_use(mistake.answer)(*args), self.returns)[0]

    def malformed(self, values: Values, shapes: Sequence[tuple[int, ...]]) -> Finding | None:
        if shapes[0] != shapes[-1] and [v.shape for v in values] == list(reversed(shapes)):
            return self.swapped
        for what, got, shape in zip(self.subjects, values, shapes, strict=True):
            if fault := shape_fault(got, shape, what) or nan_fault(got, what):
                return fault
        return None
