"""Grading a whole class into a folder of results, which a later run picks up from."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from tqdm import tqdm

from annlab.classroom import pages, tables
from annlab.classroom.assignment import SETTINGS, Assignment
from annlab.classroom.gradebooks import Gradebook
from annlab.classroom.grader import Grader, Result
from annlab.classroom.grades_file import GradesFile
from annlab.classroom.launchers import Forker, Spawner
from annlab.classroom.marks import TOTAL, Marks
from annlab.classroom.scores import Score, score
from annlab.classroom.submissions import Submission
from annlab.course import CourseError
from annlab.course.handout import terms_in
from annlab.course.material import label_of, parse_notebook
from annlab.files import write_whole

FORMAT = 1
STATE = ".annlab-grading"


def cores() -> int:
    return os.process_cpu_count() or 1


def require_same_terms(assignment: Assignment, submissions: Sequence[Submission]) -> None:
    """Stop a teacher who handed out part of a workbook from grading the class on all of it."""
    files = [file for one in submissions for file in one.files if file.is_notebook]
    sample, objections = files[:: len(files) // 10 + 1], []
    for file in sample:
        with suppress(CourseError):
            objections.append(objection(assignment, parse_notebook(file.read(), file.name)))
    if 2 * len(found := list(filter(None, objections))) > len(sample):
        raise CourseError(f"these notebooks were handed out {found[0]}")


def objection(assignment: Assignment, notebook: NotebookNode) -> str:
    """Afterwards a teacher may drop an exercise or change its points, but can't add one."""
    label, terms = label_of(notebook), terms_in(notebook)
    is_whole = not assignment.file or assignment.file.name == SETTINGS
    if is_whole and label.get("title") == assignment.title and "settings" in label:
        return (
            f"with chosen exercises or points. Grade them by {str(label['settings'])[:80]!r}, "
            "which `annlab release` wrote beside the handout's folder"
        )
    if not (terms and terms.title == assignment.title and isinstance(terms.points, dict)):
        return ""
    advice = "Grade them by a .toml file that lists what was set, under [points]"
    if extra := [one.id for one in assignment.exercises if one.id not in terms.points]:
        return f"without {', '.join(extra)}. {advice}"
    return "" if assignment.file or terms.points == assignment.points else f"reweighted. {advice}"


def remembered(out: Path) -> dict[str, Any]:
    """What an earlier run into this folder recorded."""
    record = out / STATE / "class.json"
    known: dict[str, Any] = json.loads(record.read_bytes()) if record.exists() else {}
    if known.get("format", FORMAT) != FORMAT:
        raise CourseError(f"{out} was made by a newer annlab: upgrade to grade into it")
    return known


