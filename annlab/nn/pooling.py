"""Making images smaller, by keeping one number for each window, and larger again."""

import numpy as np

from annlab.arrays import Floats, as_floats
from annlab.nn.layer import Layer
from annlab.nn.layout import blank_images, in_row_order
from annlab.nn.windows import Size, Windows, as_images, checked_size, pair


def combine(operation: np.ufunc, cells: list[Floats]) -> Floats:
    """The sum or the maximum of some arrays, element by element."""
    result: Floats = operation(*cells[:2]) if len(cells) > 1 else cells[0].copy("K")
    for cell in cells[2:]:
        operation(result, cell, out=result)
    return result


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
        self._windows = Windows(self, x.shape, self.size, self.stride or self.size, self.padding)
        self._cells = self._windows.cells(self._windows.pad(x, fill=-np.inf))
        self._y = combine(np.maximum, self._cells)
        return self._y

    def backward(self, grad_out: Floats) -> Floats:
        grad = in_row_order(as_floats(grad_out))
        grad_in = self._windows.canvas(grad.dtype)
        undecided = np.ones_like(grad, dtype=bool)
        for cell, grad_cell in zip(self._cells, self._windows.cells(grad_in), strict=True):
            wins = (cell == self._y) & undecided
            undecided ^= wins
            grad_cell += grad * wins
        return self._windows.crop(grad_in)


class AvgPool2D(Layer):
    """The mean of each window. Every pixel in the window gets an equal share of the gradient."""

    def __init__(self, size: Size, stride: Size | None = None) -> None:
        self.size = checked_size(size, "size")
        self.stride = None if stride is None else checked_size(stride, "stride")

    def forward(self, x: Floats) -> Floats:
        x = as_images(x, self)
        self._windows = Windows(self, x.shape, self.size, self.stride or self.size, 0)
        cells = self._windows.cells(in_row_order(x))
        return combine(np.add, cells) / len(cells)

    def backward(self, grad_out: Floats) -> Floats:
        grad = in_row_order(as_floats(grad_out))
        grad_in = self._windows.canvas(grad.dtype)
        cells = self._windows.cells(grad_in)
        share = grad / len(cells)
        for cell in cells:
            cell += share
        return grad_in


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

    def __init__(self, factor: Size) -> None:
        self.factor = checked_size(factor, "factor")

    def forward(self, x: Floats) -> Floats:
        x = in_row_order(as_images(x, self))
        (n, channels, height, width), (down, across) = x.shape, pair(self.factor)
        y = blank_images((n, channels, height * down, width * across), x.dtype)
        self._windows = Windows(self, y.shape, self.factor, self.factor, 0)
        for cell in self._windows.cells(y):
            cell[...] = x
        return y

    def backward(self, grad_out: Floats) -> Floats:
        return combine(np.add, self._windows.cells(as_floats(grad_out)))
