"""Neurons drawn as a graph: a circle for each, and a line for each weight."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn import Dense, Sequential, Value
from annlab.nn.layer import parameter_slots, walk
from annlab.nn.sequential import describe
from annlab.plots.chart import BLUE, GREY, INK, PAPER, Chart, Picture, number, sign_colour
from annlab.plots.figure import Figure, to_figure

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{i + 1}".translate(SUBSCRIPTS) for i in range(count)]


def heights(count: int) -> Array:
    """Where the circles of one column go, from the top down, between 1 and -1."""
    return np.linspace(1, -1, 2 * count + 1)[1::2]


def graph(weight: Array, inputs: Sequence[str], outputs: Sequence[str], scale: float) -> Chart:
    """A line for each weight that isn't NaN. One as large as `scale` gets the thickest."""
    chart = Chart(xlim=(-0.2, 1.2), ylim=(-1, 1), bare=True)
    left, right = heights(len(inputs)), heights(len(outputs))
    edges = [(left[i], right[j], w) for (i, j), w in np.ndenumerate(weight) if not np.isnan(w)]
    for start, end, w in edges:
        chart.line([0, 1], [start, end], sign_colour(w), width=1 + 4 * abs(w) / (scale or 1))
    along = 0.45 if len(outputs) == 1 else 0.24  # clear of where the lines cross
    for start, end, w in edges if len(edges) <= 12 else []:
        chart.text(along, float(start + along * (end - start)), number(w), boxed=True)
    for x, column, names in (0, left, inputs), (1, right, outputs):
        chart.dots(x, column, INK, size=min(40, 220 / len(names)), fill=PAPER)
        for y, name in zip(column, names, strict=True):
            chart.text(x, y, name, size=14)
    return chart


def columns_of(net: Sequential) -> tuple[list[Array], list[str]]:
    """The weights between columns of neurons, and for each column what else happens there."""
    weights, notes = [], [""]
    for layer in walk(net):
        if isinstance(layer, Dense):
            weights.append(layer.weight)
            notes.append("")
        elif not isinstance(layer, Sequential):
            notes[-1] += f"{type(layer).__name__} "
    return weights, notes


def draw_edges(
    chart: Chart, xs: tuple[float, float], left: Array, right: Array, weight: Array, scale: float
) -> None:
    """From one column to the next. Lines of like weight go together, which is quick to draw."""
    levels = np.rint(5 * np.clip(np.nan_to_num(weight) / scale, -1, 1))
    for level in np.unique(levels[levels != 0]).tolist():
        i, j = np.nonzero(levels == level)
        ys = np.column_stack([left[i], right[j], np.full(len(i), np.nan)]).ravel()
        chart.line(np.tile([*xs, np.nan], len(i)), ys, sign_colour(level), 0.5 * abs(level))


def draw_labelled_edges(
    chart: Chart, x: int, left: Array, right: Array, weight: Array, scale: float
) -> None:
    """From column `x` to the next: a line for every weight, even one of 0, with its value."""
    for (i, j), w in np.ndenumerate(weight):
        chart.line([x, x + 1], [left[i], right[j]], sign_colour(w), 1 + 2.5 * abs(w) / scale)
    # The labels go where the lines are furthest apart.
    along = 0.5 if min(weight.shape) == 1 else 0.8 if len(right) > len(left) else 0.25
    for (i, j), w in np.ndenumerate(weight):
        y = float(left[i] + along * (right[j] - left[i]))
        chart.text(x + along, y, number(w, 2), size=11, boxed=True)


def diagram(net: Sequential) -> Chart:
    """A column of circles for each Dense layer. A wide one shows its first eight neurons."""
    weights, notes = columns_of(net)
    if not weights or any(hasattr(one, "weight") and np.ndim(one.weight) > 2 for one in walk(net)):
        return blocks(net)
    sizes = [len(weights[0]), *(weight.shape[1] for weight in weights)]
    chart = Chart(xlim=(-0.4, len(weights) + 0.4), ylim=(-1.45, 1), bare=True)
    chart.width = min(2.2, 0.45 * len(sizes))
    ys = [heights(min(size, 8)) for size in sizes]
    largest = max(np.abs(weight).max() for weight in weights) or 1
    for x, weight in enumerate(weights):
        if weight.size <= 8:
            draw_labelled_edges(chart, x, ys[x], ys[x + 1], weight, largest)
        else:
            shown = weight[:8, :8]
            draw_edges(chart, (x, x + 1), ys[x], ys[x + 1], shown, np.abs(shown).max() or 1)
    for x, (size, note) in enumerate(zip(sizes, notes, strict=True)):
        chart.dots(x, ys[x], INK, size=17, fill=PAPER)
        role = "in" if x == 0 else "out" if x == len(weights) else "hidden"
        chart.text(x, -1.02, "⋮" * (size > 8), size=11)
        chart.text(x, -1.18, f"{size} {role}" if len(sizes) < 9 else str(size), size=12)
        chart.text(x, -1.36, note.strip() if len(sizes) < 9 else "", size=11)
    return chart


