"""Dropout: making units work without relying on one another."""

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import Layer
from annlab.nn.speed import coin_flips


class Dropout(Layer):
    """In training, zero a random fraction `rate` of the values. In prediction, do nothing.

    The survivors are scaled up, so that the next layer sees the same total on average either way.
    """

    def __init__(self, rate: float = 0.5) -> None:
        if not 0 <= rate < 1:
            raise ValueError(f"rate is the fraction to drop: at least 0 and below 1, not {rate}")
        self.rate = float(rate)
        self.rng = np.random.default_rng()

    def initialise(self, rng: np.random.Generator) -> None:
        self.rng = rng.spawn(1)[0]

    def forward(self, x: Floats) -> Floats:
        x = as_floats(x)
        self._mask = None
        if not self.training:
            return x
        kept = coin_flips(self.rng, x.shape, 1 - self.rate)
        self._mask = kept * x.dtype.type(1 / (1 - self.rate))
        y: Floats = x * self._mask
        return y

    def backward(self, grad_out: Floats) -> Floats:
        return grad_out if self._mask is None else grad_out * self._mask
