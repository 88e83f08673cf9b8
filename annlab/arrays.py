"""The array type that annlab passes around, and the inspection of data on its way in."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]  # arithmetic on these keeps its type


def as_floats(values: ArrayLike) -> Floats:
    """Floats stay as they are, without a copy. Integers and booleans become float64."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(float)


def as_array(values: ArrayLike, name: str) -> Array:
    """`values` as a non-empty array of numbers, without a copy if it is one already."""
    try:
        array = np.asarray(values)
        array = array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, in rows of one length: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    return array


def all_finite(array: Array) -> bool:
    """NaN and infinity both survive into a sum of squares, which is quick and takes no memory."""
    if array.dtype.kind != "f":
        return True
    flat = array.ravel("K")
    return math.isfinite(np.vdot(flat, flat)) or bool(np.isfinite(array).all())


def as_numbers(values: ArrayLike, name: str, dtype: type | None = float) -> Array:
    """`values` as an array of finite numbers. A `dtype` of None keeps the type that they have."""
    array = np.asarray(as_array(values, name), dtype)
    if not all_finite(array):
        first = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} holds NaN or infinity at {first}: drop or fill the gaps first")
    return array


def as_samples(x: ArrayLike) -> Array:
    """`x` with one sample along its first axis, and at least one axis more."""
    array = as_array(x, "x")
    if array.ndim < 2:
        raise ValueError(
            f"x must have one sample in each row, but has shape {array.shape}. Use "
            "x.reshape(-1, 1) for a single feature, or x.reshape(1, -1) for a single sample"
        )
    return array


def as_table(x: ArrayLike) -> Array:
    """Return `x` as a table with one sample in each row: shape (samples, features)."""
    table = as_numbers(as_samples(x), "x")
    if table.ndim != 2:
        raise ValueError(f"x must have the shape (samples, features), not {table.shape}")
    return table


def one_per_sample(y: ArrayLike, samples: int) -> Array:
    """Return `y` with shape (samples,). A column would broadcast into nonsense, so flatten it."""
    labels = np.asarray(y)
    if labels.shape not in ((samples,), (samples, 1)):
        raise ValueError(
            f"y must have one value for each of the {samples} samples, but has shape {labels.shape}"
        )
    return labels.reshape(samples)
