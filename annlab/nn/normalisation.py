"""Standardising inside the network: each feature over the batch, or each sample by itself."""

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.layout import channel_sums, in_row_order, per_channel
from annlab.nn.speed import add_to_rows, column_sums, row_sums
from annlab.nn.steps import step_rows


class BatchNorm(Layer):
    """Standardise each feature over the batch, then multiply by `weight` and add `bias`.

    In images each channel is one feature, measured over all of its pixels in the batch.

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
        if x.ndim not in (2, 4) or x.shape[1] != self.features:
            remedy = (
                f"make it BatchNorm({x.shape[1]})" if x.ndim in (2, 4) else "give it rows or images"
            )
            raise ShapeError(
                f"{self} takes {self.features} features but got shape {x.shape}: {remedy}"
            )
        x, n = in_row_order(x), x.size // self.features
        self._from_batch = self.training and n > 1  # a single value has no spread to measure
        mean = channel_sums(x) / n if self._from_batch else self.running_mean
        self._centred = centred = x - per_channel(mean, x)
        var = channel_sums(centred, centred) / n if self._from_batch else self.running_var
        if self._from_batch:
            keep = 1 - self.momentum
            self.running_mean = keep * self.running_mean + self.momentum * mean
            self.running_var = keep * self.running_var + self.momentum * var * n / (n - 1)
        self._spread = np.sqrt(var + self.eps)
        y: Floats = centred * per_channel(self.weight / self._spread, x)
        y += per_channel(self.bias, x)
        return y

    def backward(self, grad_out: Floats) -> Floats:
        grad = in_row_order(as_floats(grad_out))
        self.grad_bias = channel_sums(grad)
        self.grad_weight = channel_sums(grad, self._centred) / self._spread
        scale = per_channel(self.weight / self._spread, grad)
        if not self._from_batch:
            return grad * scale
        # Shifting or stretching the whole batch would be undone, so take out those two parts.
        n = grad.size // self.features
        shift, stretch = self.grad_bias / n, self.grad_weight / (n * self._spread)
        grad_in: Floats = self._centred * per_channel(-stretch, grad)
        grad_in -= per_channel(shift, grad)
        grad_in += grad
        grad_in *= scale
        return grad_in


class LayerNorm(Layer):
    """Standardise each sample over its own features, then multiply by `weight` and add `bias`.

    In sequences, each step is standardised by itself. Nothing passes between samples or between
    steps, so it works the same in training and in prediction, and can't give the future away.
    """

    parameter_names = ("weight", "bias")
    weight = Parameter()
    bias = Parameter()

    def __init__(self, features: int, eps: float = 1e-5) -> None:
        self.features, self.eps = whole_number(features, "features"), float(eps)
        self.shapes = dict.fromkeys(self.parameter_names, (self.features,))
        self.weight, self.bias = np.ones(features, np.float32), np.zeros(features, np.float32)

    def forward(self, x: Floats) -> Floats:
        x, n = as_floats(x), self.features
        if x.ndim not in (2, 3) or x.shape[-1] != n:
            fits = x.ndim in (2, 3)
            remedy = f"make it LayerNorm({x.shape[-1]})" if fits else "give it rows or sequences"
            raise ShapeError(f"{self} takes {n} features but got shape {x.shape}: {remedy}")
        rows = step_rows(x)
        self._standard = standard = rows - row_sums(rows) / n
        self._scale = 1 / np.sqrt(row_sums(standard * standard) / n + self.eps)
        standard *= self._scale
        return add_to_rows(standard * self.weight, self.bias).reshape(x.shape)

    def backward(self, grad_out: Floats) -> Floats:
        grad, standard = step_rows(as_floats(grad_out)), self._standard
        along = grad * standard
        self.grad_weight = column_sums(along, self.gradient_space.get("weight"))
        self.grad_bias = column_sums(grad, self.gradient_space.get("bias"))
        # Shifting or stretching a whole row would be undone, so take out those two parts.
        shares = self.weight[:, None] / self.features
        shift, stretch = grad @ shares, along @ shares
        grad_in: Floats = grad * self.weight
        grad_in -= shift
        grad_in -= standard * stretch
        grad_in *= self._scale
        return grad_in.reshape(np.shape(grad_out))
