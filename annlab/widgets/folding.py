"""The panel for lesson 05: two hidden units reshape the plane until one line is enough."""

from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.plots.chart import GREEN, GREY, PINK, RED, Chart, Picture, span, tint
from annlab.plots.data import draw_boundary, draw_classes, grid_points
from annlab.widgets.activations import ActivationMenu
from annlab.widgets.controls import slider
from annlab.widgets.panel import Panel


def graph_paper() -> Array:
    """Points along the lines of a grid, with a gap after each line."""
    along = np.append(np.linspace(-2, 2, 33), np.nan)
    lines = np.stack(
        np.broadcast_arrays(along, np.linspace(-2, 2, 9)[:, None] + 0 * along), axis=-1
    )
    return np.vstack([lines, lines[..., ::-1]]).reshape(-1, 2)


def best_line(h: Array, y: Array) -> tuple[Array, float]:
    """Try every direction and every cut. Of those that get most right, take the widest gap."""
    angles = np.radians(np.arange(0, 360, 3))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    sums = directions @ h.T
    order = sums.argsort(axis=1)
    sums = np.take_along_axis(sums, order, axis=1)
    gains, gaps = np.cumsum(1 - 2 * y[order], axis=1)[:, :-1], np.diff(sums, axis=1)
    merit = np.where(gaps > 1e-9, gains + gaps / (1 + gaps), -np.inf)
    i, cut = np.unravel_index(merit.argmax(), merit.shape)
    return directions[i], -float(sums[i, cut] + sums[i, cut + 1]) / 2


class Folding(Panel):
    """Turn and shift two hidden units, and see the plane as the output neuron sees it."""

    def __init__(self, activation: Any = None) -> None:
        corners = np.repeat([[1, 1], [-1, -1], [1, -1], [-1, 1]], 15, axis=0)
        self.x = corners + np.random.default_rng(1).normal(0, 0.18, corners.shape)
        self.y = np.repeat([1, 0], 30)
        self.paper = graph_paper()
        self.angles = [slider(f"Unit {i} angle", 0, 360, a, 5) for i, a in [(1, 0), (2, 90)]]
        self.biases = [slider(f"Unit {i} bias", -2, 2, 0, 0.1) for i in (1, 2)]
        self.activation = ActivationMenu("ReLU", activation)
        self.fold = slider("Fold", 0, 1, 1, 0.05)
        super().__init__(*self.angles, *self.biases, self.fold, self.activation.control)

    def draw(self) -> Picture:
        angles = np.radians([control.value for control in self.angles])
        weight = np.array([np.cos(angles), np.sin(angles)])
        bias, layer = np.array([control.value for control in self.biases]), self.activation.new()

        def hidden(x: Array) -> Array:
            sums = x @ weight + bias
            bent = layer.forward(np.nan_to_num(sums))
            mixed: Array = self.fold.value * bent + (1 - self.fold.value) * sums
            return mixed

        h = hidden(self.x)
        w, b = best_line(h, self.y)
        right = np.sum((h @ w + b >= 0) == self.y)

        before = Chart("The inputs", "x₁", "x₂", (-2, 2), (-2, 2), equal=True)
        fires = hidden(grid_points(before, 100)) @ w + b >= 0
        before.image(tint(0.14 * fires.reshape(100, 100), RED), (-2, 2), (-2, 2), smooth=True)
        for i, (facing, shift, colour) in enumerate(
            zip(weight.T, bias, (GREEN, PINK), strict=True)
        ):
            crease = -shift * facing + np.outer([-4, 4], [-facing[1], facing[0]])
            arrow = np.outer([-shift, 0.5 - shift], facing)
            # The second is dashed, so that the first shows through when they coincide.
            before.line(crease[:, 0], crease[:, 1], colour, dashed=i == 1, label=f"unit {i + 1}")
            before.line(arrow[:, 0], arrow[:, 1], colour, arrow=True)
        draw_classes(before, self.x, self.y, ["class 0", "class 1"], 6)

        paper = hidden(self.paper)
        limits = span(paper)
        after = Chart("What the output neuron sees", "unit 1", "unit 2", limits, limits, equal=True)
        after.grid = False
        draw_boundary(after, w, b)
        after.line(paper[:, 0], paper[:, 1], GREY, 0.7, label="the input plane's grid")
        draw_classes(after, h, self.y, ["", ""], 6)
        caption = f"The output neuron's best line gets {right} of the {len(h)} points right."
        alt = "Four clusters in an XOR pattern, before and after a hidden layer of two units."
        return Picture([before, after], alt, caption, height=360)
