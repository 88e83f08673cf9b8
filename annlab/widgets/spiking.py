"""Panels for lesson 01: neurons that spike."""

from collections import deque
from dataclasses import replace

import numpy as np

from annlab.neurons import HodgkinHuxley, IntegrateAndFire, Recording
from annlab.plots.cells import draw_threshold, gates_chart, voltage_chart
from annlab.plots.chart import BLUE, GREEN, INK, PINK, RED, Chart, Picture, number
from annlab.widgets.controls import slider
from annlab.widgets.panel import Panel, Pointer


class SpikingNeuron(Panel):
    """Inject a steady current, and see the spikes beside the firing-rate curve."""

    def __init__(self) -> None:
        self.current = slider("Current (nA)", 0, 4, 2, 0.05)
        self.tau = slider("Tau (ms)", 5, 30, 10, 1)
        self.threshold = slider("Threshold (mV)", -60, -40, -50, 1)
        super().__init__(self.current, self.tau, self.threshold)

    def point(self, pointer: Pointer) -> None:
        self.current.snap(pointer.x)

    def draw(self) -> Picture:
        cell = IntegrateAndFire(tau=self.tau.value, v_threshold=self.threshold.value)
        current = round(self.current.value, 6)
        recording = cell.run(current, duration=100)
        trace = voltage_chart(recording)
        draw_threshold(trace, cell.v_threshold, recording.spike_times)
        trace.title, trace.ylim = "Inside the cell", (-68, -28)

        currents = np.append(0, cell.threshold_current + 4 * np.linspace(0, 1, 60) ** 3)
        rate = cell.firing_rate(current)
        curve = Chart("Firing rate", "current (nA)", "spikes a second", (-0.1, 4.1))
        curve.ylim = -12, max(320, 1.1 * rate)
        curve.line(currents, [cell.firing_rate(i) for i in currents], BLUE)
        curve.dots(current, rate, RED, 10)
        curve.pointer = "Click or drag to set the current."

        level = cell.v_rest + cell.resistance * current
        result = f"{rate:.0f} spikes a second" if rate else "no spikes"
        caption = f"The voltage heads for {number(level)} mV: {result}."
        alt = "A neuron's voltage over time, and its firing rate against the current."
        return Picture([trace, curve], alt, caption)


class Synapses(Panel):
    """Fire excitatory and inhibitory synapses, by hand or at random, in slow motion."""

    DT, WINDOW, SPEED = 0.1, 100, 20  # ms; SPEED is how many of them pass in a second of Play

    def __init__(self) -> None:
        self.strength = slider("Strength (mV)", 1, 16, 6, 0.5)
        self.excitation = slider("Random excitation (per s)", 0, 1000, 0, 50)
        self.inhibition = slider("Random inhibition (per s)", 0, 1000, 0, 50)
        excite = self.button("Excite", lambda: self.fire(+1))
        inhibit = self.button("Inhibit", lambda: self.fire(-1))
        super().__init__(self.strength, self.excitation, self.inhibition, excite, inhibit)

    def restart(self) -> None:
        self.cell = IntegrateAndFire()
        self.rng = np.random.default_rng(0)
        self.steps, self.owed, self.spikes = 0, 0.0, 0
        # For each time step: the voltage, whether each synapse fired, and whether the cell did.
        self.past = deque([(self.cell.v_rest, 0, 0, 0)], maxlen=round(self.WINDOW / self.DT))
        self.wait(10)

    def advance(self, excited: bool, inhibited: bool) -> None:
        v = self.past[-1][0] + self.strength.value * (excited - inhibited)
        # Inhibition opens channels that pull towards about -80 mV, and no further.
        v, fired = self.cell.advance(max(v, -80), 0, self.DT)
        self.past.append((v, excited, inhibited, fired))
        self.steps += 1
        self.spikes += fired

    def wait(self, ms: float) -> None:
        chances = np.array([self.excitation.value, self.inhibition.value]) * self.DT / 1000
        steps, self.owed = divmod(self.owed + ms + 1e-9, self.DT)
        for excited, inhibited in (self.rng.random((int(steps), 2)) < chances).tolist():
            self.advance(excited, inhibited)

    def fire(self, sign: int) -> None:
        self.advance(sign > 0, sign < 0)
        if not self.playing:
            self.wait(1 - self.DT)

    def step(self) -> None:
        self.wait(10)

    def tick(self, seconds: float) -> None:
        self.wait(self.SPEED * seconds)

    def draw(self) -> Picture:
        voltage, *events = np.array(self.past).T
        time = self.DT * np.arange(self.steps + 1 - len(voltage), self.steps + 1)
        excited, inhibited, fired = (time[event > 0] for event in events)
        chart = voltage_chart(Recording(time, voltage, fired))
        chart.xlim = time[0], time[0] + self.WINDOW + 4
        draw_threshold(chart, self.cell.v_threshold, fired)
        chart.ylim, chart.width = (-90, -38), 2
        chart.dots(excited, -84, GREEN, 7, "triangle", label="excitatory input")
        chart.dots(inhibited, -87.5, PINK, 6, "square", label="inhibitory input")
        reach = voltage[-1] + np.array([0, self.strength.value])
        chart.line(time[-1] + 1.5, reach, INK, 1.2, arrow=True)
        caption = (
            f"At {time[-1]:.0f} ms the voltage is {number(round(voltage[-1], 1))} mV. The arrow "
            f"shows how far one more excitatory input would lift it. Spikes so far: {self.spikes}."
        )
        alt = "A neuron's voltage, which jumps at each synaptic input and then leaks back to rest."
        return Picture([chart], alt, caption)


class ActionPotential(Panel):
    """Inject a current into Hodgkin and Huxley's axon, or block its sodium channels."""

    def __init__(self) -> None:
        self.current = slider("Current (µA/cm²)", 0, 20, 10, 0.1)
        self.blocked = slider("Sodium blocked (%)", 0, 100, 0, 5)
        super().__init__(self.current, self.blocked)

    def draw(self) -> Picture:
        sodium = HodgkinHuxley.g_sodium * (1 - self.blocked.value / 100)
        recording = HodgkinHuxley(sodium).run(self.current.value, duration=35, dt=0.025)
        time, gates = recording.time, recording.gates.items()
        # The screen has no room for every sample, and the gates are clearer close up.
        trace = voltage_chart(replace(recording, time=time[::4], voltage=recording.voltage[::4]))
        early = slice(0, 401, 2)
        close_up = replace(recording, time=time[early], gates={g: v[early] for g, v in gates})
        closer = gates_chart(close_up)
        trace.title, trace.ylim, trace.width = "Inside the axon", (-85, 50), 1.2
        closer.title = "Its gates, in the first 10 ms"
        caption = (
            f"Spikes in 35 ms: {len(recording.spike_times)}. "
            f"The highest voltage is {number(round(recording.voltage.max()))} mV."
        )
        alt = "The voltage of an axon over time, and the opening and closing of its three gates."
        return Picture([trace, closer], alt, caption)
