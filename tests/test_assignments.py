"""Handing out a workbook or one's own exercises, and marking by hand."""

import base64
import lzma
import re
import shutil
from pathlib import Path

import nbformat
import pytest

import annlab as ann
from annlab.checks import LESSONS
from annlab.classroom import assignment, release, written
from annlab.cli import main
from annlab.course import notebook as in_notebook
from annlab.course.handout import terms_in
from annlab.course.material import code_cells, read_notebook, to_bytes
from annlab.course.workbook import GIVEN, SOLUTION, WRITE_HERE
from tests.cells import run_cell
from tests.classes import ANYWHERE, SOLVED, STEM, as_csv, fails, grade, hand_in, notebook, rows_of


@pytest.fixture(autouse=True)
def no_terms_afterwards(monkeypatch):
    monkeypatch.setattr(in_notebook, "terms", None)


def text_of(book):
    return "\n".join(cell.source for cell in book.cells)


def run_all(book):
    namespace = {}
    for source in code_cells(book).values():
        run_cell(source, namespace)
    return namespace


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_every_workbook_can_be_handed_out_whole_or_an_exercise_at_a_time(lesson, capsys):
    whole = assignment.load(lesson.number)
    book = release.handout(whole)
    nbformat.validate(book)
    assert not re.search(r"SOLUTION|ann\.solution|\]\(\.\./", text_of(book))
    for id in whole.points:
        run_all(release.handout(whole.choose({id: 2.5})))
        assert re.findall(r"(\w+): not attempted", capsys.readouterr().out) == [id]


def test_a_handout_shows_no_solution_and_hints_only_if_allowed(tmp_path, capsys):
    for flag, hints in ("--hints", True), ("--no-hints", False):
        assert main(["release", "6", "--out", "week", flag]) == 0
        book = read_notebook(tmp_path / "week" / f"{STEM}.ipynb")
        run_all(book)
        ann.hint("mse")
        ann.solution("mse")
        shown = capsys.readouterr().out
        assert (
            ("Hint 1" in shown) == ("ann.hint" in shown) == ("ann.hint" in text_of(book)) == hints
        )
        assert "def mse" not in shown and "ann.solution" not in shown
    assert [path.name for path in tmp_path.glob("week*/*")] == [f"{STEM}.ipynb"]


@pytest.mark.kernel
def test_chosen_exercises_and_points_are_what_is_checked_and_graded(tmp_path, capsys):
    assert (
        main(["release", "06", "--out", "week", "--only", "mse,softmax", "--points", "mse=2.5"])
        == 0
    )
    assert "annlab grade" in capsys.readouterr().out
    book = read_notebook(tmp_path / "week" / f"{STEM}.ipynb")
    assert re.findall(r"\(([\d.]+) points?\)", text_of(book)) == ["1", "2.5"]
    assert str(assignment.load("week.toml").seed) not in to_bytes(book).decode()
    book.cells.append(nbformat.v4.new_code_cell("def mse(a, b): return ((a - b) ** 2).mean()"))
    folder = hand_in(tmp_path / "class", {"ana.ipynb": to_bytes(book)})
    assert main(["check", str(folder / "ana.ipynb")]) == 1
    assert "1 of 2 solved, 2.5 of 3.5 points" in capsys.readouterr().out
    assert ".toml" in fails(capsys, "grade", "06", folder, "--out", "out", *ANYWHERE)
    grade(folder, tmp_path / "out", lesson="week.toml")
    assert rows_of(tmp_path / "out" / "grades.csv") == [
        ["student", "status", "total", "max", "softmax", "mse"],
        ["ana", "graded", "2.5", "3.5", "0", "2.5"],
    ]
    assert "Name another" in fails(capsys, "grade", "05", folder, "--out", "out", *ANYWHERE)

    assert "another choice" in fails(capsys, "release", "06", "--out", "week", "--only", "one_hot")
    assert assignment.load("week.toml").points == {"softmax": 1, "mse": 2.5}
    del book.metadata["annlab"]
    hand_in(folder, {"ana.ipynb": to_bytes(book)})
    assert "without one_hot" in fails(capsys, "grade", "06", folder, "--out", "new", *ANYWHERE)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("99", "neither a lesson"),
        ("06 --only sofmax", "no exercise 'sofmax'"),
        ("06 --points mse=-1", "from 0 up"),
        ("06 --points mse=nan", "from 0 up"),
        ("06 --only mse --points softmax=2", "leaves out"),
    ],
)
def test_a_bad_release_names_the_cause_and_writes_nothing(tmp_path, capsys, options, cause):
    assert cause in fails(capsys, "release", "--out", "week", *options.split())
    assert not list(tmp_path.glob("week*"))


