"""Canvas's and Moodle's own tables, filled in, however a spreadsheet has saved them."""

import io
import re
from dataclasses import replace

import openpyxl
import pytest

from annlab.classroom import assignment, gradebooks
from annlab.classroom.scores import Score
from annlab.classroom.submissions import Submission
from annlab.course import CourseError
from tests.classes import SOLVED, as_csv, grade, notebook, rows_of, with_answer, zipped


def table(text):
    return [line.strip("\n").split("|") for line in text.strip().splitlines()]


CANVAS = table("""
Student|ID|SIS User ID|SIS Login ID|Section|Quiz (11)|Softmax and loss (12)|Essay (13)|Current Score
|||||Manual Posting|||
    Points Possible|||||10.00|18.00|5.00|(read only)
Muñoz, José|101|0042|jm@uni.example|A|7.50|||75.00
Lindqvist, Åsa|102|0043|al@uni.example|A|8.00|3.00||80.00
Øre, Per|103|0044|po@uni.example|A||4.00||
Roux, Zoé|104|0045|zr@uni.example|B|9.00|EX||90.00
""")
MOODLE = table("""
Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments
Participant 101|José Muñoz|jm@uni.example|Submitted for grading||18.00|Yes|Monday, 2 November 2026, 9:00 AM|-|
Participant 102|Åsa Lindqvist|al@uni.example|Submitted for grading - 2 hours 5 mins late|3.00|18.00|Yes|Monday, 2 November 2026, 2:05 PM|-|See me
Participant 103|Per Øre|po@uni.example|No submission|4.00|18.00|Yes|-|-|
""")  # noqa: E501
GERMAN = table("""
ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)
Teilnehmer/in101|José Muñoz|jm@uni.example|Abgegeben||18,00|Ja|-|-
Teilnehmer/in102|Åsa Lindqvist|al@uni.example|Abgegeben|3,00|18,00|Ja|-|-
Teilnehmer/in103|Per Øre|po@uni.example|Keine Abgabe|4,00|18,00|Ja|-|-
""")  # noqa: E501


def as_xlsx(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([float(c) if re.fullmatch(r"[\d.]+", c) else c or None for c in row])
    book.save(file)
    return file.getvalue()


def with_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


SAVED = {
    "clean": as_csv,
    "byte order mark": lambda rows: as_csv(rows, encoding="utf-8-sig"),
    "european excel": lambda rows: as_csv(with_commas(rows), ";", "cp1252"),
    "unicode text": lambda rows: as_csv(rows, "\t", "utf-16"),
    "title and gaps": lambda rows: as_csv([["Autumn"], [], rows[0], [""] * 12, *rows[1:], []]),
    "moved right": lambda rows: as_csv([["", *row, ""] for row in rows]),
    "xlsx": as_xlsx,
}


def read(tmp_path, content, column=None):
    (tmp_path / "book").write_bytes(content)
    return gradebooks.read(tmp_path / "book", assignment.load("06"), column)


def filled(book, handed_in, totals):
    missing = book.enrol(handed_in)
    totals = dict(zip([one.student for one in handed_in], totals, strict=True))
    everyone = [one.student for one in handed_in + missing]
    book.fill({name: Score(name, "", totals.get(name), {}) for name in everyone}, 9)
    return [entry.row[book.column].replace(",", ".").removesuffix(".00") for entry in book.entries]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("system", "rows"), [("Canvas", CANVAS), ("Moodle", MOODLE), ("Moodle", GERMAN)], ids="cmg"
)
def test_it_is_filled_in_alike_however_it_was_saved(tmp_path, save, system, rows):
    book = read(tmp_path, save(rows))
    handed_in = [Submission(f"x_{id}", "x", system, id) for id in ("102", "101", "999")]
    assert filled(book, handed_in, [0, 4.25, 9])[:3] == ["8.5", "0", "4"]
    assert book.rows[0] == rows[0] and book.strangers == ["x_999"]
    assert "Åsa" in book.entries[1].name


@pytest.mark.parametrize("rows", [CANVAS, MOODLE], ids="cm")
@pytest.mark.parametrize("spell", [str.upper, str.lower, " {} ".format])
def test_the_headings_that_the_importer_needs_are_put_right(tmp_path, rows, spell):
    header = read(tmp_path, as_csv([[spell(cell) for cell in rows[0]], *rows[1:]])).rows[0]
    needed = {"Student", "ID", "Section", "Identifier", "Grade", "Last modified (grade)"}
    assert needed & set(header) == needed & set(rows[0])


@pytest.mark.parametrize("name", ["101", "42", "jm", "JM@uni.example", "josé_muñoz", "muñozjosé"])
def test_a_plain_folder_is_matched_by_number_login_or_name(tmp_path, name):
    book = read(tmp_path, as_csv(CANVAS))
    assert filled(book, [Submission(name, name)], [9]) == ["18", "3", "4", "EX"]


def test_a_name_that_two_rows_have_is_matched_to_neither(tmp_path):
    book = read(tmp_path, as_csv([*CANVAS, ["Muñoz, José", "105"]]))
    assert "18" not in filled(book, [Submission("José Muñoz", "José Muñoz")], [9])
    assert book.strangers == ["José Muñoz"]


