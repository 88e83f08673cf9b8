"""The leaky integrate-and-fire neuron.

Units: time in ms, voltage in mV, current in nA and resistance in MΩ, so that MΩ × nA = mV.
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers

MAX_STEPS = 10_000_000


@dataclass(frozen=True, repr=False)
class Recording:
    """What an electrode saw: `voltage[i]` in mV at `time[i]` in ms, and when the cell fired."""

    time: Array
    voltage: Array
    spike_times: Array
    gates: dict[str, Array] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Recording({self.time[-1]:g} ms, {len(self.spike_times)} spikes)"


def euler_step(
    v: float, current: float, dt: float, tau: float, v_rest: float, resistance: float
) -> float:
    """The voltage `dt` later, following the slope of tau dV/dt = -(V - v_rest) + R I."""
    slope = (-(v - v_rest) + resistance * current) / tau
    return v + dt * slope


def upward_crossings(voltage: Array, threshold: float) -> Array:
    """The positions where the voltage reaches the threshold, coming from below."""
    above = voltage >= threshold
    return np.flatnonzero(above[1:] & ~above[:-1]) + 1


def count_spikes(voltage: ArrayLike, threshold: float) -> int:
    """A spike stays high for several samples, so count the times that the voltage goes up."""
    return len(upward_crossings(np.asarray(voltage), threshold))


def current_per_step(current: ArrayLike, duration: float | None, dt: float) -> list[float]:
    """One current for each time step, from a constant and a duration or from a whole series."""
    if not dt > 0:
        raise ValueError(f"dt must be a positive number of ms, not {dt}")
    currents = as_numbers(current, "current")
    if currents.ndim == 1 and duration is None:
        return [float(value) for value in currents]
    if currents.ndim > 0 or duration is None:
        raise ValueError("give one current and a duration, or one current for each time step")
    if not 1 <= duration / dt <= MAX_STEPS:
        raise ValueError(f"duration must be 1 to {MAX_STEPS:,} steps of {dt} ms, not {duration} ms")
    return [float(currents)] * round(duration / dt)


@dataclass(frozen=True)
class IntegrateAndFire:
    """A leaky membrane that fires on reaching its threshold and then starts again from rest."""

    tau: float = 10.0
    resistance: float = 10.0
    v_rest: float = -65.0
    v_threshold: float = -50.0

    def __post_init__(self) -> None:
        if not (self.tau > 0 and self.resistance > 0):
            raise ValueError("tau and resistance must be positive")
        if not self.v_threshold > self.v_rest:
            raise ValueError("v_threshold must lie above v_rest, or the cell would never rest")

    @property
    def threshold_current(self) -> float:
        """The voltage levels off at v_rest + R I. This current makes that the threshold."""
        return (self.v_threshold - self.v_rest) / self.resistance

    def firing_rate(self, current: float) -> float:
        """Spikes a second under a steady current, from the exact solution of the equation."""
        if current <= self.threshold_current:
            return 0.0
        return 1000 / (-self.tau * math.log1p(-self.threshold_current / current))

    def advance(self, v: float, current: float, dt: float) -> tuple[float, bool]:
        """One time step: the new voltage, and whether the cell fired."""
        v = euler_step(v, current, dt, self.tau, self.v_rest, self.resistance)
        # At the threshold current itself the voltage only ever approaches the threshold, and
        # rounding must not be allowed to finish the journey.
        fired = v >= self.v_threshold and current != self.threshold_current
        return (self.v_rest if fired else v), fired

    def run(self, current: ArrayLike, duration: float | None = None, dt: float = 0.1) -> Recording:
        """Start at rest. Inject one `current` for `duration` ms, or a series, one per step."""
        if dt > self.tau:
            raise ValueError(f"steps of {dt} ms overshoot: keep dt well below tau, {self.tau} ms")
        voltage, spikes = [self.v_rest], []
        for now in current_per_step(current, duration, dt):
            v, fired = self.advance(voltage[-1], now, dt)
            if fired:
                spikes.append(len(voltage))
            voltage.append(v)
        time = dt * np.arange(len(voltage))
        return Recording(time, np.array(voltage), time[spikes])
