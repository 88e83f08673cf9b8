"""Building blocks for the inputs that answers are tried on."""

import numpy as np

from annlab.arrays import Array

# Small ones to read, a single row, a single column, and both square and non-square tables.
TABLE_SHAPES = [(2, 2), (2, 3), (3, 2), (1, 7), (1, 8), (7, 1), (3, 3), (2, 5), (6, 4), (5, 5)]


def quarters(rng: np.random.Generator, shape: int | tuple[int, ...], limit: int = 4) -> Array:
    """Multiples of 0.25, other than 0.

    They are easy to read, and their sums and products are exact even in float32, so a tie is a
    tie however the answer does its arithmetic.
    """
    values: Array = rng.integers(1, 4 * limit + 1, shape) * rng.choice([-0.25, 0.25], shape)
    return values


def quarter(rng: np.random.Generator, limit: int = 4) -> float:
    return float(quarters(rng, 1, limit)[0])


def distinct(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Small whole numbers, as floats, with no two alike."""
    count = int(np.prod(shape))
    return rng.choice(np.arange(-count, 2 * count + 4.0), shape, replace=False)
