"""Panels for lesson 12: where to draw the line between ordinary and odd."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from annlab import datasets, nn
from annlab.arrays import Array, as_numbers
from annlab.datasets.heart import AFTER, BEFORE, RATE
from annlab.models import PCA, AnomalyDetector, Autoencoder
from annlab.plots.alarms import ecg_chart, roc_chart
from annlab.plots.chart import BLUE, GREEN, INK, RED, Chart, Picture, number, span
from annlab.widgets.controls import Slider, slider
from annlab.widgets.panel import Panel, Pointer

SECONDS = 8  # of the ECG on show


def trained_on(x: Array) -> Autoencoder:
    n = x.shape[1]
    encoder = [nn.Dense(n, 16), nn.Tanh(), nn.Dense(16, 3)]
    model = Autoencoder(encoder, [nn.Dense(3, 16), nn.Tanh(), nn.Dense(16, n)], seed=0)
    nn.train(model, x, x, loss=nn.MSE(), optimizer=nn.Adam(0.003), epochs=100, progress=False)
    return model


@cache
def biopsies() -> tuple[AnomalyDetector, Array, Array]:
    data = datasets.breast_cancer(test_fraction=0.4)
    benign = data.x_train[data.y_train == 1]
    normal, held_out = datasets.standardise(benign[:150], benign[150:])
    x_test = datasets.standardise(benign[:150], data.x_test)[1]
    return AnomalyDetector(trained_on(normal)).calibrate(held_out), x_test, data.y_test == 0


@cache
def beat_copier() -> Autoencoder:
    ecg = datasets.ecg()
    return trained_on(ecg.beats[ecg.time[ecg.peaks] < 15])  # a stretch with no odd beats


def threshold_slider(value: float, high: float) -> Slider:
    """It has 100 to 1,000 round steps, whatever the size of the scores."""
    step = 10.0 ** (math.floor(math.log10(max(high, 1e-9))) - 2)
    control = slider("Threshold", step, step * max(100, math.ceil(high / step)), value, step)
    control.readout_format = ".3g"
    control.snap(value)
    return control


class AnomalyThreshold(Panel):
    """Move the threshold of a `detector`, and count what it flags among the samples `x`."""

    def __init__(
        self,
        detector: AnomalyDetector | None = None,
        x: ArrayLike | None = None,
        is_anomaly: ArrayLike | None = None,
    ) -> None:
        if detector is None and x is None and is_anomaly is None:
            detector, x, is_anomaly = biopsies()
        if not isinstance(detector, AnomalyDetector) or x is None or is_anomaly is None:
            raise TypeError(
                "give a detector, samples, and which of them are anomalies: "
                "AnomalyThreshold(ann.AnomalyDetector(model), x, is_anomaly)"
            )
        self.scores = detector.score(x)
        self.roc = roc_chart({"ROC": self.scores}, is_anomaly).marks
        self.truth = np.ravel(is_anomaly).astype(bool)
        self.jitter = np.random.default_rng(0).uniform(-0.36, 0.36, len(self.scores))
        start = detector.threshold or float(np.median(self.scores))
        high = max(2 * start, 1.2 * float(self.scores[~self.truth].max()))
        self.threshold = threshold_slider(start, high)
        super().__init__(self.threshold)

    def point(self, pointer: Pointer) -> None:
        self.threshold.snap(10**pointer.y)

    def draw(self) -> Picture:
        threshold, truth = self.threshold.value, self.truth
        flagged = self.scores > threshold
        heights = span(np.log10(np.maximum(self.scores, self.threshold.min)))
        strip = Chart("", "", "reconstruction error", (-0.6, 1.6), heights, ylog=True, width=1.2)
        strip.xticks = [(0, "normal"), (1, "anomalies")]
        strip.pointer = "Click or drag to move the threshold."
        across = truth + self.jitter
        strip.dots(across[~flagged], self.scores[~flagged], BLUE, 4, label="passed")
        strip.dots(across[flagged], self.scores[flagged], RED, 5, "triangle", label="flagged")
        strip.line([-1, 2], [threshold, threshold], INK, label="threshold")

        curve = roc_chart({}, truth)
        curve.marks = list(self.roc)
        curve.dots(flagged[~truth].mean(), flagged[truth].mean(), RED, 11, label="this threshold")
        caption = (
            f"It flags {flagged[truth].sum()} of the {truth.sum()} anomalies (recall "
            f"{flagged[truth].mean():.0%}) and {flagged[~truth].sum()} of the {(~truth).sum()} "
            f"normal samples (false-alarm rate {flagged[~truth].mean():.0%})."
        )
        if flagged.any():
            caption += f" Of its alarms, {nn.precision(flagged, truth):.0%} are real (precision)."
        alt = (
            "The errors of normal samples and anomalies, a threshold, and its place on a ROC curve."
        )
        return Picture([strip, curve], alt, caption, height=320)


class OddHeartbeats(Panel):
    """Go through the ECG, and see which beats a `model` of ordinary beats rebuilds badly."""

    def __init__(self, model: Autoencoder | PCA | None = None) -> None:
        self.ecg = datasets.ecg()
        model = beat_copier() if model is None else model
        self.scores = AnomalyDetector(model).score(self.ecg.beats)
        self.rebuilt = as_numbers(model.reconstruct(self.ecg.beats), "the model's output")
        self.times = self.ecg.time[self.ecg.peaks]
        self.start = slider("Time (s)", 0, round(self.ecg.time[-1]) - SECONDS, 160, 1)
        self.threshold = slider("Threshold", 0.01, 0.5, 0.1, 0.01)
        super().__init__(self.start, self.threshold)

    def restart(self) -> None:
        self.along = 0.5  # the fraction of the way across the chart that was last pointed at

    def point(self, pointer: Pointer) -> None:
        self.along = (pointer.x - self.start.value) / SECONDS

    def draw(self) -> Picture:
        flagged = self.scores > self.threshold.value
        trace = ecg_chart(self.ecg, self.start.value, SECONDS, flagged)
        trace.width = 1.8
        trace.pointer, trace.follows = "Point at a beat to see it rebuilt.", "hover"
        i = np.abs(self.times - self.start.value - self.along * SECONDS).argmin()
        offsets, (low, high) = np.arange(-BEFORE, AFTER) / RATE, trace.limits()[1]
        trace.area(self.times[i] + offsets[[0, -1, -1, 0]], [low, low, high, high], GREEN)

        beat = Chart("", "ms from the peak", "voltage (mV)", ylim=(-1.5, 2.8), width=0.95)
        beat.line(1000 * offsets, self.ecg.beats[i], BLUE, label="beat")
        beat.line(1000 * offsets, self.rebuilt[i], RED, dashed=True, label="rebuilt")
        errors = Chart("", "time (s)", "error of each beat", ylog=True, width=0.9)
        errors.dots(self.times[~flagged], self.scores[~flagged], BLUE, 2)
        errors.dots(self.times[flagged], self.scores[flagged], RED, 3, "triangle")
        errors.line(self.times[[0, -1]], self.threshold.value, INK, label="threshold")
        caption = (
            f"The beat at {self.times[i]:.1f} s has an error of {number(self.scores[i], 2)}, so it "
            f"is {'flagged' if flagged[i] else 'passed'}. In all, {flagged.sum()} of "
            f"{len(flagged)} beats are flagged."
        )
        alt = "An ECG with its odd beats marked, one beat rebuilt, and every beat's error."
        return Picture([trace, beat, errors], alt, caption)
