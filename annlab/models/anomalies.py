"""Finding anomalies: a model that has only seen normal samples rebuilds the others badly."""

import math
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_samples
from annlab.models.autoencoder import reconstruction_error


class Reconstructs(Protocol):
    def reconstruct(self, x: ArrayLike) -> Array: ...


class AnomalyDetector:
    """Flags the samples that `model`, a trained Autoencoder or a fitted PCA, rebuilds worst."""

    state_names = ()

    def __init__(self, model: Reconstructs, threshold: float | None = None) -> None:
        if not hasattr(model, "reconstruct"):
            raise TypeError(
                f"the model needs a reconstruct(x) method, which {type(model).__name__} lacks: "
                "use an Autoencoder or a PCA"
            )
        self.model = model
        self.threshold = threshold

    def score(self, x: ArrayLike) -> Array:
        """Each sample's reconstruction error. The higher, the stranger."""
        x = as_samples(x)
        rows = max(1, 2**21 // x[0].size)  # so that no second copy of the data is ever held
        parts = np.split(x, range(rows, len(x), rows))
        return np.concatenate([reconstruction_error(p, self.model.reconstruct(p)) for p in parts])

    def calibrate(self, x_normal_held_out: ArrayLike, false_alarm_rate: float = 0.05) -> Self:
        """Set `threshold` from normal samples that the model was not trained on.

        n scores cut the line into n + 1 stretches, and a new normal score is as likely to fall in
        one as in another. So it exceeds the k-th highest with chance k / (n + 1).
        """
        if not 0 < false_alarm_rate < 1:
            raise ValueError(
                f"false_alarm_rate is a fraction between 0 and 1, such as 0.05, not "
                f"{false_alarm_rate}"
            )
        scores = np.sort(self.score(x_normal_held_out))
        k = min(len(scores), math.floor(false_alarm_rate * (len(scores) + 1) + 1e-9))
        if k < 1:
            raise ValueError(
                f"a false-alarm rate of {false_alarm_rate:g} takes at least "
                f"{math.ceil(1 / false_alarm_rate) - 1} normal samples to set, not {len(scores)}: "
                "hold out more, or allow a higher rate"
            )
        self.threshold = float(scores[-k])
        return self

    def predict(self, x: ArrayLike) -> Array:
        """True for each sample whose score is above the threshold."""
        if self.threshold is None:
            raise ValueError("there is no threshold yet: call calibrate(x_normal_held_out) first")
        return self.score(x) > self.threshold

    def __repr__(self) -> str:
        threshold = "not set" if self.threshold is None else f"{self.threshold:.3g}"
        return f"AnomalyDetector({type(self.model).__name__}, threshold {threshold})"
