"""The course map: every lesson, with the learner's progress through its workbook."""

from collections.abc import Iterator
from typing import NamedTuple

from annlab.checks import LESSONS, Lesson


class Row(NamedTuple):
    lesson: Lesson
    marks: str
    tally: str
    remaining: list[str]


KEY = "● solved   ◐ tried   ○ not started"


def rows(facts: set[str]) -> Iterator[Row]:
    for lesson in LESSONS:
        ids = [exercise.id for exercise in lesson.exercises]
        remaining = [id for id in ids if f"{id}.solved" not in facts]
        marks = (
            "●" if id not in remaining else "◐" if f"{id}.tried" in facts else "○" for id in ids
        )
        yield Row(lesson, "".join(marks), f"{len(ids) - len(remaining)} of {len(ids)}", remaining)


def next_up(facts: set[str]) -> str:
    """Carry on from the furthest lesson that was begun, since the warm-up may have been skipped."""
    table = list(rows(facts))
    furthest = max((i for i, row in enumerate(table) if row.marks.strip("○")), default=0)
    for row in table[furthest:] + table:
        if row.remaining and row.marks.strip("○"):
            return f"Next: the exercise {row.remaining[0]}, in workbook {row.lesson.number}."
        if row.remaining:
            return f"Next: lesson {row.lesson.number}."
    return "Every exercise is solved."


def as_text(facts: set[str]) -> str:
    width = max(len(lesson.title) for lesson in LESSONS)
    lines = [
        f"{row.lesson.number}  {row.lesson.title:{width}}  {row.tally}  {row.marks}"
        for row in rows(facts)
    ]
    return "\n".join([*lines, "", KEY, next_up(facts)])


def as_markdown(facts: set[str], folder: str = ".") -> str:
    """`folder` is the way from the notebook that shows the map to the learner's folder."""
    lines = ["| | Lesson | Workbook | Solved | |", "|:-|:-|:-|:-|:-|"]
    for lesson, marks, tally, _ in rows(facts):
        lines.append(
            f"| {lesson.number} | [{lesson.title}]({folder}/lessons/{lesson.stem}.ipynb) "
            f"| [Workbook {lesson.number}]({folder}/exercises/{lesson.stem}.ipynb) "
            f"| {tally} | {marks} |"
        )
    return "\n".join([*lines, "", KEY.replace("   ", " &emsp; "), "", next_up(facts)])
