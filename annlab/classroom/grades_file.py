"""grades.csv. We keep each version that we wrote, to tell what a teacher has typed into it."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from annlab.classroom import tables
from annlab.classroom.assignment import RESERVED, Assignment
from annlab.classroom.marks import TOTAL, Marks
from annlab.classroom.scores import Score
from annlab.classroom.tables import figure, number
from annlab.files import write_whole

Cell = tuple[tuple[str, str], str]  # a student and an exercise, and what stands there


def cells(path: Path, marks: Marks) -> Iterator[Cell]:
    rows = tables.read(path)
    if (top := tables.header_row(rows, "student", TOTAL)) is None:
        return
    names = [tables.plain(name) for name in rows[top]].index("student")
    exercises = [marks.exercise(name) for name in rows[top]]
    for row in rows[top + 1 :]:
        for exercise, cell in zip(exercises, row, strict=True):
            if exercise and cell.strip() and (student := marks.student(row[names])):
                yield (student, exercise), cell.strip()


class GradesFile:
    def __init__(self, path: Path, history: Path) -> None:
        self.path, self.history = path, history

    def versions(self) -> list[Path]:
        """The latest comes first."""
        return sorted(self.history.glob("*.csv"), reverse=True)

    def write(self, assignment: Assignment, scores: Sequence[Score]) -> None:
        most = figure(sum(assignment.points.values()))
        rows = [
            [one.student, one.status, figure(one.total), most, *map(figure, one.points.values())]
            for one in scores
        ]
        content, versions = tables.to_csv([[*RESERVED, *assignment.points], *rows]), self.versions()
        if not versions or versions[0].read_bytes() != content:
            write_whole(self.history / f"{len(versions):06}.csv", content)
        write_whole(self.path, content)

    def edits(self, marks: Marks) -> list[Cell]:
        """The sheet may have been open since an earlier run, so take the nearest version."""
        now, differences = list(cells(self.path, marks)), []
        for version in self.versions():
            then = {key: number(cell) for key, cell in cells(version, marks)}
            differences.append([(k, c) for k, c in now if k not in then or then[k] != number(c)])
        return min(differences, key=len, default=[])

    def rescue_edits(self, marks: Marks) -> list[str]:
        """Scores that were typed over become overrides, and the edited file is kept."""
        ours = map(Path.read_bytes, self.versions())
        if not self.path.exists() or self.path.read_bytes() in ours:
            return []
        taken = []
        for (student, exercise), cell in self.edits(marks):
            marks.require_points(cell, exercise, f"{self.path}, {student}")
            marks.set(student, exercise, points=figure(number(cell)))
            taken.append(f"{exercise} for {student}")
        marks.save()
        names = (self.path.with_name(f"grades-edited-{n}.csv") for n in itertools.count(1))
        copy = self.path.rename(next(name for name in names if not name.exists()))
        moved = [f"Now in marks.csv: {tables.some(taken)}."] * bool(taken)
        return [f"grades.csv had been edited, and is kept as {copy.name}.", *moved]
