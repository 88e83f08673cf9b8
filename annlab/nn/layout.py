"""How images lie in memory. This changes the speed, and never a result.

Images always have the shape (n, channels, height, width), but our layers store them in *row order*:
(height, channels, width, n). NumPy is quick on long unbroken runs of numbers, and this way one row
of one channel is a single run for the whole batch, however a window slides along it. A transposed
view turns either order into the other without a copy, and arithmetic keeps the order that it finds.
"""

import numpy as np

from annlab.arrays import Array
from annlab.nn.speed import aligned_empty, aligned_zeros, column_sums, ones


def from_rows(rows: Array) -> Array:
    """A view of (height, channels, width, n) as (n, channels, height, width)."""
    return rows.transpose(3, 1, 0, 2)


def to_rows(images: Array) -> Array:
    """The other way, as one block of memory. It copies only images that are in another order."""
    return np.ascontiguousarray(images.transpose(2, 1, 3, 0))


def blank_images(shape: tuple[int, ...], dtype: np.dtype, fill: float | None = None) -> Array:
    """np.full, or with no `fill` np.empty, in row order."""
    n, channels, height, width = shape
    rows = (aligned_zeros if fill == 0 else aligned_empty)((height, channels, width, n), dtype)
    if fill:
        rows.fill(fill)
    return from_rows(rows)


def has_batch_last(x: Array) -> bool:
    return x.ndim == 4 and x.strides[0] < x.strides[3]


def in_row_order(x: Array) -> Array:
    """x itself. A table of features stays as it is."""
    return from_rows(to_rows(x)) if x.ndim == 4 else x


def ordered_like(x: Array, grad: Array) -> Array:
    """`grad` itself, stored as `x` is. Arithmetic on arrays of two different orders is slow."""
    return in_row_order(grad) if has_batch_last(x) else grad


def flattened(x: Array) -> Array:
    """x.reshape(len(x), -1). If the batch comes last in memory, it is quicker to leave it so."""
    if has_batch_last(x):
        return x.transpose(1, 2, 3, 0).reshape(-1, len(x)).T
    return x.reshape(len(x), -1)


def per_channel(values: Array, x: Array) -> Array:
    """`values`, one for each channel, ready to broadcast against `x`.

    For images they are written out along a whole row, which NumPy gets through twice as fast.
    """
    if x.ndim == 2:
        return values
    n, channels, _, width = x.shape
    return from_rows(values.repeat(width * n).reshape(1, channels, width, n))


def channel_sums(x: Array, factor: Array | None = None) -> Array:
    """The sum of x, or of x * factor, for each channel. A dot product needs no array in between."""
    if x.ndim == 2:
        return column_sums(x if factor is None else x * factor)
    runs = to_rows(x).reshape(x.shape[2], x.shape[1], -1)
    if factor is None:
        return column_sums(runs @ ones(runs.shape[2], x.dtype))
    return column_sums(np.vecdot(runs, to_rows(factor).reshape(runs.shape)))
