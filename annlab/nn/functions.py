"""The maths of activations and losses, as plain functions of arrays."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Floats, as_floats, as_numbers
from annlab.nn.speed import positive_part, row_maxima, row_sums
from annlab.nn.targets import as_classes, like_outputs


def sigmoid(x: ArrayLike) -> Floats:
    """1 / (1 + exp(-x)), between 0 and 1."""
    with np.errstate(over="ignore"):  # far to the left, 1 / infinity is the 0 that we want
        y: Floats = 1 / (1 + np.exp(-as_floats(x)))
    return y


def sigmoid_grad(x: ArrayLike) -> Floats:
    """The slope of the sigmoid at `x`."""
    y = sigmoid(x)
    return y * (1 - y)


def bipolar_sigmoid(x: ArrayLike) -> Floats:
    """2 sigmoid(x) - 1, between -1 and 1. That is tanh(x / 2), not tanh(x)."""
    return tanh(as_floats(x) / 2)


def tanh(x: ArrayLike) -> Floats:
    """Squash each value into (-1, 1)."""
    y: Floats = np.tanh(as_floats(x))
    return y


def relu(x: ArrayLike) -> Floats:
    """x where it is positive, and 0 elsewhere."""
    return positive_part(np.asarray(x))


def leaky_relu(x: ArrayLike, slope: float = 0.01) -> Floats:
    """x where it is positive, and slope × x elsewhere."""
    x = as_floats(x)
    y: Floats = (np.maximum if slope <= 1 else np.minimum)(x, slope * x)
    return y


def softmax(z: ArrayLike) -> Floats:
    """Turn each row of scores into probabilities: exp(z), divided by its sum.

    Subtracting the row's largest score changes nothing, except that exp can't overflow.
    """
    z = as_floats(z)
    p: Floats = z - row_maxima(z)
    np.exp(p, out=p)
    p /= row_sums(p)
    return p


def log_softmax(z: ArrayLike) -> Floats:
    """log(softmax(z)), still finite where the probability itself would round to 0."""
    z = as_floats(z)
    logs: Floats = z - row_maxima(z)
    logs -= np.log(row_sums(np.exp(logs)))
    return logs


def one_hot(labels: ArrayLike, n_classes: int) -> Floats:
    """A row for each label, with a 1 in that label's column and 0 in the others."""
    labels = np.asarray(labels)
    labels = as_classes(labels.reshape(len(labels), -1).squeeze(1), (len(labels), n_classes))
    rows = np.zeros((len(labels), n_classes), dtype=np.float32)
    rows[np.arange(len(labels)), labels] = 1
    return rows


def as_probabilities(p: ArrayLike) -> Floats:
    p = as_numbers(p, "p")
    if p.min() < 0 or p.max() > 1:
        raise ValueError(
            f"p must hold probabilities, but runs from {p.min():.3g} to {p.max():.3g}. "
            "If these are logits, put them through softmax or sigmoid first"
        )
    return p


def surprise(p: Floats) -> Floats:
    """-log(p). A probability of 0 counts as the smallest float, so that the result is finite."""
    nats: Floats = -np.log(np.maximum(p, np.finfo(float).tiny))
    return nats


def cross_entropy(p: ArrayLike, labels: ArrayLike) -> float:
    """The mean of -log(the probability given to the true class), in nats.

    `p` has a row of probabilities for each sample. `labels` are class numbers or one-hot rows.
    """
    p = as_probabilities(p)
    if p.ndim == 1:  # a single sample
        p, labels = p[None], np.reshape(labels, (1, -1))
    if p.ndim != 2 or np.abs(p.sum(axis=1) - 1).max() > 0.02:  # allow for rounding
        raise ValueError("each row of p must be one sample's probabilities, which sum to 1")
    t = as_classes(labels, p.shape)
    rows = one_hot(t, p.shape[1]) if t.ndim == 1 else t
    return float(np.sum(rows * surprise(p)) / len(p))


def binary_cross_entropy(p: ArrayLike, labels: ArrayLike) -> float:
    """The same for two classes, where `p` is the probability of class 1."""
    p = as_probabilities(p)
    t = like_outputs(labels, p.shape, between_0_and_1=True)
    return float(np.mean(t * surprise(p) + (1 - t) * surprise(1 - p)))


def mse(pred: ArrayLike, target: ArrayLike) -> float:
    """The mean of the squared errors, over all elements."""
    pred = as_numbers(pred, "pred")
    return float(np.mean((pred - like_outputs(target, pred.shape)) ** 2))
