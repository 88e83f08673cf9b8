"""Pictures of competing units: among their data, and in their places on a map."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_table, one_per_sample
from annlab.models.competitive import Prototypes
from annlab.models.som import SOM
from annlab.nn import one_hot
from annlab.plots.chart import GREY, INK, RED, SKY, Chart, Picture, greys, number, tint
from annlab.plots.data import class_map, draw_classes, grid_points, plane
from annlab.plots.figure import Figure, to_figure
from annlab.plots.pictures import framed, mosaic, stack_of

SLATE = "#5f6f8f"  # shows on white and on black, and is no class's colour


def draw_net(chart: Chart, som: SOM) -> None:
    """Each unit at its centre, with a thread to its neighbours on the grid."""
    for lines in som.grid, som.grid.swapaxes(0, 1):
        pen_lifted = np.pad(lines, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
        chart.line(pen_lifted[..., 0].ravel(), pen_lifted[..., 1].ravel(), INK, 1)
    chart.dots(som.centres[:, 0], som.centres[:, 1], RED, 4)


def prototypes(
    models: Mapping[str, Prototypes], x: ArrayLike, names: Sequence[str] = (), *, alt: str = ""
) -> Figure:
    """Titled models among points on a plane: a map as a net, other units with their territories."""
    if not models:
        raise ValueError("give at least one model, as {title: model}")
    x, charts = as_table(x), []
    for title, model in models.items():
        chart = replace(plane(np.vstack([model.rows_of(x), model.centres]), names), title=title)
        chart.equal, chart.grid = True, False
        if isinstance(model, SOM):
            chart.dots(x[:, 0], x[:, 1], SKY, 1.5)
            draw_net(chart, model)
        else:
            winners = model.predict(grid_points(chart, 200))
            chart.image(class_map(one_hot(winners, model.units + 1)), *chart.limits(), True)
            chart.dots(x[:, 0], x[:, 1], GREY, 2)
            chart.dots(model.centres[:, 0], model.centres[:, 1], INK, 10, "diamond", "paper")
        charts.append(chart)
    return to_figure(Picture(charts, alt or "Units' centres among the samples.", height=270))


def height_chart(som: SOM, title: str = "U-matrix") -> Chart:
    """The grid with row 0 at the top. A map with no real ridges stays pale all over."""
    heights = som.u_matrix()
    strength = (heights - heights.min()) / (max(np.ptp(heights), heights.min()) or 1)
    chart = framed(tint(strength, SLATE), title)
    if som.columns > 8 * som.rows:  # a chain would be a hair's breadth
        chart.equal, chart.ylim = False, (-5 * som.rows, 0)
    return chart


def height_key(som: SOM) -> str:
    heights = som.u_matrix()
    return (
        f"A unit's mean distance to its neighbours runs from {number(heights.min(), 2)} "
        f"(unshaded) to {number(heights.max(), 2)} (the most shaded)."
    )


def u_matrix(
    som: SOM,
    x: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    names: Sequence[str] = (),
    *,
    alt: str = "",
) -> Figure:
    """A map's U-matrix. Beside it, each sample of `x` in its winner's square, by its label."""
    charts = [height_chart(som)]
    if x is not None:
        places = som.locate(x)
        given = np.zeros(len(places)) if labels is None else one_per_sample(labels, len(places))
        classes, y = np.unique(given, return_inverse=True)
        if len(names) and not np.isin(classes, np.arange(len(names))).all():
            raise ValueError(f"with {len(names)} names, labels must be positions among them")
        shown = [names[int(c)] if len(names) else str(c) * (labels is not None) for c in classes]
        rows, columns = (places + np.random.default_rng(0).uniform(0.2, 0.8, places.shape)).T
        charts.append(height_chart(som, "Where the samples land"))
        draw_classes(charts[1], np.column_stack([columns, -rows]), y, shown, size=4)
    height = 70 + round(np.clip(380 * som.rows / som.columns, 150, 380))
    alt = alt or "A grid of units, shaded by how far each is from its neighbours."
    return to_figure(Picture(charts, alt, height_key(som), height))


def map_pictures(som: SOM, *, alt: str = "") -> Figure:
    """For a map of square pictures: each unit's centre in its place, beside the U-matrix."""
    tiles: Array = greys(stack_of(som.centres, "the map's centres"))
    charts = [framed(mosaic(tiles, som.columns), "Each unit's centre"), height_chart(som)]
    charts[0].width = charts[1].width = 1.15
    alt = alt or "A grid of small pictures that change gradually, and its U-matrix."
    return to_figure(Picture(charts, alt, height_key(som), height=420))
