"""Five minutes of a real electrocardiogram, and the beats in it. Nothing here has labels."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from annlab.arrays import Array
from annlab.datasets.dataset import FILES

RATE = 360  # samples a second
BEFORE, AFTER = 45, 83  # samples kept on either side of a beat's peak


@dataclass(frozen=True, repr=False, eq=False)
class ECG:
    """`voltage` is in mV, at each `time` in seconds.

    Each row of `beats` is the 128 voltages around one peak, less their median, which removes the
    recording's slow drift. `peaks` holds each beat's position in `voltage`.
    """

    time: Array
    voltage: Array
    peaks: Array
    beats: Array
    credit: str = (
        "MIT-BIH Arrhythmia Database, record 208: Moody and Mark, 2001; "
        "PhysioNet: Goldberger and others, 2000"
    )
    licence: str = "ODC-By 1.0"

    def __repr__(self) -> str:
        facts = {
            "voltage": f"{self.voltage.shape}, {RATE} samples a second",
            "beats": self.beats.shape,
            "credit": self.credit,
            "licence": self.licence,
        }
        return "\n".join(["ECG", *(f"  {key:9} {fact}" for key, fact in facts.items())])


def smoothed(signal: Array, width: int) -> Array:
    return np.convolve(np.pad(signal, width // 2, "edge"), np.ones(width) / width, "valid")


def find_peaks(voltage: Array) -> Array:
    """Where the signal stands well above its surroundings, and higher than for 0.25 s each way."""
    height = smoothed(voltage, 5) - smoothed(voltage, 91)
    reach = RATE // 4
    highest = sliding_window_view(np.pad(height, reach), 2 * reach + 1).max(axis=1)
    peaks = np.flatnonzero((height == highest) & (height > 0.35))
    return peaks[np.diff(peaks, prepend=-RATE) > reach]  # a flat top counts once


def ecg() -> ECG:
    """The heart of a patient with many premature beats, recorded at Boston's Beth Israel Hospital.

    The peaks are found by a simple rule, which misses a few beats and falls for a few jolts.
    """
    with np.load(FILES / "ecg.npz") as file:
        voltage = (file["adc"].astype(np.float32) - 1024) / 200
    peaks = find_peaks(voltage)
    peaks = peaks[(peaks >= BEFORE) & (peaks <= len(voltage) - AFTER)]
    beats = voltage[peaks[:, None] + np.arange(-BEFORE, AFTER)]
    beats -= np.median(beats, axis=1, keepdims=True)
    return ECG(np.arange(len(voltage)) / RATE, voltage, peaks, beats)
