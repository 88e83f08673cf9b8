"""marks.csv: the teacher's own marks for written answers, and overrides of anything else.

Grading lists the answers in it and keeps every mark, so they survive any number of regradings.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from annlab.classroom import tables
from annlab.classroom.tables import plain
from annlab.course import CourseError
from annlab.files import write_whole

COLUMNS = "student", "exercise", "points", "comment", "answer", "note"
CHANGED = "The answer has changed since you marked it. Mark it again, and delete this note."
TOTAL = "total"


class Mark(NamedTuple):
    points: float | None = None
    comment: str = ""
    note: str = ""


def forms(name: str) -> tuple[str, ...]:
    """Excel takes a CSV file that has no byte order mark for Windows-1252."""
    return name, tables.as_text(name), name.encode(errors="replace").decode("cp1252", "replace")


def finder(names: Iterable[str]) -> dict[str, str]:
    """Each name by itself, and by its plain form if no other has the same."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(plain(name), []).append(name)
    exact = {form: name for group in alike.values() for name in group for form in forms(name)}
    return {form: group[0] for form, group in alike.items() if len(group) == 1} | exact


class Marks:
    """`students` maps each name that a row may use to the student whom it means.

    `record` keeps a hash of each written answer as we listed it: a spreadsheet may alter the text.
    It also keeps what each mark was out of, so that 3 of 3 becomes 6 of 6 if the points double.
    """

    def __init__(
        self, path: Path, record: Path, students: Mapping[str, str], most: Mapping[str, float]
    ) -> None:
        self.path, self.most, self.changed = path, most, not path.exists()
        self.students = {form: students[name] for form, name in finder(students).items()}
        self.exercises, self.record = finder(most), record
        self.listed = json.loads(record.read_bytes()) if record.exists() else {}
        self.rows = [] if self.changed else tables.read(path)
        self.rows = self.rows if any(map(any, self.rows)) else [list(COLUMNS)]
        top = tables.header_row(self.rows, *COLUMNS[:3])
        if top is None:
            raise CourseError(f"{path} needs the headings {', '.join(COLUMNS[:3])}")
        for name in COLUMNS:
            if name not in map(plain, self.rows[top]):
                for i, row in enumerate(self.rows):
                    row.append(name if i == top else "")
        self.column = {name: list(map(plain, self.rows[top])).index(name) for name in COLUMNS}
        self.rescaled: list[str] = []
        self.by_key: dict[tuple[str, str], list[str]] = {}
        for line, row in enumerate(self.rows[top + 1 :], start=top + 2):
            self.take(row, f"{path}, row {line}")

    def student(self, name: str) -> str | None:
        return self.students.get(name) or self.students.get(plain(name))

    def exercise(self, name: str) -> str | None:
        return self.exercises.get(name) or self.exercises.get(plain(name))

    def take(self, row: list[str], where: str) -> None:
        who, what, points, comment = (row[self.column[name]].strip() for name in COLUMNS[:4])
        student, exercise = self.student(who), self.exercise(what)
        if not (student and exercise):
            if points or comment:
                unknown = f"exercise {what!r}" if student else f"student {who!r}"
                raise CourseError(f"{where}: there is no {unknown}. Spell it as grades.csv does")
            return
        mark, out_of = self.listed.get(f"{exercise}/{student}", (None, 0))
        scale = self.most[exercise] / out_of if out_of else 1
        if scale not in (0, 1) and mark == tables.number(points):
            points = row[self.column["points"]] = tables.figure(mark * scale)
            self.rescaled, self.changed = sorted({*self.rescaled, exercise}), True
        self.require_points(points, exercise, where)
        earlier = self.get(student, exercise).points
        if points and earlier not in (None, tables.number(points)):
            raise CourseError(f"{where}: {student} already has another mark for {exercise}")
        if points or earlier is None:
            self.by_key[student, exercise] = row

    def require_points(self, points: str, exercise: str, where: str) -> None:
        value, most = tables.number(points), self.most[exercise]
        if points and (value is None or not 0 <= value <= most):
            raise CourseError(
                f"{where}: {exercise} takes a number from 0 to {most:g}, not {points!r}"
            )

    def get(self, student: str, exercise: str) -> Mark:
        if not (row := self.by_key.get((student, exercise))):
            return Mark()
        points, comment, _, note = (row[self.column[name]].strip() for name in COLUMNS[2:])
        return Mark(tables.number(points), comment.removeprefix("'"), note)

    def list_answer(self, student: str, exercise: str, answer: str) -> None:
        """Show the teacher a written answer, and say so if it is not the one that they marked."""
        key, digest = f"{exercise} {student}", hashlib.sha256(answer.encode()).hexdigest()[:16]
        is_new = self.listed.get(key, digest) != digest
        if is_new and self.get(student, exercise).points is not None:
            self.set(student, exercise, note=CHANGED)
        if is_new or key not in self.listed or (student, exercise) not in self.by_key:
            self.set(student, exercise, answer=answer)
        self.listed[key] = digest

    def set(self, student: str, exercise: str, **cells: str) -> None:
        if (student, exercise) not in self.by_key:
            self.rows.append([""] * len(self.rows[0]))
            self.by_key[student, exercise] = self.rows[-1]
            cells |= {"student": student, "exercise": exercise}
        row = self.by_key[student, exercise]
        for name, value in cells.items():
            self.changed |= tables.as_text(row[self.column[name]]) != tables.as_text(value)
            row[self.column[name]] = value

    def save(self) -> None:
        if self.changed:  # with a byte order mark, without which Excel misreads the answers
            write_whole(self.path, "\ufeff".encode() + tables.to_csv(self.rows))
            self.changed = False
        for student, exercise in self.by_key:
            if (mark := self.get(student, exercise).points) is not None:
                self.listed[f"{exercise}/{student}"] = mark, self.most[exercise]
        write_whole(self.record, json.dumps(self.listed).encode())
