"""Pictures of anomaly detection: ROC curves, and heartbeats."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, one_per_sample
from annlab.datasets.heart import ECG
from annlab.nn import roc_auc, roc_curve
from annlab.plots.chart import BLUE, GREY, PALETTE, RED, Chart, Picture, span
from annlab.plots.figure import Figure, to_figure


def roc_chart(scores: Mapping[str, ArrayLike], is_anomaly: ArrayLike) -> Chart:
    chart = Chart("", "false-alarm rate", "recall", (-0.02, 1.02), (-0.02, 1.02))
    chart.line([0, 1], [0, 1], GREY, 1, dashed=True)
    for (name, values), colour in zip(scores.items(), cycle(PALETTE)):
        false_alarms, recalls, _ = roc_curve(values, is_anomaly)
        chart.line(
            false_alarms, recalls, colour, label=f"{name}, AUC {roc_auc(values, is_anomaly):.3f}"
        )
    return chart


def roc(scores: Mapping[str, ArrayLike], is_anomaly: ArrayLike, *, alt: str = "") -> Figure:
    """The ROC curve of each named set of scores, with the area under it in the legend."""
    chart = roc_chart(scores, is_anomaly)
    chart.width = 1.5
    alt = alt or f"Recall against false-alarm rate, for {', '.join(scores)}."
    return to_figure(Picture([chart], alt, height=330))


def ecg_chart(ecg: ECG, start: float, seconds: float, flagged: Array | None = None) -> Chart:
    """A few seconds of the recording, with a triangle over each `flagged` beat."""
    if not (0 <= start < ecg.time[-1] and seconds > 0):
        raise ValueError(
            f"start must be from 0 to {int(ecg.time[-1])} and seconds above 0, not {start} and "
            f"{seconds}"
        )
    shown = slice(*np.searchsorted(ecg.time, [start, start + seconds]))
    low, high = span(ecg.voltage[shown], 0.14)
    chart = Chart("", "time (s)", "voltage (mV)", (start, start + seconds), (low, high), width=2.2)
    chart.line(ecg.time[shown], ecg.voltage[shown], BLUE, 1.2)
    if flagged is not None:
        times = ecg.time[ecg.peaks[flagged]]
        chart.dots(times, high - 0.05 * (high - low), RED, 9, "triangle", label="flagged")
    return chart


def heartbeats(
    ecg: ECG,
    start: float = 0,
    seconds: float = 10,
    flagged: ArrayLike | None = None,
    *,
    alt: str = "",
) -> Figure:
    """A stretch of an ECG, from `start` seconds on. `flagged` has a True or False for each beat."""
    flags = None if flagged is None else one_per_sample(flagged, len(ecg.beats)).astype(bool)
    alt = alt or "The voltage of a beating heart against time."
    return to_figure(Picture([ecg_chart(ecg, start, seconds, flags)], alt, height=230))
