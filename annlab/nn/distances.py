"""How far each sample is from each of some centres, and which centre is nearest."""

import math

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_floats, as_numbers, as_samples
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number


def as_rows(x: ArrayLike, name: str = "x") -> Array:
    """`x` as floats, with each sample, even a picture, laid out in one row."""
    samples = as_numbers(as_samples(x), name, dtype=None)
    return samples.reshape(len(samples), -1).astype(np.result_type(samples, np.float32), copy=False)


def in_parts(x: Array, row_size: int) -> list[Array]:
    """`x` a few rows at a time, so that tables with `row_size` numbers a row stay small."""
    rows = max(256, 2**18 // row_size)
    return [x[start : start + rows] for start in range(0, len(x), rows)]


def squared_lengths(rows: Array) -> Array:
    """(rows**2).sum(axis=1), in one pass and without the table of squares."""
    lengths: Array = np.einsum("ij,ij->i", rows, rows)
    return lengths


def squared_distances(x: Array, centres: Array) -> Array:
    """((x[:, None] - centres)**2).sum(axis=2), shape (n, k), without that array of three axes.

    With many features, |x - c|² = |x|² - 2 x·c + |c|² makes it one matrix product. Those terms
    nearly cancel, so measure from the middle of the centres, which keeps them small.
    """
    if x.shape[1] <= 3:
        table: Array = np.square(x[:, :1] - centres[:, 0])
        for feature in range(1, x.shape[1]):
            table += np.square(x[:, feature, None] - centres[:, feature])
        return table
    middle = centres.mean(axis=0)
    x, centres = x - middle, centres - middle
    terms: Array = x @ (-2 * centres).T
    terms += squared_lengths(x)[:, None]
    terms += squared_lengths(centres)
    np.abs(terms, out=terms)  # rounding can take a 0 just below 0
    return terms


def nearest(x: Array, centres: Array) -> Array:
    """squared_distances(x, centres).argmin(axis=1). |x|² is the same for all, so leave it out."""
    middle = centres.mean(axis=0)
    centres = centres - middle
    halves = squared_lengths(centres) / 2
    winners = []
    for part in in_parts(x, max(centres.shape)):
        closeness = (part - middle) @ centres.T
        closeness -= halves
        winners.append(closeness.argmax(axis=1))
    return np.concatenate(winners)


class Distances(Layer):
    """The squared distance from each sample to each row of `centres`: (n, inputs) to (n, units).

    The slope of |x - c|² is 2 (x - c) for the sample, and the opposite for the centre.
    """

    parameter_names: tuple[str, ...] = ("centres",)
    centres = Parameter()

    def __init__(self, inputs: int, units: int) -> None:
        self.inputs = whole_number(inputs, "inputs")
        self.units = whole_number(units, "units")
        self.shapes: dict[str, tuple[int, ...]] = {"centres": (self.units, self.inputs)}

    def initialise(self, rng: np.random.Generator) -> None:
        if "centres" not in vars(self):
            self.centres = rng.standard_normal(self.shapes["centres"], dtype=np.float32)

    def forward(self, x: Array) -> Array:
        x = self.fitting(as_floats(x))
        self._shape, self._x = x.shape, x.reshape(len(x), self.inputs)
        return squared_distances(self._x, self.centres)

    def backward(self, grad_out: Array) -> Array:
        grad, x, centres = 2 * np.asarray(grad_out), self._x, self.centres
        self.grad_centres = grad.sum(axis=0)[:, None] * centres - grad.T @ x
        grad_x: Array = grad.sum(axis=1)[:, None] * x - grad @ centres
        return grad_x.reshape(self._shape)

    def rows_of(self, x: ArrayLike) -> Array:
        """`x` as rows of finite floats, of the size that this layer takes."""
        return as_rows(self.fitting(as_samples(x)))

    def fitting(self, x: Array) -> Array:
        if x.ndim < 2 or math.prod(x.shape[1:]) != self.inputs:
            raise ShapeError(
                f"{self} takes {self.inputs} features but got shape {x.shape}: put one sample in "
                f"each row, or make it with inputs={math.prod(x.shape[1:])}"
            )
        return x
