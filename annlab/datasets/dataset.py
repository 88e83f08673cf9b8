"""A data set: samples to learn from, and samples held back to test on."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array

FILES = Path(__file__).with_name("files")
MAX_VALUES = 250_000_000  # in the x of your own data: 1 GB of float32


class Preparation(Protocol):
    """It turns new rows or images into an `x`, just as it did the training data."""

    @property
    def class_names(self) -> tuple[str, ...]: ...

    def __call__(self, source: Any) -> Array: ...

    def answers(self, y: ArrayLike) -> Array:
        """A `y` in the data's own terms: the names of classes, or quantities in their units."""


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Each row of an `x` is a sample. Its label in `y` is a position in `class_names`.

    Your own data also has `notes` on what was done to it, the `preparation` that does the same to
    new samples, and each sample's origin: the number of its row, or the name of its file.
    """

    name: str
    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array
    feature_names: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()
    credit: str = ""
    licence: str = ""
    notes: tuple[str, ...] = ()
    preparation: Preparation | None = None
    origin_train: tuple[int | str, ...] = ()
    origin_test: tuple[int | str, ...] = ()

    def standardised(self) -> Self:
        """The same data with every feature in standard deviations from its training mean."""
        if self.preparation and self.feature_names:
            return self  # `from_table` has done it, and new rows must get the very same scaling
        x_train, x_test = standardise(self.x_train, self.x_test)
        names = tuple(f"{name.split(' (')[0]} (standardised)" for name in self.feature_names)
        return replace(self, x_train=x_train, x_test=x_test, feature_names=names, preparation=None)

    def __repr__(self) -> str:
        facts = {
            "train": f"x {self.x_train.shape}, y {self.y_train.shape}",
            "test": f"x {self.x_test.shape}, y {self.y_test.shape}",
            "features": listed(self.feature_names, 6 if self.notes else len(self.feature_names)),
            "classes": ", ".join(f"{i} {name}" for i, name in enumerate(self.class_names)),
            "credit": self.credit,
            "licence": self.licence,
        }
        lines = [hanging(f"  {key:9} ", fact) for key, fact in facts.items() if fact]
        return "\n".join([self.name, *lines, *(hanging("  - ", note) for note in self.notes)])


def hanging(label: str, text: str) -> str:
    """`text` beside its label, wrapped so that a notebook needn't cut a word in two."""
    wrapper = textwrap.TextWrapper(88, label, " " * len(label))
    wrapper.break_long_words = wrapper.break_on_hyphens = False
    return wrapper.fill(text)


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


def split_positions(
    y: Array, test_fraction: float, seed: int | np.random.Generator
) -> tuple[Array, Array]:
    """Which samples `split` would train on, and which it would hold back."""
    train, _, test, _ = split(np.arange(len(y)), y, test_fraction, seed)
    if not len(train) or (test_fraction and not len(test)):
        raise ValueError(
            f"{len(y)} samples are too few to split with test_fraction={test_fraction}: collect "
            "more, or give test_fraction=0 to train on them all"
        )
    return train, test


def require_room(samples: int, values: int, remedy: str) -> None:
    if samples * values > MAX_VALUES:
        raise ValueError(
            f"{samples:,} samples of {values:,} values each are over the limit of {MAX_VALUES:,} "
            f"values in all: {remedy}"
        )


def note_on_twins(x_train: Array, x_test: Array) -> list[str]:
    """A test sample that was also trained on tests nothing but memory."""
    seen = {hash(sample.tobytes()) for sample in x_train}
    twins = sum(hash(sample.tobytes()) in seen for sample in x_test)
    note = (
        f"Test samples with the same inputs as a training sample: {twins} of {len(x_test)}. If "
        "they are copies, remove them, or the test score will flatter."
    )
    return [note] if twins > len(x_test) / 100 else []


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few, and a count of the rest."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest
