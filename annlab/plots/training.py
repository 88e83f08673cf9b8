"""Pictures of training and its results."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import as_numbers
from annlab.nn import History
from annlab.plots.chart import (
    BLUE,
    PALETTE,
    RED,
    Chart,
    Picture,
    greys,
    round_ticks,
    signed_tint,
    tint,
)
from annlab.plots.figure import Figure, to_figure


def history(runs: History | Mapping[str, History], *, alt: str = "") -> Figure:
    """Loss and accuracy by epoch. With a dict of runs, dashes are training and solid validation."""
    named = runs if isinstance(runs, Mapping) else {"": runs}
    charts = []
    for measure in "loss", "accuracy":
        losses = [value for run in named.values() for value in run.val_loss or run.loss]
        wide = measure == "loss" and max(losses) > 20 * min(losses) > 0
        chart = Chart("", "epoch", measure, ylog=wide, width=1.2)
        for (name, run), colour in zip(named.items(), cycle(PALETTE)):
            training, validation = getattr(run, measure), getattr(run, f"val_{measure}")
            epochs, both = np.arange(1, run.epochs + 1), bool(validation)
            draw = chart.dots if run.epochs == 1 else chart.line
            if training and both and name:
                chart.line(epochs, training, colour, 1.2, dashed=True)
            elif training:
                draw(epochs, training, colour, label=name or "training")
            if validation:
                draw(epochs, validation, colour if name else RED, label=name or "validation")
        chart.xticks = [tick for tick in round_ticks(*chart.limits()[0]) if tick[0] % 1 == 0]
        charts += [chart] * bool(chart.marks)
    dashes = any(name and run.val_loss for name, run in named.items())
    caption = "Solid lines are for the validation data, dashed for the training data." * dashes
    return to_figure(Picture(charts, alt or "The loss after each epoch of training.", caption))


def confusion(matrix: ArrayLike, names: Sequence[str] = (), *, alt: str = "") -> Figure:
    """A confusion matrix: right answers in blue on the diagonal, and mistakes in orange."""
    counts = as_numbers(matrix, "matrix", dtype=int)
    n, mistakes = len(counts), counts * (1 - np.eye(len(counts)))
    names = list(names) or [str(label) for label in range(n)]
    chart = Chart("", "predicted", "true", (0, n), (0, n), width=1.2, grid=False)
    chart.xticks = [(i + 0.5, name) for i, name in enumerate(names)]
    chart.yticks = [(n - i - 0.5, name) for i, name in enumerate(names)]
    chart.image(tint(0.25 * np.eye(n), BLUE), (0, n), (0, n))
    chart.image(tint(0.7 * mistakes / max(1, mistakes.max()), RED), (0, n), (0, n))
    for row, column in np.argwhere(counts):
        chart.text(column + 0.5, n - row - 0.5, str(counts[row, column]), size=11)
    alt = alt or f"A confusion matrix: {np.trace(counts)} of {counts.sum()} are on the diagonal."
    figure = to_figure(Picture([chart], alt, height=360))
    if max(map(len, names)) * n > 50:
        figure.axes[0].tick_params("x", labelrotation=90)
    return figure


def images(
    pictures: ArrayLike,
    labels: Sequence[object] = (),
    columns: int = 10,
    *,
    title: str = "",
    alt: str = "",
) -> Figure:
    """Grey pictures in rows. If any value is negative, orange is positive and blue negative."""
    stack = as_numbers(pictures, "pictures")
    if stack.ndim not in (3, 4) or stack[0].size != np.prod(stack.shape[-2:]) or len(stack) > 200:
        raise ValueError(f"give up to 200 pictures, as (n, height, width), not {stack.shape}")
    stack = stack.reshape(-1, *stack.shape[-2:])
    columns = min(columns, len(stack))
    rows, tall = -(-len(stack) // columns), stack.shape[1] / stack.shape[2]
    pitch = tall + (0.38 if len(labels) else 0.06)
    chart = Chart(title, xlim=(0, 1.06 * columns), ylim=(-rows * pitch, 0), equal=True, bare=True)
    chart.width = max(0.6, columns / 5)
    for i, picture in enumerate(stack):
        left, top = 1.06 * (i % columns), -pitch * (i // columns)
        largest = np.abs(picture).max() or 1
        pixels = (
            signed_tint(picture / largest, 1)
            if stack.min() < 0
            else greys(picture / max(1, largest))
        )
        chart.image(pixels, (left, left + 1), (top - tall, top))
        if i < len(labels):
            chart.text(left + 0.5, top - tall - 0.16, str(labels[i]), size=11)
    side = (120 + 320 * chart.width) / (1.06 * columns)
    height = round(min(side, 200) * rows * pitch) + 20 * bool(title) - 10
    return to_figure(Picture([chart], alt or f"{len(stack)} small pictures.", height=height))
