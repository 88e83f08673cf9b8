"""Scoring a detector, which gives each sample a score and flags those above a threshold."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers


def as_column(values: ArrayLike, name: str) -> Array:
    array = as_numbers(values, name)
    if array.shape not in ((array.size,), (array.size, 1)):
        raise ValueError(f"{name} must have one value for each sample, not shape {array.shape}")
    return array.ravel()


def as_flags(values: ArrayLike, name: str) -> Array:
    array = as_column(values, name)
    if np.any((array != 0) & (array != 1)):
        raise ValueError(
            f"{name} must hold only True and False, or 1 and 0. Make it with a comparison, such "
            "as scores > threshold or y == 3"
        )
    return array.astype(bool)


def truth_for(values: Array, is_anomaly: ArrayLike) -> Array:
    truth = as_flags(is_anomaly, "is_anomaly")
    if len(truth) != len(values):
        raise ValueError(f"there are {len(values)} samples, but is_anomaly has {len(truth)} values")
    return truth


def precision(flags: ArrayLike, is_anomaly: ArrayLike) -> float:
    """The fraction of the alarms that are real. With no alarms none is false, so it is 1."""
    flags = as_flags(flags, "flags")
    truth = truth_for(flags, is_anomaly)
    return float(truth[flags].mean()) if flags.any() else 1.0


def recall(flags: ArrayLike, is_anomaly: ArrayLike) -> float:
    """The fraction of the anomalies that are flagged: the hit rate."""
    flags = as_flags(flags, "flags")
    truth = truth_for(flags, is_anomaly)
    if not truth.any():
        raise ValueError("is_anomaly is False everywhere: recall needs some anomalies to find")
    return float(flags[truth].mean())


def roc_curve(scores: ArrayLike, is_anomaly: ArrayLike) -> tuple[Array, Array, Array]:
    """False-alarm rates, hit rates, and the thresholds at which `scores > threshold` gives them.

    The threshold falls through each distinct score to -infinity, so the curve runs from (0, 0) to
    (1, 1), and samples with equal scores are always flagged together.
    """
    scores = as_column(scores, "scores")
    truth = truth_for(scores, is_anomaly)
    if truth.all() or not truth.any():
        raise ValueError(
            f"is_anomaly is {truth[0]} everywhere: a ROC curve needs samples of both kinds"
        )
    thresholds = np.append(np.unique(scores)[::-1], -np.inf)

    def fraction_above(group: Array) -> Array:
        return (len(group) - np.searchsorted(np.sort(group), thresholds, "right")) / len(group)

    return fraction_above(scores[~truth]), fraction_above(scores[truth]), thresholds


def roc_auc(scores: ArrayLike, is_anomaly: ArrayLike) -> float:
    """The area under the ROC curve: how often an anomaly outscores a normal sample.

    A tie counts as half. Guessing gives 0.5, and a perfect detector 1.
    """
    false_alarm_rates, hit_rates, _ = roc_curve(scores, is_anomaly)
    return float(np.trapezoid(hit_rates, false_alarm_rates))
