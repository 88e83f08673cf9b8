"""A made-up curve to approximate, with one input and one output."""

import numpy as np

from annlab.datasets.dataset import Dataset


def ripple(n: int = 60, noise: float = 0.1, seed: int | np.random.Generator = 0) -> Dataset:
    """`n` noisy points on a wave with one sharp peak, from -3 to 3, and 300 more to test on."""
    if not (isinstance(n, int | np.integer) and n > 0 and noise >= 0):
        raise ValueError(f"n must be a whole number above 0 and noise 0 or more, not {n}, {noise}")
    rng, parts = np.random.default_rng(seed), []
    for count in n, 300:
        x = 6 * (np.arange(count) + rng.random(count)) / count - 3  # one in each equal stretch
        y = np.sin(2 * x) + 1.5 * np.exp(-12 * (x - 0.6) ** 2) + rng.normal(0, noise, count)
        parts += [x[:, None].astype(np.float32), y.astype(np.float32)]
    x_train, y_train, x_test, y_test = parts
    return Dataset("Ripple", x_train, y_train, x_test, y_test, feature_names=("x",))
