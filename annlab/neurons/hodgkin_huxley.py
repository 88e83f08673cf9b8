"""Hodgkin and Huxley's 1952 model of the squid's giant axon, in which the spike makes itself.

Units: ms, mV, µA/cm², mS/cm² and µF/cm².
"""

from dataclasses import dataclass
from math import exp, expm1

import numpy as np
from numpy.typing import ArrayLike

from annlab.neurons.spiking import Recording, current_per_step, upward_crossings


def ramp(u: float) -> float:
    """u / (1 - exp(-u)). At u = 0 that reads 0 / 0, but the curve passes smoothly through 1."""
    return u / -expm1(-u) if u else 1.0


def gate_rates(v: float) -> tuple[tuple[float, float], ...]:
    """How quickly the gates m, h and n (open, close) at the voltage `v`, per ms."""
    return (
        (ramp((v + 40) / 10), 4 * exp(-(v + 65) / 18)),
        (0.07 * exp(-(v + 65) / 20), 1 / (1 + exp(-(v + 35) / 10))),
        (0.1 * ramp((v + 55) / 10), 0.125 * exp(-(v + 65) / 80)),
    )


@dataclass(frozen=True)
class HodgkinHuxley:
    """A membrane with a leak, sodium channels (gates m and h) and potassium channels (gate n).

    Each `g` is the conductance with every channel open; each `e` is the voltage that those
    channels pull towards.
    """

    g_sodium: float = 120.0
    g_potassium: float = 36.0
    g_leak: float = 0.3
    e_sodium: float = 50.0
    e_potassium: float = -77.0
    e_leak: float = -54.387
    capacitance: float = 1.0

    def run(self, current: ArrayLike, duration: float | None = None, dt: float = 0.01) -> Recording:
        """Start at -65 mV. Inject one `current` for `duration` ms, or a series, one per step."""
        v = -65.0
        m, h, n = (opens / (opens + closes) for opens, closes in gate_rates(v))
        states = [(v, m, h, n)]
        for injected in current_per_step(current, duration, dt):
            (m_opens, m_closes), (h_opens, h_closes), (n_opens, n_closes) = gate_rates(v)
            m += dt * (m_opens * (1 - m) - m_closes * m)
            h += dt * (h_opens * (1 - h) - h_closes * h)
            n += dt * (n_opens * (1 - n) - n_closes * n)
            sodium = self.g_sodium * m**3 * h * (self.e_sodium - v)
            potassium = self.g_potassium * n**4 * (self.e_potassium - v)
            leak = self.g_leak * (self.e_leak - v)
            v += dt * (injected + sodium + potassium + leak) / self.capacitance
            if not (0 <= m <= 1 and abs(v) < 1000):
                raise ValueError(
                    f"the simulation broke down after {len(states) * dt:g} ms: steps of {dt} ms "
                    f"are too long for a current of {injected:g}. Use a smaller dt"
                )
            states.append((v, m, h, n))
        time = dt * np.arange(len(states))
        voltage, *gates = np.array(states).T
        spike_times = time[upward_crossings(voltage, threshold=0)]
        return Recording(time, voltage, spike_times, dict(zip("mhn", gates, strict=True)))
