"""The artificial neuron: a weighted sum, then a threshold."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers


def step(x: ArrayLike, theta: float = 0) -> Array:
    """1 where `x` reaches the threshold `theta`, otherwise 0."""
    return (np.asarray(x) >= theta).astype(int)


class Neuron:
    """Fires when x @ weight + bias reaches 0. A threshold of theta is a bias of -theta.

    A `weight` of shape (inputs,) makes one neuron; (inputs, outputs) makes a layer of them.
    """

    def __init__(self, weight: ArrayLike, bias: ArrayLike = 0.0) -> None:
        self.weight = as_numbers(weight, "weight").copy()
        self.bias = as_numbers(bias, "bias").copy()
        if self.weight.ndim not in (1, 2) or self.bias.shape not in ((), self.weight.shape[1:]):
            raise ValueError(
                "a neuron needs a weight for each input and one bias, but weight has shape "
                f"{self.weight.shape} and bias has shape {self.bias.shape}"
            )

    def weighted_sum(self, x: ArrayLike) -> Array:
        """x @ weight + bias, for one sample or for a table with a sample in each row."""
        x = as_numbers(x, "x")
        if x.shape[-1:] != (len(self.weight),):
            raise ValueError(
                f"this neuron takes {len(self.weight)} inputs, but x has shape {x.shape}: "
                "give it one sample in each row"
            )
        total: Array = x @ self.weight + self.bias
        return total

    def __call__(self, x: ArrayLike) -> Array:
        return step(self.weighted_sum(x))

    def __repr__(self) -> str:
        weight, bias = (np.round(part, 4).tolist() for part in (self.weight, self.bias))
        return f"Neuron(weight={weight}, bias={bias})"
