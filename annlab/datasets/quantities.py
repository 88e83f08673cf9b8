"""Reading whole columns as numbers or dates. One cell can be ambiguous where a column is not."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from annlab.arrays import Array
from annlab.datasets.cells import GAPS, NUMBER_GAPS, Reading, as_date, as_number, folded, key
from annlab.datasets.reading import Table
from annlab.sheets import Stored

MAYBE_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*")
DOUBTS = {
    "number": "whose mark may be a decimal mark or may group thousands. Give from_table "
    'decimal="." or decimal=","',
    "date": "which may have the day or the month first. Give from_table day_first=True or "
    "day_first=False, or write dates as 2024-12-31",
}


@dataclass
class Column:
    """A column read as one `kind`: each distinct cell has a reading, is a gap, or is a stray."""

    kind: str
    readings: dict[str, Reading] = field(default_factory=dict)
    strays: set[str] = field(default_factory=set)
    unit: str = ""
    share: float = 1  # of the filled cells that could be read
    plain: Array | None = None  # the values, if there was nothing to interpret
    conventions: set[str] = field(default_factory=set)  # those that some cell leaves no doubt of


def plain_numbers(cells: Sequence[str]) -> Column | None:
    """Most columns are as Python writes numbers, and NumPy reads those far more quickly."""
    try:
        values = np.array(["nan" if cell in ("", "NA") else cell for cell in cells], dtype=float)
    except ValueError:
        return None
    pointed = any("." in cell for cell in cells)
    doubtful = pointed and all(MAYBE_THOUSANDS.fullmatch(cell) for cell in cells if "." in cell)
    if doubtful or "_" in "".join(cells):
        return None
    values[np.isinf(values)] = np.nan
    return Column("number", plain=values, conventions={"."} if pointed else set())


def suits(reading: Reading, unit: str) -> bool:
    """A 7 among kilograms is 7 kg. Among percentages it might be 7% or 700%."""
    bare = not reading.unit and not (unit == "%" and any(reading.values.values()))
    return bare or reading.unit == unit


def read_as(kind: str, read: Callable[[str], Reading | None], cells: Sequence[str]) -> Column:
    counts = Counter(cells)
    found = {cell: read(text) for cell in counts if (text := folded(cell)) not in NUMBER_GAPS}
    units = Counter(reading.unit for reading in found.values() if reading and reading.unit)
    unit = max(units, key=units.__getitem__, default="")
    if unit.isalpha() and 2 * units[unit] <= len(found):
        unit = ""  # the "o" of a mistyped 1o is no unit
    readings = {cell: one for cell, one in found.items() if one and suits(one, unit)}
    share = sum(map(counts.__getitem__, readings)) / max(1, sum(map(counts.__getitem__, found)))
    sure = {next(iter(one.values)) for one in readings.values() if len(one.values) == 1}
    return Column(kind, readings, found.keys() - readings.keys(), unit, share, None, sure)


@dataclass
class Quantities:
    """The numbers and dates of a `table`.

    A doubtful cell follows the first `evidence` that decides it. With none, it is an error. For new
    rows, `usual` holds the training table's conventions, and `usual_separator` its separator.
    """

    table: Table
    given: Sequence[str] = ()
    usual: Sequence[str] = ()
    usual_separator: str | None = None
    known: dict[str, Column] = field(default_factory=dict)

    def column(self, name: str) -> Column:
        if name not in self.known:
            cells = self.table.columns[name]
            column = plain_numbers(cells) or read_as("number", as_number, cells)
            if column.share < 1:
                column = max(column, read_as("date", as_date, cells), key=lambda one: one.share)
            self.known[name] = column
        return self.known[name]

    @cached_property
    def conventions(self) -> set[str]:
        columns = map(self.column, self.table.columns)
        return {one for column in columns if column.share == 1 for one in column.conventions}

    def followed(self) -> tuple[str, ...]:
        """The conventions that were given, or else that the columns read so far have shown."""
        read = (column for column in self.known.values() if column.share == 1)
        shown = {one for column in read for one in column.conventions}
        rivals = {".", ","}, {"day", "month"}
        return tuple(
            one for pair in rivals for one in sorted(pair & set(self.given) or pair & shown)
        )

    def values(self, name: str) -> Array:
        """The column's numbers, with NaN for each gap."""
        column, cells = self.column(name), self.table.columns[name]
        if column.plain is not None:
            return column.plain
        if column.strays:
            first = next(i for i, cell in enumerate(cells) if cell in column.strays)
            unit = f" in {column.unit}" if column.unit else ""
            raise ValueError(
                f"{self.table.place(name, first)}, where a {column.kind}{unit} belongs. Correct "
                "or empty that cell, or name the column in from_table's categories= or ignore="
            )
        values = {cell: self.settle(name, cell, one) for cell, one in column.readings.items()}
        return np.array([values.get(cell, np.nan) for cell in cells])

    def evidence(self, column: Column, mark: str) -> Iterator[Collection[str]]:
        """Conventions that a cell with this `mark` may follow, from the surest to the least."""
        separator = self.table.separator
        yield column.conventions
        if separator is None and mark == ".":  # Python wrote it
            yield "."
        yield self.given
        if (separator, mark) == (",", ".") and self.conventions & {".", ","} == {","}:
            yield self.usual  # another column's "1,2" may be a list, so it is no proof
            return
        yield self.conventions
        if separator == self.usual_separator:
            yield self.usual
        if (mark == ",") == (separator == ";"):  # semicolons are for places with decimal commas
            yield mark
        yield self.usual

    def settle(self, name: str, cell: str, reading: Reading) -> float:
        if len(set(reading.values.values())) == 1:
            return next(iter(reading.values.values()))
        if isinstance(cell, Stored):
            return reading.values["."]
        column = self.column(name)
        for evidence in self.evidence(column, "." if "." in folded(cell) else ","):
            if len(options := reading.values.keys() & evidence) == 1:
                return reading.values[options.pop()]
        place = self.table.place(name, self.table.columns[name].index(cell))
        raise ValueError(f"{place}, {DOUBTS[column.kind]}")


def spellings(cells: Sequence[str]) -> list[str]:
    """The `key` of each cell, and "" for a gap. Beside a "+", a "-" is no gap."""
    keys = {cell: key(cell) for cell in set(cells)}
    gaps = GAPS - {"-", "--"} if "+" in keys.values() else GAPS
    keys = {cell: "" if text in gaps else text for cell, text in keys.items()}
    return [keys[cell] for cell in cells]
