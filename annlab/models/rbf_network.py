"""The radial basis function network: a layer of bells, and a linear read-out."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.models.competitive import Competitive, Seed
from annlab.models.linear import least_squares
from annlab.nn.dense import Dense
from annlab.nn.distances import squared_distances
from annlab.nn.functions import one_hot
from annlab.nn.radial import RBF
from annlab.nn.sequential import Sequential
from annlab.nn.targets import like_outputs

RIDGE = 1e-3


class RBFNetwork(Sequential):
    """An `RBF` layer called `bells`, and then a `Dense` layer called `readout`.

    `fit` needs no gradients. `ann.train` works too, and can carry on from there.
    """

    def __init__(self, inputs: int, units: int, outputs: int, seed: Seed = None) -> None:
        self.inputs, self.units, self.outputs = inputs, units, outputs
        self.bells, self.readout = RBF(inputs, units), Dense(units, outputs)
        super().__init__(self.bells, self.readout, seed=seed)

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        width: ArrayLike | None = None,
        ridge: float = RIDGE,
        seed: Seed = 0,
    ) -> Self:
        """Place the centres by k-means, set their width, and solve for the read-out.

        `y` holds quantities, or class numbers if there is an output for each class. The `width`
        defaults to twice the mean distance from a centre to the next.
        """
        x = self.bells.rows_of(x)
        targets = self.targets(y, len(x))
        centres = Competitive(self.inputs, self.units).fit(x, epochs=10, tries=1, seed=seed).centres
        self.bells.width = 2 * spacing(centres, x) if width is None else width
        self.bells.centres = centres
        return self.fit_readout(x, targets, ridge)

    def fit_readout(self, x: ArrayLike, y: ArrayLike, ridge: float = RIDGE) -> Self:
        """Leave the bells as they are, and give the read-out the best weights for them."""
        features = self[:1](x)
        best = least_squares(features, self.targets(y, len(features)), ridge)
        self.readout.weight, self.readout.bias = best.weight, best.bias
        return self

    def targets(self, y: ArrayLike, samples: int) -> Array:
        if self.outputs > 1 and np.shape(y) in ((samples,), (samples, 1)):
            return one_hot(y, self.outputs)
        return like_outputs(y, (samples, self.outputs))

    def predict(self, x: ArrayLike) -> Array:
        """The class with the highest output, for each row."""
        if self.outputs == 1:
            raise ValueError(
                "predict picks one of several outputs, but this network has only one. For a "
                "quantity, call net(x). For two classes, make the network with two outputs"
            )
        return super().predict(x)


def spacing(centres: Array, x: Array) -> float:
    """The mean distance from a centre to the next. For a lone centre, the spread of the data."""
    different = np.unique(centres, axis=0).astype(float)
    if len(different) == 1:
        return float(np.sqrt(x.var(axis=0).sum())) or 1.0
    squared = squared_distances(different, different)
    np.fill_diagonal(squared, np.inf)
    return float(np.sqrt(squared.min(axis=1)).mean())