def test_a_handout_that_the_teacher_edited_is_not_replaced(tmp_path, capsys):
    main(["release", "06", "--out", "week"])
    path = tmp_path / "week" / f"{STEM}.ipynb"
    path.write_bytes(edited := path.read_bytes().replace(b"Run this cell", b"Due on Friday"))
    assert "edited" in fails(capsys, "release", "06", "--out", "week")
    assert path.read_bytes() == edited


@pytest.fixture
def own(tmp_path):
    assert main(["new", "hinge"]) == 0
    return tmp_path / "hinge"


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.mark.kernel
def test_ones_own_handout_checks_itself_and_holds_no_answer(own, tmp_path, capsys):
    solutions = read_notebook(own / "solutions.ipynb")
    solutions.cells[3].outputs = [nbformat.v4.new_output("stream", text="left by a run")]
    nbformat.write(solutions, own / "solutions.ipynb")
    assert "not for students" in fails(capsys, "release", own, "--out", own)
    assert main(["release", "hinge", "--out", "week"]) == 0
    shutil.rmtree(own)
    book = read_notebook(tmp_path / "week" / "hinge.ipynb")
    inside = to_bytes(book) + lzma.decompress(base64.b64decode(terms_in(book).checks))
    for _, body in SOLUTION.findall(text_of(solutions)):
        assert all(line.strip().encode() not in inside for line in GIVEN.sub("", body).splitlines())
    assert not re.search(rb"left by a run|np\.maximum|labels == 1|1\.25", inside)
    namespace = run_all(book)
    for answer, words in [
        ("lambda s, y: np.clip(1 - y * s, 0, None).mean()", "hinge_loss: correct"),
        ("lambda s, y: np.clip(1 - y * s, 0, None).sum()", "You add up the samples"),
        ("lambda s, y: -np.clip(1 - y * s, 0, None).mean()", "wrong sign"),
    ]:
        run_cell(f"ann.check('hinge_loss', {answer})", namespace)
        assert words in capsys.readouterr().out
    for id, answer, words in [
        ("hinge_by_hand", 1.25004, "correct"),
        ("hinge_by_hand", 1.2502, "not it"),
        ("hinge_by_hand", 0.75, "bad news"),
        ("hinge_slope", "c", "still have a loss"),
        ("fit_line", lambda x, y: y @ x, "correct"),
        ("fit_line", lambda x, y: -y @ x, "wrong way"),
    ]:
        ann.check(id, answer)
        assert words in capsys.readouterr().out


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("solutions.ipynb", "= 1.25", "= 1.5", "don't earn all the points"),
        (
            "solutions.ipynb",
            'ann.check(\\"hinge_slope',
            "hinge_slope = 'b'; ann.check(\\\"hinge_slope",
            "the handout earns",
        ),
        ("solutions.ipynb", "### END SOLUTION", "### END", "unpaired"),
        ("solutions.ipynb", "Answer to", "Reply to", "no answer to why_margin"),
        (
            "exercises.py",
            "for n in 1, 3",
            "rng = np.random.default_rng(1)\n    for n in 1, 3",
            "hard-coded",
        ),
        (
            "exercises.py",
            "(1 - labels * scores).mean()",
            "hinge_loss(scores, labels) + 0",
            "no-floor",
        ),
        (
            "exercises.py",
            "accuracy(runs) < 0.1",
            "fit_line and accuracy(runs) < 0.1",
            "must not be given",
        ),
        ("exercises.py", "accuracy(runs) < 0.1", "hinge_loss and accuracy(runs) < 0.1", "must not"),
        ("exercises.py", ", WHY_MARGIN]", "]", "not among the EXERCISES"),
        ("exercises.py", 'reference="b"', 'reference="d"', "for each wrong one"),
        ("exercises.py", "shapes=((2,),)", "shapes=(2,)", "a tuple of shapes"),
        ("exercises.py", '["Multiply the score by the label."]', '"Multiply"', "must be a list"),
        ("exercises.py", "points=2", "given=lambda a, b: 1", "GIVEN"),
        (
            "solutions.ipynb",
            "**Answer to `why_margin`:**",
            "**Answer to `why_margin`:** Room.",
            "would show",
        ),
        (
            "solutions.ipynb",
            "import numpy as np",
            "import numpy as np; open('data.csv')",
            "files = ",
        ),
        ("assignment.toml", "hints = true", 'files = ["exercises.py"]', "not a data file"),
        ("exercises.py", 'id="why_margin"', 'id="total"', "'total' must be"),
        ("exercises.py", "points=2", "pionts=2", "exercises.py, line"),
        ("assignment.toml", "hints = true", "hint = true", "hint is not a setting"),
        ("solutions.ipynb", "import numpy as np", "### BEGIN HIDDEN TESTS", "students would see"),
        (
            "exercises.py",
            "accuracy(runs) < 0.1",
            "__file__ and accuracy(runs) < 0.1",
            "file beside",
        ),
        ("exercises.py", 'id="hinge_by_hand",', 'id="hinge_by_hand", within=2,', "0 would pass"),
        ("assignment.toml", "format = 1", "format = 2", "newer annlab"),
    ],
)
def test_validation_names_what_is_wrong(own, capsys, file, old, new, cause):
    change(own / file, old, new)
    assert cause in fails(capsys, "validate", own)


