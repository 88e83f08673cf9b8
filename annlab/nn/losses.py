"""Losses: one number for how wrong a batch of outputs is, and its slope for each output."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, Floats, as_floats, as_numbers
from annlab.nn.functions import log_softmax, one_hot, sigmoid, softmax
from annlab.nn.speed import row_sums
from annlab.nn.steps import step_rows
from annlab.nn.targets import NO_TARGET, as_classes, as_step_classes, like_outputs


class Loss:
    """`loss(outputs, y)` is the mean loss and `loss.gradient(outputs, y)` its slope.

    A subclass writes `value` and `slope`, which get targets `t` of the same shape as the outputs.
    """

    includes = ""  # the name of a layer whose work the loss does itself

    def value(self, outputs: Floats, t: Floats) -> float:
        raise NotImplementedError

    def slope(self, outputs: Floats, t: Floats) -> Floats:
        raise NotImplementedError

    def accuracy(self, outputs: Floats, t: Floats) -> float | None:
        """The fraction that is classified correctly, if this is a loss for classifying."""
        return None

    def checked(self, y: ArrayLike, shape: tuple[int, ...]) -> Array:
        """`y`, if it suits outputs of this `shape`. Training asks once, for all the data."""
        return like_outputs(y, shape)

    def targets(self, y: Array, shape: tuple[int, ...]) -> Floats:
        """Checked `y` in the outputs' shape. Training asks for a few batches at a time."""
        return y

    def pair(self, outputs: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        outputs = as_floats(as_numbers(outputs, "outputs", dtype=None))
        t = self.targets(self.checked(y, outputs.shape), outputs.shape)
        return outputs, t.astype(outputs.dtype, copy=False)

    def __call__(self, outputs: ArrayLike, y: ArrayLike) -> float:
        return self.value(*self.pair(outputs, y))

    def gradient(self, outputs: ArrayLike, y: ArrayLike) -> Floats:
        return self.slope(*self.pair(outputs, y))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class MSE(Loss):
    """The mean squared error, over all elements. For predicting quantities."""

    def value(self, outputs: Floats, t: Floats) -> float:
        errors = outputs - t
        return float(np.vdot(errors, errors)) / errors.size

    def slope(self, outputs: Floats, t: Floats) -> Floats:
        return (outputs - t) * (2 / outputs.size)


class CrossEntropy(Loss):
    """Softmax and cross-entropy in one, for logits and either labels or one-hot rows.

    Together their slope is simply probability minus target, and nothing can overflow.

    Sequences of logits, (n, steps, classes), take a label for each step. The mean is over the
    steps, leaving out any whose label is -1: those get a target of all zeros, and no gradient.
    """

    includes = "Softmax"

    def value(self, outputs: Floats, t: Floats) -> float:
        return 0.0 - float(np.vdot(t, log_softmax(step_rows(outputs)))) / n_targets(t)

    def slope(self, outputs: Floats, t: Floats) -> Floats:
        if t.ndim == 2:
            return (softmax(outputs) - t) / len(t)
        slopes, rows = softmax(step_rows(outputs)), step_rows(t)
        slopes -= rows
        slopes *= row_sums(rows) / n_targets(t)  # a step with no target has a sum of 0
        return slopes.reshape(t.shape)

    def accuracy(self, outputs: Floats, t: Floats) -> float:
        if t.ndim == 2:
            return float(np.count_nonzero(outputs.argmax(axis=1) == t.argmax(axis=1)) / len(t))
        chosen = np.take_along_axis(t, outputs.argmax(axis=2, keepdims=True), axis=2)
        return float(chosen.sum()) / n_targets(t)

    def checked(self, y: ArrayLike, shape: tuple[int, ...]) -> Array:
        if shape[1:][-1:] == (1,):
            raise ValueError(
                "the softmax of a single output is always 1. Give the last layer an output for "
                "each class, or use BinaryCrossEntropy"
            )
        return (as_step_classes if len(shape) == 3 else as_classes)(y, shape)

    def targets(self, y: Array, shape: tuple[int, ...]) -> Floats:
        if len(shape) == 3:
            rows = one_hot(np.maximum(y, 0).ravel(), shape[2])
            rows[:, 0] -= y.ravel() == NO_TARGET
            return rows.reshape(*y.shape, -1)
        return one_hot(y, shape[1]) if y.ndim == 1 else y


def n_targets(t: Floats) -> int:
    """How many predictions count: one a sample, or one for each step that has a target."""
    return len(t) if t.ndim == 2 else max(1, round(float(row_sums(step_rows(t)).sum())))


class BinaryCrossEntropy(Loss):
    """Sigmoid and cross-entropy in one, for a logit z and a label t of 0 or 1.

    -t log(p) - (1 - t) log(1 - p) works out as log(1 + exp(z)) - t z.
    """

    includes = "Sigmoid"

    def value(self, outputs: Floats, t: Floats) -> float:
        return float(np.mean(np.logaddexp(0, outputs) - t * outputs))

    def slope(self, outputs: Floats, t: Floats) -> Floats:
        return (sigmoid(outputs) - t) / t.size

    def accuracy(self, outputs: Floats, t: Floats) -> float:
        return float(np.mean((outputs >= 0) == (t >= 0.5)))

    def checked(self, y: ArrayLike, shape: tuple[int, ...]) -> Array:
        return like_outputs(y, shape, between_0_and_1=True)
