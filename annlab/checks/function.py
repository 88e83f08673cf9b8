"""Exercises with one right result for each input: most functions and classes."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from annlab.checks import slips
from annlab.checks.exercise import CodeExercise, Mistake
from annlab.checks.observe import Args, Observation, Outcome, call
from annlab.checks.values import BLANK, Values, all_same, same, to_values
from annlab.checks.verdict import UNATTEMPTED, Evidence, Finding, Verdict, show

UNCHANGED = (
    "It still behaves like the faulty code you were given. If you have changed it, the change has "
    "no effect on the result."
)


class Case(NamedTuple):
    """`known` keeps what each wrong answer gave, so that a class needs it worked out only once."""

    args: Args
    want: Values
    known: dict[Any, Outcome]
    outcome: Outcome = Outcome()


def size(thing: Any) -> int:
    return sum(map(size, thing)) if isinstance(thing, list | tuple) else int(np.size(thing))


def in_pairs(mistakes: Sequence[Mistake]) -> Iterator[Mistake]:
    """Two mistakes at once. Any that are `partial`s of one function, by different keywords, mix."""
    mixable = [mistake for mistake in mistakes if isinstance(mistake.answer, partial)]
    for one, other in itertools.combinations(mixable, 2):
        a, b = one.answer, other.answer
        if a.func is b.func and not a.keywords.keys() & b.keywords.keys():
            explanation = f"Two mistakes. First: {one.explanation} Second: {other.explanation}"
            yield Mistake(f"{one.name}+{other.name}", explanation, partial(a, **b.keywords))


@dataclass(frozen=True, kw_only=True)
class Function(CodeExercise):
    """The answer must agree with `reference` on every tuple of arguments from `inputs(rng)`.

    In a debugging exercise, `given` behaves like the faulty code that the learner starts from.
    """

    inputs: Callable[[np.random.Generator], Iterable[Args]]
    given: Callable[..., Any] | None = None
    tolerance: float = 1e-4

    def cases(self, rng: np.random.Generator) -> Sequence[Case]:
        inputs = sorted(self.inputs(rng), key=size)
        reference = self.put_to_use(self.reference)
        return [Case(args, to_values(reference(*args), self.returns), {}) for args in inputs]

    def judge(self, cases: Sequence[Case], seen: Observation) -> Verdict:
        tried = zip(cases, seen.outcomes, strict=False)
        cases = [case._replace(outcome=outcome) for case, outcome in tried]
        failed = [case for case in cases if not self.passes(case)]
        if not failed:
            tries = f"all {len(cases)} inputs" if len(cases) > 1 else "its input"
            remark = f"It gave the right result for {tries}."
            return self.misconduct(cases, seen) or self.right(remark)
        if seen.blank or failed[0].outcome.failure == BLANK:
            return self.wrong(BLANK)
        return self.wrong(self.diagnose(failed[0], cases, seen), self.compare(failed[0]))

    def diagnose(self, first: Case, cases: list[Case], seen: Observation) -> Finding:
        """Try the most specific explanations first. `first` is the smallest case that failed."""
        if self.given and self.behaves_like(self.given, [first, *cases]):
            return Finding(UNATTEMPTED, UNCHANGED)
        finished = [case for case in cases if not case.outcome.failure]
        return (
            self.known_mistake([first, *cases])
            or first.outcome.failure
            or (self.known_mistake([first, *finished]) if 3 < len(finished) < len(cases) else None)
            or self.general_slip(first, finished)
            or self.changed_argument(first.outcome)
            or self.unused_parameter(seen)
            or slips.one_size_only(
                [case.args for case in cases], [self.passes(c) for c in cases], self.parameters
            )
            or Finding(None, "Your result is wrong for this input. Try working it out by hand.")
        )

    def passes(self, case: Case) -> bool:
        return all_same(case.outcome.values, case.want, self.tolerance)

    def unused_parameter(self, seen: Observation) -> Finding | None:
        if self.use or not seen.unread:
            return None
        explanation = f"Your function never reads `{seen.unread[0]}`, but the result depends on it."
        return Finding("unused-parameter", explanation)

    @cached_property
    def suspects(self) -> Sequence[Sequence[Mistake]]:
        return self.mistakes, list(in_pairs(self.mistakes))

    def outcome_of(self, wrong_answer: Any, case: Case) -> Outcome:
        if wrong_answer not in case.known:
            case.known[wrong_answer] = call(self.put_to_use(wrong_answer), case.args, self.returns)
        return case.known[wrong_answer]

    def behaves_like(self, other: Any, cases: Sequence[Case]) -> bool:
        """The same values and the same kinds of failure. Failures alone must match to the word."""
        same_words, wrong_values = True, False
        for case in cases:
            ours, theirs = case.outcome, self.outcome_of(other, case)
            if ours.failure != theirs.failure:
                return False
            if not all_same(ours.values, theirs.values, self.tolerance):
                return False
            same_words &= ours.error == theirs.error
            wrong_values = wrong_values or not (ours.failure or self.passes(case))
        return same_words or wrong_values

    def known_mistake(self, cases: Sequence[Case]) -> Finding | None:
        """The one mistake, or else the one pair, that explains every case. If in doubt, none."""
        for suspects in self.suspects:
            matches = [m for m in suspects if self.behaves_like(m.answer, cases)]
            if matches:
                return matches[0].finding if len({m.name for m in matches}) == 1 else None
        return None

    def general_slip(self, first: Case, cases: Sequence[Case]) -> Finding | None:
        for order in itertools.permutations(range(len(first.want))):
            reordered = (tuple(case.outcome.values[i] for i in order) for case in cases)
            if all(map(all_same, reordered, (case.want for case in cases), strict=True)):
                return self.swapped
        for i, what in enumerate(self.subjects):
            worst, *samples = (
                slips.Sample(args, outcome.values[i], want[i])
                for args, want, _, outcome in [first, *cases]
            )
            if not same(worst.got, worst.want, self.tolerance):
                names = self.parameters[: len(first.args)]
                return slips.diagnose(samples, worst, names, what, self.tolerance)
        return None

    def compare(self, case: Case) -> Evidence:
        """The input, and for each part of the result what was given and what was expected."""
        rows = []
        for part, got, want in itertools.zip_longest(self.returns, case.outcome.values, case.want):
            shapes = got is not None and got.shape != want.shape
            if got is not None:
                rows.append((f"your {part}" if part else "yours", show(got, shapes)))
            rows.append((f"expected {part or ''}".strip(), show(want, shapes)))
        return self.evidence(case.args, case.outcome, *rows)
