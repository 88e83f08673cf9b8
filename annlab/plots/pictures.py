"""Pictures of pictures: photographs side by side, and rows of small images."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.plots.chart import GREY, Chart, Picture, greys, signed_tint, tint
from annlab.plots.figure import Figure, to_figure


def one_picture(values: ArrayLike, name: str) -> Array:
    """`values` as (height, width), without any leading axes of length 1."""
    picture = as_numbers(values, name)
    if picture.ndim < 2 or picture.size != math.prod(picture.shape[-2:]):
        raise ValueError(f"{name} must be one grey picture, (height, width), not {picture.shape}")
    return picture.reshape(picture.shape[-2:])


def stack_of(values: ArrayLike, name: str) -> Array:
    """`values` as (n, height, width). A picture that was flattened is taken to be square."""
    stack = as_numbers(values, name)
    side = math.isqrt(stack[0].size) if stack.ndim else 0
    shape = stack.shape[-2:] if stack.ndim > 2 else (side, side)
    if stack.ndim < 2 or stack[0].size != math.prod(shape):
        raise ValueError(f"{name} must be grey pictures, (n, height, width), not {stack.shape}")
    return stack.reshape(-1, *shape)


def shaded(values: Array) -> Array:
    """Black to white, or blue and orange if there are negative values, as strong as they get."""
    size = np.abs(values)
    # Going by the very largest would leave a photograph's edges too faint to see.
    strong = np.percentile(size, 99) if size.size > 1000 else 0
    scaled = values / (strong if strong > 1e-6 else size.max() if size.max() > 1e-6 else 1)
    return signed_tint(scaled, 1) if values.min() < -1e-6 else greys(scaled)


def framed(pixels: Array, title: str = "", width: float = 1) -> Chart:
    """A chart that one picture fills. A pixel's top left corner is at (column, -row)."""
    rows, columns, _ = pixels.shape
    chart = Chart(title, xlim=(0, columns), ylim=(-rows, 0), equal=True, bare=True, width=width)
    chart.image(pixels, (0, columns), (-rows, 0))
    chart.line([0, columns, columns, 0, 0], [0, 0, -rows, -rows, 0], GREY, 1)
    return chart


def mosaic(tiles: Array, columns: int) -> Array:
    """Pixels of shape (n, height, width, 4), laid out in rows, each in a thin grey frame."""
    zoom = max(1, 24 // tiles.shape[2])  # or the frame would look like a row of a small tile
    tiles = tiles.repeat(zoom, axis=1).repeat(zoom, axis=2)
    n, height, width, _ = tiles.shape
    rows = -(-n // columns)
    cells = np.zeros((rows * columns, height + 2, width + 2, 4), dtype=np.uint8)
    cells[:n] = tint(np.array(0.6), GREY)
    cells[:n, 1:-1, 1:-1] = tiles
    grid = cells.reshape(rows, columns, *cells.shape[1:]).swapaxes(1, 2)
    return grid.reshape(rows * (height + 2), columns * (width + 2), 4)


def stacked(strips: Mapping[str, Array], width: float) -> Chart:
    """Strips of pixels, one below the other and all equally wide, each with its name above it."""
    chart = Chart(equal=True, bare=True, width=width, xlim=(0, 1))
    top, heading = 0.0, 0.075 / width
    for name, pixels in strips.items():
        tall = pixels.shape[0] / pixels.shape[1]
        chart.text(0, top - heading / 2, name, size=12, align="left")
        chart.image(pixels, (0, 1), (top - heading - tall, top - heading))
        top -= heading + tall
    chart.ylim = top, 0
    return chart


def side_by_side(pictures: Mapping[str, ArrayLike], *, alt: str = "") -> Figure:
    """A few titled pictures. In one that has negative values, orange is positive, blue negative."""
    if not pictures:
        raise ValueError("give at least one picture, as {title: picture}")
    charts = [
        framed(shaded(one_picture(picture, repr(title))), title, 0.7)
        for title, picture in pictures.items()
    ]
    height = min(250, 840 // len(charts) + 10)
    return to_figure(Picture(charts, alt or f"Pictures: {', '.join(pictures)}.", height=height))


def rows_chart(stacks: Mapping[str, ArrayLike], width: float, signed: Sequence[str] = ()) -> Chart:
    if not stacks:
        raise ValueError("give at least one row, as {name: pictures}")
    strips = {}
    for name, values in stacks.items():
        stack = stack_of(values, repr(name))
        if len(stack) > 30:
            raise ValueError(f"a row has room for 30 pictures, but {name!r} has {len(stack)}")
        strips[name] = mosaic((shaded if name in signed else greys)(stack), max(6, len(stack)))
    return stacked(strips, width)


def image_rows(
    stacks: Mapping[str, ArrayLike], *, signed: str | Sequence[str] = (), alt: str = ""
) -> Figure:
    """Named rows of small pictures, black at 0 and white at 1, to compare column by column.

    In the row or rows that `signed` names, orange is positive and blue negative.
    """
    chart = rows_chart(stacks, 1.7, [signed] if isinstance(signed, str) else signed)
    alt = alt or f"Rows of small pictures: {', '.join(stacks)}."
    return to_figure(Picture([chart], alt, height=round(-650 * chart.limits()[1][0]) - 10))


def favourite_patches(pictures: ArrayLike, maps: ArrayLike, field: int, gap: int) -> Array:
    """For each channel of `maps`, the mean of the 50 patches of `pictures` that excite it most.

    The unit at (row, column) sees `field` × `field` pixels, from (gap × row, gap × column) on.
    """
    stack, maps = stack_of(pictures, "pictures"), as_numbers(maps, "maps", dtype=None)
    maps = maps[:, :, None, None] if maps.ndim == 2 else maps  # a dense unit has one position
    patches = sliding_window_view(stack, (field, field), axis=(1, 2))[:, ::gap, ::gap]
    if patches.shape[:3] != (len(maps), *maps.shape[2:]):
        raise ValueError(
            f"a field of {field} and a gap of {gap} give (n, rows, columns) = {patches.shape[:3]}, "
            f"but the maps have shape {maps.shape}. Check both, and use layers without padding"
        )
    strongest = (np.argsort(channel, axis=None)[-50:] for channel in maps.swapaxes(0, 1))
    return np.array([patches[np.unravel_index(k, patches.shape[:3])].mean(0) for k in strongest])
