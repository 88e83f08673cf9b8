"""Kohonen's self-organising map: competing units on a grid, where a winner pulls its neighbours."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.models.competitive import Prototypes, Seed, for_each_row, means, some_of, winnings
from annlab.models.pca import PCA
from annlab.nn.distances import in_parts, squared_distances, squared_lengths
from annlab.nn.layer import whole_number
from annlab.nn.radial import bell


class SOM(Prototypes):
    """A grid of `rows` × `columns` units, numbered row by row. One row makes a chain.

    A `radius` is the width of the bell around the winner, in steps of the grid. At 0, only the
    winner moves.
    """

    def __init__(self, inputs: int, rows: int, columns: int, seed: Seed = 0) -> None:
        self.rows, self.columns = whole_number(rows, "rows"), whole_number(columns, "columns")
        super().__init__(inputs, self.rows * self.columns, seed)
        self.places = np.indices((self.rows, self.columns)).reshape(2, -1).T  # (row, column)
        self._row_gaps, self._column_gaps = squared_gaps(self.rows), squared_gaps(self.columns)

    @property
    def grid(self) -> Array:
        """The centres in their places: shape (rows, columns, inputs)."""
        return self.centres.reshape(self.rows, self.columns, self.inputs)

    def locate(self, x: ArrayLike) -> Array:
        """The row and column of each sample's winner: shape (n, 2)."""
        return self.places.take(self.predict(x), axis=0)

    def neighbourhood(self, winner: int, radius: float) -> Array:
        """Each unit's share in the winner's move, from 1 for the winner itself down to 0."""
        if not 0 <= winner < self.units:
            raise ValueError(
                f"the winner is a unit's number, from 0 to {self.units - 1}, not {winner}"
            )
        row, column = divmod(winner, self.columns)
        return shares(self._row_gaps[row, :, None] + self._column_gaps[column], radius).ravel()

    def learn(self, x: ArrayLike, lr: ArrayLike, radius: ArrayLike) -> Self:
        """Kohonen's rule, for each row in turn. `lr` and `radius` may have a value for each."""
        x, centres = self.rows_of(x), self.centres.copy()
        rates, radii = for_each_row(lr, x, "lr", most=1), for_each_row(radius, x, "radius")
        for sample, rate, reach in zip(x, rates, radii, strict=True):
            towards = sample - centres
            winner = int(squared_lengths(towards).argmin())
            towards *= rate * self.neighbourhood(winner, reach)[:, None]
            centres += towards
        self.centres = centres
        return self

    def fit(self, x: ArrayLike, radius: float = 1.0, epochs: int = 30, seed: Seed = 0) -> Self:
        """Start afresh from a flat sheet, and narrow the neighbourhood down to `radius`.

        Each epoch moves every unit straight to where Kohonen's rule would settle: the mean of the
        samples, each weighted by the unit's share in its winner's move. A wide neighbourhood
        averages over many units' samples, so until the last epoch a random part of `x` will do.
        """
        x, rng = self.rows_of(x), np.random.default_rng(seed)
        if not 0 <= radius < np.inf:
            raise ValueError(f"radius must be 0 or more, such as 1, not {radius}")
        self.centres = self.flat_sheet(some_of(x, 1000, rng))
        widest = max(self.rows / 4, self.columns / 4, radius)
        left = np.linspace(0, 1, whole_number(epochs, "epochs"))[:0:-1]
        for reach in radius + (widest - radius) * left**3:  # most epochs go to the fine detail
            self.settle(some_of(x, 1000 + int(20 * self.units / max(reach, 1) ** 2), rng), reach)
        self.settle(x, radius)
        return self

    def settle(self, x: Array, radius: float) -> None:
        sums, counts = (self.shared(table, radius) for table in winnings(x, self.centres))
        self.centres = means(sums, counts, self.centres)

    def shared(self, table: Array, radius: float) -> Array:
        """Row i becomes neighbourhood(i, radius) @ table.

        A bell on a grid is a bell down the rows times a bell across the columns, so two small
        products do the work of one with a number for every pair of units.
        """
        down, across = (
            shares(g.astype(float), radius) for g in (self._row_gaps, self._column_gaps)
        )
        table = (down @ table.reshape(self.rows, -1)).reshape(self.rows, self.columns, -1)
        result: Array = (across @ table).reshape(self.units, -1)
        return result

    def flat_sheet(self, x: Array) -> Array:
        """Even centres, with the grid's longer side along the direction of greatest variance."""
        pca = PCA(min(2, *x.shape)).fit(x)
        sides = np.array([self.rows, self.columns])
        codes = (2 * self.places + 1 - sides) / sides  # between -1 and 1
        codes = codes[:, np.argsort(-sides)[: pca.components]] * pca.encode(x).std(axis=0)
        return pca.decode(codes).astype(x.dtype)

    def u_matrix(self) -> Array:
        """Each unit's mean distance to those above, below and beside it: shape (rows, columns)."""
        total, count = np.zeros((2, self.rows, self.columns))
        for one, other in (np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:]):
            distance = np.linalg.norm(self.grid[one] - self.grid[other], axis=2)
            for end in one, other:
                total[end] += distance
                count[end] += 1
        heights: Array = total / np.maximum(count, 1)
        return heights

    def topographic_error(self, x: ArrayLike) -> float:
        """The fraction of samples whose two nearest units don't touch, even at a corner."""
        torn = []
        for part in in_parts(self.rows_of(x), max(self.units, self.inputs)):
            distances = squared_distances(part, self.centres)
            winners = distances.argmin(axis=1)
            distances[np.arange(len(part)), winners] = np.inf
            steps = self.places[winners] - self.places[distances.argmin(axis=1)]
            torn.append(np.abs(steps).max(axis=1) > 1)
        return float(np.concatenate(torn).mean())


def squared_gaps(n: int) -> Array:
    """(i - j)² for every two places in a line of n."""
    line = np.arange(n, dtype=np.float32)
    gaps: Array = (line[:, None] - line) ** 2
    return gaps


def shares(gaps: Array, radius: float) -> Array:
    """The bell of these squared `gaps`. At a radius of 0.01 it is already 0 for every neighbour."""
    return bell(gaps, max(radius, 0.01))
