"""Reading the cells of files as spreadsheets save them."""

import csv
import io
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annlab import sheets
from annlab.sheets import SheetError, read_rows

ROWS = [["Marks, term 1"], [], ["name", " mark "], ["Müller, Zoë", "1,5"], ["José\nGarcía", ""]]


def written(rows, separator=",", end="\r\n", encoding="utf-8", start=""):
    text = io.StringIO()
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(row)
        text.write(line.getvalue()[:-2] + end)
    Path("table.csv").write_bytes((start + text.getvalue()).encode(encoding))
    return Path("table.csv")


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save("table.xlsx")
    return Path("table.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_every_way_of_saving_gives_the_same_cells(separator, encoding):
    for end in "\n", "\r\n", "\r":
        for start in "", f"sep={separator}{end}":
            assert read_rows(written(ROWS, separator, end, encoding, start)) == ROWS


def test_cyrillic_from_windows():
    rows = [["имя", "балл"], ["Иван Петров", "5"]]
    assert read_rows(written(rows, ";", encoding="cp1251")) == rows


cell = st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff;|"))


@given(st.lists(st.lists(cell, min_size=3, max_size=3), max_size=5))
def test_any_text_in_utf_8_comes_back_as_it_was(rows):
    assert read_rows(written([["a", "b", "c"], *rows]))[1:] == rows


def test_a_workbook_keeps_its_row_numbers_and_whole_numbers():
    cells = [None, 12.0, 0.5, " 007", date(2024, 2, 1), datetime(2024, 2, 1, 9, 30)]
    assert read_rows(workbook([[], cells])) == [
        [""] * 6,
        ["", "12", "0.5", " 007", "2024-02-01", "2024-02-01 09:30:00"],
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'a,b\n1,2\n"3,4\n5,6\n', "row 3.*quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "neither text nor xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"PK\x03\x04 and no more", "workbook is damaged"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause(content, cause):
    Path("bad.csv").write_bytes(content)
    with pytest.raises(SheetError, match=f"bad.csv.*{cause}"):
        read_rows(Path("bad.csv"))


def test_damage_anywhere_in_a_workbook_is_refused_or_harmless():
    good = workbook([["a", 1]]).read_bytes()
    for at in range(4, len(good), 17):
        Path("bad.xlsx").write_bytes(good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :])
        try:
            assert read_rows(Path("bad.xlsx")) == [["a", "1"]]
        except SheetError as error:
            assert "bad.xlsx" in str(error)


def test_what_is_missing_or_too_large_is_refused(monkeypatch):
    with pytest.raises(SheetError, match=r"absent\.csv: No such file"):
        read_rows(Path("absent.csv"))
    with Path("huge.csv").open("wb") as file:
        file.truncate(sheets.MAX_BYTES + 1)
    with pytest.raises(SheetError, match="the limit is 50,000,000"):
        read_rows(Path("huge.csv"))
    with pytest.raises(SheetError, match="up to XFD1000, and the limit is 5,000,000"):
        read_rows(workbook([["a"], *[[]] * 998, {"XFD": 1}]))
    monkeypatch.setattr(sheets, "MAX_CELLS", 5)
    with pytest.raises(SheetError, match="6 cells"):
        read_rows(written([[1, 2, 3]] * 2))