def answered(own, text):
    """The solutions, with `text` as the written answer, spread over two cells."""
    book = read_notebook(own / "solutions.ipynb")
    book.cells[-1].source = SOLUTION.sub(WRITE_HERE, book.cells[-1].source)
    book.cells.append(nbformat.v4.new_markdown_cell(text))
    return to_bytes(book)


@pytest.mark.kernel
def test_marks_and_overrides_survive_regrading(own, tmp_path, capsys):
    folder, out = tmp_path / "class", tmp_path / "out"
    files = {"007.ipynb": answered(own, "=The answer to it is"), "zoé.ipynb": answered(own, "")}

    def states():
        rows = grade(hand_in(folder, files), out, lesson=own).values()
        return [(row["status"], row["total"]) for row in rows]

    assert states() == [("awaiting marks", "")] * 2
    header, first, second = rows_of(out / "marks.csv")
    assert first == ["007", "why_margin", "", "", "'=The answer to it is", ""]

    first[:4], second[2] = ["7", "why_margin", "2,5", "Nearly <b>"], "0"
    rows = [["Week 6"], [*header, "seen"], [*first, "x"], second, ["ZOÉ ", "Hinge_Loss", "1"]]
    (out / "marks.csv").write_bytes(as_csv(rows, ";", "cp1252"))
    files |= {"bo.ipynb": notebook("hinge_slope = 'b'"), "zoé.ipynb": answered(own, "## Мой ответ")}
    assert states() == [
        ("graded", "9.5"),
        ("awaiting marks", ""),
        ("graded, overridden, why_margin changed after marking", "6"),
    ]
    assert "Nearly &lt;b&gt;" in (out / "feedback" / "007.html").read_text("utf-8")
    kept = rows_of(out / "marks.csv")
    assert kept[2] == [*first, "x"] and "Look in the notebook" in kept[-1][4]
    assert kept[3][4] == "## Мой ответ" and "changed" in kept[3][5]

    typed_over = rows_of(out / "grades.csv")  # and left open, while a mark is changed
    kept[3][2], kept[3][5] = "2", ""
    (out / "marks.csv").write_bytes(as_csv(kept))
    assert states()[2] == ("graded, overridden", "8")
    typed_over[2][-1] = "3"
    (out / "grades.csv").write_bytes(as_csv(typed_over, ";"))
    assert (
        states()[1:] == [("graded", "4"), ("graded, overridden", "8")]
        and (out / "grades-edited-1.csv").exists()
    )

    before = (out / "grades.csv").read_bytes()
    for row, cause in [
        (["boo", "total", "5"], "row 7: there is no student 'boo'"),
        (["bo", "hinge_loss", "20"], "from 0 to 2, not '20'"),
        (["bo", "total", "75"], "from 0 to 20"),
        (["bo", "why_margin", "1"], "already has another mark"),
    ]:
        kept[-1][2] = "3"
        (out / "marks.csv").write_bytes(as_csv([*kept, row]))
        assert cause in fails(capsys, "grade", own, folder, "--out", out, *ANYWHERE)
    assert (out / "grades.csv").read_bytes() == before


