"""Panels for lesson 00: broadcasting and slopes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.plots.chart import BLUE, GREEN, GREY, INK, RED, Chart, Picture, number, span
from annlab.plots.data import draw_cell
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

SHAPES = {str(shape): shape for shape in [(), (3,), (4,), (3, 1), (1, 4), (3, 4), (4, 3)]}


def grid(title: str, values: Array, shape: tuple[int, ...], colour: str) -> Chart:
    """`values` stretched to `shape`. The copies that broadcasting adds are paler."""
    chart = Chart(title, xlim=(0, 4), ylim=(-4, 0), equal=True, bare=True, width=0.7)
    rows, columns = np.atleast_2d(values).shape
    for (row, column), value in np.ndenumerate(np.atleast_2d(np.broadcast_to(values, shape))):
        own = row < rows and column < columns
        draw_cell(chart, row, column, colour, 0.45 if own else 0.1)
        chart.text(column + 0.5, -row - 0.5, str(value), INK if own else GREY)
    return chart


class Broadcasting(Panel):
    """Choose two shapes, and see how NumPy stretches them to add them."""

    def __init__(self) -> None:
        self.a = menu("Shape of a", SHAPES, "(3, 4)")
        self.b = menu("Shape of b", SHAPES, "(4,)")
        super().__init__(self.a, self.b)

    def draw(self) -> Picture:
        a, b = (
            unit * np.arange(1, np.prod(shape) + 1, dtype=int).reshape(shape)
            for unit, shape in [(1, SHAPES[self.a.value]), (100, SHAPES[self.b.value])]
        )
        clashes = [
            (m, n)
            for m, n in zip(a.shape[::-1], b.shape[::-1], strict=False)
            if m != n and 1 not in (m, n)
        ]
        if clashes:
            shapes = a.shape, b.shape
            result = Chart("a + b", xlim=(0, 1), ylim=(0, 1), bare=True, width=0.7)
            result.text(0.5, 0.6, "ValueError", size=15)
            caption = "Lined up from the right, {} meets {}, and neither is 1.".format(*clashes[0])
        else:
            total = np.asarray(a + b)
            shapes = total.shape, total.shape
            result = grid(f"a + b: {total.shape}", total, total.shape, GREEN)
            caption = f"{a.shape} and {b.shape} make {total.shape}. Pale squares are copies."
        charts = [
            grid(f"a: {a.shape}", a, shapes[0], BLUE),
            grid(f"b: {b.shape}", b, shapes[1], RED),
            result,
        ]
        return Picture(charts, "Two arrays as grids of numbers, and their sum.", caption, 200)


CURVES: dict[str, Callable[[Any], Any]] = {
    "x²": lambda x: x**2,
    "x³ − 3x": lambda x: x**3 - 3 * x,
    "2x + 1": lambda x: 2 * x + 1,
    "a step at 0": lambda x: 1.0 * (x >= 0),
}


class Slopes(Panel):
    """Move along a curve, nudge x, and see the rise over the run."""

    def __init__(self) -> None:
        self.curve = menu("Curve", CURVES)
        self.x = slider("x", -2, 2, 0.5, 0.05)
        self.nudge = slider("Nudge", 0.01, 1, 1, 0.01)
        super().__init__(self.curve, self.x, self.nudge)

    def point(self, pointer: Pointer) -> None:
        self.x.snap(pointer.x)

    def draw(self) -> Picture:
        f, x, run = CURVES[self.curve.value], self.x.value, self.nudge.value
        rise = f(x + run) - f(x)
        slope = rise / run
        xs = np.linspace(-2.2, 3.1, 266)

        curve = Chart("The curve", "x", "y", (-2.2, 3.1), span(f(xs), 0.1))
        curve.line(xs, f(xs), BLUE, label=self.curve.value)
        curve.line(xs[[0, -1]], f(x) + slope * (xs[[0, -1]] - x), RED, 1.5, label="estimate")
        curve.line([x, x + run, x + run], [f(x), f(x), f(x + run)], INK, 1.5, dashed=True)
        curve.dots([x, x + run], [f(x), f(x + run)], RED, 9)

        exact = (f(xs + 1e-6) - f(xs - 1e-6)) / 2e-6
        exact[np.abs(exact) > 1e4] = np.nan  # a jump has no slope
        slopes = Chart("Its slope", "x", "slope", (-2.2, 3.1), span([*exact, slope, -1, 1], 0.1))
        slopes.line(xs, exact, BLUE, label="true slope")
        slopes.dots(x, slope, RED, 9, label="estimate")

        curve.pointer = slopes.pointer = "Click or drag to move x."
        caption = (
            f"From x = {number(x)}, a run of {number(run)} gives a rise of {number(rise, 4)}. "
            f"Rise ÷ run = {number(slope, 4)}."
        )
        alt = "A curve with a line through two nearby points, and that line's slope."
        return Picture([curve, slopes], alt, caption)
