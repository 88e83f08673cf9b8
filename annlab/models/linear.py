"""The best weights for one linear layer, by a formula and not by descent."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.dense import Dense
from annlab.nn.distances import as_rows, in_parts


def least_squares(x: ArrayLike, y: ArrayLike, ridge: float = 0.0) -> Dense:
    """The layer with the least sum of squared errors, plus `ridge` times its squared weights.

    Measure x and y from their means. The slope of that loss is then 0 where
    (x.T @ x + ridge I) @ weight = x.T @ y, and the bias puts the means back.
    """
    x, y = as_rows(x), as_numbers(y, "y")
    if y.ndim not in (1, 2) or len(y) != len(x):
        raise ValueError(
            f"y must have a value or a row for each of {len(x)} samples, not {y.shape}"
        )
    if not 0 <= ridge < np.inf:
        raise ValueError(f"ridge must be 0 or more, such as 0.001, not {ridge}")
    y, inputs = y.reshape(len(y), -1), x.shape[1]
    x_mean, y_mean = x.mean(axis=0, dtype=float), y.mean(axis=0)
    left: Array = ridge * np.eye(inputs)
    right = np.zeros((inputs, y.shape[1]))
    for part, targets in zip(in_parts(x, 64), in_parts(y - y_mean, 64), strict=True):
        part = part - x_mean
        left += part.T @ part
        right += part.T @ targets
    # With every feature at one size, lstsq drops only those that repeat others, not small ones.
    size = np.sqrt(np.where(left.diagonal() > 0, left.diagonal(), 1))[:, None]
    weight = np.linalg.lstsq(left / size / size.T, right / size)[0] / size
    layer = Dense(inputs, y.shape[1])
    layer.weight, layer.bias = weight, y_mean - x_mean @ weight
    return layer
