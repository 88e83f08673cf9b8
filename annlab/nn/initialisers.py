"""First weights: random, and of a size that neither shrinks nor swells the signal.

A sum of n random terms is about √n times as large as one of them, so weights start near 1 / √n.
"""

import numpy as np

from annlab.arrays import Array


def xavier(shape: tuple[int, ...], fan_in: int, fan_out: int, rng: np.random.Generator) -> Array:
    """Variance 2 / (fan_in + fan_out): a compromise between the forward and the backward pass."""
    return rng.normal(0, np.sqrt(2 / (fan_in + fan_out)), shape).astype(np.float32)


def he(shape: tuple[int, ...], fan_in: int, fan_out: int, rng: np.random.Generator) -> Array:
    """Variance 2 / fan_in. The 2 makes up for the half of the signal that a ReLU drops."""
    return rng.normal(0, np.sqrt(2 / fan_in), shape).astype(np.float32)


INITIALISERS = {"xavier": xavier, "he": he}


def known_initialiser(name: str) -> str:
    if str(name).lower() not in INITIALISERS:
        raise ValueError(f"init must be one of {', '.join(INITIALISERS)}, not {name!r}")
    return name.lower()