def blocks(net: Sequential) -> Chart:
    """A box for each layer, from the top down."""
    chart = Chart(xlim=(0, 1), ylim=(-len(net), 0), bare=True)
    for i, layer in enumerate(net):
        colour = BLUE if parameter_slots(layer) else GREY
        chart.area([0, 1, 1, 0], -i - np.array([0.08, 0.08, 0.92, 0.92]), colour, 0.2)
        chart.text(0.5, -i - 0.5, describe(layer), size=12)
    return chart


def network(
    weight: Sequential | ArrayLike, bias: ArrayLike | None = None, *, alt: str = ""
) -> Figure:
    """A whole network, or one layer from its `weight` and, as a weight on a constant 1, `bias`."""
    if isinstance(weight, Sequential):
        return to_figure(Picture([diagram(weight)], alt or f"A diagram of {weight}."))
    table = as_numbers(weight, "weight")
    table = table.reshape(len(table), -1)
    inputs, outputs = numbered("x", len(table)), numbered("y", table.shape[1])
    if bias is not None:
        table = np.vstack([table, np.broadcast_to(bias, table.shape[1])])
        inputs.append("1")
    alt = alt or f"A graph: {', '.join(inputs)} each send a weighted line to {', '.join(outputs)}."
    return to_figure(Picture([graph(table, inputs, outputs, np.abs(table).max())], alt))


def wiring(edges: Mapping[tuple[str, str], float]) -> Figure:
    """One layer, from its connections: `{("x1", "y1"): 0.5, ...}`."""
    inputs, outputs = (sorted(set(names)) for names in zip(*edges, strict=True))
    table = np.array([[edges.get((i, j), np.nan) for j in outputs] for i in inputs])
    alt = "A graph: " + "; ".join(f"{i} to {j} has weight {w:g}" for (i, j), w in edges.items())
    return to_figure(Picture([graph(table, inputs, outputs, np.nanmax(np.abs(table)))], alt))


def calculation(result: Value, *, alt: str = "") -> Figure:
    """How `result` was worked out, from left to right, with each value and its gradient."""
    values = result.ancestry()
    if len(values) > 60:
        raise ValueError(f"this calculation has {len(values)} values, and only 60 fit in a picture")
    depth = {result: 0}
    for value in reversed(values):
        for source, _ in value.inputs:
            depth[source] = max(depth.get(source, 0), depth[value] + 1)
    place = {result: 0.0}
    for level in range(1, max(depth.values()) + 1):
        column = [value for value in values if depth[value] == level]
        place |= {value: (len(column) - 1) / 2 - row for row, value in enumerate(column)}
    xlim = -max(depth.values()) - 0.5, 0.5
    ylim = min(place.values()) - 0.5, max(place.values()) + 0.65
    chart = Chart(xlim=xlim, ylim=ylim, bare=True, width=0.4 * (xlim[1] - xlim[0]))
    for value in values:
        x, y = -depth[value], place[value]
        for source, _ in value.inputs:
            route = [(0.36 - depth[source], place[source]), (x - 0.36, y)]
            if skipped := [place[v] for v in values if depth[value] < depth[v] < depth[source]]:
                over = max(skipped) + 0.55  # go round the boxes in between
                route[1:1] = (0.6 - depth[source], over), (x - 0.6, over)
            xs, ys = np.transpose(route)
            chart.line(xs, ys, GREY, 1.2, arrow=True)
    for value in values:
        x, y = -depth[value], place[value]
        for colour, opacity in (PAPER, 1), (BLUE if value.inputs else GREY, 0.18):
            chart.area(
                x + np.array([-0.36, 0.36, 0.36, -0.36]),
                y + np.array([-0.4, -0.4, 0.4, 0.4]),
                colour,
                opacity,
            )
        chart.text(
            x,
            y + 0.24,
            " ".join(filter(None, [value.name, value.op and f"({value.op})"])) or "a constant",
        )
        chart.text(x, y, f"value {number(value.data)}", size=11)
        chart.text(x, y - 0.22, f"grad {number(value.grad)}" * bool(result.grad), size=11)
    named = ", ".join(f"{v.name} = {v.data:.3g} (gradient {v.grad:.3g})" for v in values if v.name)
    height = round(72 * (ylim[1] - ylim[0]))
    return to_figure(Picture([chart], alt or f"A calculation as a graph. {named}", height=height))
