"""Scoring a classifier."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.targets import NO_TARGET, as_classes, as_step_classes

MAX_CLASSES = 10_000


def predicted_classes(outputs: Array, threshold: float) -> Array:
    """The position of each row's highest output. A single output means class 1 from `threshold`."""
    if outputs.ndim != 2:
        raise ValueError(f"expected one row of scores for each sample, not shape {outputs.shape}")
    if outputs.shape[1] == 1:
        return (outputs[:, 0] >= threshold).astype(np.intp)
    classes: Array = outputs.argmax(axis=1)
    return classes


def compared(predictions: ArrayLike, y: ArrayLike) -> tuple[Array, Array, int]:
    """Predicted classes, true classes, and the number of classes."""
    predictions = as_numbers(predictions, "predictions", dtype=None)
    if predictions.ndim == 3:  # each step of a sequence that has a target counts as a sample
        y = as_step_classes(y, predictions.shape)
        predictions, y = predictions[y != NO_TARGET], y[y != NO_TARGET]
    n, widths = len(predictions), [*predictions.shape[1:], *np.shape(y)[1:]]
    if predictions.size > n:
        predictions = predicted_classes(predictions, threshold=0)
    elif np.any(predictions % 1):
        raise ValueError(
            "one score for each sample could be a logit or a probability. Give classes instead, "
            "such as net.predict(x)"
        )
    classes = max(widths, default=1)
    room = classes if classes > 1 else MAX_CLASSES
    guessed, true = as_classes(predictions, (n, room)), as_classes(y, (n, room))
    true = true.argmax(axis=1) if true.ndim == 2 else true
    return guessed, true, max(classes, int(guessed.max()) + 1, int(true.max()) + 1)


def accuracy(predictions: ArrayLike, y: ArrayLike) -> float:
    """The fraction that is right. `predictions` are classes, or a row of scores for each sample."""
    guessed, true, _ = compared(predictions, y)
    return float(np.mean(guessed == true))


def confusion_matrix(predictions: ArrayLike, y: ArrayLike) -> Array:
    """Entry [i, j] counts the samples of class i that were taken for class j."""
    guessed, true, classes = compared(predictions, y)
    return np.bincount(true * classes + guessed, minlength=classes**2).reshape(classes, classes)
