"""Neurons drawn as a graph: a circle for each, and a line for each weight."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.plots.chart import INK, PAPER, Chart, Picture, number, sign_colour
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
        chart.text(along, start + along * (end - start), number(w), boxed=True)
    for x, column, names in (0, left, inputs), (1, right, outputs):
        chart.dots(x, column, INK, size=min(40, 220 / len(names)), fill=PAPER)
        for y, name in zip(column, names, strict=True):
            chart.text(x, y, name, size=14)
    return chart


def network(weight: ArrayLike, bias: ArrayLike | None = None, *, alt: str = "") -> Figure:
    """One layer, from a `weight` of shape (inputs, outputs). A bias is a weight on a constant 1."""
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
