"""How images lie in memory. This changes the speed, and never a result."""

import numpy as np

from annlab.arrays import Array
from annlab.nn.speed import column_sums


def to_rows(images: Array) -> Array:
    return images.transpose(2, 1, 3, 0)


def from_rows(rows: Array) -> Array:
    return rows.transpose(3, 1, 0, 2)


def blank_images(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    n, channels, height, width = shape
    return from_rows(np.empty((height, channels, width, n), dtype))


def in_row_order(images: Array) -> Array:
    return from_rows(np.ascontiguousarray(to_rows(images)))


def per_channel(values: Array, x: Array) -> Array:
    return values if x.ndim == 2 else values[:, None, None]


def channel_sums(x: Array) -> Array:
    sums: Array = column_sums(x) if x.ndim == 2 else x.sum(axis=(0, 2, 3))
    return sums
