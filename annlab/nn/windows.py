"""Sliding a window over images: the geometry that convolution and pooling share."""

import itertools
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import ShapeError, whole_number
from annlab.nn.layout import blank_images, to_rows
from annlab.nn.speed import Unbuffered, aligned_empty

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
    """All the places that a window visits on images of one `shape`: `rows` × `columns` of them.

    `gather` lists what the window covers, and `scatter` sends gradients back the same way. Each has
    an array of shape (cells, n, channels, rows, columns), with the cells in reading order.
    """

    def __init__(self, shape: tuple[int, ...], size: Size, stride: Size, padding: Size) -> None:
        self.shape, self.size = shape, pair(size)
        self.stride, self.padding = pair(stride), pair(padding)
        self.rows, self.columns = map(
            conv_output_size, shape[2:], self.size, self.padding, self.stride, strict=True
        )
        (n, channels, height, width), (top, left) = shape, self.padding
        self.padded_shape = n, channels, height + 2 * top, width + 2 * left
        self.inside = np.s_[:, :, top : top + height, left : left + width]
        covered = self.rows * self.size[0], self.columns * self.size[1]
        self.are_tiles = self.size == self.stride and covered == self.padded_shape[2:]

    def pad(self, x: Floats, fill: float = 0) -> Floats:
        if self.padding == (0, 0):
            return x
        padded = blank_images(self.padded_shape, x.dtype, fill)
        padded[self.inside] = x
        return padded

    def view(self, padded: Floats) -> Floats:
        """Every window, with no copy: (window height, window width, n, channels, rows, columns).

        Moving within a window and moving the window are both just steps through memory.
        """
        memory = to_rows(padded)
        down, channel, across, sample = memory.strides
        steps = down, across, sample, channel, down * self.stride[0], across * self.stride[1]
        shape = *self.size, *self.shape[:2], self.rows, self.columns
        return np.ndarray(shape, memory.dtype, memory, strides=steps)

    def gather(self, x: Floats, fill: float = 0) -> Floats:
        n, channels = self.shape[:2]
        memory = aligned_empty((*self.size, self.rows, channels, self.columns, n), x.dtype)
        cells = memory.transpose(0, 1, 5, 3, 2, 4)  # each cell is a batch of images in row order
        cells[...] = self.view(self.pad(x, fill))
        return cells.reshape(-1, *cells.shape[2:])

    def scatter(self, shares: Floats) -> Floats:
        """Add each share to the pixel that it belongs to. A single cell's go to all the cells."""
        padded = blank_images(self.padded_shape, shares.dtype, None if self.are_tiles else 0)
        cells = self.view(padded)
        if self.are_tiles:  # every pixel gets exactly one share, so there is nothing to add
            cells[...] = shares.reshape(cells.shape) if len(shares) > 1 else shares
        else:
            with Unbuffered():
                for i, j in itertools.product(*map(range, self.size)):
                    cell = cells[i, j]
                    cell += shares[i * self.size[1] + j if len(shares) > 1 else 0]
        return padded[self.inside]


known_windows = lru_cache(maxsize=256)(Windows)  # every batch asks for the same ones again


def windows_for(layer: object, x: Floats, size: Size, stride: Size, padding: Size = 0) -> Windows:
    try:
        return known_windows(x.shape, size, stride, padding)
    except ShapeError as error:
        raise ShapeError(
            f"{layer} got images of {x.shape[2]} × {x.shape[3]}, and {error}"
        ) from None
