"""Damaging and comparing the patterns of -1 and +1 that a Hopfield network holds."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.models.hopfield import Seed


def flip_some(patterns: ArrayLike, fraction: float, seed: Seed = 0) -> Array:
    """A copy in which this fraction of each pattern's values, chosen at random, change sign."""
    if not 0 <= fraction <= 1:
        raise ValueError(f"fraction must be between 0 and 1, not {fraction}")
    x = as_numbers(as_samples(patterns), "patterns")
    signs = np.ones((len(x), x[0].size))
    signs[:, : round(fraction * x[0].size)] = -1
    flipped: Array = x * np.random.default_rng(seed).permuted(signs, axis=1).reshape(x.shape)
    return flipped


def overlap(states: ArrayLike, patterns: ArrayLike) -> Array:
    """Each state's mean product with its pattern: 1 if equal, 0 if unrelated, -1 if opposite."""
    s, x = as_numbers(as_samples(states), "states"), as_numbers(patterns, "patterns")
    if s.shape != x.shape:
        raise ValueError(f"states and patterns must have one shape, not {s.shape} and {x.shape}")
    means: Array = (s * x).reshape(len(s), -1).mean(axis=1)
    return means