@pytest.mark.kernel
def test_data_is_handed_out_and_a_change_of_data_or_points_is_regraded(own, tmp_path):
    hand_in(own, {"data/margin.txt": b"1", "secret/margin.txt": b"1"})
    change(own / "assignment.toml", "hints = true", 'files = ["data/margin.txt"]')
    change(own / "solutions.ipynb", "(0, 1 - labels", "(0, np.loadtxt('data/margin.txt') - labels")
    secret = "np.loadtxt(__file__.replace('exercises.py', 'secret/margin.txt'))"
    change(own / "exercises.py", "float(np.maximum(0, 1 -", f"float(np.maximum(0, {secret} -")
    assert main(["release", "hinge", "--out", "week"]) == 0
    assert sorted(path.name for path in (tmp_path / "week").rglob("*.*")) == [
        "hinge.ipynb",
        "margin.txt",
    ]
    book = read_notebook(tmp_path / "week" / "hinge.ipynb")
    book.cells.append(
        nbformat.v4.new_code_cell("hinge_loss = lambda s, y: (1 - s * y).clip(0).mean()")
    )
    last_week = notebook(
        nbformat.v4.new_markdown_cell("Answer to `why_margin`:"),
        annlab={"title": "Week 1", "points": {"x": 1}},
    )
    folder = hand_in(tmp_path / "class", {"ana.ipynb": to_bytes(book), "bo.ipynb": last_week})
    change(own / "exercises.py", "points=2", "points=5")
    rows = grade(folder, tmp_path / "out", lesson=own)
    assert rows["ana"]["hinge_loss"] == "5" and "is Week 1" in rows["bo"]["status"]
    before = assignment.load("hinge").fingerprint()
    hand_in(own, {"secret/margin.txt": b"2"})
    assert assignment.load("hinge").fingerprint() != before


def test_an_exercise_that_another_refers_to_keeps_its_text():
    book = release.handout(assignment.load("06").choose({"best_temperature": 1}))
    assert re.findall(r"## (\d)\..*\(not set", text_of(book)) == ["2", "3"]


@pytest.mark.kernel
def test_the_seed_stays_with_the_teacher_and_with_the_results(tmp_path, capsys):
    folder = hand_in(tmp_path / "class", {"ana.ipynb": notebook(*SOLVED)})
    assert assignment.load("06").seed == assignment.load("06").seed != 0
    grade(folder, tmp_path / "out")
    assignment.seed_file().unlink()
    grade(folder, tmp_path / "out")
    assert "1 had not changed" in capsys.readouterr().out


@pytest.mark.kernel
def test_an_assignment_its_handout_and_its_results_in_format_1_still_work(tmp_path, capsys):
    shutil.unpack_archive(Path(__file__).with_name("stored") / "classroom-v1.zip", tmp_path)
    assert main(["check", "class/ana.ipynb"]) == 1
    assert "You add up the samples" in capsys.readouterr().out
    row = grade(tmp_path / "class", tmp_path / "out", lesson="week.toml")["ana"]
    assert (row["status"], row["total"], row["max"]) == ("graded", "7.5", "12")


