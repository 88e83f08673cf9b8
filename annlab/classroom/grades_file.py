"""grades.csv. We keep each version that we wrote, to tell what a teacher has typed into it."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from annlab.classroom import tables
from annlab.classroom.assignment import RESERVED, Assignment
from annlab.classroom.marks import TOTAL, Marks
from annlab.classroom.scores import Score
from annlab.classroom.tables import figure, number
from annlab.files import write_whole

Cells = dict[tuple[str, str], str]  # what stands under each student and exercise
STATUS = "status"


def read(path: Path, marks: Marks) -> tuple[Cells, list[str]]:
    """The scores and statuses, and the names that are no student's."""
    rows, cells, strangers = tables.read(path), Cells(), list[str]()
    if (top := tables.header_row(rows, "student", TOTAL)) is None:
        return cells, strangers
    headings = [tables.plain(name) for name in rows[top]]
    columns = [STATUS if name == STATUS else marks.exercise(name) for name in rows[top]]
    for row in rows[top + 1 :]:
        name = row[headings.index("student")]
        if student := marks.student(name):
            filled = zip(columns, map(str.strip, row), strict=True)
            cells |= {(student, column): cell for column, cell in filled if column and cell}
        elif name.strip():
            strangers.append(name)
    return cells, strangers


def differences(now: Cells, then: Cells) -> Cells:
    def value(cell: str) -> float | str:
        return cell if (amount := number(cell)) is None else amount

    return {key: cell for key, cell in now.items() if value(cell) != value(then.get(key, ""))}


def listed(keys: Iterable[tuple[str, str]]) -> str:
    return tables.some([f"{what} for {who}" for who, what in keys if what != STATUS])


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

    def rescue_edits(self, marks: Marks) -> list[str]:
        """Scores that were typed over become overrides, and the edited file is kept."""
        versions = self.versions()
        if not self.path.exists() or self.path.read_bytes() in map(Path.read_bytes, versions[:1]):
            return []
        now, strangers = read(self.path, marks)
        # The sheet may have been open since an earlier run, so take the nearest version.
        changes = [differences(now, read(version, marks)[0]) for version in versions] or [{}]
        edits = min(changes, key=len)
        for (student, exercise), cell in edits.items():
            if exercise != STATUS:
                marks.require_points(cell, exercise, f"{self.path}, {student}")
                marks.set(student, exercise, points=figure(number(cell)))
        marks.save()
        names = (self.path.with_name(f"grades-edited-{n}.csv") for n in itertools.count(1))
        copy = self.path.rename(next(name for name in names if not name.exists()))
        notes = {
            "grades.csv had been edited, and is kept as {}.": copy.name,
            "Now in marks.csv: {}.": listed(edits),
            "Not taken, as they are an earlier run's scores: {}. To set them, use marks.csv.": (
                listed(sorted(changes[0].keys() - edits.keys()))
            ),
            "Not taken, as no student has the name: {}.": tables.some(strangers),
        }
        return [note.format(what) for note, what in notes.items() if what]
