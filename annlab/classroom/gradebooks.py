"""Filling in the teacher's own Canvas export or Moodle worksheet, so that it can be imported."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annlab.classroom import tables
from annlab.classroom.assignment import Assignment
from annlab.classroom.scores import Score
from annlab.classroom.submissions import Submission
from annlab.classroom.tables import Rows, figure, number, plain
from annlab.course import CourseError

CANVAS_HEADINGS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID"),
    *("Root Account", "Section"),
)
MOODLE_HEADINGS = "Identifier", "Grade", "Last modified (grade)", "Feedback comments"
OUR_COMMENT = re.compile(r"\s*(<p>)?(\w+: [\d.]+(, )?)*(</p>)?\s*")  # or none at all
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 12", in any language


@dataclass
class Entry:
    """A student's row. `aliases` are what their file in a plain folder might be called."""

    row: list[str]
    id: str
    name: str
    aliases: Sequence[str]
    late: bool = False
    student: str = ""

    @property
    def absent(self) -> str:
        """What the student is called while they have handed nothing in."""
        return f"{self.name}_{self.id}" if self.id else self.name


def alias(text: str) -> str:
    """The same for "Doe, Jane", "jane_doe" and "Jane Doe"."""
    return " ".join(sorted(re.findall(r"[^\W_]+", plain(text))))


