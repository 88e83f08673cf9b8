"""Turning a table's columns into a network's inputs, by amounts measured on the training rows."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array
from annlab.datasets.cells import GAPS, key, tidy
from annlab.datasets.dataset import listed, require_room
from annlab.datasets.quantities import Quantities
from annlab.datasets.reading import read_table

MAX_CATEGORIES = 50  # in one column


@dataclass(frozen=True)
class Numbers:
    """A column in standard deviations from its mean. Dates count as days.

    A gap gets the value `fill`. That a value is missing may tell something in itself, so if there
    were gaps in training, a second feature marks them.
    """

    name: str
    mean: float
    spread: float
    fill: float
    marks_gaps: bool
    kind: str = "number"
    unit: str = ""

    @classmethod
    def fit(cls, name: str, values: Array, kind: str = "number", unit: str = "") -> Self:
        gaps = np.isnan(values)
        fill = float(np.median(values[~gaps]))
        filled = np.where(gaps, fill, values)
        spread = float(filled.std()) if np.ptp(filled) else 1.0
        return cls(name, float(filled.mean()), spread, fill, bool(gaps.any()), kind, unit)

    @property
    def features(self) -> tuple[str, ...]:
        return (self.name, f"{self.name} missing") if self.marks_gaps else (self.name,)

    def encode(self, values: Array) -> Array:
        gaps = np.isnan(values)
        scaled = (np.where(gaps, self.fill, values) - self.mean) / self.spread
        return np.column_stack([scaled, gaps] if self.marks_gaps else [scaled])

    def decode(self, scaled: ArrayLike) -> Array:
        if np.asarray(scaled).dtype.kind in "iub":
            raise ValueError(f"{self.name!r} is a quantity: give net(x), and not net.predict(x)")
        values: Array = np.ravel(scaled).astype(float) * self.spread + self.mean
        return values

    def read(self, quantities: Quantities, name: str) -> Array:
        column, values = quantities.column(name), quantities.values(name)
        filled = np.flatnonzero(~np.isnan(values))
        if len(filled) and (column.kind != self.kind or column.unit not in ("", self.unit)):
            unit = f"in {self.unit}" if self.unit else "with no unit"
            raise ValueError(
                f"{quantities.table.place(name, int(filled[0]))}, but in training it held "
                f"{self.kind}s {unit}. Write it in the same way"
            )
        huge = np.flatnonzero(values > self.mean + 6 * self.spread).tolist()
        if huge and self.unit == "%" and not column.unit:  # a spreadsheet stores 12% as 0.12
            raise ValueError(
                f"{quantities.table.place(name, huge[0])}, which would be {values[huge[0]]:.0%}. "
                "Write it with its % sign"
            )
        return self.encode(values)


@dataclass(frozen=True)
class Categories:
    """A column as one-hot rows. A gap is the category "", and any that is unknown is all zeros."""

    name: str
    names: tuple[str, ...]

    @classmethod
    def fit(
        cls, name: str, cells: Sequence[str], keys: Sequence[str], most: int | None = MAX_CATEGORIES
    ) -> Self:
        """Keep the `most` common categories, each in its commonest spelling."""
        spelling: dict[str, str] = {"": ""}
        for (text, cell), _ in Counter(zip(keys, cells, strict=True)).most_common():
            spelling.setdefault(text, text if is_numeral(text) else tidy(cell))
        common = [text for text, _ in Counter(keys).most_common(most)]
        return cls(name, tuple(spelling[text] for text in sorted(common, key=natural_order)))

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={one}" if one else f"{self.name} missing" for one in self.names)

    def positions(self, cells: Sequence[str]) -> Array:
        """Each cell's place among the `names`, or -1."""
        known = {key(name): i for i, name in enumerate(self.names)}
        known = dict.fromkeys(GAPS, known.get("", -1)) | known
        places = {cell: known.get(key(cell), -1) for cell in set(cells)}
        return np.array([places[cell] for cell in cells], dtype=np.intp)

    def encode(self, cells: Sequence[str]) -> Array:
        one_hot: Array = self.positions(cells)[:, None] == np.arange(len(self.names))
        return one_hot

    def decode(self, labels: ArrayLike) -> Array:
        return names_of(labels, self.names)

    def read(self, quantities: Quantities, name: str) -> Array:
        return self.encode(quantities.table.columns[name])

    def warn_of_unknown(self, cells: Sequence[str]) -> None:
        if unknown := sorted(set(compress(cells, self.positions(cells) < 0))):
            warnings.warn(
                f"{self.name!r} holds {listed(list(map(repr, unknown)))}, which the model has no "
                f"input for, so its answers there are less sure. It knows {listed(self.names)}",
                stacklevel=3,
            )


def is_numeral(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()


def natural_order(text: str) -> tuple[float, str]:
    """Numbers by their size, so that 2 comes before 10, and then words."""
    return float(text) if is_numeral(text) else np.inf, text


def names_of(labels: ArrayLike, names: Sequence[str]) -> Array:
    labels = np.asarray(labels)
    if labels.dtype.kind not in "iu" or not np.isin(labels, range(len(names))).all():
        raise ValueError(f"give class numbers from 0 to {len(names) - 1}, such as net.predict(x)")
    named: Array = np.array(names)[labels]
    return named


@dataclass(frozen=True, repr=False)
class TablePreparation:
    """What `from_table` did to each column. Call it on new rows to do the same to them.

    `conventions` and `separator` are how the training table wrote its decimals, dates and rows.
    """

    columns: tuple[Numbers | Categories, ...]
    target: Numbers | Categories
    conventions: tuple[str, ...] = ()
    separator: str | None = None

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.target.names if isinstance(self.target, Categories) else ()

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature for column in self.columns for feature in column.features)

    @property
    def spans(self) -> dict[str, slice]:
        """The features that each of the table's columns became: x[:, spans[name]]."""
        ends = np.cumsum([0, *(len(column.features) for column in self.columns)]).tolist()
        return {column.name: slice(*ends[i : i + 2]) for i, column in enumerate(self.columns)}

    def __call__(self, source: Any) -> Array:
        """The `x` for new rows. Columns are found by name, and any others are passed over."""
        table = read_table(source, [column.name for column in self.columns])
        for note in table.notes:
            warnings.warn(f"{table.title}: {note}", stacklevel=2)
        names = [table.find(column.name) for column in self.columns]
        for column, name in zip(self.columns, names, strict=True):
            if name != column.name and names.count(name) > 1:
                raise ValueError(f"{table.title} has {name!r}, but needs {column.name!r} as well")
            if isinstance(column, Categories):
                column.warn_of_unknown(table.columns[name])
        return self.encode(Quantities(table, (), self.conventions, self.separator))

    def encode(self, quantities: Quantities) -> Array:
        shape = len(quantities.table.rows), len(self.feature_names)
        require_room(*shape, "keep fewer rows, or fewer columns of text")
        x = np.empty(shape, np.float32)
        for column, span in zip(self.columns, self.spans.values(), strict=True):
            x[:, span] = column.read(quantities, quantities.table.find(column.name))
        return x

    def answers(self, y: ArrayLike) -> Array:
        """A `y` in the table's own terms: the names of classes, or quantities in their units."""
        return self.target.decode(y)

    def __repr__(self) -> str:
        return f"TablePreparation({listed(list(self.spans))} -> {self.target.name})"
