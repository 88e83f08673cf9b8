"""Sliding a window over images: the geometry that convolution and pooling share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import ShapeError, whole_number
from annlab.nn.layout import blank_images, in_row_order

Size = int | tuple[int, int]  # one number for both directions, or (height, width)


def conv_output_size(n: int, f: int, p: int = 0, s: int = 1) -> int:
    """How many places a window of `f` has along `n` pixels, with padding `p` and stride `s`."""
    n, f, s = whole_number(n, "n"), whole_number(f, "f"), whole_number(s, "s")
    p = whole_number(p, "p", least=0)
    size = (n + 2 * p - f) // s + 1
    if size < 1:
        raise ShapeError(
            f"a window of {f} doesn't fit in {n} pixels with padding {p}: (n + 2p - f) // s + 1 = "
            f"({n} + 2×{p} - {f}) // {s} + 1 = {size}. Use a window of at most {n + 2 * p}, more "
            "padding, or less pooling and stride before it"
        )
    return size


def checked_size(size: Any, name: str, least: int = 1) -> Size:
    if not isinstance(size, tuple | list):
        return whole_number(size, name, least)
    if len(size) != 2:
        raise ValueError(f"{name} must be one number or a pair (height, width), not {size!r}")
    return whole_number(size[0], name, least), whole_number(size[1], name, least)


def pair(size: Size) -> tuple[int, int]:
    return size if isinstance(size, tuple) else (size, size)


def as_images(x: ArrayLike, layer: object) -> Floats:
    x = as_floats(x)
    if x.ndim != 4:
        remedy = {
            2: "put Reshape(channels, height, width) before it",
            3: "add the missing axis, with x[:, None] for grey images or x[None] for one image",
        }.get(x.ndim, "reshape the data")
        raise ShapeError(
            f"{layer} takes images of shape (n, channels, height, width) but got shape "
            f"{x.shape}: {remedy}"
        )
    return x


class Windows:
    """All the places that a layer's window visits, on images of one `shape`."""

    def __init__(
        self, layer: object, shape: tuple[int, ...], size: Size, stride: Size, padding: Size
    ) -> None:
        self.shape, self.size = shape, pair(size)
        self.stride, self.padding = pair(stride), pair(padding)
        try:
            self.rows, self.columns = map(
                conv_output_size, shape[2:], self.size, self.padding, self.stride
            )
        except ShapeError as error:
            raise ShapeError(
                f"{layer} got images of {shape[2]} × {shape[3]}, and {error}"
            ) from None

    def canvas(self, dtype: np.dtype, fill: float = 0) -> Floats:
        """Images of one value, with room for the padding."""
        (n, channels, height, width), (top, left) = self.shape, self.padding
        canvas = blank_images((n, channels, height + 2 * top, width + 2 * left), dtype)
        canvas.fill(fill)
        return canvas

    def crop(self, padded: Floats) -> Floats:
        """A view of what lies inside the padding."""
        (height, width), (top, left) = self.shape[2:], self.padding
        return padded[:, :, top : top + height, left : left + width]

    def pad(self, x: Floats, fill: float = 0) -> Floats:
        if self.padding == (0, 0):
            return in_row_order(x)
        padded = self.canvas(x.dtype, fill)
        self.crop(padded)[...] = x
        return padded

    def cells(self, padded: Floats) -> list[Floats]:
        """For each cell of the window, in reading order, a view of all the pixels it visits."""
        down, across = self.stride
        height, width = self.rows * down, self.columns * across
        return [
            padded[:, :, i : i + height : down, j : j + width : across]
            for i in range(self.size[0])
            for j in range(self.size[1])
        ]
