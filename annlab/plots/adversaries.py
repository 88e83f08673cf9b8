"""Pictures of a GAN on a plane: the data, the fakes, and what the discriminator believes."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_table
from annlab.models import GAN
from annlab.nn import sigmoid
from annlab.plots.chart import BLUE, RED, Chart, Picture, signed_tint, span
from annlab.plots.data import grid_points, plane
from annlab.plots.figure import Figure, to_figure

SHOWN, SIDE = 300, 56  # points of each kind, and pixels along the shading


def arena(gan: GAN, x: Array, fakes: Array, view: Array, title: str = "") -> Chart:
    """The chart takes in all the points of `view`."""
    chart = plane(x, ())
    chart.xlim, chart.ylim = (span(axis, 0.2) for axis in view.T)
    chart.title, chart.equal, chart.grid = title, True, False
    doubt = 1 - 2 * sigmoid(gan.discriminator(grid_points(chart, SIDE))).reshape(SIDE, SIDE)
    shade = np.sign(doubt) * np.sqrt(np.abs(doubt))  # so that a slight leaning shows
    chart.image(signed_tint(shade, 0.3), *chart.limits(), smooth=True)
    chart.dots(x[:SHOWN, 0], x[:SHOWN, 1], BLUE, 3, label="real")
    size = 4 if np.ptp(fakes, axis=0).max() > 0.1 * np.ptp(x) else 9  # a heap must still show
    chart.dots(fakes[:, 0], fakes[:, 1], RED, size, "triangle", label="fake")
    return chart


def fakes(gans: GAN | Mapping[str, GAN], x: ArrayLike, *, alt: str = "") -> Figure:
    """Real and generated points on a plane, shaded by the discriminator. A dict makes a row."""
    named = gans if isinstance(gans, Mapping) else {"": gans}
    if not named or not all(isinstance(gan, GAN) for gan in named.values()):
        raise TypeError("give a GAN first, or several as {title: gan}")
    x, made = as_table(x), {title: gan.sample(SHOWN) for title, gan in named.items()}
    if any(points.shape[1:] != x.shape[1:] for points in made.values()):
        raise ValueError(f"each GAN must make samples like those in x, of shape {x.shape[1:]}")
    view = np.vstack([x, *(np.median(points, axis=0) for points in made.values())])
    charts = [arena(gan, x, made[title], view, title) for title, gan in named.items()]
    for chart in charts:
        chart.width = min(1.1, 3.6 / len(charts))
    caption = "The plane is blue where the discriminator says real, and orange where it says fake."
    alt = alt or "Real and generated points on a plane."
    return to_figure(Picture(charts, alt, caption, height=320))
