"""Competitive learning: the unit that is nearest to a sample wins it, and moves towards it."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers
from annlab.nn.distances import Distances, in_parts, nearest, squared_lengths
from annlab.nn.layer import whole_number

Seed = int | np.random.Generator | None


class Prototypes(Distances):
    """Units that each stand for the samples that are nearest to their centre."""

    def __init__(self, inputs: int, units: int, seed: Seed = 0) -> None:
        super().__init__(inputs, units)
        self.initialise(np.random.default_rng(seed))

    def predict(self, x: ArrayLike) -> Array:
        """The number of the winner, or best-matching unit, for each sample."""
        return nearest(self.rows_of(x), self.centres)

    def hits(self, x: ArrayLike) -> Array:
        """How many of the samples each unit wins."""
        return np.bincount(self.predict(x), minlength=self.units)

    def quantisation_error(self, x: ArrayLike) -> float:
        """The mean distance from a sample to its winner."""
        return float(np.sqrt(squared_misses(self.rows_of(x), self.centres)).mean())


class Competitive(Prototypes):
    """Units that share the data out among themselves, with no labels.

    `learn` takes one sample at a time. `fit` takes them all at once, and is known as k-means.
    """

    def learn(self, x: ArrayLike, lr: ArrayLike) -> Self:
        """For each row in turn, move its winner the fraction `lr` of the way towards it."""
        x, centres = self.rows_of(x), self.centres.copy()
        for sample, rate in zip(x, for_each_row(lr, x, "lr", most=1), strict=True):
            towards = sample - centres
            winner = squared_lengths(towards).argmin()
            centres[winner] += rate * towards[winner]
        self.centres = centres
        return self

    def fit(self, x: ArrayLike, epochs: int = 100, tries: int = 10, seed: Seed = 0) -> Self:
        """Start afresh `tries` times, and keep the centres with the least squared error."""
        x, rng = self.rows_of(x), np.random.default_rng(seed)
        if len(x) < self.units:
            raise ValueError(f"{len(x)} samples are too few for {self.units} units: use fewer")
        results = [
            k_means(x, spread_out(x, self.units, rng), whole_number(epochs, "epochs"))
            for _ in range(whole_number(tries, "tries"))
        ]
        self.centres = min(results, key=lambda c: squared_misses(x, c).sum() if tries > 1 else 0)
        return self


def k_means(x: Array, centres: Array, epochs: int) -> Array:
    """Move each centre to the mean of the samples that it wins, until none moves any more."""
    for _ in range(epochs):
        before, centres = centres, means(*winnings(x, centres), centres)
        if np.array_equal(before, centres):
            break
    return centres


def winnings(x: Array, centres: Array) -> tuple[Array, Array]:
    """For each unit, the sum of the samples that it wins, and their number."""
    units, inputs = centres.shape
    winners, sums = nearest(x, centres), np.zeros(centres.size)
    for part, won in zip(in_parts(x, inputs), in_parts(winners, inputs), strict=True):
        # This is sums[winner] += sample for each sample, with every number given its own bin.
        bins = won[:, None] * inputs + np.arange(inputs)
        sums += np.bincount(bins.ravel(), part.ravel(), centres.size)
    return sums.reshape(units, inputs), np.bincount(winners, minlength=units)[:, None]


def means(sums: Array, counts: Array, centres: Array) -> Array:
    """sums / counts. A unit that has won nothing stays at its place in `centres`."""
    moved: Array = np.divide(sums, counts, out=centres.copy(), where=counts > 0)
    return moved


def spread_out(x: Array, units: int, rng: np.random.Generator) -> Array:
    """Samples to start from, each drawn with odds of its squared distance from those before."""
    pool = some_of(x, max(1000, 3 * units), rng)
    chosen, gaps = [int(rng.integers(len(pool)))], np.full(len(pool), np.inf)
    while len(chosen) < units:
        gaps = np.minimum(gaps, squared_lengths(pool - pool[chosen[-1]]))
        chosen.append(rng.choice(len(pool), p=gaps / gaps.sum() if gaps.any() else None))
    return pool.take(chosen, axis=0)


def some_of(x: Array, most: int, rng: np.random.Generator) -> Array:
    return x if len(x) <= most else x[rng.choice(len(x), most, replace=False)]


def squared_misses(x: Array, centres: Array) -> Array:
    """The squared distance from each sample to its winner."""
    parts = in_parts(x, x.shape[1])
    return np.concatenate([squared_lengths(p - centres[nearest(p, centres)]) for p in parts])


def for_each_row(value: ArrayLike, x: Array, name: str, most: float = np.inf) -> list[float]:
    """A setting that may be one number, or a schedule with a number for each row of `x`."""
    values = as_numbers(value, name)
    if values.shape not in ((), (len(x),)):
        raise ValueError(
            f"{name} must be one number, or one for each of the {len(x)} samples, but has shape "
            f"{values.shape}"
        )
    if values.min() < 0 or values.max() > most:
        allowed = f"from 0 to {most}" if most < np.inf else "0 or more"
        wrong = values.min() if values.min() < 0 else values.max()
        raise ValueError(f"{name} must be {allowed}, not {wrong:g}")
    return list(np.broadcast_to(values, len(x)).tolist())
