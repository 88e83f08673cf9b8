"""Finding the table in a file, a DataFrame or a dict: its header, and the rows that hold data."""

import difflib
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from annlab.datasets.cells import key, tidy
from annlab.datasets.dataset import listed
from annlab.datasets.margins import header_among, not_data
from annlab.sheets import MAX_CELLS, Sheet, as_text, read_sheets

HEADER_WITHIN = 100  # rows of the top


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
        if len(matches) > 1:
            raise ValueError(
                f"{self.title} has two columns that could be {name!r}: {listed(matches)}"
            )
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

    def only(self, positions: Sequence[int]) -> Table:
        columns: dict[str, Sequence[str]] = {
            name: [cells[i] for i in positions] for name, cells in self.columns.items()
        }
        rows = [self.rows[i] for i in positions]
        return Table(self.title, columns, rows, self.separator, self.notes)


def read_table(source: Any, expected: Sequence[str], sheet: str | None = None) -> Table:
    """The header is the row that has the most of the `expected` names."""
    if isinstance(source, Table):
        return Table(source.title, source.columns, source.rows, source.separator, [*source.notes])
    if isinstance(source, str | os.PathLike):
        table = from_file(Path(source).expanduser(), expected, sheet)
    else:
        table = from_memory(source)
    if not table.rows:
        raise ValueError(f"{table.title} has no rows of data")
    return table


def from_file(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    wanted = set(map(name_key, expected))
    (rows, separator, sheet), top, others = find_header(path, wanted, sheet)
    if separator == "," and len(rows[top]) == 1:  # a single column, so any commas are in its cells
        rows = [[",".join(row)] for row in rows]
    filled = [i for i, row in enumerate(rows) if any(map(str.strip, row))]
    header, body = rows[top], [i for i in filled if i > top]
    if separator != "," and has_row_names(header, [rows[i] for i in body]):
        header = ["", *header]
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
    if others:
        table.notes.append(f"Only the sheet {sheet} was read, and not {listed(others)}.")
    if remarks:
        numbers = listed(sorted(i + 1 for i in remarks))
        table.notes.append(f"Rows skipped as titles, units, totals or remarks: {numbers}.")
    return table


def find_header(path: Path, wanted: set[str], sheet: str | None) -> tuple[Sheet, int, list[str]]:
    """The sheet and row with the most of the `wanted` names, and the other sheets with as many."""
    sheets = list(read_sheets(path))
    chosen = [one for one in sheets if sheet is None or name_key(one.name) == name_key(sheet)]
    if sheets and not chosen:
        names = listed([repr(one.name) for one in sheets if one.name]) or "rows"
        raise ValueError(f"{path.name} has no sheet called {sheet!r}, only {names}")
    candidates = [
        (len(wanted & set(map(name_key, row))), width, one, i)
        for one in chosen
        for i, row in enumerate(one.rows[:HEADER_WITHIN])
        if (width := sum(map(bool, map(str.strip, row))))
    ]
    if not candidates:
        raise ValueError(f"{path.name} is empty, at least in its first {HEADER_WITHIN} rows")
    most, _, best, _ = max(candidates, key=lambda candidate: candidate[:2])
    tied = [(one, i) for count, _, one, i in candidates if count == most]
    others = list(dict.fromkeys(one.name for one, _ in tied if one is not best))
    return best, header_among(best.rows, [i for one, i in tied if one is best]), others


def has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R begins each row with a name, and gives that column no cell in the header."""
    longer = all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body)
    return longer and len({row[0] for row in body}) == len(body)


def named(
    header: Sequence[object], columns: Sequence[Sequence[str]], title: str, wanted: set[str]
) -> dict[str, Sequence[str]]:
    """Give every column that holds anything a name of its own. T and t may both be there."""
    table: dict[str, Sequence[str]] = {}
    seen = Counter[str]()
    for position, (cell, cells) in enumerate(zip(header, columns, strict=False), 1):
        name = tidy(str(cell))
        if not name and not any(map(str.strip, cells)):
            continue
        name = name or f"unnamed {position}"
        seen[name] += 1
        numbered = name if seen[name] == 1 else f"{name} ({seen[name]})"
        if numbered in table or (name_key(name) in wanted and name_key(numbered) not in wanted):
            raise ValueError(f"{title} has two columns called {name!r}: rename one")
        table[numbered] = cells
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
        header, columns = as_columns(source)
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


def as_columns(rows: Sequence[Mapping[Any, Any]]) -> tuple[list[Any], list[list[Any]]]:
    """Age in one row and age in another are one column, unless some row has both."""
    spellings: dict[str, list[Any]] = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        spellings.setdefault(name_key(name), []).append(name)
    groups = []
    for names in spellings.values():
        apart = names[1:] and any(len(row.keys() & names) > 1 for row in rows)
        groups += [[name] for name in names] if apart else [names]
    columns = [
        [next((row[name] for name in names if name in row), None) for row in rows]
        for names in groups
    ]
    return [names[0] for names in groups], columns


def as_column(values: Any) -> Any:
    return values if np.iterable(values) and not isinstance(values, str) else [values]


def require_few(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(
            f"the table has {cells:,} cells, and the limit is {MAX_CELLS:,}. Keep fewer rows or "
            "columns"
        )