class Results:
    """The folder `out`. It belongs to one assignment, and remembers its seed and its students.

    It remembers the Canvas `column` too, since next week's export has another empty one.
    """

    def __init__(
        self, out: Path, assignment: Assignment, students: Sequence[str], column: str | None
    ) -> None:
        self.out, self.state = out, out / STATE
        known, source = remembered(out), Path(assignment.source).name
        if known and source != known["source"] and assignment.title != known["title"]:
            raise CourseError(f"{out} holds the results of {known['title']}. Name another folder")
        if known and not assignment.file:
            assignment = replace(assignment, seed=known["seed"])
        self.assignment = assignment
        self.ever_seen = sorted({*known.get("students", ()), *students})
        for folder in self.state / "results", self.state / "grades", out / "feedback":
            folder.mkdir(parents=True, exist_ok=True)
            for draft in (*folder.glob(".*.draft"), *folder.parent.glob(".*.draft")):
                draft.unlink()  # left by a run that was killed
        known |= {"column": column} if column else {}
        known |= {"format": FORMAT, "source": source, "title": assignment.title}
        known |= {"seed": assignment.seed, "students": self.ever_seen}
        write_whole(self.state / "class.json", json.dumps(known).encode())

    def path(self, student: str) -> Path:
        return self.state / "results" / f"{hashlib.sha256(student.encode()).hexdigest()[:32]}.json"

    def grade(
        self, submissions: Sequence[Submission], launcher: Forker | Spawner, jobs: int
    ) -> int:
        """Returns how many were graded now. The others had not changed since an earlier run."""
        grader = Grader(self.assignment, launcher)
        grader.try_solutions()
        pool = ThreadPoolExecutor(jobs)  # they mostly wait for the students' processes
        try:
            work = [
                pool.submit(grader.grade_once, one.files, self.path(one.student))
                for one in submissions
                if one.files
            ]
            done = tqdm(as_completed(work), "Grading", len(work), unit=" students", mininterval=0.5)
            return sum(future.result() for future in done)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def publish(self, submissions: Sequence[Submission], gradebook: Gradebook | None) -> list[str]:
        """Write the grades and the pages. Returns what the teacher should know."""
        assignment, out = self.assignment, self.out
        most = {task.id: task.points for task in assignment.offered} | assignment.points
        most[TOTAL] = 2 * sum(assignment.points.values())  # room for a bonus, but not for a typo
        present = {one.student: one.student for one in submissions}
        formerly = {one.absent: one.student for one in gradebook.entries} if gradebook else {}
        known = {name: formerly.get(name, name) for name in self.ever_seen} | present
        marks = Marks(out / "marks.csv", self.state / "answers.json", known, most)
        grades = GradesFile(out / "grades.csv", self.state / "grades")
        notes = grades.rescue_edits(marks)
        if marks.rescaled:
            notes.append(f"Your marks for {tables.some(marks.rescaled)} now follow the new points.")
        marked = {who for who, what in marks.by_key if marks.get(who, what).points is not None}
        if gone := sorted(marked - present.keys()):
            notes.append(
                f"marks.csv has marks for {tables.some(gone)}, whose work is not here now."
            )
        scores, tally = [], pages.Tally()
        names = pages.file_names([one.student for one in submissions])
        for stale in set(pages.file_names(list(formerly)).values()) - set(names.values()):
            (out / "feedback" / stale).unlink(missing_ok=True)  # it said that nothing came
        for one in sorted(submissions, key=lambda one: one.student.casefold()):
            result = Result.load(self.path(one.student)) if one.files else Result()
            scores.append(score(assignment, one, result, marks))
            tally.add(result)
            page = pages.feedback(assignment, scores[-1], result, marks)
            write_whole(out / "feedback" / names[one.student], page, durable=False)
        marks.save()
        grades.write(assignment, scores)
        notes += self.fill(gradebook, scores) if gradebook else []
        write_whole(out / "report.html", pages.report(assignment, scores, tally, notes))
        return [*summary(scores), *notes]

    def fill(self, gradebook: Gradebook, scores: Sequence[Score]) -> list[str]:
        notes = []
        if gradebook.system:
            most = sum(self.assignment.points.values())
            remarks = gradebook.fill({one.student: one for one in scores}, most)
            path = self.out / import_name(gradebook)
            write_whole(path, tables.to_csv(gradebook.rows))
            notes.append(" ".join([f"Import {path.name} into {gradebook.system}.", *remarks]))
        if gradebook.strangers:
            names = tables.some(gradebook.strangers)
            notes.append(f"Not found in your class list, or found twice: {names}.")
        return notes


def import_name(gradebook: Gradebook) -> str:
    return f"{gradebook.system.lower()}-import.csv"


def summary(scores: Sequence[Score]) -> list[str]:
    flags = Counter(flag for one in scores for flag in one.status.partition(":")[0].split(", "))
    lines = [", ".join(f"{count} {flag}" for flag, count in flags.most_common()) + "."]
    ungraded = [one for one in scores if one.status.startswith("not graded")]
    lines += [f"  {one.student}: {one.status.partition(': ')[2]}" for one in ungraded[:20]]
    if flags["awaiting marks"]:
        lines.append("Mark the written answers in marks.csv, then run this command again.")
    return lines
