"""Made-up records of a second-hand shop, for workbook 19."""

import numpy as np

from annlab.arrays import Array

NUMBER, KIND, AGE, GEARS, FEE = range(5)  # the columns
NEW_PRICES = np.array([500, 1500, 350, 1100, 700])  # of each kind, in no order
FEE_RATE = 0.08


def bicycles(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """The records of `n` sold bicycles, and their prices."""
    kind, age = rng.integers(0, 5, n), rng.uniform(0, 12, n).round(1)
    gears = rng.choice([1, 3, 7, 18, 21, 27], n)
    worth = (NEW_PRICES[kind] + 12 * gears) * (0.15 + 0.85 * np.exp(-age / 3.5))
    price = (worth * rng.normal(1, 0.05, n)).round()
    number = rng.choice(900_000, n, replace=False) + 100_000
    return np.column_stack([number, kind, age, gears, (FEE_RATE * price).round()]), price
