"""The playground's four charts."""

import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.plots.chart import BLUE, GREY, INK, PALETTE, RED, Chart, signed_tint, span, tint
from annlab.plots.data import class_map, draw_classes, grid_points
from annlab.plots.networks import draw_edges
from annlab.widgets.playground.experiment import Experiment

LIMITS = (-2.6, 2.6)
TILE, GAP = 20, 4  # a neuron's small map and the space below it, in pixels of the map
PITCH = 1 + GAP / TILE
SMALL, LARGE = (grid_points(Chart(xlim=LIMITS, ylim=LIMITS), side) for side in (TILE, 72))

Neuron = tuple[int, int]  # its column and its row


def columns(experiment: Experiment, points: Array) -> list[Array]:
    """What the input features and every layer's neurons give at these points."""
    values = [experiment.inputs(points)]
    for layer in experiment.net:
        values.append(layer.forward(values[-1]))
    outputs = values[-1] if experiment.problem.regression else nn.softmax(values[-1])
    return [*values[:-1:2], outputs]


def scaled(values: Array) -> Array:
    """Each neuron's values, shrunk if need be to lie between -1 and 1."""
    shrunk: Array = values / np.maximum(np.abs(values).max(axis=0), 1)
    return shrunk


def sizes(experiment: Experiment) -> list[int]:
    return [experiment.dense[0].inputs, *(layer.outputs for layer in experiment.dense)]


def rows(experiment: Experiment) -> int:
    """How many tiles the diagram has room for, from top to bottom. Fewer make each one larger."""
    return max(5, *sizes(experiment), len(experiment.dense) + 1)


def lefts(experiment: Experiment) -> Array:
    return np.linspace(0, 1.65 * rows(experiment) - 1, len(experiment.dense) + 1)


def neuron_at(experiment: Experiment, x: float, y: float) -> Neuron | None:
    for column, (left, size) in enumerate(zip(lefts(experiment), sizes(experiment), strict=True)):
        if left <= x <= left + 1 and 0 <= -y < PITCH * size:
            return column, int(-y / PITCH)
    return None


def network(experiment: Experiment, chosen: Neuron | None) -> Chart:
    maps, xs, tall = columns(experiment, SMALL), lefts(experiment), rows(experiment)
    limits = (-0.22 * tall, xs[-1] + 1.2), (-tall * PITCH, 0.09 * tall)
    chart = Chart("The network", "", "", *limits, equal=True, bare=True, width=1.7)
    chart.pointer = "Click a neuron to see its map enlarged, and elsewhere to go back."
    middles = [-0.5 - PITCH * np.arange(values.shape[1]) for values in maps]
    for i, layer in enumerate(experiment.dense):
        draw_edges(chart, (xs[i] + 1, xs[i + 1]), middles[i], middles[i + 1], layer.weight, 2.5)
    for i, (left, values) in enumerate(zip(xs, maps, strict=True)):
        count = values.shape[1]
        strip = np.zeros((count, TILE + GAP, TILE))
        strip[:, :TILE] = scaled(values).T.reshape(count, TILE, TILE)
        pixels = signed_tint(strip.reshape(-1, TILE), 0.9)
        if i == len(xs) - 1 and count > 1:  # probabilities, each in its class's colour
            pixels = np.vstack([tint(0.9 * p, c) for p, c in zip(strip, PALETTE, strict=False)])
        chart.image(pixels, (left, left + 1), (-PITCH * count, 0), smooth=True)
        outline(chart, left, middles[i], GREY, 1)
        name = "inputs" if i == 0 else "outputs" if i == len(xs) - 1 else f"layer {i}"
        chart.text(left + 0.5, 0.045 * tall, name, size=11)
    for name, y in zip(experiment.features, middles[0], strict=True):
        chart.text(-0.15, y, name, size=12, align="right")
    if chosen:
        outline(chart, xs[chosen[0]], middles[chosen[0]][[chosen[1]]], INK, 3)
    return chart


def outline(chart: Chart, left: float, middles: Array, colour: str, width: float) -> None:
    across, up = np.array([[0, 1, 1, 0, 0, np.nan], [-0.5, -0.5, 0.5, 0.5, -0.5, np.nan]])
    chart.line(np.tile(left + across, len(middles)), (middles[:, None] + up).ravel(), colour, width)


def plane(experiment: Experiment, chosen: Neuron | None, show_test: bool, sharp: bool) -> Chart:
    title = "Its output" if chosen is None else f"Neuron {chosen[1] + 1} of column {chosen[0] + 1}"
    chart = Chart(title, "x₁", "x₂", LIMITS, LIMITS, equal=True, width=1.3, grid=False)
    chart.pointer = "Click or drag to add points."
    maps, regression = columns(experiment, LARGE), experiment.problem.regression
    if chosen or regression:
        column, row = chosen or (-1, 0)
        heights = scaled(maps[column])[:, row].reshape(72, 72)
        pixels = signed_tint(np.sign(heights) if sharp else heights, 0.45)
    else:
        p = maps[-1]
        pixels = class_map(np.eye(p.shape[1])[p.argmax(axis=1)] if sharp else p)
    chart.image(pixels, LIMITS, LIMITS, smooth=True)
    data = experiment.data
    for x, y, rings in [(data.x_train, data.y_train, False), (data.x_test, data.y_test, True)][
        : 1 + show_test
    ]:
        if not regression:
            draw_classes(chart, x, y, list(map(str, range(maps[-1].shape[1]))), 5, rings)
            continue
        levels = np.clip(np.ceil(4 * np.abs(y)), 1, 4)  # the further from 0, the larger the mark
        for level in range(1, 5):
            here = levels == level
            names = ["below 0", "above 0"] if level == 4 else ["", ""]
            draw_classes(chart, x[here], y[here] > 0, names, 1.7 * level, rings)
    return chart


def losses(experiment: Experiment) -> Chart:
    epochs, training, test = np.array(experiment.log).T
    chart = Chart("", "epoch", "loss", (0, max(20, epochs[-1])), width=1.7, ylog=True, height=170)
    chart.line(epochs, training, BLUE, label="training")
    chart.line(epochs, test, RED, label="test")
    for values, colour in (training, BLUE), (test, RED):
        chart.dots(epochs[-1], values[-1], colour, 4)
    chart.ylim = span(np.log10(np.clip([*training, *test, 0.1, 1], 1e-5, 1e3)))
    return chart


def gradients(experiment: Experiment) -> Chart:
    heights = np.nan_to_num(experiment.gradient_sizes())
    chart = Chart("", "layer", "gradient size", (0.4, len(heights) + 0.6), (-6, 1), width=1.3)
    chart.ylog, chart.height = True, 170
    chart.xticks = [
        (i, str(i) if i < len(heights) else "output") for i in range(1, len(heights) + 1)
    ]
    chart.yticks = [(-6, "1e−6"), (-4, "1e−4"), (-2, "0.01"), (0, "1")]
    chart.bars(np.arange(1, len(heights) + 1), heights, BLUE, base=1e-30)
    return chart
