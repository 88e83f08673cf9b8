"""Convolution as matrix products: one for each row of the output.

Write every patch as a column, and the convolution is `kernels @ patches`. Copying out the patches
of a 5 × 5 kernel would take 25 times the image's memory, and longer than the product itself. So we
copy only the 5 sideways shifts of each image row, and call that a *strip*. Five strips that follow
one another in memory already are the patches for one row of the output.
"""

import numpy as np

from annlab.arrays import Floats
from annlab.nn.layout import from_rows, to_rows
from annlab.nn.speed import aligned_empty, aligned_zeros, column_sums, stacked_product
from annlab.nn.windows import Windows, known_windows


def stacks(strips: Floats, count: int, step: int = 1) -> Floats:
    """A view of each `count` strips in a row as one matrix, starting from every `step`-th strip."""
    length, lines, width = strips.shape
    shape = (length - count) // step + 1, count * lines, width
    steps = step * strips.strides[0], *strips.strides[1:]
    return np.ndarray(shape, strips.dtype, strips, strides=steps)


class Patches:
    """The patches of images `x`, and the three products that a convolution makes with them."""

    def __init__(self, x: Floats, windows: Windows) -> None:
        (height, width), (down, across) = windows.size, windows.stride
        self.windows, (n, channels) = windows, x.shape[:2]
        self.shifts = known_windows(windows.padded_shape, (1, width), (1, across), 0)
        self.strip_shape = self.shifts.rows, width, channels, windows.columns, n
        strips = aligned_empty(self.strip_shape, x.dtype)
        strips[...] = self.shifts.view(windows.pad(x))[0].transpose(3, 0, 2, 4, 1)
        self.matrices = stacks(strips.reshape(len(strips), width * channels, -1), height, down)

    def times(self, kernels: Floats) -> Floats:
        """Each kernel times each patch, summed: images with a channel for each kernel."""
        lines = kernels.transpose(0, 2, 3, 1).reshape(len(kernels), -1)
        y = stacked_product(lines, self.matrices)
        return from_rows(y.reshape(len(y), len(kernels), self.windows.columns, -1))

    def weighted_sum(self, grad: Floats) -> Floats:
        """For each channel of `grad`, the sum of all the patches, each times its value there."""
        by_row = self.matrices @ as_lines(grad).mT
        total = column_sums(by_row.reshape(len(by_row), -1))
        return total.reshape(*self.windows.size, -1, grad.shape[1]).transpose(3, 2, 0, 1)

    def spread(self, grad: Floats, kernels: Floats) -> Floats:
        """Images that are the sum of a kernel laid on every patch, times its value in `grad`.

        A strip met the kernel's first row for one output row, its second for the row before, and so
        on. So its gradient is again one product: the kernel, upside down, times stacked rows of
        `grad`. With a stride of s, a strip only ever meets every s-th row of the kernel.
        """
        lines, down = as_lines(grad), self.windows.stride[0]
        margin = (kernels.shape[2] - 1) // down
        padded = aligned_zeros((len(lines) + 2 * margin + 1, *lines.shape[1:]), lines.dtype)
        padded[margin : margin + len(lines)] = lines
        length, width, channels = self.strip_shape[:3]
        strips = aligned_empty(
            (length, width * channels, lines.shape[2]), np.result_type(grad, kernels)
        )
        for first in range(min(down, length)):
            met, out = kernels[:, :, first::down][:, :, ::-1], strips[first::down]
            if count := met.shape[2]:
                upside_down = met.transpose(3, 1, 2, 0).reshape(width * channels, -1)
                stacked_product(
                    upside_down, stacks(padded[margin + 1 - count :], count)[: len(out)], out
                )
            else:
                out[...] = 0
        shares = strips.reshape(self.strip_shape).transpose(1, 4, 2, 0, 3)
        return self.shifts.scatter(shares)[self.windows.inside]


def as_lines(images: Floats) -> Floats:
    """One matrix for each row of the images, with a line for each channel."""
    return to_rows(images).reshape(images.shape[2], images.shape[1], -1)
