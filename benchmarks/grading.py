"""Whole `annlab grade` commands, confined, beside `nbgrader autograde` on the same answers.

    python -m benchmarks.grading nbgrader [STUDENTS]
    python -m benchmarks.grading scale        200 and 2,000 students: time and memory
    python -m benchmarks.grading workbooks    50 students for each workbook

Each student has, for each exercise, one of the answers in tests/answers: wrong three times in ten.
nbgrader asserts on the visible cases. Install it in an environment apart: it changes JupyterLab.
"""

import csv
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np
import psutil

from annlab.checks import LESSONS, Exercise, Function, Lesson
from annlab.course.material import read_notebook, shipped
from annlab.course.workbook import defines
from tests.test_exercises import ANSWERS


def answers_of(lesson: Lesson, student: int) -> dict[str, str]:
    rng, chosen = random.Random(student), {}
    for exercise in lesson.exercises:
        right = rng.random() > 0.3
        mine = [a for a in ANSWERS if a[0] == exercise.id and a[1] != "endless"]
        chosen[exercise.id] = rng.choice([a for a in mine if (a[1] == "right") == right] or mine)[3]
    return chosen


def write_class(folder: Path, lesson: Lesson, students: int) -> None:
    folder.mkdir()
    for student in range(students):
        book = read_notebook(shipped("exercises", lesson.stem))
        for id, code in answers_of(lesson, student).items():
            next(c for c in book.cells if defines(c.source, id)).source = code
        nbformat.write(book, folder / f"s{student}.ipynb")


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and the most MB that the command's own process held."""
    start, most = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, cwd=folder, **quiet)
    while process.poll() is None:
        most = max(most, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0, command
    return time.perf_counter() - start, most / 2**20


def annlab(lesson: Lesson, students: int, folder: Path) -> tuple[float, float]:
    write_class(folder / "class", lesson, students)
    arguments = ["grade", lesson.number, "class", "--out", "out"]
    return timed([sys.executable, "-m", "annlab", *arguments], folder)


def written_out(value: object) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)


def assertions(exercise: Exercise) -> list[str]:
    """Workbook 06's checks, as a teacher would write them for nbgrader."""
    id, lines = exercise.id, []
    for case in exercise.draw(0):
        call = f"{id}({', '.join(map(written_out, case.args))})"
        if isinstance(exercise, Function):
            lines.append(f"assert np.allclose({call}, {written_out(case.want[0])}, atol=1e-4)")
        else:
            lines.append(f"assert np.isclose({call}, {case.truth}, rtol=0.08)")
    return lines or [f"assert {id} == {exercise.reference!r}"]


def nbgrader_notebook(lesson: Lesson, answers: dict[str, str]) -> nbformat.NotebookNode:
    def cell(source: str, id: str, **role: object) -> nbformat.NotebookNode:
        role = {"grade": False, "solution": False, "locked": False, "task": False} | role
        role |= {"grade_id": id, "schema_version": 3}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": role})

    cells = [nbformat.v4.new_code_cell("import numpy as np\nimport annlab as ann")]
    for one in lesson.exercises:
        test = "\n".join(assertions(one))
        cells.append(cell(answers[one.id], one.id, solution=True))
        cells.append(cell(test, f"test-{one.id}", grade=True, locked=True, points=one.points))
    kernel = {"name": "python3", "display_name": "Python 3"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def points_in(path: Path, column: str) -> float:
    return sum(float(row[column]) for row in csv.DictReader(path.read_text().splitlines()))


def beside_nbgrader(students: int) -> None:
    lesson, nbgrader = LESSONS[6], [sys.executable, "-m", "nbgrader"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, _ = annlab(lesson, students, folder)
        places = {f"submitted/s{n}": answers_of(lesson, n) for n in range(students)}
        for place, answers in ({"source": answers_of(lesson, 0)} | places).items():
            (folder / place / "w").mkdir(parents=True)
            nbformat.write(nbgrader_notebook(lesson, answers), folder / place / "w" / "w.ipynb")
        timed([*nbgrader, "generate_assignment", "w"], folder)
        theirs, _ = timed([*nbgrader, "autograde", "w"], folder)
        timed([*nbgrader, "export"], folder)
        points = (
            points_in(folder / "out/grades.csv", "total"),
            points_in(folder / "grades.csv", "score"),
        )
    print(f"annlab {ours:.1f} s, nbgrader {theirs:.1f} s: {theirs / ours:.0f}x. Points: {points}")


def alone(lesson: Lesson, students: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        seconds, memory = annlab(lesson, students, Path(name))
    each = 1000 * seconds / students
    print(f"{lesson.number} × {students}: {seconds:.1f} s, {each:.0f} ms each, {memory:.0f} MB")


if __name__ == "__main__":
    what, *rest = sys.argv[1:] or ["nbgrader"]
    if what == "nbgrader":
        beside_nbgrader(int(rest[0]) if rest else 200)
    elif what == "scale":
        for students in 200, 2000:
            alone(LESSONS[6], students)
    else:
        for lesson in (one for one in LESSONS if one.number in rest or not rest):
            alone(lesson, 50)
