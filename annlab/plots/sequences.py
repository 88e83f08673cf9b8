"""Pictures for sequences: tables with a letter on each row, and how the networks are wired."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.plots.chart import BLUE, GREEN, GREY, RED, Chart, Picture, signed_tint
from annlab.plots.figure import Figure, to_figure


def grid_chart(chart: Chart, values: Array, rows: Sequence[str], columns: Sequence[str]) -> Chart:
    """Fill `chart` with a table, at full colour at ±1. Entry [i, j] is drawn around (j, -i)."""
    chart.xlim, chart.ylim = (-0.5, values.shape[1] - 0.5), (0.5 - len(values), 0.5)
    chart.xticks = list(enumerate(columns)) or None
    chart.yticks = [(-i, label) for i, label in enumerate(rows)]
    chart.grid = False
    chart.image(signed_tint(values, 1), chart.xlim, chart.ylim)
    return chart


def letter_tables(
    tables: Mapping[str, ArrayLike],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    xlabel: str = "",
    ylabel: str = "",
    alt: str = "",
) -> Figure:
    """Titled tables whose `rows` and `columns` have labels. They share one scale of colour."""
    if not tables:
        raise ValueError("give at least one table, as {title: table}")
    charts, large = [], max(len(rows), len(columns)) > 14
    arrays = {title: as_numbers(table, repr(title)) for title, table in tables.items()}
    strongest = max(np.abs(values).max() for values in arrays.values()) or 1
    for title, values in arrays.items():
        if values.shape != (len(rows), len(columns)):
            raise ValueError(
                f"{title!r} has shape {values.shape}, but there are labels for {len(rows)} rows "
                f"and {len(columns)} columns"
            )
        chart = Chart(title, xlabel, ylabel, width=1.2 if large else 0.8)
        charts.append(grid_chart(chart, values / strongest, rows, columns))
    alt = alt or f"Shaded tables: {', '.join(tables)}."
    return to_figure(Picture(charts, alt, height=440 if large else 280))


def box(chart: Chart, x: float, y: float, text: str, colour: str, half: float = 0.27) -> None:
    corners = x + half * np.array([-1, 1, 1, -1]), y + 0.22 * np.array([-1, -1, 1, 1])
    chart.area(*corners, colour, 0.25)
    chart.text(x, y, text)


def unrolled(word: str, backwards: bool = False) -> Figure:
    """A recurrent network reading `word`, drawn once for each step, or its gradients' way back."""
    if not 0 < len(word) <= 8:
        raise ValueError(f"there is room for a word of 1 to 8 letters, not {word!r}")
    steps = len(word) + 1
    chart = Chart(xlim=(-2.1, steps - 0.5), ylim=(-0.4, 2.4), bare=True, width=0.4 * (steps + 1))
    for y, name in enumerate(["reads", "state", "loss" if backwards else "should predict"]):
        chart.text(-2.05, y, name, GREY, align="left")
    box(chart, -1, 1, "zeros", GREY)
    for t, (seen, wanted) in enumerate(zip("." + word, word + ".", strict=True)):
        box(chart, t, 0, seen, BLUE)
        box(chart, t, 1, "h" + "₁₂₃₄₅₆₇₈₉"[t], RED)
        box(chart, t, 2, f"−ln p({wanted})" if backwards else wanted, GREEN, 0.27 + 0.1 * backwards)
        way = -1 if backwards else 1
        chart.line([t - 0.73, t - 0.27][::way], [1, 1], RED, arrow=True)
        chart.line([t, t], [0.22, 0.78][::way], BLUE, arrow=True)
        chart.line([t, t], [1.22, 1.78][::way], GREY, arrow=True)
        chart.text(t - 0.5, 1.2, "U", RED)
        chart.text(t + 0.13, 0.48, "W", BLUE)
    alt = f"A chain of states reading {word}. Each " + (
        "gets a gradient from its own loss and, but for the last, from the state after it."
        if backwards
        else "takes in one letter and the state before it."
    )
    return to_figure(Picture([chart], alt, height=200))


def transformer_block() -> Figure:
    """The two halves of a transformer block, each with a residual link round it."""
    chart = Chart(xlim=(-0.5, 8.1), ylim=(-0.7, 1.3), bare=True, width=2.2)
    chart.text(-0.3, 1, "in")
    chart.line([0, 7.5], [1, 1], GREY, arrow=True)
    chart.text(7.8, 1, "out")
    halves = ("attention", "the steps read one another", RED), ("MLP", "each step by itself", GREEN)
    for left, (name, remark, colour) in zip((0.3, 3.9), halves, strict=True):
        chart.line([left, left, left + 0.35], [1, 0, 0], GREY, arrow=True)
        box(chart, left + 0.85, 0, "layer norm", BLUE, 0.5)
        chart.line([left + 1.35, left + 1.7], [0, 0], GREY, arrow=True)
        box(chart, left + 2.2, 0, name, colour, 0.5)
        chart.line([left + 2.7, left + 3, left + 3], [0, 0, 0.83], GREY, arrow=True)
        chart.dots(left + 3, 1, GREY, 22, fill="paper")
        chart.text(left + 3, 1, "+", size=16)
        chart.text(left + 1.5, -0.5, remark, colour)
    alt = "A straight path, to which attention and then an MLP each add, after a layer norm."
    return to_figure(Picture([chart], alt, height=150))
