"""Putting a student's verdicts and the teacher's marks together."""

from dataclasses import dataclass

from annlab.classroom.assignment import Assignment
from annlab.classroom.grader import Result
from annlab.classroom.marks import CHANGED, TOTAL, Marks
from annlab.classroom.submissions import Submission


@dataclass
class Score:
    """A `total` of None is no grade at all, which is not the same as 0."""

    student: str
    status: str
    total: float | None
    points: dict[str, float | None]


def score(assignment: Assignment, submission: Submission, result: Result, marks: Marks) -> Score:
    student, flags = submission.student, []
    points: dict[str, float | None] = {}
    for id, most in assignment.points.items():
        if id in result.written:
            marks.list_answer(student, id, result.written[id])
        mark, verdict = marks.get(student, id), result.verdicts.get(id)
        automatic = most * verdict.passed if verdict else None
        points[id] = automatic if mark.points is None else mark.points
        if mark.points is not None and verdict:
            flags.append("overridden")
        elif id in result.doubts:
            flags.append(f"{id} did not run")
        if mark.note == CHANGED:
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
