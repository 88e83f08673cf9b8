"""Radial basis functions: units that answer 1 at their own centre, and fade with distance."""

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.distances import Distances, as_rows, squared_distances
from annlab.nn.layer import Parameter
from annlab.nn.speed import flush


def bell(squared: Array, width: Array | float) -> Array:
    """exp(-distance² / (2 width²)), given the squared distances."""
    heights: Array = np.exp(squared * (-0.5 / width**2))
    flush(heights)
    return heights


def as_widths(width: ArrayLike, units: int) -> Array:
    widths = as_numbers(width, "width")
    if widths.shape not in ((), (units,)) or widths.min() <= 0:
        raise ValueError(f"width must be one number above 0, or {units} of them, not {width!r}")
    return np.broadcast_to(widths, units)


def rbf_features(x: ArrayLike, centres: ArrayLike, width: ArrayLike) -> Array:
    """Each unit's answer to each sample: (n, k), for `x` (n, inputs) and `centres` (k, inputs)."""
    x = as_rows(x)
    if np.ndim(centres) < 2 or np.prod(np.shape(centres)[1:]) != x.shape[1]:
        raise ValueError(
            f"centres must have one centre in each row, shape (k, {x.shape[1]}), not "
            f"{np.shape(centres)}"
        )
    squared = squared_distances(x, as_rows(centres, "centres"))
    return bell(squared, as_widths(width, squared.shape[1]).astype(squared.dtype))


class RBF(Distances):
    """A bell around each row of `centres`, from (n, inputs) to (n, units).

    Training moves the centres, and the logarithms of the widths, which keeps each width above 0.
    With y = exp(-s / (2 w²)), the slope is -y / (2 w²) for s, and y s / w² for log w.
    """

    parameter_names = ("centres", "log_width")
    log_width = Parameter()

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        self.shapes["log_width"] = (self.units,)
        self.width = np.sqrt(self.inputs) / 2  # distances grow as the root of the features

    @property
    def width(self) -> Array:
        """Each unit's width. To change them, assign one number or a whole array."""
        widths: Array = np.exp(self.log_width)
        widths.flags.writeable = False  # writing into this copy would change nothing
        return widths

    @width.setter
    def width(self, value: ArrayLike) -> None:
        self.log_width = np.log(as_widths(value, self.units)).astype(np.float32)

    def forward(self, x: Array) -> Array:
        self._squared = super().forward(x)
        self._y = bell(self._squared, self.width)
        return self._y

    def backward(self, grad_out: Array) -> Array:
        grad_squared = grad_out * self._y / (-2 * self.width**2)
        self.grad_log_width = -2 * (grad_squared * self._squared).sum(axis=0)
        return super().backward(grad_squared)
