"""The cells of a file that a spreadsheet saved: CSV, TSV or xlsx."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 300_000_000  # an xlsx file is a zip archive of wordy XML
MAX_CELLS = 5_000_000

SEPARATORS = "\t;,|"  # in a tie the first wins, because a comma may also be a decimal mark
# Windows-1250 is left out: in a list of names it is taken for Windows-1252, and the reverse.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files begin


class SheetError(ValueError):
    """A file can't be read as a table. The message names the file and the cause."""


class Sheet(NamedTuple):
    rows: list[list[str]]
    separator: str  # a workbook has none
    name: str = ""  # and only a workbook has this


class Stored(str):
    """The text of a cell that held a number, and so certainly has a decimal point."""

    __slots__ = ()


def read_rows(path: Path) -> list[list[str]]:
    """Every row of a CSV, TSV or xlsx file, as text and exactly as it stands.

    Empty rows are kept, so `rows[i]` is the row that a spreadsheet numbers `i + 1`. Rows may differ
    in length. Of a workbook, the first visible sheet that holds anything is read, with the values
    that its formulas last had. An error value such as #N/A comes back empty.
    """
    return next(read_sheets(path), Sheet([], "")).rows


def read_sheets(path: Path) -> Iterator[Sheet]:
    """Each visible sheet that holds anything. A text file is one sheet."""
    try:
        _limit(path.stat().st_size, MAX_BYTES, "bytes")
        content = path.read_bytes()
        if content.startswith(OLD_OFFICE):
            raise SheetError("it is an old .xls file or has a password. Save it as xlsx or CSV")
        yield from _workbook_sheets(content) if content.startswith(ZIP) else [_text_sheet(content)]
    except OSError as error:
        raise SheetError(f"can't read {path}: {error.strerror}") from None
    except SheetError as error:
        raise SheetError(f"can't read {path}: {error}") from None


def as_text(cell: object) -> str:
    """A cell as someone would type it: 12 and not 12.0, and a date without its midnight."""
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00").removesuffix("NaT")  # which is pandas's gap
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        text = str(cell).removesuffix(".0")
        return Stored(text) if text[-4:-3] == "." else text  # only 1.234 could be taken for 1234
    return str(cell)


def _limit(size: int, most: int, unit: str) -> None:
    if size > most:
        raise SheetError(
            f"it has {size:,} {unit}, and the limit is {most:,}. Keep fewer rows or columns"
        )


def _text_sheet(content: bytes) -> Sheet:
    from charset_normalizer import from_bytes

    # However odd it looks, text that is valid UTF-8 is UTF-8. Otherwise, the likeliest comes first.
    matches = from_bytes(content, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise SheetError("it is damaged, or is neither text nor xlsx. Save it as CSV (UTF-8)")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]  # Excel shows no row for this line
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text[:100_000], candidate))
    _limit(text.count(separator) + max(text.count("\n"), text.count("\r")), MAX_CELLS, "cells")
    rows: list[list[str]] = []
    shared = dict[str, str]().setdefault  # equal cells become one object, to save memory
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
            rows.append(list(map(shared, row, row, strict=True)))
    except csv.Error as error:
        raise SheetError(
            f"row {len(rows) + 1} is damaged ({error}). Look for a stray quotation mark there"
        ) from None
    return Sheet(rows, separator)


def _regularity(text: str, separator: str) -> int:
    """How many rows `separator` splits at all, plus how many it splits into the usual width.

    `csv.Sniffer` is misled by a title above the table, and by decimal commas.
    """
    rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.total() + max(widths.values(), default=0)


def _workbook_sheets(content: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _inspect_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.end is not None:
                _limit((sheet.end[0] + 1) * (sheet.end[1] + 1), MAX_CELLS, "cells")
                rows = sheet.to_python(skip_empty_area=False)
                yield Sheet([list(map(as_text, row)) for row in rows], "", about.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SheetError(f"the workbook is damaged ({error}). Save it again") from None


def _inspect_archive(content: bytes) -> None:
    """Refuse a huge sheet unread. One stray cell far from the rest makes a small file huge."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        _limit(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                letters, row = corner[1].decode(), int(corner[2])
                columns = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(letters[::-1]))
                _limit(columns * row, MAX_CELLS, f"cells, up to {letters}{row}")
