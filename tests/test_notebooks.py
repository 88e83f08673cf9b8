"""The notebooks as files, and workbooks as nbval and `annlab check` run them."""

import re
import subprocess
import sys

import nbformat
import pytest

import annlab as ann
from annlab.checks import LESSONS
from annlab.cli import main
from annlab.course import CourseError
from annlab.course.checking import check_workbook
from annlab.course.material import ROOT, read_notebook, shipped, to_bytes
from annlab.course.workbook import GIVEN, SOLUTION, without_answers
from tests.cells import code_cells, run_cell
from tests.lab import write_notebook

KINDS = "lessons", "exercises", "solutions"
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)


@pytest.mark.parametrize("kind", KINDS)
def test_notebooks_are_valid_clean_and_link_to_what_exists(kind):
    paths = sorted((ROOT / kind).glob("*.ipynb"))
    assert [path.stem for path in paths] == [lesson.stem for lesson in LESSONS]
    for path in paths:
        book = read_notebook(path)
        nbformat.validate(book)
        assert book.metadata.kernelspec.name == "python3" and "widgets" not in book.metadata
        for cell in book.cells:
            assert not cell.get("outputs") and not cell.get("execution_count")
            for link in re.findall(r"\]\(([^)]+\.ipynb)\)", cell.source):
                assert link == "../welcome.ipynb" or (path.parent / link).exists()


@each_lesson
def test_the_workbook_is_not_stale(lesson):
    fresh = to_bytes(without_answers(read_notebook(shipped("solutions", lesson.stem))))
    assert shipped("exercises", lesson.stem).read_bytes() == fresh, (
        "run: python -m annlab.course.workbook"
    )


@each_lesson
def test_the_workbook_holds_no_solution_and_checks_each_exercise_in_order(lesson):
    handout = "\n".join(code_cells("exercises", lesson.stem))
    blocks = SOLUTION.findall("\n".join(code_cells("solutions", lesson.stem)))
    assert len(blocks) == len(lesson.exercises) and "SOLUTION" not in handout
    assert not any(GIVEN.sub("", body).strip() in handout for _, body in blocks)
    checked = re.findall(r'^ann\.check\("(\w+)", \1\)$', handout, re.M)
    assert checked == [exercise.id for exercise in lesson.exercises]


@each_lesson
def test_an_untouched_workbook_runs_to_its_end(lesson, capsys):
    namespace = {}
    for source in code_cells("exercises", lesson.stem):
        run_cell(source, namespace)
    assert capsys.readouterr().out.count(": not attempted.") == len(lesson.exercises)


@each_lesson
@pytest.mark.slow
def test_what_ann_solution_shows_passes_the_check(lesson, capsys):
    for exercise in lesson.exercises:
        ann.solution(exercise.id)
        code = capsys.readouterr().out
        assert "###" not in code and exercise.evaluate(run_cell(code)[exercise.id]).passed


def test_an_unpaired_marker_is_refused():
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("### BEGIN SOLUTION\nx = 1")])
    with pytest.raises(CourseError, match="unpaired"):
        without_answers(book)


@pytest.mark.kernel
@each_lesson
def test_under_nbval_each_unsolved_or_wrong_exercise_fails_its_own_cell(lesson, course):
    path = course / "exercises" / f"{lesson.stem}.ipynb"
    book = read_notebook(path)
    cells = [cell for cell in book.cells if cell.cell_type == "code"]
    checks = [i for i, cell in enumerate(cells) if cell.source.startswith("ann.check")]
    first, second = (exercise.id for exercise in lesson.exercises[:2])
    cells[checks[0] - 1].source = code_cells("solutions", lesson.stem)[checks[0] - 1]
    cells[checks[1] - 1].source = f"{second} = 12345"
    nbformat.write(book, path)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "-rf", f"exercises/{path.name}"]
    output = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8").stdout
    assert [int(n) for n in re.findall(r"^FAILED .*::Cell (\d+)", output, re.M)] == checks[1:]
    assert f"{second}: not yet" in output and not re.search(rf"\b{first}: not", output)


@pytest.mark.kernel
def test_annlab_check_exit_codes(capsys):
    solved, blank = (str(shipped(kind, "02_artificial_neuron")) for kind in KINDS[:0:-1])
    assert main(["check", solved]) == 0
    assert "8 of 8 solved, 9 of 9 points" in capsys.readouterr().out
    assert main(["check", blank]) == 1
    assert capsys.readouterr().out.count("not attempted") == 8


@pytest.mark.kernel
def test_accidents_in_other_cells_cost_nothing(tmp_path):
    answers = [s for s in code_cells("solutions", "00_warm_up") if "ann.check" not in s]
    accidents = ["1 +", "input()", "import os; os._exit(0)", "while True: pass"]
    reused = ['ann.check("slope_by_hand", slope_by_hand)', "slope_by_hand = 0"]
    path = write_notebook(tmp_path / "no metadata.ipynb", *accidents, *answers, *reused)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"python3", b"other"))
    exercises, (verdicts, notes, _) = check_workbook(path, timeout=5)
    assert exercises == LESSONS[0].exercises and all(one.passed for one in verdicts.values())
    assert [re.search(r"ell (\d)", note)[1] for note in notes] == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "missing"),
        (b"", "damaged"),
        (b'{"cells": [{"cell_type": "co', "damaged"),
        (b"[1, 2]", "damaged"),
        (b'{"nbformat": 4, "cells": 3}', "damaged"),
        (b'{"nbformat": 99}', "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"\x89PNG\xff", "damaged"),
        (to_bytes(nbformat.v4.new_notebook()), "answers none of the exercises"),
        (to_bytes(nbformat.v4.new_notebook(metadata={"annlab": {"format": 2}})), "newer annlab"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_checked_is_named(tmp_path, capsys, content, cause):
    if content is not None:
        (tmp_path / "work.ipynb").write_bytes(content)
    assert main(["check", "work.ipynb"]) == 2
    error = capsys.readouterr().err
    assert "work.ipynb" in error and cause in error


@pytest.mark.kernel
def test_importing_annlab_loads_no_plotting_or_notebook_library():
    code = "import sys, annlab; annlab.checks.evaluate('step', abs); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and not {"matplotlib", "IPython", "ipywidgets"} & set(loaded)
