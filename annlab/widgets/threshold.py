"""The panel for lesson 02: one neuron as a graph, an equation, a matrix and a boundary."""

import numpy as np

from annlab.arrays import Array
from annlab.datasets.toys import GATES, logic_gate
from annlab.neurons import Neuron
from annlab.plots.chart import INK, PAPER, Chart, Picture, number, sign_colour
from annlab.plots.data import draw_boundary, draw_classes
from annlab.plots.networks import graph
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer


def draw_matrix(chart: Chart, x: float, y: float, values: Array, coloured: bool) -> None:
    """A small matrix between square brackets, centred on (x, y)."""
    rows, columns = values.shape
    for (row, column), value in np.ndenumerate(values):
        left, middle = x + 1.5 * (column - columns / 2), y - (row - (rows - 1) / 2)
        if coloured:
            across, up = np.array([0.1, 1.4, 1.4, 0.1]), np.array([-0.42, -0.42, 0.42, 0.42])
            chart.area(left + across, middle + up, sign_colour(value), 0.1 + abs(value) / 8)
        chart.text(left + 0.75, middle, number(value))
    for side in -1, 1:
        edge = x + side * (0.75 * columns + np.array([-0.15, 0.05, 0.05, -0.15]))
        chart.line(edge, y + (rows / 2 + 0.05) * np.array([1, 1, -1, -1]), INK, 1.2)


class NeuronViews(Panel):
    """Move a weight or the input, and watch four views of the same neuron change together."""

    def __init__(self) -> None:
        self.w1 = slider("Weight w₁", -3, 3, 1, 0.25)
        self.w2 = slider("Weight w₂", -3, 3, 1, 0.25)
        self.b = slider("Bias b", -3, 3, -0.5, 0.25)
        self.gate = menu("Aim for", GATES)
        super().__init__(self.w1, self.w2, self.b, self.gate)

    def restart(self) -> None:
        self.x = np.array([1.2, 0.5])

    def point(self, pointer: Pointer) -> None:
        self.x = np.round([pointer.x, pointer.y], 1)

    def draw(self) -> Picture:
        neuron = Neuron([self.w1.value, self.w2.value], self.b.value)
        w, b = neuron.weight, float(neuron.bias)
        z = round(float(neuron.weighted_sum(self.x)), 9)
        output = int(z >= 0)

        wires = graph(np.append(w, b)[:, None], ["x₁", "x₂", "1"], [f"y={output}"], scale=3)
        wires.title, wires.width = "Graph", 0.8

        sums = Chart("Equation", xlim=(0, 10), ylim=(0, 10), bare=True, width=1.1)
        terms = [f"({number(v)})" if v < 0 else number(v) for v in (*self.x, *w, b)]
        sums.text(5, 9.3, "z = x₁ w₁ + x₂ w₂ + b")
        sums.text(5, 8.3, "= {0} × {2} + {1} × {3} + {4}".format(*terms), size=12)
        sums.text(5, 7.3, f"= {number(z, 4)}, so the output is {output}")
        sums.text(5, 5.2, "Matrix: z = x @ w + b")
        draw_matrix(sums, 1.7, 3.2, self.x[None], coloured=False)
        draw_matrix(sums, 5.5, 3.2, w[:, None], coloured=True)
        draw_matrix(sums, 8.7, 3.2, np.array([[b]]), coloured=True)
        sums.text(4, 3.2, "@")
        sums.text(7.1, 3.2, "+")

        inputs, targets = logic_gate(self.gate.value)
        wrong = inputs[neuron(inputs) != targets]
        plane = Chart("Boundary", "x₁", "x₂", (-1, 2), (-1, 2), equal=True, width=1.2)
        plane.pointer = "Click or drag to move the input."
        draw_boundary(plane, w, b)
        draw_classes(plane, inputs, targets, ["target 0", "target 1"], size=11)
        plane.dots(wrong[:, 0], wrong[:, 1], INK, 24, fill=None)
        plane.dots(self.x[0], self.x[1], INK, 9, "diamond", PAPER, label="input")

        caption = (
            f"The neuron fires in the shaded region. It gets {4 - len(wrong)} of the 4 cases of "
            f"{self.gate.value} right{'; the others are ringed' if len(wrong) else ''}."
        )
        alt = "One neuron as a graph, as an equation, as matrices, and as a line across a plane."
        return Picture([wires, sums, plane], alt, caption)