def test_the_canvas_column_is_never_guessed_over_other_grades(tmp_path):
    rows = [[cell.replace("Softmax and loss", "Week 6") for cell in row[:7]] for row in CANVAS]
    with pytest.raises(CourseError, match=r"--column.*Quiz \(11\), Week 6 \(12\)"):
        read(tmp_path, as_csv(rows))
    assert read(tmp_path, as_csv(rows), "week 6").column == 6
    for titles in ["Week 10 (1)", "W1 (2)"], ["Week 1 resit (1)", "W1 (2)"]:  # the first has grades
        table = [[*CANVAS[0][:5], *titles], CANVAS[3][:7]]
        (tmp_path / "book").write_bytes(as_csv(table))
        week = replace(assignment.load("06"), title="Week 1")
        assert gradebooks.read(tmp_path / "book", week).column == 6
    new = read(tmp_path, as_csv([row[:5] for row in rows]))
    assert [row[5] for row in new.rows[:2]] == ["Workbook 06: Softmax and loss", "9"]
    assert new.out_of == 9


@pytest.mark.parametrize(("system", "rows"), [("Canvas", CANVAS), ("Moodle", MOODLE)], ids="cm")
def test_columns_may_have_been_moved(tmp_path, system, rows):
    book = read(tmp_path, as_csv([row[::-1] for row in rows]))
    assert filled(book, [Submission("x", "x", system, "101")], [9])[0] == "18"
    assert book.rows[0][0] == rows[0][0] and "José" in book.entries[0].name


def test_a_worksheet_with_no_clear_maximum_is_refused(tmp_path):
    with pytest.raises(CourseError, match="same maximum grade"):
        read(tmp_path, as_csv(MOODLE).replace(b"18.00", b"n/a", 1))


def test_another_table_is_refused(tmp_path):
    with pytest.raises(CourseError, match="neither a Canvas"):
        read(tmp_path, b"name,age,town\nAna,20,Oslo")


WRONG = notebook(*with_answer("mse", "def mse(a, b): return 0"))


@pytest.mark.kernel
def test_from_a_canvas_download_to_its_import(tmp_path):
    files = {"munozjose_101_1_a.ipynb": WRONG, "lindqvistasa_LATE_102_2_a.ipynb": b"{"}
    files["rouxzoe_104_3_a.ipynb"] = notebook(*SOLVED)
    (tmp_path / "a.zip").write_bytes(zipped(files))
    (tmp_path / "export.csv").write_bytes(as_csv(CANVAS))
    rows = grade(tmp_path / "a.zip", tmp_path / "out", "--gradebook", "export.csv").values()
    assert [row["status"].partition(":")[0] for row in rows] == [
        "not graded, late",
        "graded",
        "graded",
        "missing",
    ]
    expected = [row.copy() for row in CANVAS]
    expected[3][6] = "16"
    assert rows_of(tmp_path / "out" / "canvas-import.csv") == expected
    assert rows_of(tmp_path / "export.csv") == CANVAS

    with (tmp_path / "out" / "marks.csv").open("a", encoding="utf-8") as marks:
        marks.write('"Øre, Per_103",total,5\n')  # which still counts once he has handed in
    (tmp_path / "a.zip").write_bytes(zipped(files | {"oreper_103_4_a.ipynb": WRONG}))
    rows = grade(tmp_path / "a.zip", tmp_path / "out", "--gradebook", "export.csv")
    assert [path.name for path in tmp_path.glob("out/feedback/*103*")] == ["oreper_103.html"]
    assert (rows["oreper_103"]["status"], rows["oreper_103"]["total"]) == (
        "graded, overridden",
        "5",
    )


@pytest.mark.kernel
def test_from_a_moodle_download_to_its_import(tmp_path):
    files = {"José Muñoz_101_assignsubmission_file/a.ipynb": WRONG}
    files["Åsa Lindqvist_102_assignsubmission_file/a.ipynb"] = notebook(*SOLVED)
    (tmp_path / "a.zip").write_bytes(zipped(files))
    (tmp_path / "sheet.csv").write_bytes(as_csv(MOODLE))
    rows = grade(tmp_path / "a.zip", tmp_path / "out", "--gradebook", "sheet.csv").values()
    assert [row["status"] for row in rows] == ["graded", "missing", "graded, late"]
    header, jose, asa, per = rows_of(tmp_path / "out" / "moodle-import.csv")
    assert (header, per) == (MOODLE[0], MOODLE[3]) and jose[5:9] == MOODLE[1][5:9]
    assert (jose[4], asa[4], asa[9]) == ("16", "18", "See me") and "mse: 0" in jose[9]


@pytest.mark.kernel
def test_late_work_goes_into_the_same_column_as_the_rest(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"doe_1_1_a.ipynb": notebook(*SOLVED)}))
    first = "Student|ID|Section|Week 6 (86)\nDoe|1|A|"
    for export in first, "Student|ID|Section|Week 6 (86)|Week 7 (87)\nDoe|1|A|2|":
        (tmp_path / "export.csv").write_bytes(as_csv(table(export)))
        grade(tmp_path / "a.zip", tmp_path / "out", "--gradebook", "export.csv")
    assert rows_of(tmp_path / "out" / "canvas-import.csv")[1][3:] == ["9", ""]
