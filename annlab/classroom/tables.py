"""The tables that teachers open in spreadsheets: writing them safely, and reading them back."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from annlab.course import CourseError
from annlab.sheets import SheetError, read_rows

NUMBER = re.compile(r"-?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
Rows = list[list[str]]


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    runs = re.match(r"\s*[=+\-@].", cell, re.S) and not NUMBER.fullmatch(cell.strip().rstrip("%"))
    return f"'{cell}" if runs else cell


def to_csv(rows: Iterable[Sequence[str]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([as_text(cell) for cell in row] for row in rows)
    return file.getvalue().encode()


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def number(cell: str) -> float | None:
    """Marks are small, so a comma in one is a decimal comma."""
    cell = unicodedata.normalize("NFKC", cell).strip()
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def plain(cell: str) -> str:
    """What is left of a name after a spreadsheet, or a teacher, has been at it."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).split()).casefold().lstrip("'")
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", cell)


def read(path: Path) -> Rows:
    """Every row, made as long as the longest."""
    try:
        rows = read_rows(path)
    except SheetError as error:
        raise CourseError(str(error)) from None
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell.strip()), default=0)
    return [(row + [""] * width)[:width] for row in rows]


def header_row(rows: Rows, *names: str) -> int | None:
    """The first row that has all these headings. A title may stand above it."""
    return next((i for i, row in enumerate(rows) if set(names) <= set(map(plain, row))), None)


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:20]) + f", and {len(names) - 20} more" * (len(names) > 20)
