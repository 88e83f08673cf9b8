"""Principal component analysis: the best that an autoencoder with no activations can do."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.nn.layer import whole_number


class PCA:
    """Describe each sample by how far it lies along the directions in which the data varies most.

    After `fit`, `mean` is the mean sample, each row of `directions` is one direction, and
    `explained` holds the fraction of the variance that lies along each.
    """

    state_names = ("mean", "directions", "explained")

    def __init__(self, components: int) -> None:
        self.components = whole_number(components, "components")

    def fit(self, x: ArrayLike) -> Self:
        """Find the mean of the samples in `x`, and the directions in which they vary most."""
        x = as_numbers(as_samples(x), "x", dtype=None)
        if self.components > min(len(x), x[0].size):
            raise ValueError(
                f"{len(x)} samples of {x[0].size} values have at most {min(len(x), x[0].size)} "
                f"components, not {self.components}: ask for fewer"
            )
        mean = x.mean(axis=0, dtype=float)
        centred = (x - mean).reshape(len(x), -1)
        if len(centred) < centred.shape[1]:  # few samples of many values: avoid the huge square
            _, spreads, directions = np.linalg.svd(centred, full_matrices=False)
            variances = spreads**2
        else:
            variances, columns = np.linalg.eigh(centred.T @ centred)
            variances, directions = variances[::-1].clip(0), columns.T[::-1]
        directions = directions[: self.components]
        # A direction is as good as its opposite. Choose the one whose largest entry is positive.
        largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], 1)
        dtype = np.result_type(x, np.float32)
        self.mean: Array = mean.astype(dtype)
        self.directions: Array = (directions * np.sign(largest)).astype(dtype)
        self.explained: Array = variances[: self.components] / (variances.sum() or 1)
        return self

    def encode(self, x: ArrayLike) -> Array:
        """The code of each sample: shape (n, components)."""
        self.require_fit()
        x = samples_like(x, self.mean.shape, "x")
        code: Array = (x - self.mean).reshape(len(x), -1) @ self.directions.T
        return code

    def decode(self, code: ArrayLike) -> Array:
        """The sample that each code stands for, in the shape that `fit` was given."""
        self.require_fit()
        code = samples_like(code, (self.components,), "code")
        x: Array = (code @ self.directions).reshape(-1, *self.mean.shape) + self.mean
        return x

    def reconstruct(self, x: ArrayLike) -> Array:
        return self.decode(self.encode(x))

    def require_fit(self) -> None:
        if not hasattr(self, "mean"):
            raise ValueError(f"{self} has seen no data yet: call fit(x) first")

    def __repr__(self) -> str:
        return f"PCA({self.components})"


def samples_like(values: ArrayLike, shape: tuple[int, ...], name: str) -> Array:
    array = as_numbers(values, name, dtype=None)
    if array.shape[1:] != shape:
        wanted = ", ".join(map(str, shape))
        raise ValueError(f"{name} must have shape (n, {wanted}), not {array.shape}")
    return array
