"""Learned tables of vectors: one for each kind of token, and one for each place in a sequence."""

import numpy as np

from annlab.arrays import Array, Floats
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number
from annlab.nn.steps import as_sequences, step_rows


class Table(Layer):
    """A layer whose `weight` is a table of vectors, which start as standard normal numbers."""

    temporal = True
    parameter_names = ("weight",)
    weight = Parameter()
    shapes: dict[str, tuple[int, int]]

    def initialise(self, rng: np.random.Generator) -> None:
        if "weight" not in vars(self):
            self.weight = rng.normal(size=self.shapes["weight"]).astype(np.float32)


class Embedding(Table):
    """Replace each token's number by its row of `weight`: (n, steps) to (n, steps, features).

    That is one_hot(x) @ weight without the multiplying. A row's gradient is the sum over the
    places where it was used. A token's number is only a name, so it has no slope.
    """

    def __init__(self, tokens: int, features: int) -> None:
        self.tokens = whole_number(tokens, "tokens")
        self.features = whole_number(features, "features")
        self.shapes = {"weight": (self.tokens, self.features)}

    def forward(self, x: Array) -> Floats:
        self._x = self.as_tokens(np.asarray(x))
        return self.weight.take(self._x, axis=0)

    def backward(self, grad_out: Floats) -> Floats:
        grad = step_rows(np.asarray(grad_out))
        self.grad_weight = sums_by_token(grad, self._x.ravel(), self.tokens)
        return np.zeros(self._x.shape, grad.dtype)

    def as_tokens(self, x: Array) -> Array:
        """Networks pass floats along, so turn them back into whole numbers."""
        if x.dtype.kind not in "biuf" or not np.abs(x - np.rint(x)).max() < 1e-3:
            raise ValueError(f"{self} takes tokens' numbers, which are whole: number the tokens")
        tokens: Array = np.rint(x).astype(np.intp)
        if tokens.min() < 0 or tokens.max() >= self.tokens:
            raise ValueError(
                f"{self} has rows for the tokens 0 to {self.tokens - 1}, but these run from "
                f"{tokens.min()} to {tokens.max()}. Number them from 0, and give it a row for each"
            )
        return tokens


def sums_by_token(rows: Floats, tokens: Array, count: int) -> Floats:
    """one_hot(tokens, count).T @ rows. With many kinds of token, that is nearly all zeros."""
    if count <= 128:
        product: Floats = np.eye(count, dtype=rows.dtype).take(tokens, axis=0).T @ rows
        return product
    width = rows.shape[1]
    sums = np.zeros(count * width, rows.dtype)  # add.at is only quick on flat arrays
    np.add.at(sums, (tokens[:, None] * width + np.arange(width)).ravel(), rows.ravel())
    return sums.reshape(count, width)


class Positions(Table):
    """Add row t of `weight` to step t of every sequence, so that a step can tell where it is."""

    def __init__(self, steps: int, features: int) -> None:
        self.steps = whole_number(steps, "steps")
        self.features = whole_number(features, "features")
        self.shapes = {"weight": (self.steps, self.features)}

    def forward(self, x: Floats) -> Floats:
        x = as_sequences(x, self, self.features)
        if x.shape[1] > self.steps:
            raise ShapeError(
                f"{self} knows {self.steps} positions, but these sequences have {x.shape[1]} "
                f"steps: shorten them, or make it Positions({x.shape[1]}, {self.features})"
            )
        y: Floats = x + self.weight[: x.shape[1]]
        return y

    def backward(self, grad_out: Floats) -> Floats:
        grad_out = np.asarray(grad_out)
        self.grad_weight = np.zeros_like(self.weight)
        self.grad_weight[: grad_out.shape[1]] = grad_out.sum(axis=0)
        return grad_out
