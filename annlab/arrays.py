"""The array type that annlab passes around, and the inspection of data on its way in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_numbers(values: ArrayLike, name: str, dtype: type = float) -> Array:
    """Return `values` as an array of finite numbers, or say what is wrong with them."""
    try:
        array: Array = np.asarray(values, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, in rows of one length: {error}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array).all():
        first = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} holds NaN or infinity at {first}: drop or fill the gaps first")
    return array


def as_table(x: ArrayLike) -> Array:
    """Return `x` as a table with one sample in each row: shape (samples, features)."""
    table = as_numbers(x, "x")
    if table.ndim != 2:
        raise ValueError(
            f"x must have one sample in each row, shape (samples, features), but has shape "
            f"{table.shape}. For a single feature, use x.reshape(-1, 1)"
        )
    return table


def one_per_sample(y: ArrayLike, samples: int) -> Array:
    """Return `y` with shape (samples,). A column would broadcast into nonsense, so flatten it."""
    labels = np.asarray(y)
    if labels.shape not in ((samples,), (samples, 1)):
        raise ValueError(
            f"y must have one value for each of the {samples} samples, but has shape {labels.shape}"
        )
    return labels.reshape(samples)
