"""Running an answer. This is the only module that calls a learner's code; it returns plain data."""

import copy
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from annlab.checks import bytecode, errors
from annlab.checks.guards import (
    OutOfTime,
    Printed,
    Tripwire,
    fixed_randomness,
    no_warnings,
    time_limit,
)
from annlab.checks.values import BLANK, Unusable, Values, to_array, to_values
from annlab.checks.verdict import Finding

Args = tuple[Any, ...]


@dataclass(frozen=True)
class Outcome:
    """What one call gave: `values`, or else a `failure`."""

    values: Values = ()
    failure: Finding | None = None
    error: str = ""
    line: str = ""
    printed: str = ""
    changed: tuple[int, ...] = ()  # positions of the arguments that the call altered


@dataclass(frozen=True)
class Observation:
    """All that is known about an answer. There are no `outcomes` after one that ran out of time."""

    outcomes: Sequence[Outcome] = ()
    refusal: Finding | None = None  # why it could not be tried at all
    letters: str = ""  # the answer to a multiple choice
    blank: bool = False
    borrowed: str = ""  # the library function that it called, if any
    unread: Sequence[str] = ()


def alike(before: Any, after: Any) -> bool:
    """NaN counts as equal to itself, and a list may hold arrays of several shapes."""
    if isinstance(before, dict):
        return alike(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(alike, before, after, strict=True))
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        return np.array_equal(before, after, equal_nan=before.dtype.kind == after.dtype.kind == "f")
    return before is after or bool(np.array_equal(before, after))


def call(function: Callable[..., Any], args: Args, parts: tuple[str, ...]) -> Outcome:
    """Call `function` on a copy of `args`, so that no call can affect the next."""
    given = [arg.copy() if isinstance(arg, np.ndarray) else copy.deepcopy(arg) for arg in args]
    printed = Printed()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            values = to_values(function(*given), parts)
    except Unusable as unusable:
        return Outcome(failure=unusable.finding, printed=printed.getvalue())
    except (Exception, SystemExit, OutOfTime) as error:
        line = errors.learners_line(error)
        text = "" if isinstance(error, OutOfTime) else errors.describe(error)
        return Outcome((), errors.explain(error, line), text, line, printed.getvalue())
    changed = tuple(i for i, arg in enumerate(args) if not alike(arg, given[i]))
    return Outcome(values, printed=printed.getvalue(), changed=changed)


@dataclass(frozen=True)
class Probe:
    """How an answer is to be tried. It says nothing of which results are right.

    Code is called on each of the `inputs`, or else handed with them to `use`. With no `seconds`,
    someone else must keep the time.
    """

    id: str
    expects: Literal["code", "numbers", "letters"]
    inputs: Sequence[Args] = ()
    parts: tuple[str, ...] = ()
    use: Callable[..., Any] | None = None
    off_limits: Sequence[Any] = ()
    seconds: float | None = None

    def observe(self, answer: Any) -> Observation:
        if answer is ...:
            return Observation(refusal=BLANK)
        with no_warnings():
            ways = {"code": self.run, "numbers": read_numbers, "letters": read_letters}
            return ways[self.expects](answer)

    def run(self, answer: Any) -> Observation:
        if not callable(answer):
            explanation = (
                "The check needs your code itself, and was given a value. Write "
                f'`ann.check("{self.id}", {self.id})`, with no brackets after the name, and make '
                "sure that no variable has taken that name."
            )
            return Observation(refusal=Finding("not-a-function", explanation))
        function = partial(self.use, answer) if self.use else answer
        methods = vars(answer).values() if isinstance(answer, type) else [answer]
        nearby = [thing for one in methods for thing in getattr(one, "__globals__", {}).values()]
        outcomes: list[Outcome] = []
        with fixed_randomness(nearby), Tripwire(self.off_limits) as tripwire:
            try:
                with time_limit(self.seconds) if self.seconds else nullcontext():
                    for args in self.inputs:
                        outcomes.append(call(function, args, self.parts))
                        if outcomes[-1].failure == errors.ENDLESS:
                            break
            except OutOfTime:  # the time ran out between two calls
                outcomes[len(self.inputs) - 1 :] = [Outcome(failure=errors.ENDLESS)]
        return Observation(
            outcomes,
            blank=bytecode.is_blank(answer),
            borrowed=tripwire.tripped,
            unread=bytecode.unread_parameters(answer, len(self.inputs[0])),
        )


def read_numbers(answer: Any) -> Observation:
    try:
        return Observation([Outcome((to_array(answer, "Your answer"),))])
    except Unusable as unusable:
        return Observation([Outcome(failure=unusable.finding)])


def read_letters(answer: Any) -> Observation:
    items = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    return Observation(letters=" ".join(item if isinstance(item, str) else "?" for item in items))
