"""Whole `annlab grade` commands, confined, beside `nbgrader autograde` on the same answers.

    python -m benchmarks.grading nbgrader [STUDENTS] [PATH TO THE nbgrader COMMAND]
    python -m benchmarks.grading scale        200 and 2,000 students: time and memory
    python -m benchmarks.grading workbooks    50 students for each workbook

Each student has, for each exercise, one of the answers in tests/answers: wrong three times in ten.
nbgrader runs the same check cells on its own copy of the exercises' visible cases, with NumPy alone.
"""

import csv
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from annlab.checks import LESSONS, Function, Lesson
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


def nbgrader_notebook(lesson: Lesson, answers: dict[str, str]) -> nbformat.NotebookNode:
    def cell(source: str, id: str, **role: object) -> nbformat.NotebookNode:
        role = {"grade": False, "solution": False, "locked": False, "task": False} | role
        return nbformat.v4.new_code_cell(
            source, metadata={"nbgrader": role | {"grade_id": id, "schema_version": 3}}
        )

    cells = [nbformat.v4.new_code_cell("import numpy as np\nfrom numpy import array")]
    for exercise in lesson.exercises:
        id = exercise.id
        if isinstance(exercise, Function):
            cases = [
                ([repr(getattr(a, "tolist", lambda a=a: a)()) for a in c.args], c.want[0].tolist())
                for c in exercise.draw(0)
            ]
            calls = [
                (", ".join(f"array({a})" if a[0] == "[" else a for a in args), want)
                for args, want in cases
            ]
            test = "\n".join(
                f"assert np.allclose({id}({args}), {want}, atol=1e-4)" for args, want in calls
            )
            cells += [
                cell(answers[id], id, solution=True),
                cell(test, f"test-{id}", grade=True, locked=True, points=1),
            ]
    return nbformat.v4.new_notebook(
        cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    )


def beside_nbgrader(students: int, program: str) -> None:
    lesson = LESSONS[6]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, _ = annlab(lesson, students, folder)
        places = {f"submitted/s{n}": answers_of(lesson, n) for n in range(students)}
        for place, answers in ({"source": answers_of(lesson, 0)} | places).items():
            (folder / place / "w").mkdir(parents=True)
            nbformat.write(nbgrader_notebook(lesson, answers), folder / place / "w" / "w.ipynb")
        timed([program, "generate_assignment", "w"], folder)
        theirs, _ = timed([program, "autograde", "w"], folder)
        timed([program, "export"], folder)
        rows = list(csv.DictReader((folder / "grades.csv").read_text().splitlines()))
        ids = [exercise.id for exercise in lesson.exercises if isinstance(exercise, Function)]
        table = list(csv.DictReader((folder / "out/grades.csv").read_text().splitlines()))
        print(
            f"Points for the {len(ids)} functions: annlab",
            sum(int(r[id]) for r in table for id in ids),
            end="",
        )
        print(", nbgrader", sum(float(row["score"]) for row in rows))
    print(
        f"{students} students: annlab {ours:.1f} s, nbgrader {theirs:.1f} s, {theirs / ours:.0f}x"
    )


def alone(lesson: Lesson, students: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        seconds, memory = annlab(lesson, students, Path(name))
    each = 1000 * seconds / students
    print(
        f"{lesson.number}: {students} students, {seconds:.1f} s, {each:.0f} ms each, {memory:.0f} MB"
    )


if __name__ == "__main__":
    what, *rest = sys.argv[1:] or ["nbgrader"]
    if what == "nbgrader":
        program = rest[1] if rest[1:] else shutil.which("nbgrader") or sys.exit("install nbgrader")
        beside_nbgrader(int(rest[0]) if rest else 200, program)
    elif what == "scale":
        for students in 200, 2000:
            alone(LESSONS[6], students)
    else:
        for lesson in (one for one in LESSONS if one.number in rest or not rest):
            alone(lesson, 50)
