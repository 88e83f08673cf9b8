"""Finding the table in a file, a DataFrame or a dict: its header, and the rows that hold data."""

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from annlab.datasets.cells import NUMBER_GAPS, as_number, folded, key, tidy
from annlab.datasets.dataset import listed
from annlab.sheets import MAX_CELLS, Sheet, as_text, read_sheets

HEADER_WITHIN = 100  # rows of the top
TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average):?")


def name_key(name: object) -> str:
    """Body_Mass and " body  mass" are one column."""
    return key(str(name).replace("_", " ")).lstrip("# ") or key(str(name))


@dataclass
class Table:
    """Columns of text, by name. `rows` numbers the cells as a spreadsheet does, or else from 0."""

    title: str
    columns: dict[str, Sequence[str]]
    rows: Sequence[int]
    separator: str | None = None  # "" in a workbook, and None if there was no file
    notes: list[str] = field(default_factory=list)

    def find(self, name: object) -> str:
        """The table's own spelling of a column's name."""
        if name in self.columns:
            return str(name)
        names = list(self.columns)
        matches = [own for own in names if name_key(own) == name_key(name)]
        if matches:
            return matches[0]
        close = difflib.get_close_matches(str(name), names, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "The table needs a row of names."
        raise ValueError(
            f"{self.title} has no column called {name!r}, only {listed(names, 12)}. {advice}"
        )

    def place(self, name: str, position: int) -> str:
        cell = self.columns[name][position]
        return f"{self.title}, row {self.rows[position]}: {name!r} holds {cell!r}"

    def only(self, positions: Sequence[int]) -> "Table":
        columns: dict[str, Sequence[str]] = {
            name: [cells[i] for i in positions] for name, cells in self.columns.items()
        }
        rows = [self.rows[i] for i in positions]
        return Table(self.title, columns, rows, self.separator, self.notes)


def read_table(source: Any, expected: Sequence[str]) -> Table:
    """The header is the row that has the most of the `expected` names."""
    if isinstance(source, Table):
        return Table(source.title, source.columns, source.rows, source.separator, [*source.notes])
    if isinstance(source, str | os.PathLike):
        table = from_file(Path(source).expanduser(), expected)
    else:
        table = from_memory(source)
    if not table.rows:
        raise ValueError(f"{table.title} has no rows of data")
    return table


def from_file(path: Path, expected: Sequence[str]) -> Table:
    wanted = set(map(name_key, expected))
    (rows, separator), top = find_header(path, wanted)
    if separator == "," and len(rows[top]) == 1:  # a single column, so any commas are in its cells
        rows = [[",".join(row)] for row in rows]
    filled = [i for i, row in enumerate(rows) if any(map(str.strip, row))]
    header, body = rows[top], [i for i in filled if i > top]
    remarks = [i for i in filled if i < top] + not_data(rows, header, body)
    body = sorted(set(body) - set(remarks))
    for i in body:
        if len(rows[i]) == len(header):
            continue
        if any(map(str.strip, rows[i][len(header) :])):
            raise ValueError(
                f"{path.name}, row {i + 1}: it has {len(rows[i])} cells, but the header in row "
                f"{top + 1} has {len(header)}. A cell that holds a {separator!r} needs quotation "
                "marks round it"
            )
        rows[i] = (rows[i] + [""] * len(header))[: len(header)]
    columns = named(header, list(zip(*(rows[i] for i in body), strict=True)), path.name, wanted)
    table = Table(path.name, columns, [i + 1 for i in body], separator)
    if remarks:
        numbers = listed(sorted(i + 1 for i in remarks))
        table.notes.append(f"Rows skipped as titles, units, totals or remarks: {numbers}.")
    return table


def find_header(path: Path, wanted: set[str]) -> tuple[Sheet, int]:
    """The sheet and row with the most of the `wanted` names, and of those the fullest."""
    candidates = [
        (len(wanted & set(map(name_key, row))), width, sheet, i)
        for sheet in read_sheets(path)
        for i, row in enumerate(sheet.rows[:HEADER_WITHIN])
        if (width := sum(map(bool, map(str.strip, row))))
    ]
    if not candidates:
        raise ValueError(f"{path.name} is empty, at least in its first {HEADER_WITHIN} rows")
    return max(candidates, key=lambda candidate: candidate[:2])[2:]


def is_units(row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` has words such as "kg" wherever the rows below it have numbers."""
    heads = [
        folded(head)
        for head, *cells in zip(row, *below, strict=False)
        if all(as_number(folded(cell)) for cell in cells)
    ]
    words = [head for head in heads if head not in NUMBER_GAPS]
    return (
        len(below) > 2
        and bool(words)
        and not any(re.search(r"(?<![a-z^])\d", word) for word in words)
    )


def not_data(rows: list[list[str]], header: list[str], body: list[int]) -> list[int]:
    """Units, the header printed again, comments, and the totals and footnotes at the end."""
    remarks = {
        i for i in body if rows[i] == header or (len(rows[i]) == 1 and rows[i][0].startswith("# "))
    }
    if body and is_units(rows[body[0]], [rows[i] for i in body[1:4]]):
        remarks.add(body[0])
    width = sum(map(bool, header))
    for i in reversed(body):
        column, label = next((j, cell) for j, cell in enumerate(rows[i]) if cell.strip())
        alone = width > 1 and not any(map(str.strip, rows[i][column + 1 :]))
        footnote = alone and column < len(header) - 1 and not as_number(folded(label))
        if not (i in remarks or footnote or TOTAL.fullmatch(key(label))):
            break
        if i not in remarks and sum(rows[j][column : column + 1] == [label] for j in body) > 1:
            break  # other rows have it too, so it is a category, as "average" may be
        remarks.add(i)
    return sorted(remarks)


def named(
    header: Sequence[object], columns: Sequence[Sequence[str]], title: str, wanted: set[str]
) -> dict[str, Sequence[str]]:
    """Give every column that holds anything a name of its own."""
    table: dict[str, Sequence[str]] = {}
    taken: set[str] = set()
    for position, (cell, cells) in enumerate(zip(header, columns, strict=False), 1):
        name = tidy(str(cell))
        if not name and not any(map(str.strip, cells)):
            continue
        name = name or f"unnamed {position}"
        if name_key(name) in taken & wanted:
            raise ValueError(f"{title} has two columns called {name!r}: rename one")
        name = f"{name} (column {position})" if name_key(name) in taken else name
        taken.add(name_key(name))
        table[name] = cells
    return table


def from_memory(source: Any) -> Table:
    """A DataFrame, a dict of columns, a dict that is one row, or a list of such rows."""
    if hasattr(source, "notna") and hasattr(source, "columns"):
        require_few(source.size)
        header = list(source.columns)
        columns = [column.astype(object).where(column.notna(), "") for _, column in source.items()]
    elif isinstance(source, Mapping) or hasattr(source, "notna"):  # one row of a DataFrame too
        header = list(dict(source))
        columns = [as_column(source[name]) for name in header]
    elif isinstance(source, list | tuple) and all(isinstance(row, Mapping) for row in source):
        header = list(dict.fromkeys(name for row in source for name in row))
        columns = [[row.get(name) for row in source] for name in header]
    else:
        raise TypeError(
            "a table is a file's path, a DataFrame, a dict of columns or a list of dicts, so that "
            f"its columns have names. This is a {type(source).__name__}"
        )
    lengths = sorted({len(column) for column in columns})
    if len(lengths) > 1:
        raise ValueError(f"the columns must have one length, but have {listed(lengths)} values")
    require_few(sum(map(len, columns)))
    texts = [["" if cell is None else as_text(cell) for cell in column] for column in columns]
    return Table("the table", named(header, texts, "the table", set()), range(sum(lengths)))


def as_column(values: Any) -> Any:
    return values if np.iterable(values) and not isinstance(values, str) else [values]


def require_few(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(
            f"the table has {cells:,} cells, and the limit is {MAX_CELLS:,}. Keep fewer rows or "
            "columns"
        )
