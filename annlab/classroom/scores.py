"""Putting a student's verdicts and the teacher's marks together, and writing grades.csv."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annlab.classroom import tables
from annlab.classroom.assignment import RESERVED, Assignment
from annlab.classroom.grader import Result
from annlab.classroom.marks import TOTAL, Marks
from annlab.classroom.submissions import Submission
from annlab.classroom.tables import figure, plain
from annlab.files import write_whole


@dataclass
class Score:
    """A `total` of None is no grade at all, which is not the same as 0."""

    student: str
    status: str
    total: float | None
    points: dict[str, float | None]


def words(text: str) -> list[str]:
    """Enough of a text to know it again after a spreadsheet has saved it in a narrower alphabet."""
    return re.findall(r"[A-Za-z0-9]+", text)


def score(assignment: Assignment, submission: Submission, result: Result, marks: Marks) -> Score:
    student, flags = submission.student, []
    points: dict[str, float | None] = {}
    for id, most in assignment.points.items():
        mark, verdict = marks.get(student, id), result.verdicts.get(id)
        automatic = most * verdict.passed if verdict else None
        points[id] = automatic if mark.points is None else mark.points
        if mark.points is not None and verdict:
            flags.append("overridden")
        if id in result.written and mark.points is None:
            marks.set(student, id, answer=result.written[id])
        elif (
            id in result.written and mark.answer and words(mark.answer) != words(result.written[id])
        ):
            flags.append(f"{id} changed after marking")
    known = [value for value in points.values() if value is not None]
    total = sum(known) if len(known) == len(points) else None
    if (override := marks.get(student, TOTAL).points) is not None:
        total = override
        flags.append("overridden")
    flags += ["late"] * submission.late + ["multiple"] * (result.notebooks + result.unused > 1)
    if total is not None:
        state = "graded"
    elif not submission.files:
        state = "missing"
    else:
        state = "not graded" if result.problem else "awaiting marks"
    status = ", ".join(dict.fromkeys([state, *flags]))
    status += f": {result.problem}" if state == "not graded" else ""
    return Score(student, status, total, points)


class GradesFile:
    """grades.csv. We keep what we wrote, so that we can tell what the teacher has typed into it."""

    def __init__(self, path: Path, state: Path) -> None:
        self.path, self.last, self.next = path, state / "grades.csv", state / "grades-next.csv"

    def write(self, assignment: Assignment, scores: Sequence[Score]) -> None:
        most = figure(sum(assignment.points.values()))
        rows = [
            [one.student, one.status, figure(one.total), most, *map(figure, one.points.values())]
            for one in scores
        ]
        content = tables.to_csv([[*RESERVED, *assignment.points], *rows])
        write_whole(self.next, content)
        write_whole(self.path, content)
        self.next.replace(self.last)

    def cells(self, path: Path, marks: Marks) -> Iterator[tuple[tuple[str, str], str]]:
        rows = tables.read(path)
        if (top := tables.header_row(rows, "student", TOTAL)) is None:
            return
        header = [plain(name) for name in rows[top]]
        for row in rows[top + 1 :]:
            who = row[header.index("student")]
            student = marks.students.get(who) or marks.students.get(plain(who))
            for name, cell in zip(rows[top], row, strict=True):
                exercise = marks.exercises.get(name) or marks.exercises.get(plain(name))
                if student and exercise and cell.strip():
                    yield (student, exercise), cell.strip()

    def rescue_edits(self, marks: Marks) -> list[str]:
        """Scores that were typed over become overrides, and the edited file is kept."""
        ours = [path for path in (self.last, self.next) if path.exists()]
        if not self.path.exists() or self.path.read_bytes() in map(Path.read_bytes, ours):
            return []
        written = {(key, tables.number(c)) for path in ours for key, c in self.cells(path, marks)}
        cells = self.cells(self.path, marks) if ours else ()
        edits = {key: cell for key, cell in cells if (key, tables.number(cell)) not in written}
        for (student, exercise), cell in edits.items():
            marks.require_points(cell, exercise, f"{self.path}, {student}")
            marks.set(student, exercise, points=figure(tables.number(cell)))
        marks.save()
        names = (self.path.with_name(f"grades-edited-{n}.csv") for n in itertools.count(1))
        copy = self.path.rename(next(name for name in names if not name.exists()))
        taken = f" {len(edits)} of its scores are now overrides in marks.csv." if edits else ""
        return [f"grades.csv had been edited, and is kept as {copy.name}.{taken}"]
