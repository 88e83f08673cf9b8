"""Curves that networks have fitted to data with one input."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_table, one_per_sample
from annlab.plots.chart import BLUE, RED, Chart, Limits, Picture, span
from annlab.plots.figure import Figure, to_figure

Curve = Callable[[Array], Array]


def fit_chart(model: Curve, x: Array, y: Array, xlim: Limits) -> Chart:
    chart, grid = Chart("", "x", "y", xlim, span(y, 0.2)), np.linspace(*xlim, 400)
    chart.dots(x[:, 0], y, BLUE, 4, label="training data")
    chart.line(grid, one_per_sample(model(grid[:, None]), len(grid)), RED, label="network")
    return chart


def fits(
    models: Mapping[str, Curve], x: ArrayLike, y: ArrayLike, beyond: float = 0.03, *, alt: str = ""
) -> Figure:
    """Each titled model's curve through the points, and `beyond` that share of their range."""
    x = as_table(x)
    if x.shape[1] != 1 or not models:
        raise ValueError(
            f"give at least one model, as {{title: model}}, and x with one feature, not {x.shape}"
        )
    y, xlim = one_per_sample(y, len(x)), span(x, beyond)
    charts = [replace(fit_chart(model, x, y, xlim), title=name) for name, model in models.items()]
    return to_figure(Picture(charts, alt or "Curves fitted to points.", height=250))
