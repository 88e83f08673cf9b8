"""Running an answer. This is the only module that calls a learner's code; it returns plain data."""

import copy
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from annlab.checks import bytecode, errors
from annlab.checks.guards import OutOfTime, Printed, Tripwire, fixed_randomness, time_limit
from annlab.checks.values import Unusable, Values, to_values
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

    outcomes: list[Outcome]
    blank: bool
    borrowed: str  # the library function that it called, if any
    unread: list[str]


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
    changed = tuple(i for i, arg in enumerate(args) if not np.array_equal(arg, given[i]))
    return Outcome(values, printed=printed.getvalue(), changed=changed)


def observe(
    answer: Any,
    function: Callable[..., Any],
    inputs: Sequence[Args],
    parts: tuple[str, ...],
    off_limits: Iterable[Any],
    seconds: float,
) -> Observation:
    """Call `function`, which is the `answer` or puts it to use, on each of the `inputs`."""
    methods = vars(answer).values() if isinstance(answer, type) else [answer]
    nearby = [thing for method in methods for thing in getattr(method, "__globals__", {}).values()]
    tripwire = Tripwire(off_limits)

    def watched(*args: Any) -> Any:
        with tripwire:
            return function(*args)

    outcomes: list[Outcome] = []
    with fixed_randomness(nearby):
        try:
            with time_limit(seconds):
                for args in inputs:
                    outcomes.append(call(watched, args, parts))
                    if outcomes[-1].failure and outcomes[-1].failure.name == "endless":
                        break
        except OutOfTime as late:  # the time ran out between two calls
            outcomes[len(inputs) - 1 :] = [Outcome(failure=errors.explain(late, ""))]
    unread = bytecode.unread_parameters(answer, len(inputs[0]))
    return Observation(outcomes, bytecode.is_blank(answer), tripwire.tripped, unread)
