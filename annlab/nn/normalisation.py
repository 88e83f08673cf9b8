"""Batch normalisation: standardising inside the network."""

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.speed import column_sums


class BatchNorm(Layer):
    """Standardise each feature over the batch, then multiply by `weight` and add `bias`.

    Prediction uses running averages of the batches' means and variances instead, so that a
    sample's output doesn't depend on what it is batched with.
    """

    parameter_names = ("weight", "bias")
    state_names = ("running_mean", "running_var")
    weight = Parameter()
    bias = Parameter()
    running_mean = Parameter()
    running_var = Parameter()

    def __init__(self, features: int, momentum: float = 0.1, eps: float = 1e-5) -> None:
        self.features = whole_number(features, "features")
        self.momentum, self.eps = float(momentum), float(eps)
        self.shapes = dict.fromkeys([*self.parameter_names, *self.state_names], (self.features,))
        self.weight, self.running_var = np.ones((2, features), dtype=np.float32)
        self.bias, self.running_mean = np.zeros((2, features), dtype=np.float32)

    def forward(self, x: Floats) -> Floats:
        x = as_floats(x)
        if x.shape[1:] != (self.features,):
            raise ShapeError(f"{self} takes {self.features} features but got shape {x.shape}")
        n = len(x)
        self._from_batch = self.training and n > 1  # a single sample has no spread to measure
        mean = column_sums(x) / n if self._from_batch else self.running_mean
        centred = x - mean
        var = column_sums(centred * centred) / n if self._from_batch else self.running_var
        if self._from_batch:
            keep = 1 - self.momentum
            self.running_mean = keep * self.running_mean + self.momentum * mean
            self.running_var = keep * self.running_var + self.momentum * var * n / (n - 1)
        self._spread = np.sqrt(var + self.eps)
        self._standard: Floats = centred / self._spread
        return self._standard * self.weight + self.bias

    def backward(self, grad_out: Floats) -> Floats:
        grad = np.asarray(grad_out)
        self.grad_bias = column_sums(grad)
        self.grad_weight = column_sums(grad * self._standard)
        if self._from_batch:
            # Shifting or stretching the whole batch would be undone, so take out those two parts.
            n = len(grad)
            grad = grad - self.grad_bias / n - self._standard * (self.grad_weight / n)
        grad_in: Floats = grad * (self.weight / self._spread)
        return grad_in
