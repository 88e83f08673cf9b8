"""Pictures of biological neurons: their parts, and their voltage."""

import numpy as np

from annlab.arrays import Array
from annlab.neurons import IntegrateAndFire, Recording
from annlab.plots.chart import BLUE, GREEN, GREY, INK, PAPER, PINK, RED, Chart, Picture
from annlab.plots.figure import Figure, to_figure


def voltage_chart(recording: Recording) -> Chart:
    time = recording.time
    chart = Chart("", "time (ms)", "voltage (mV)", xlim=(time[0], time[-1]), width=1.5)
    chart.line(time, recording.voltage, BLUE, label="voltage")
    return chart


def draw_threshold(chart: Chart, threshold: float, spike_times: Array) -> None:
    """An integrate-and-fire cell makes no spikes of its own, so they are drawn in as marks."""
    chart.line(chart.limits()[0], threshold, GREY, width=1.5, dashed=True, label="threshold")
    chart.sticks(spike_times, threshold, threshold + 10, colour=RED, label="spike")


def gates_chart(recording: Recording) -> Chart:
    time = recording.time
    chart = Chart("", "time (ms)", "fraction of gates open", (time[0], time[-1]), (-0.03, 1.03))
    for gate, job, colour in ("m", "sodium", RED), ("h", "sodium", PINK), ("n", "potassium", GREEN):
        values = recording.gates[gate]
        chart.line(time, values, colour, dashed=gate == "h", label=f"{gate}: {job}")
    return chart


def recording(
    recording: Recording, cell: IntegrateAndFire | None = None, *, alt: str = ""
) -> Figure:
    """The voltage over time. Give the `cell` too, to see its threshold and spikes."""
    charts = [voltage_chart(recording)]
    if cell:
        draw_threshold(charts[0], cell.v_threshold, recording.spike_times)
    if recording.gates:
        charts.append(gates_chart(recording))
    alt = alt or f"Voltage against time, with {len(recording.spike_times)} spikes."
    return to_figure(Picture(charts, alt))


def draw_branch(chart: Chart, start: complex, reach: complex, forks: int, colour: str) -> None:
    """A twig that forks in two, again and again. Points on the plane are complex numbers here."""
    end = start + reach
    chart.line([start.real, end.real], [start.imag, end.imag], colour, width=1.2 + 1.2 * forks)
    if forks:
        for turn in np.exp(0.5j), np.exp(-0.42j):
            draw_branch(chart, end, 0.68 * reach * turn, forks - 1, colour)
    elif colour == RED:
        chart.dots(end.real, end.imag, RED, size=9)


def anatomy() -> Figure:
    """A sketch of a neuron, with its parts named."""
    chart = Chart(xlim=(-3.6, 9.4), ylim=(-2.9, 2.9), equal=True, bare=True, width=2)
    for angle in 1.9, 2.7, 3.55, 4.35:
        draw_branch(chart, 0.4 * np.exp(1j * angle), np.exp(1j * angle), 2, BLUE)
    along = np.linspace(0.4, 6, 60)
    chart.line(along, 0.15 * np.sin((along - 0.4) * 2 * np.pi / 5.6), RED, width=4.5)
    for angle in 0.6, -0.6:
        draw_branch(chart, 6, np.exp(1j * angle), 1, RED)
    chart.dots(0, 0, BLUE, size=62)
    chart.dots(0, 0, PAPER, size=18)
    for side in 1, -1:
        chart.line([7.1, 7.75, 9.1], side * np.array([1.55, 0.8, 0.95]), GREY, width=4)
        chart.line([7.55, 7.75], side * np.array([0.3, 0.8]), GREY, width=4)
    chart.line([2, 4.4], [0.75, 0.75], INK, width=1.2, arrow=True)
    for x, y, name, job in [
        (-2.6, 2.65, "dendrites", "collect inputs"),
        (1.2, -1.0, "soma", "adds them up"),
        (3.2, 1.6, "axon", "carries the spike"),
        (7.6, 2.65, "synapses", "pass it on"),
        (8.2, -1.5, "", "dendrites of other cells"),
    ]:
        chart.text(x, y, name, size=15)
        chart.text(x, y - 0.42, job, size=12)
    alt = (
        "A neuron. Branching dendrites lead into a round soma. One long axon leaves it and "
        "branches at its far end, where synapses meet the next cells."
    )
    return to_figure(Picture([chart], alt, height=320))
