"""Making images smaller, by keeping one number for each window, and larger again."""

import math

import numpy as np

from annlab.arrays import Array, Floats, as_floats
from annlab.nn.layer import Layer
from annlab.nn.layout import blank_images, in_row_order
from annlab.nn.windows import Size, as_images, checked_size, known_windows, pair, windows_for


def keep_first(wins: Array) -> Array:
    """Leave only the first True along axis 0."""
    taken = wins[0].copy("K")
    for cell in wins[1:]:
        cell &= ~taken
        taken |= cell
    return wins


class MaxPool2D(Layer):
    """The largest value in each window. The stride is the window's size unless you give one.

    Only the winner affects the output, so it gets all of the gradient. In a tie, the first wins.
    """

    def __init__(self, size: Size, stride: Size | None = None, padding: Size = 0) -> None:
        self.size = checked_size(size, "size")
        self.stride = None if stride is None else checked_size(stride, "stride")
        self.padding = checked_size(padding, "padding", least=0)
        if any(p >= f for p, f in zip(pair(self.padding), pair(self.size), strict=True)):
            raise ValueError(
                f"padding {padding} would leave a window of {size} with no pixel in it: keep the "
                "padding below the size"
            )

    def forward(self, x: Floats) -> Floats:
        x = as_images(x, self)
        self._windows = windows_for(self, x, self.size, self.stride or self.size, self.padding)
        self._cells = self._windows.gather(x, fill=-np.inf)
        y: Floats = self._cells.max(axis=0)
        self._y = y
        return y

    def backward(self, grad_out: Floats) -> Floats:
        winners = keep_first(self._cells == self._y)
        return self._windows.scatter(winners * in_row_order(as_floats(grad_out)))


class AvgPool2D(Layer):
    """The mean of each window. Every pixel in the window gets an equal share of the gradient."""

    def __init__(self, size: Size, stride: Size | None = None) -> None:
        self.size = checked_size(size, "size")
        self.stride = None if stride is None else checked_size(stride, "stride")

    def forward(self, x: Floats) -> Floats:
        x = as_images(x, self)
        self._windows = windows_for(self, x, self.size, self.stride or self.size)
        means: Floats = self._windows.gather(x).mean(axis=0)
        return means

    def backward(self, grad_out: Floats) -> Floats:
        share = in_row_order(as_floats(grad_out)) / math.prod(self._windows.size)
        return self._windows.scatter(share[None])


class GlobalAvgPool2D(Layer):
    """The mean of each channel: (n, channels, height, width) becomes (n, channels)."""

    def forward(self, x: Floats) -> Floats:
        x = as_images(x, self)
        self._shape = x.shape
        means: Floats = x.mean(axis=(2, 3))
        return means

    def backward(self, grad_out: Floats) -> Floats:
        share = as_floats(grad_out) / (self._shape[2] * self._shape[3])
        grad_in = blank_images(self._shape, share.dtype)
        grad_in[...] = np.asfortranarray(share)[:, :, None, None]
        return grad_in


class Upsample2D(Layer):
    """Repeat each pixel `factor` times, down and across. Its gradient is the sum of its copies'."""

    spatial = True

    def __init__(self, factor: Size) -> None:
        self.factor = checked_size(factor, "factor")

    def forward(self, x: Floats) -> Floats:
        x = in_row_order(as_images(x, self))
        (n, channels, height, width), (down, across) = x.shape, pair(self.factor)
        larger = n, channels, height * down, width * across
        self._windows = known_windows(larger, self.factor, self.factor, 0)
        return self._windows.scatter(x[None])

    def backward(self, grad_out: Floats) -> Floats:
        grad_in: Floats = self._windows.gather(as_floats(grad_out)).sum(axis=0)
        return grad_in
