"""A data set: samples to learn from, and samples held back to test on."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array

FILES = Path(__file__).with_name("files")


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Each row of an `x` is a sample. Its label in `y` is a position in `class_names`."""

    name: str
    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
    feature_names: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()
    credit: str = ""
    licence: str = ""

    def standardised(self) -> Self:
        """The same data with every feature in standard deviations from its training mean."""
        x_train, x_test = standardise(self.x_train, self.x_test)
        names = tuple(f"{name.split(' (')[0]} (standardised)" for name in self.feature_names)
        return replace(self, x_train=x_train, x_test=x_test, feature_names=names)

    def __repr__(self) -> str:
        facts = {
            "train": f"x {self.x_train.shape}, y {self.y_train.shape}",
            "test": f"x {self.x_test.shape}, y {self.y_test.shape}",
            "features": ", ".join(self.feature_names),
            "classes": ", ".join(f"{i} {name}" for i, name in enumerate(self.class_names)),
            "credit": self.credit,
            "licence": self.licence,
        }
        return "\n".join([self.name, *(f"  {key:9} {fact}" for key, fact in facts.items() if fact)])


def standardise(x_train: ArrayLike, x_test: ArrayLike) -> tuple[Array, Array]:
    """Shift and scale the columns of both tables, by amounts measured on the training rows only."""
    x_train, x_test = np.asarray(x_train), np.asarray(x_test)
    mean = x_train.mean(axis=0)
    varies = x_train.max(axis=0) > x_train.min(axis=0)
    spread = np.where(varies, x_train.std(axis=0), 1)  # a constant column has nothing to scale
    return (x_train - mean) / spread, (x_test - mean) / spread


def split(
    x: Array, y: Array, test_fraction: float, seed: int | np.random.Generator
) -> tuple[Array, Array, Array, Array]:
    """Shuffle, and hold back the same fraction of each class: x_train, y_train, x_test, y_test."""
    if not 0 <= test_fraction < 1:
        raise ValueError(f"test_fraction must be at least 0 and below 1, not {test_fraction}")
    order = np.random.default_rng(seed).permutation(len(x))
    x, y = x[order], y[order]
    classes = np.zeros(len(y)) if y.dtype.kind == "f" else y  # quantities have no classes
    held_back = np.zeros(len(x), dtype=bool)
    for label in np.unique(classes):
        rows = np.flatnonzero(classes == label)
        held_back[rows[: round(test_fraction * len(rows))]] = True
    return x[~held_back], y[~held_back], x[held_back], y[held_back]
