"""Three learning rules. Each returns new weights and a new bias, and changes nothing it is given.

They differ in one thing: what each input is multiplied by before it is added to its weight.

    Hebb          the target
    perceptron    target - output, after the threshold
    delta         target - weighted sum, before any threshold
"""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_table, one_per_sample


def hebb_weights(x: ArrayLike, t: ArrayLike) -> tuple[Array, float]:
    """Start from zero and add input × target for each row of `x`. Targets are -1 or +1."""
    x = as_table(x)
    t = one_per_sample(t, len(x))
    return t @ x, float(t.sum())


def perceptron_update(
    w: ArrayLike, b: float, x: ArrayLike, y: int, lr: float, margin: float = 0.0
) -> tuple[Array, float]:
    """Learn from the one sample `x`, whose label `y` is 0 or 1.

    With a `margin`, a sum that is on the right side of 0 but that close to it is a mistake too.
    """
    if y not in (0, 1):
        raise ValueError(f"the label y must be 0 or 1, not {y}")
    w, x = np.asarray(w), np.asarray(x)
    theta = margin if y else -margin
    error = int(y) - int(x.dot(w) + b >= theta)
    return w + lr * error * x, b + lr * error


def delta_update(
    w: ArrayLike, b: float, x: ArrayLike, t: ArrayLike, lr: float
) -> tuple[Array, float]:
    """One step downhill on half the mean squared error, over the rows of `x` and targets `t`.

    The slope of (t - z)² / 2 is -(t - z) x for the weights, and -(t - z) for the bias.
    """
    w, x = np.asarray(w), np.asarray(x)
    error = one_per_sample(t, len(x)) - (x @ w + b)
    return w + lr * (error @ x) / len(x), b + lr * float(error.sum()) / len(x)