@pytest.mark.kernel
def test_marks_follow_a_change_of_points(own, tmp_path):
    folder, out = (
        hand_in(tmp_path / "class", {"ana.ipynb": answered(own, "Room.")}),
        tmp_path / "out",
    )
    grade(folder, out, lesson=own)
    change(out / "marks.csv", "why_margin,,", "why_margin,2,")
    assert grade(folder, out, lesson=own)["ana"]["why_margin"] == "2"
    with (own / "assignment.toml").open("a") as settings:
        settings.write("[points]\nhinge_loss = 2\nwhy_margin = 1.5\n")
    for _ in range(2):
        assert grade(folder, out, lesson=own)["ana"]["why_margin"] == "1"


@pytest.mark.kernel
def test_a_typed_score_can_be_typed_back_and_survives_a_wrong_encoding(tmp_path, capsys):
    folder = hand_in(tmp_path / "class", {"Zoé.ipynb": notebook(*SOLVED)})
    path = tmp_path / "out" / "grades.csv"

    def typed(total, name="Zoé"):
        header, row = rows_of(path)
        path.write_bytes(as_csv([header, [name, row[1], total, *row[3:]]]))
        return grade(folder, path.parent)["Zoé"]["total"]

    grade(folder, path.parent)
    assert [typed("7"), typed("9"), typed("5", "ZoÃ©"), typed("4", "Chloé")] == list("7955")
    assert "no student has the name: Chloé" in capsys.readouterr().out
    assert typed("7") == "5" and "earlier run's scores: total for Zoé" in capsys.readouterr().out


def test_a_written_answer_above_its_place_is_found(own):
    printed = read_notebook(own / "solutions.ipynb").cells
    book = release.handout(assignment.load("hinge"))
    assert written.misplaced(book, "why_margin", printed) == ""
    book.cells.insert(-1, nbformat.v4.new_markdown_cell("It leaves room."))
    assert written.misplaced(book, "why_margin", printed).endswith(") It leaves room.")


@pytest.mark.kernel
def test_a_choice_of_exercises_that_needs_one_left_out_is_refused(own, capsys):
    change(
        own / "solutions.ipynb", 'ann.check(\\"hinge_slope', 'hinge_loss; ann.check(\\"hinge_slope'
    )
    assert "left out" in fails(capsys, "release", own, "--out", "week", "--only", "hinge_slope")


STRICT = """
from annlab.checks import *
def drive(function, z): return function(z)
EXERCISES = [Function(id="fires", reference=lambda z: (z >= 0) * 1, use=drive,
    inputs=lambda rng: [(rng.integers(-9, 9, n),) for n in (2, 3, 5, 8)],
)]
"""


@pytest.mark.kernel
def test_an_answer_that_the_handout_refuses_fails_although_the_secret_inputs_miss_it(own, tmp_path):
    (own / "exercises.py").write_text(STRICT)
    (own / "solutions.ipynb").write_bytes(notebook("def fires(z): return (z >= 0) * 1"))
    (exercise,) = assignment.load("hinge").exercises
    seed = next(n for n in range(1, 99) if exercise.evaluate(lambda z: (z > 0) * 1, n).passed)
    (own / "assignment.toml").write_text(f"seed = {seed}")
    folder = hand_in(tmp_path / "class", {"ana.ipynb": notebook("fires = lambda z: (z > 0) * 1")})
    assert grade(folder, tmp_path / "out", lesson=own)["ana"]["total"] == "0"


@pytest.mark.kernel
def test_helpers_can_be_run_as_in_jupyter(tmp_path):
    answer = "def mse(a, b): return mean((a - b) ** 2)"
    files = {"script/my.py": b"from numpy import mean", "cells/my.ipynb": notebook("%pylab")}
    for student, line in ("script", "%run -i my 3"), ("cells", "%run my.ipynb"):
        files[f"{student}/work.ipynb"] = notebook(line, answer)
    rows = grade(hand_in(tmp_path / "class", files), tmp_path / "out")
    assert [row["mse"] for row in rows.values()] == ["1", "1"]
