"""An exercise as plain data, so that a handout can check itself without the teacher's code.

In place of the reference and the known mistakes, it keeps what they gave on one draw of inputs.
"""

import hashlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks import plain
from annlab.checks.by_hand import NOT_IT, ROUND_FACTORS, ByHand, Choice
from annlab.checks.exercise import CodeExercise, Exercise, Mistake
from annlab.checks.function import Case, Function
from annlab.checks.goal import Goal, Trial
from annlab.checks.guards import no_warnings
from annlab.checks.observe import Args
from annlab.checks.portable import library_names, revive, source_of
from annlab.checks.values import Unusable, shape_fault, to_array
from annlab.checks.verdict import Finding

GIVEN = "given"


@dataclass(frozen=True, kw_only=True)
class Recorded(CodeExercise):
    """A known mistake's `answer` is here only a key to what it gave."""

    names: list[str]
    recorded: Sequence[Any]

    @property
    def parameters(self) -> list[str]:
        return self.names

    def cases(self, rng: np.random.Generator) -> Sequence[Any]:
        return self.recorded


@dataclass(frozen=True, kw_only=True)
class RecordedFunction(Recorded, Function):
    pairs: Sequence[Mistake]

    @property
    def suspects(self) -> Sequence[Sequence[Mistake]]:
        return self.mistakes, self.pairs


@dataclass(frozen=True, kw_only=True)
class RecordedGoal(Recorded, Goal):
    def result_of(self, mistake: Mistake, args: Args) -> Array:
        result: Array = mistake.answer[[trial.args is args for trial in self.recorded].index(True)]
        return result


def digest(value: Array, offset: Array, within: float) -> str:
    """The same for all values in one cell of a grid, whose cells are `2 * within` wide."""
    cells = np.floor((value - offset) / (2 * within)) + 0.0
    return hashlib.sha256(cells.astype("<f8").tobytes()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Sealed(ByHand):
    """It can recognise the right value and the known wrong ones, but they can't be read from it."""

    seals: Sequence[tuple[Array, str, Any]]

    def find_difference(self, got: Array) -> Finding | None:
        for offset, seal, finding in self.seals:
            if got.shape == offset.shape and digest(got, offset, self.within) == seal:
                return plain.finding(finding)
        return shape_fault(got, np.shape(self.reference), "Your answer") or NOT_IT


def seals(exercise: ByHand, within: float) -> list[tuple[Array, str, Finding | None]]:
    want = np.asarray(exercise.reference, dtype=float)
    slips = [want.T, -want, *(want * f**power for f in ROUND_FACTORS * 1.0 for power in (1, -1))]
    sealed = []
    for answer in want, *(mistake.answer for mistake in exercise.mistakes), *slips:
        try:
            value = to_array(answer, "A known mistake")
        except Unusable:
            continue
        offset = np.asarray((value - within) % (2 * within))  # puts the value mid-cell
        sealed.append((offset, digest(value, offset, within), exercise.find_difference(value)))
    return sealed


def freeze(exercise: Exercise, secrets: Sequence[Any] = ()) -> dict[str, Any]:
    """`thaw` makes of this an exercise that judges as `exercise` does with seed 0.

    It raises if the source that it needs includes its reference, or any of the other `secrets`.
    """

    def source(function: Callable[..., Any] | None) -> str | None:
        return function and source_of(function, [exercise.reference, *secrets])

    def listed(mistakes: Sequence[Mistake], answers: Sequence[Any]) -> list[tuple[Any, ...]]:
        rows = zip(mistakes, answers, strict=True)
        return [(m.name, m.explanation, key, source(m.symptom), m.within) for m, key in rows]

    mistakes, cases = exercise.mistakes, exercise.draw(0)
    frozen: dict[str, Any] = {"id": exercise.id, "hints": list(exercise.hints)}
    if isinstance(exercise, CodeExercise):
        frozen |= {"returns": exercise.returns, "seconds": exercise.seconds}
        frozen |= {"use": source(exercise.use), "names": exercise.parameters}
        frozen |= {"off_limits": library_names([exercise.reference, *exercise.off_limits])}
    with no_warnings():
        if isinstance(exercise, Function):
            pairs = exercise.suspects[1]
            wrong: dict[Any, Any] = dict(enumerate(m.answer for m in (*mistakes, *pairs)))
            keys = list(wrong)
            wrong |= {GIVEN: exercise.given} if exercise.given else {}
            recorded = [
                (c.args, c.want, {k: recording(exercise, wrong[k], c) for k in wrong})
                for c in cases
            ]
            frozen |= {"kind": "function", "recorded": recorded, "tolerance": exercise.tolerance}
            frozen |= {"pairs": listed(pairs, keys[len(mistakes) :])}
            frozen |= {"given": GIVEN if exercise.given else None}
            answers: list[Any] = keys[: len(mistakes)]
        elif isinstance(exercise, Goal):
            frozen |= {"kind": "goal", "recorded": list(cases), "measure": source(exercise.measure)}
            answers = [
                None if m.symptom else [exercise.result_of(m, trial.args) for trial in cases]
                for m in mistakes
            ]
        elif isinstance(exercise, ByHand):
            within = max(exercise.within, 1e-9)
            frozen |= {"kind": "by hand", "flaw": source(exercise.flaw), "within": within}
            frozen |= {"seals": [] if exercise.flaw else seals(exercise, within)}
            frozen |= {"reference": np.zeros(np.shape(exercise.reference))}
            answers = [None] * len(mistakes)
        else:
            frozen |= {"kind": "choice", "reference": exercise.reference}
            answers = [mistake.answer for mistake in mistakes]
    return frozen | {"mistakes": listed(mistakes, answers)}


def recording(exercise: Function, wrong_answer: Any, case: Case) -> tuple[Any, ...]:
    """Without the line of code that failed, since a known mistake is mostly the right answer."""
    return astuple(replace(exercise.outcome_of(wrong_answer, case), line="", printed=""))


def thaw(frozen: dict[str, Any]) -> Exercise:
    fields: dict[str, Any] = {"reference": None, **frozen}
    kind = fields.pop("kind")
    for name in fields.keys() & {"use", "measure", "flaw"}:
        fields[name] = fields[name] and revive(fields[name])
    for name in fields.keys() & {"mistakes", "pairs"}:
        fields[name] = [
            Mistake(name, explanation, key, symptom and revive(symptom), within)
            for name, explanation, key, symptom, within in fields[name]
        ]
    if "off_limits" in fields:
        fields["off_limits"] = [pkgutil.resolve_name(name) for name in fields["off_limits"]]
    if kind == "function":
        fields["recorded"] = [
            Case(args, want, {key: plain.outcome(outcome) for key, outcome in known.items()})
            for args, want, known in fields["recorded"]
        ]
        return RecordedFunction(inputs=lambda rng: (), **fields)
    if kind == "goal":
        fields["recorded"] = [Trial(*trial) for trial in fields["recorded"]]
        return RecordedGoal(trials=lambda rng: (), **fields)
    return Sealed(**fields) if kind == "by hand" else Choice(**fields)
