"""Making sure that targets fit the outputs, before broadcasting can hide that they don't."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers

NO_TARGET = -1  # the label of a step that doesn't count, such as the padding after a short word


def like_outputs(y: ArrayLike, shape: tuple[int, ...], between_0_and_1: bool = False) -> Array:
    """`y` in the outputs' `shape`. A flat array and a column are taken to mean the same."""
    y = as_numbers(y, "y", dtype=None)
    if y.shape != shape and {y.shape, shape} != {shape[:1], (*shape[:1], 1)}:
        advice = ". For class labels, use CrossEntropy or one_hot" if y.shape == shape[:1] else ""
        raise ValueError(f"the outputs have shape {shape}, but the targets {y.shape}{advice}")
    if between_0_and_1 and (y.min() < 0 or y.max() > 1):
        raise ValueError(
            f"binary labels must be 0 or 1, but these run from {y.min():g} to {y.max():g}"
        )
    return y.reshape(shape)


def as_classes(y: ArrayLike, shape: tuple[int, ...]) -> Array:
    """`y` as n whole class numbers, or as n one-hot rows, for outputs of `shape` (n, classes)."""
    if np.asarray(y).dtype.kind in "OUS" and any(isinstance(label, str) for label in np.ravel(y)):
        raise ValueError(
            "labels must be class numbers, not text. To number them, use "
            "names, y = np.unique(y, return_inverse=True)"
        )
    y = as_numbers(y, "y", dtype=None)
    if len(shape) != 2:
        raise ValueError(f"expected one row of scores for each sample, but got shape {shape}")
    n, classes = shape
    if y.shape == shape and classes > 1:
        if y.min() < 0 or np.abs(y.sum(axis=1) - 1).max() > 0.02:
            raise ValueError("each one-hot row of y must sum to 1, with nothing negative")
        return y
    if y.shape not in ((n,), (n, 1)):
        raise ValueError(
            f"for outputs of shape {shape}, y must be {n} labels or have that same shape, but it "
            f"has shape {y.shape}"
        )
    labels = y.reshape(n).astype(np.intp)
    if np.any(labels != y.reshape(n)):
        raise ValueError("labels must be whole numbers. To predict a quantity, use MSE")
    if labels.min() < 0 or labels.max() >= classes:
        raise ValueError(
            f"labels run from {labels.min()} to {labels.max()}, out of range for {classes} "
            f"classes, which are numbered 0 to {classes - 1}. Number the classes from 0, and give "
            "the last layer one output for each"
        )
    return labels


def as_step_classes(y: ArrayLike, shape: tuple[int, ...]) -> Array:
    """`y` as a class number or NO_TARGET for each step, for outputs of (n, steps, classes)."""
    y = as_numbers(y, "y", dtype=None)
    if y.shape != shape[:2]:
        raise ValueError(
            f"for outputs of shape {shape}, y needs a label for each step, in shape {shape[:2]}, "
            f"but has shape {y.shape}. For one label a sequence, put LastStep() or Flatten() "
            "before the last layer"
        )
    counted = y[y != NO_TARGET]
    if not counted.size:
        raise ValueError(f"every label in y is {NO_TARGET}, which leaves nothing to predict")
    as_classes(counted, (len(counted), shape[2]))
    return y.astype(np.intp)
