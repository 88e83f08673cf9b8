"""`annlab check`: running one's own workbook from top to bottom, and collecting its verdicts."""

import os
from collections.abc import Sequence
from functools import partial
from math import inf
from pathlib import Path

from nbformat import NotebookNode

from annlab.checks import LESSONS, Exercise, Lesson
from annlab.course import CourseError
from annlab.course.handout import terms_in
from annlab.course.material import code_cells, label_of, read_notebook
from annlab.course.workbook import FORMAT, answers
from annlab.runner.process import Limits, spawn
from annlab.runner.question import Question, Unrunnable
from annlab.runner.sitting import Report, Sitting


def lesson_of(notebook: NotebookNode, path: Path) -> Lesson:
    """The lesson that the notebook says it belongs to, or else the one it has most answers for."""
    label, code = label_of(notebook), "\n".join(code_cells(notebook).values())

    def claim(lesson: Lesson) -> tuple[bool, int]:
        answered = sum(answers(code, exercise.id) for exercise in lesson.exercises)
        return label.get("workbook") == lesson.number, answered

    lesson = max(LESSONS, key=claim)
    if not any(claim(lesson)):
        raise CourseError(f"{path} answers none of the exercises. The workbooks are in exercises/")
    return lesson


def check_workbook(path: Path, timeout: float) -> tuple[Sequence[Exercise], Report]:
    notebook = read_notebook(path)
    if label_of(notebook).get("format", FORMAT) != FORMAT:
        raise CourseError(f"{path} was made by a newer annlab: upgrade to check it")
    terms = terms_in(notebook)
    exercises = terms.exercises if terms else lesson_of(notebook, path).exercises
    sitting = Sitting(code_cells(notebook), exercises, lambda one, put: put(Question(one, seed=0)))
    limits = Limits(statement_seconds=timeout, total_seconds=inf, memory_mb=inf, threads=inf)
    try:
        launch = partial(spawn, path.absolute().parent, limits, os.environ)
        return exercises, sitting.run(launch, limits)
    except Unrunnable as reason:
        raise CourseError(f"{path} can't be checked: {reason}") from None
