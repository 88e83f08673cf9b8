"""Turning whatever an answer returns into arrays, and comparing those."""

import numbers
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks.verdict import UNATTEMPTED, Finding, in_words

# One array for each thing that the answer returns: (w, b) makes two.
Values = tuple[Array, ...]

MAX_NUMBERS = 1_000_000

BLANK = Finding(UNATTEMPTED, "Put your answer in place of the `...`, then run both cells again.")


class Unusable(Exception):
    """What the answer gave can't be read as numbers."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.explanation)
        self.finding = finding


def same(got: Array, want: Array, tolerance: float = 1e-4) -> bool:
    """Equal in shape, and in value up to rounding. The tolerance leaves room for float32."""
    if got.shape != want.shape:
        return False
    finite = np.isfinite(want)
    if not finite.all():  # only a known mistake is ever like this
        alike = np.array_equal(got[~finite], want[~finite], equal_nan=True)
        return alike and same(got[finite], want[finite], tolerance)
    size = np.abs(want)
    return bool((np.abs(got - want) <= tolerance * (size + size.max(initial=1) / 10)).all())


def all_same(got: Values, want: Values, tolerance: float = 1e-4) -> bool:
    return len(got) == len(want) and all(
        same(a, b, tolerance) for a, b in zip(got, want, strict=True)
    )


def to_array(value: Any, what: str) -> Array:
    """A copy of `value` in float64. Lists, booleans and any kind of number will do."""
    if value is ...:
        raise Unusable(BLANK)
    if value is None:
        raise Unusable(
            Finding(
                "no-return",
                f"{what} is None, which is what a function gives when it ends without reaching a "
                "`return`. Printing a result, or assigning it to a name, does not return it.",
            )
        )
    if isinstance(value, str):
        raise Unusable(Finding("text", f"{what} is text. Give numbers, without quotation marks."))
    if callable(value) and hasattr(value, "predict"):
        text = f"{what} is a model. Return what it gives for the inputs, not the model itself."
        raise Unusable(Finding("model-returned", text))
    if callable(value):
        raise Unusable(
            Finding("not-called", f"{what} is a function. Add `()` to call it and get its result.")
        )
    try:
        array = np.asarray(value)
    except ValueError:
        raise Unusable(
            Finding("ragged", f"{what} has parts of different sizes, where one array is expected.")
        ) from None
    if array.size > MAX_NUMBERS:
        raise Unusable(Finding("wrong-shape", f"{what} is far too large: shape {array.shape}."))
    for item in array.flat if array.dtype.kind == "O" else ():
        if item is None or item is ...:
            to_array(item, f"Part of {what[0].lower()}{what[1:]}")
    if array.dtype.kind not in "biuf" and not (
        array.dtype.kind == "O" and all(isinstance(item, numbers.Real) for item in array.flat)
    ):
        contents = "text" if array.dtype.kind == "U" else "other things"
        kind = type(value).__name__ + (f" holding {contents}" if array.ndim else "")
        raise Unusable(
            Finding("not-numbers", f"{what} is of type {kind}, where real numbers are expected.")
        )
    return array.astype(float)


def to_values(result: Any, parts: tuple[str, ...], what: str = "Your result") -> Values:
    """Split `result` into the named `parts`. With no names, it is one array."""
    if not parts or result is None or result is ...:
        return (to_array(result, what),)
    several = isinstance(result, tuple | list)
    if not (several and len(result) == len(parts)):
        gave = (
            f"has {len(result)} items"
            if several
            else f"is {in_words(to_array(result, what).shape)}"
        )
        raise Unusable(
            Finding(
                "missing-part",
                f"{what} {gave}, but {len(parts)} things are expected: `({', '.join(parts)})`.",
            )
        )
    return tuple(to_array(item, f"Your `{part}`") for item, part in zip(result, parts, strict=True))


def shape_fault(
    got: Array, shape: tuple[int, ...], what: str, name_spare_axes: bool = True
) -> Finding | None:
    """Say so if `got` isn't of the right shape, even though it might broadcast to it."""
    if got.shape == shape:
        return None
    sizes = f"{what} is {in_words(got.shape)}, but it should be {in_words(shape)}."
    squeezed = tuple(n for n in shape if n != 1)
    if name_spare_axes and got.ndim > len(shape) and got.squeeze().shape == squeezed:
        return Finding("extra-axis", f"{sizes} It has an axis of length 1 too many.")
    return Finding("wrong-shape", sizes)


def nan_fault(got: Array, what: str) -> Finding | None:
    if np.isnan(got).any():
        return Finding(
            "nan",
            f"{what} holds NaN, 'not a number'. That comes from 0 / 0, from infinity minus "
            "infinity, or from the root or logarithm of a negative number.",
        )
    if np.isinf(got).any():
        return Finding(
            "infinite", f"{what} holds infinity. Look for a division by zero, or an overflow."
        )
    return None
