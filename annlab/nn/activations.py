"""Activations as layers. Each passes the gradient back multiplied by its own slope."""

from collections.abc import Callable

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.functions import bipolar_sigmoid, leaky_relu, relu, sigmoid, softmax
from annlab.nn.layer import Layer
from annlab.nn.speed import row_sums


class Identity(Layer):
    """Leave each value as it is. The slope is 1."""

    def forward(self, x: Floats) -> Floats:
        return np.asarray(x)

    def backward(self, grad_out: Floats) -> Floats:
        return np.asarray(grad_out)


class Step(Layer):
    """1 from 0 upwards, otherwise 0. The slope is 0, so nothing before it can learn."""

    def forward(self, x: Floats) -> Floats:
        x = as_floats(x)
        return (x >= 0).astype(x.dtype)

    def backward(self, grad_out: Floats) -> Floats:
        return np.zeros_like(grad_out)


class Sigmoid(Layer):
    """Squash each value into (0, 1). With y as the output, the slope is y (1 - y)."""

    def forward(self, x: Floats) -> Floats:
        self._y = sigmoid(x)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        return (1 - self._y) * self._y * grad_out


class BipolarSigmoid(Layer):
    """The sigmoid, stretched to (-1, 1). The slope is (1 - y²) / 2."""

    def forward(self, x: Floats) -> Floats:
        self._y = bipolar_sigmoid(x)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        return grad_out * (1 - self._y**2) / 2


class Tanh(Layer):
    """Squash each value into (-1, 1). The slope is 1 - y², so the output is all that we keep."""

    def forward(self, x: Floats) -> Floats:
        self._y: Floats = np.tanh(x)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        return grad_out - grad_out * self._y * self._y


class ReLU(Layer):
    """Keep what is positive and zero the rest. The slope is 1 or 0; at the corner we take 0."""

    def forward(self, x: Floats) -> Floats:
        self._y = relu(x)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        return grad_out * (self._y > 0)


class LeakyReLU(Layer):
    """A ReLU that keeps a small `slope` on the left, so that no unit is ever cut off."""

    def __init__(self, slope: float = 0.01) -> None:
        self.slope = float(slope)

    def forward(self, x: Floats) -> Floats:
        self._x = as_floats(x)
        return leaky_relu(self._x, self.slope)

    def backward(self, grad_out: Floats) -> Floats:
        positive = (self._x > 0).astype(self._x.dtype)
        return grad_out * (self.slope + (1 - self.slope) * positive)


class Softmax(Layer):
    """Scores to probabilities, along the last axis.

    Raising one score raises its own probability at the cost of all the others, so each gradient
    is measured against the mean of them all, weighted by the probabilities.
    """

    def forward(self, x: Floats) -> Floats:
        self._y = softmax(x)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        grad_in: Floats = self._y * (grad_out - row_sums(grad_out * self._y))
        return grad_in


class Activation(Layer):
    """Any function of an array, element by element. With no `slope`, it is found by nudging."""

    def __init__(
        self, function: Callable[[Floats], Floats], slope: Callable[[Floats], Floats] | None = None
    ) -> None:
        self.function, self.slope = function, slope

    def apply(self, function: Callable[[Floats], Floats], x: Floats) -> Floats:
        y = np.asarray(function(x.copy()), dtype=x.dtype)
        if y.shape != x.shape:
            raise ValueError(f"{self} must keep the shape {x.shape}, but returned {y.shape}")
        return y

    def forward(self, x: Floats) -> Floats:
        self._x = as_floats(x)
        return self.apply(self.function, self._x)

    def backward(self, grad_out: Floats) -> Floats:
        if self.slope:
            return grad_out * self.apply(self.slope, self._x)
        x, nudge = self._x.astype(float), 1e-5
        rise = self.apply(self.function, x + nudge) - self.apply(self.function, x - nudge)
        return grad_out * (rise / (2 * nudge)).astype(self._x.dtype)
