"""General slips: ways of being wrong that need no knowledge of the exercise.

A slip is named only if it accounts for the answer's result on every input.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from annlab.arrays import Array
from annlab.checks.observe import Args
from annlab.checks.values import nan_fault, same, shape_fault
from annlab.checks.verdict import Finding


class Sample(NamedTuple):
    args: Args
    got: Array
    want: Array


# A name, the rest of a sentence that begins "Your result", and what the slip would have given.
Slip = tuple[str, str, Callable[[Sample], object]]

TRANSPOSED: Slip = (
    "transposed",
    "is the right one transposed: its rows should be its columns.",
    lambda s: s.want.T,
)
NEGATED: Slip = (
    "negated",
    "has the right size but the wrong sign. Check the order of a subtraction.",
    lambda s: -s.want,
)


def spare_axes(sample: Sample) -> Array:
    fits = sample.got.ndim > sample.want.ndim and sample.got.size == sample.want.size
    return sample.want.reshape(sample.got.shape) if fits else sample.want


SLIPS: list[Slip] = [
    TRANSPOSED,
    NEGATED,
    (
        "extra-axis",
        "has the right numbers, but an axis too many. It would broadcast in unexpected ways.",
        spare_axes,
    ),
    ("flattened", "has the right numbers, but has lost its shape.", lambda s: s.want.ravel()),
    (
        "squeezed",
        "has the right numbers, but drops an axis whenever that has length 1.",
        lambda s: s.want.squeeze(),
    ),
    (
        "repeated",
        "has the right numbers, but repeated: something was broadcast that should not be.",
        lambda s: np.broadcast_to(s.want, s.got.shape),
    ),
    ("summed", "is the sum of the values that it should list.", lambda s: s.want.sum()),
    ("averaged", "is the mean of the values that it should list.", lambda s: s.want.mean()),
    (
        "first-only",
        "is only the first part of the right one. Is your `return` inside a loop?",
        lambda s: s.want.flat[: s.got.size].reshape(s.got.shape),
    ),
    (
        "first-only",
        "is right in its first row, and 0 in all the others. Is your `return` inside a loop?",
        lambda s: np.concatenate([s.want[:1], 0 * s.want[1:]]),
    ),
    (
        "last-only",
        "is only the last part of the right one. Does each turn of a loop replace the one before?",
        lambda s: s.want.flat[-s.got.size :].reshape(s.got.shape),
    ),
    ("inverted", "is 1 minus the right one: it is the wrong way round.", lambda s: 1 - s.want),
    ("reversed", "has the right numbers in reverse order.", lambda s: s.want[::-1]),
    ("sign-lost", "has lost its minus signs.", lambda s: np.abs(s.want)),
    (
        "truncated",
        "has lost everything after the decimal point. An array of integers cannot hold "
        "fractions, and `int(...)` and `//` drop them.",
        lambda s: (
            s.want
            if same(s.got, s.want)
            else (np.trunc if same(s.got, np.trunc(s.want)) else np.floor)(s.want)
        ),
    ),
]


def constant_factor(samples: Sequence[Sample]) -> float:
    """The only factor that could fit: the ratio at the largest value that was wanted."""
    _, got, want = max(samples, key=lambda s: float(np.abs(s.want).max(initial=0)))
    return float(got.flat[np.abs(want).argmax()] / want.flat[np.abs(want).argmax()])


def rounded(digits: int) -> Slip:
    text = "has been rounded. Return every digit, and round only for printing."
    return "rounded", text, lambda s: s.want.round(digits)


def unchanged(i: int, name: str) -> Slip:
    return "unchanged", f"is just `{name}`, unchanged.", lambda s: s.args[i]


def times_length(i: int, name: str, axis: int, things: str, power: int) -> Slip:
    return (
        "row-length" if axis else "batch-size",
        f"is too {'large' if power > 0 else 'small'} by a factor that equals the number of "
        f"{things} in `{name}`. Check what you add up, how often, and what you divide by.",
        lambda s: s.want * s.args[i].shape[axis] ** power,
    )


def axes_of(args: Args, names: Sequence[str]) -> Iterator[tuple[int, str, int, str]]:
    """Each axis of each argument, with the word for what it counts."""
    for i, (arg, name) in enumerate(zip(args, names, strict=False)):
        words = {1: ["values"], 2: ["rows", "columns"]}.get(np.ndim(arg), ["samples"])
        for axis, things in enumerate(words[: np.ndim(arg)]):
            yield i, name, axis, things


def one_size_only(
    inputs: Sequence[Args], passed: Sequence[bool], names: Sequence[str]
) -> Finding | None:
    """Is the answer right whenever some axis has one particular length, and never otherwise?"""
    for i, name, axis, things in axes_of(inputs[0], names) if sum(passed) > 1 else ():
        lengths = [np.shape(args[i])[axis : axis + 1] for args in inputs]
        length = lengths[passed.index(True)]
        if length and [other == length for other in lengths] == passed:
            advice = (
                "Look at what is carried over from one to the next, and at how they are combined."
                if length == (1,)
                else "Take sizes from the arrays themselves, not from the example."
            )
            where = f"the number of {things} in `{name}` is {length[0]}"
            return Finding("one-size-only", f"Your result is right only when {where}. {advice}")
    return None


def slips_of_size(samples: Sequence[Sample], names: Sequence[str]) -> Iterator[Slip]:
    """Slips with a number in them, which has to be read from the samples or the arguments."""
    yield from map(rounded, range(5))
    yield from itertools.starmap(unchanged, enumerate(names))
    for axis, power in itertools.product(axes_of(samples[0].args, names), (1, -1)):
        yield times_length(*axis, power)
    if all(s.got.shape == s.want.shape and s.want.size for s in samples):
        factor = constant_factor(samples)
        if factor:
            text = f"is always {factor:.4g} times the right one."
            yield "constant-factor", text, lambda s: s.want * factor
        offset = float((samples[0].got - samples[0].want).flat[0])
        text = f"is always {abs(offset):.4g} too {'high' if offset > 0 else 'low'}."
        yield "constant-offset", text, lambda s: s.want + offset


def fits(slip: Slip, samples: Sequence[Sample], tolerance: float = 1e-4) -> bool:
    try:
        return all(same(s.got, np.asarray(slip[2](s), dtype=float), tolerance) for s in samples)
    except ValueError, IndexError, AttributeError:  # this slip can't happen to such an array
        return False


def diagnose(
    samples: Sequence[Sample], first: Sample, names: Sequence[str], what: str, tolerance: float
) -> Finding | None:
    """Name the slip in `samples`, of which `first` is the smallest that is wrong."""
    if nan := nan_fault(first.got, what):
        return nan
    if len(samples) > 3 and all(np.array_equal(s.got, first.got) for s in samples):
        return Finding(
            "ignores-input",
            f"{what} is the same for every input. Work from the function's parameters, not from "
            "fixed numbers or from variables elsewhere in the notebook.",
        )
    for slip in (*SLIPS, *slips_of_size(samples, names)):
        if fits(slip, [first, *samples], tolerance):
            return Finding(slip[0], f"{what} {slip[1]}")
    if all(same(s.got, s.want, tolerance=0.01) for s in samples):
        return Finding(
            "nearly-right",
            f"{what} is close, but not close enough. Check each constant that you typed, digit "
            "by digit, and any small number that you add.",
        )
    # Had it been only a spare axis, that slip would have fitted above.
    return shape_fault(first.got, first.want.shape, what, name_spare_axes=False)
