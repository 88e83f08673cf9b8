"""Spoiling inputs on purpose, so that a network has to learn what they should have been."""

import math

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Floats, as_floats, as_numbers
from annlab.nn.layer import Layer

Limits = tuple[float, float] | None


class Noise(Layer):
    """In training, add fresh Gaussian noise to every batch. In prediction, do nothing.

    `clip=(0, 1)` keeps the result in that range. A value that was clipped passes no gradient.
    """

    def __init__(self, std: float, clip: Limits = None) -> None:
        if not 0 <= std < math.inf:
            raise ValueError(f"std is the size of the noise: 0 or more, not {std}")
        if clip is not None and not (np.shape(clip) == (2,) and clip[0] < clip[1]):
            raise ValueError(f"clip must be None or (lowest, highest), such as (0, 1), not {clip}")
        self.std = float(std)
        self.clip = None if clip is None else (float(clip[0]), float(clip[1]))
        self.rng = np.random.default_rng()

    def initialise(self, rng: np.random.Generator) -> None:
        self.rng = rng.spawn(1)[0]

    def forward(self, x: Floats) -> Floats:
        self._noisy = self._y = x = as_floats(x)
        if self.training:
            self._noisy = x + self.std * self.rng.standard_normal(x.shape, np.float32)
            self._y = self._noisy.clip(*self.clip) if self.clip else self._noisy
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        grad_in: Floats = grad_out * (self._y == self._noisy)
        return grad_in


def add_noise(
    x: ArrayLike, std: float, seed: int | np.random.Generator | None = 0, clip: Limits = (0, 1)
) -> Floats:
    """A noisy copy of `x`. For anything but pixels between 0 and 1, give `clip=None`."""
    noise = Noise(std, clip)
    noise.rng = np.random.default_rng(seed)
    return noise.forward(as_numbers(x, "x", dtype=None))
