"""Pictures of data: curves, points in classes, decision boundaries and small arrays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_table, one_per_sample
from annlab.datasets import Dataset
from annlab.nn import Sequential, Sigmoid, Softmax, Step, softmax
from annlab.nn.speed import row_maxima
from annlab.plots.chart import (
    GREY,
    INK,
    MARKERS,
    PALETTE,
    RED,
    Chart,
    Picture,
    number,
    sign_colour,
    span,
)
from annlab.plots.figure import Figure, to_figure


class Linear(Protocol):
    """Anything with weights and a bias, such as a `Neuron` or a trained `Perceptron`."""

    @property
    def weight(self) -> ArrayLike: ...
    @property
    def bias(self) -> ArrayLike: ...


Model = Linear | Sequential


def curves(
    x: ArrayLike,
    lines: Mapping[str, ArrayLike] | None = None,
    dots: Mapping[str, ArrayLike] | None = None,
    *,
    samples: tuple[ArrayLike, ArrayLike] | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    log: bool = False,
    wide: bool = False,
    alt: str = "",
) -> Figure:
    """Each named series against `x`, as a line or as dots. `log` spaces heights by factors.

    `samples` are points to compare them with, as (x, y), which need not lie at the same `x`.
    """
    chart = Chart(xlabel=xlabel, ylabel=ylabel, width=2.2 if wide else 1.4, ylog=log)
    colours = cycle(PALETTE)
    for draw, series in (chart.dots, dots or {}), (chart.line, lines or {}):
        for name, y in series.items():
            if np.shape(y) != np.shape(x) or np.ndim(x) != 1:
                raise ValueError(
                    f"x and {name!r} must be flat and of one length, but have shapes "
                    f"{np.shape(x)} and {np.shape(y)}"
                )
            draw(x, y, next(colours), label=name)
    if samples is not None:
        shapes = [np.shape(part) for part in samples]
        if len(shapes) != 2 or shapes[0] != shapes[1] or len(shapes[0]) != 1:
            raise ValueError(f"samples must be (x, y), flat and of one length, not shapes {shapes}")
        chart.dots(*samples, INK, 8 if shapes[0][0] < 9 else 3)
    return to_figure(Picture([chart], alt or f"A plot of {ylabel} against {xlabel}."))


def draw_classes(
    chart: Chart, x: Array, y: Array, names: Sequence[str], size: float = 7, rings: bool = False
) -> None:
    """Points whose labels `y` are positions in `names`. Each class has a colour and a shape."""
    for label, (name, colour, marker) in enumerate(zip(names, cycle(PALETTE), cycle(MARKERS))):
        x1, x2 = x[y == label].T
        chart.dots(x1, x2, colour, size, marker, None if rings else "", "" if rings else name)


def half_plane(chart: Chart, weight: Array, bias: float) -> tuple[Array, Array]:
    """The corners of the part of the chart where the neuron fires, and the ends of its edge."""
    (left, right), (bottom, top) = chart.limits()
    box = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    sums = box @ weight + bias
    corners, ends = [], []
    for i in range(-1, 3):
        if sums[i] >= 0:
            corners.append(box[i])
        if (sums[i] >= 0) != (sums[i + 1] >= 0):
            ends.append(box[i] + (box[i + 1] - box[i]) * sums[i] / (sums[i] - sums[i + 1]))
            corners.append(ends[-1])
    return np.reshape(corners, (-1, 2)), np.reshape(ends, (-1, 2))


def draw_boundary(chart: Chart, weight: Array, bias: float) -> None:
    """Shade the side where the neuron fires, and draw the line where its sum is 0."""
    corners, ends = half_plane(chart, weight, bias)
    chart.area(corners[:, 0], corners[:, 1], RED, opacity=0.14)
    chart.line(ends[:, 0], ends[:, 1], INK)


def plane(x: Array, names: Sequence[str]) -> Chart:
    if x.shape[1] != 2:
        raise ValueError(f"a plane has room for two features, but x has {x.shape[1]}")
    margin = 0.4 if len(x) <= 4 else 0.08
    xlim, ylim = span(x[:, 0], margin), span(x[:, 1], margin)
    xlabel, ylabel = names or ("x₁", "x₂")
    return Chart("", xlabel, ylabel, xlim, ylim)


def grid_points(chart: Chart, side: int) -> Array:
    """The centres of side × side pixels that cover the chart, row by row from the top."""
    (left, right), (bottom, top) = chart.limits()
    steps = (np.arange(side) + 0.5) / side
    x1, x2 = np.meshgrid(left + (right - left) * steps, top - (top - bottom) * steps)
    return np.column_stack([x1.ravel(), x2.ravel()]).astype(np.float32)


def class_map(p: Array) -> Array:
    """Pixels in the colour of the likeliest class, paler where the probabilities `p` are close."""
    side, chance = math.isqrt(len(p)), 1 / p.shape[1]
    colours = np.array([[*bytes.fromhex(colour[1:]), 0] for colour in PALETTE], dtype=np.uint8)
    pixels: Array = colours[p.argmax(axis=1) % len(colours)]
    pixels[:, 3] = 25 + 75 * np.nan_to_num((row_maxima(p)[:, 0] - chance) / (1 - chance))
    return pixels.reshape(side, side, 4)


def draw_model(chart: Chart, model: Model) -> None:
    if isinstance(model, Sequential):
        outputs = model(grid_points(chart, 150))
        squashed = isinstance(model[-1], Sigmoid | Step | Softmax)
        if outputs.shape[1] == 1:
            outputs = np.hstack([squashed * (1 - outputs), outputs])
        chart.image(class_map(outputs if squashed else softmax(outputs)), *chart.limits(), True)
        return
    weight = as_numbers(model.weight, "weight")
    if weight.shape != (2,):
        raise ValueError(f"a boundary needs a neuron with two weights, not shape {weight.shape}")
    draw_boundary(chart, weight, float(np.asarray(model.bias)))


def dataset(data: Dataset, model: Model | None = None, *, alt: str = "") -> Figure:
    """Two features of a data set: training samples solid, test samples hollow, and a boundary."""
    chart = plane(np.vstack([data.x_train, data.x_test]), data.feature_names)
    chart.width = 1.3
    if model is not None:
        draw_model(chart, model)
    draw_classes(chart, data.x_train, data.y_train, data.class_names, size=6)
    if len(data.x_test):
        draw_classes(chart, data.x_test, data.y_test, data.class_names, size=7, rings=True)
        chart.dots([], [], GREY, fill=None, label="hollow: test set")
    alt = alt or f"{data.name}: {chart.ylabel} against {chart.xlabel}, marked by class."
    return to_figure(Picture([chart], alt, height=340))


def labelled(
    x: ArrayLike, y: ArrayLike, names: Sequence[str], model: Model | None, kind: str = "class"
) -> Chart:
    x = as_table(x)
    classes, labels = np.unique(one_per_sample(y, len(x)), return_inverse=True)
    chart = plane(x, names)
    if model is not None:
        draw_model(chart, model)
    draw_classes(chart, x, labels, [f"{kind} {c}" for c in classes], 12 if len(x) < 9 else 5)
    return chart


def points(
    x: ArrayLike, y: ArrayLike, names: Sequence[str] = (), *, kind: str = "class", alt: str = ""
) -> Figure:
    """Points on a plane, marked by their labels `y`, each a `kind`. `names` are for the axes."""
    chart = labelled(x, y, names, None, kind)
    chart.width = 1.6
    return to_figure(Picture([chart], alt or "Points on a plane, marked by class.", height=330))


def boundary(
    models: Model | Mapping[str, Model],
    x: ArrayLike,
    y: ArrayLike,
    names: Sequence[str] = (),
    *,
    alt: str = "",
) -> Figure:
    """Labelled points, shaded by what a neuron or a network says. A dict of them makes a row."""
    named = models.items() if isinstance(models, Mapping) else [("", models)]
    charts = [replace(labelled(x, y, names, model), title=title) for title, model in named]
    alt = alt or "Labelled points, on a plane that is shaded by the class that a model predicts."
    return to_figure(Picture(charts, alt))


def draw_cell(chart: Chart, row: float, column: float, colour: str, opacity: float) -> None:
    """A square of a table whose top left corner is at (0, 0)."""
    x, y = column + np.array([0.04, 0.96, 0.96, 0.04]), -row - np.array([0.04, 0.04, 0.96, 0.96])
    chart.area(x, y, colour, opacity)


def tables(arrays: Mapping[str, ArrayLike], *, alt: str = "") -> Figure:
    """Small arrays as grids of squares: orange for positive and blue for negative."""
    grids = {title: np.atleast_2d(as_numbers(values, title)) for title, values in arrays.items()}
    if any(grid.ndim > 2 or grid.size > 400 for grid in grids.values()):
        raise ValueError("each array must be flat or a table, with at most 400 numbers")
    rows, columns = (max(grid.shape[axis] for grid in grids.values()) for axis in (0, 1))
    charts = []
    for title, grid in grids.items():
        spare = (columns - grid.shape[1]) / 2  # so that the squares are all of one size
        xlim = -spare, columns - spare
        charts.append(Chart(title, xlim=xlim, ylim=(-rows, 0), equal=True, bare=True, width=0.6))
        for (row, column), value in np.ndenumerate(grid):
            opacity = 0.1 + 0.5 * abs(value) / (np.abs(grid).max() or 1)
            draw_cell(charts[-1], row, column, sign_colour(value), opacity)
            charts[-1].text(column + 0.5, -row - 0.5, number(value))
    height = int(np.clip(30 + 26 * rows, 170, 400))
    return to_figure(Picture(charts, alt or f"Grids showing {', '.join(arrays)}.", height=height))