@dataclass
class Gradebook:
    """A plain list of names is a gradebook of no `system`, with no `column` to fill."""

    system: str
    rows: Rows
    entries: list[Entry]
    column: int = -1
    out_of: float | None = None
    comments: int | None = None
    strangers: list[str] = field(default_factory=list)

    def enrol(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Match submissions to rows. Returns an empty submission for each row that has none."""
        by_id = {entry.id: [entry] for entry in self.entries}
        by_alias: dict[str, list[Entry]] = {}
        for entry in self.entries:
            names = {alias(text) for text in (entry.id, entry.name, *entry.aliases)}
            for name in names | {re.sub(r"\W", "", plain(entry.name))}:
                by_alias.setdefault(name, []).append(entry)
        for one in submissions:
            same_system = one.system and one.system == self.system
            found = (
                by_id.get(plain(one.id), []) if same_system else by_alias.get(alias(one.name), [])
            )
            if len(found) != 1:
                self.strangers.append(one.student)
            elif found[0].student:
                raise CourseError(
                    f"{found[0].student} and {one.student} are both {found[0].name} in the "
                    "gradebook. Put that student's files in one subfolder"
                )
            else:
                found[0].student = one.student
                one.late |= found[0].late
        taken = {one.student for one in submissions}
        missing = []
        for entry in (entry for entry in self.entries if not entry.student):
            entry.student = entry.absent
            while entry.student in taken:
                entry.student += "_"
            taken.add(entry.student)
            missing.append(Submission(entry.student, entry.name))
        return missing

    def fill(self, scores: Mapping[str, Score], most: float) -> list[str]:
        """Write in each total. A student who has none, or is excused, keeps what they had."""
        scale, replaced = (self.out_of or most) / most, 0
        for entry in self.entries:
            score, had = scores[entry.student], entry.row[self.column].strip()
            if score.total is None or had.upper() == "EX":
                continue
            entry.row[self.column] = figure(score.total * scale)
            replaced += bool(had) and number(had) != number(entry.row[self.column])
            if self.comments is not None and OUR_COMMENT.fullmatch(entry.row[self.comments]):
                parts = (f"{id}: {figure(n)}" for id, n in score.points.items() if n is not None)
                entry.row[self.comments] = ", ".join(parts)
        notes = [f"The grades are in its column {self.rows[0][self.column]!r}."]
        if not self.out_of:
            notes.append(f"They are out of {most:g}, since the file gives no points possible.")
        elif scale != 1:
            notes.append(f"They are scaled from {most:g} to that column's {most * scale:g} points.")
        return notes + [f"They replace {replaced} that were there."] * bool(replaced)


def respelt(header: list[str], headings: Sequence[str]) -> list[str]:
    """The importers know their headings only when they are spelt exactly."""
    known = {plain(heading): heading for heading in headings}
    return [known.get(plain(cell), cell.strip()) for cell in header]


def with_first(rows: Rows, columns: Sequence[int]) -> Rows:
    order = [*columns, *(i for i in range(len(rows[0])) if i not in columns)]
    return [[row[i] for i in order] for row in rows]


def canvas_column(header: list[str], entries: list[Entry], title: str, wanted: str | None) -> int:
    """The column that was asked for, or else has the assignment's title, or else is alone empty."""
    titles = {
        i: m[1] for i, cell in enumerate(header) if (m := re.fullmatch(r"(.*) \(\d+\)", cell))
    }
    empty = [i for i in titles if not any(number(e.row[i]) is not None for e in entries)]
    names = [plain(wanted)] if wanted else [plain(title), plain(title.rpartition(": ")[2])]
    exact = [
        i for i, cell in enumerate(header) if {plain(cell), plain(titles.get(i, ""))} & {*names}
    ]
    words = re.compile(rf"(?<!\w){re.escape(names[-1])}(?!\w)")
    alike = [i for i in (titles if wanted else empty) if words.search(plain(titles[i]))]
    if len(found := exact or alike or ([] if wanted else empty)) == 1:
        return found[0]
    raise CourseError(
        "which column of the gradebook is this assignment's? Name it with --column. There are: "
        + ", ".join(header[i] for i in titles)
    )


def canvas(rows: Rows, assignment: Assignment, wanted: str | None) -> Gradebook:
    header = rows[0] = respelt(rows[0], CANVAS_HEADINGS)
    rows = with_first(rows, [header.index(name) for name in CANVAS_HEADINGS if name in header])
    header = rows[0]
    id = header.index("ID")
    logins = [i for i, cell in enumerate(header) if cell.startswith(("SIS", "Integration"))]
    entries = [
        Entry(row, plain(row[id]), " ".join(row[:id]).strip(), mail_names([row[i] for i in logins]))
        for row in rows[1:]
        if plain(row[id]).isdigit()
    ]
    for entry in entries:
        entry.row[id] = entry.id
    possible = next((row for row in rows if plain(row[0]) == "points possible"), None)
    if possible:
        possible[0] = "    Points Possible"
    if header[-1] == "Section":  # no assignment yet, and Canvas makes one for a new heading
        for row in rows:
            row.append(figure(sum(assignment.points.values())) if row is possible else "")
        header[-1] = wanted = wanted or assignment.title
    column = canvas_column(header, entries, assignment.title, wanted)
    return Gradebook(
        "Canvas", rows, entries, column, (possible and number(possible[column])) or None
    )


def mail_names(cells: Sequence[str]) -> list[str]:
    return [name for cell in cells if cell.strip() for name in (cell, cell.partition("@")[0])]


def moodle(rows: Rows, path: Path, wanted: str | None) -> Gradebook:
    """Its headings may be translated. Then the grade is known by the unvarying maximum after it."""
    header = rows[0] = respelt(rows[0], MOODLE_HEADINGS)
    students = {m[1]: row for row in rows[1:] if (m := PARTICIPANT.fullmatch(row[0].strip()))}
    headings = [plain(cell) for cell in header]
    values = [{number(row[i]) for row in students.values()} for i in range(len(header))]
    maxima = [i for i, seen in enumerate(values) if len(seen) == 1 and all(seen)]
    if "maximum grade" in headings:
        maxima = [i for i in maxima if headings[i] == "maximum grade"]
    if not maxima:
        raise CourseError(
            f"{path} needs a column with the same maximum grade in every row. Set the assignment "
            "to be graded in points, and download its worksheet again"
        )
    name = plain(wanted or "Grade")
    if wanted and name not in headings:
        raise CourseError(f"{path} has no column {wanted!r}. There are: {', '.join(header)}")
    column = headings.index(name) if name in headings else maxima[-1] - 1
    if not all(
        number(cell) is not None for row in students.values() if (cell := row[column].strip())
    ):
        raise CourseError(
            f"{path}: {header[column]!r} holds no grades. Name the --column that does"
        )
    named = headings.index("full name") if "full name" in headings else 1
    entries = []
    for id, row in students.items():
        row[0] = row[0].strip()
        late = any(re.search(r"\d \w+ late\b", cell[:200]) for cell in row)
        who = "Participant" if headings[named] == "status" else row[named].strip()
        about = [cell for i, cell in enumerate(row) if 0 < i < column or "@" in cell]
        entries.append(Entry(row, id, who, mail_names(about), late))
    comments = header.index("Feedback comments") if "Feedback comments" in header else None
    return Gradebook("Moodle", rows, entries, column, values[maxima[-1]].pop(), comments)


def read(path: Path, assignment: Assignment, column: str | None = None) -> Gradebook:
    rows = [row for row in tables.read(path) if any(cell.strip() for cell in row)]
    while rows and not any(row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    if (top := tables.header_row(rows, "id", "section")) is not None:
        book = canvas(rows[top:], assignment, column)
    else:
        rows = rows[
            next((i for i, row in enumerate(rows) if sum(map(bool, row)) >= 3), len(rows)) :
        ]
        if rows and "identifier" in (headings := [plain(cell) for cell in rows[0]]):
            rows = with_first(rows, [headings.index("identifier")])
        if 2 * sum(bool(PARTICIPANT.fullmatch(row[0].strip())) for row in rows) < max(1, len(rows)):
            raise CourseError(
                f"{path} is neither a Canvas gradebook export, with the columns Student, ID and "
                "Section, nor a Moodle offline grading worksheet. For a list of names, use --roster"
            )
        book = moodle(rows, path, column)
    if not book.entries:
        raise CourseError(f"{path} lists no students")
    return book


def roster(path: Path) -> Gradebook:
    """A name in the first column of each row, and perhaps a number or an address beside it."""
    rows = [row for row in tables.read(path) if row and row[0].strip()]
    heading = re.compile(r"(first|last|full|given|family|student|sur|user)? ?(name|id|student)s?")
    top = next((i for i, row in enumerate(rows) if heading.fullmatch(plain(row[0]))), -1)
    parts = [i for i, cell in enumerate(rows[top]) if "name" in plain(cell)][:2] if top >= 0 else []
    entries = [
        Entry(row, "", " ".join(row[i].strip() for i in parts or [0]).strip(), mail_names(row))
        for row in rows[top + 1 :]
    ]
    return Gradebook("", rows, entries)
