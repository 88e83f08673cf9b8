"""What a learner calls in a notebook: `check`, `hint`, `solution` and `course_map`."""

import html
import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annlab.checks import Exercise, Verdict, find
from annlab.course import overview
from annlab.course.progress import Progress, enclosing_folder

if TYPE_CHECKING:
    from annlab.course.handout import Terms

terms: Terms | None = None  # in a handout, once its first cell has run

GREEN, RED, GREY, BLUE = "#009e73", "#d55e00", "#888888", "#0072b2"


class NotSolved(AssertionError):
    """Fails the cell under nbval, which would pass one that only showed a verdict."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@cache
def progress_in(folder: Path | None) -> Progress:
    return Progress(folder)


def current_progress() -> Progress:
    # Jupyter names the notebook, so progress is found even after the learner's code changes folder.
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
    beside_notebook = enclosing_folder(notebook.parent) if notebook.is_absolute() else None
    return progress_in(enclosing_folder(Path.cwd()) or beside_notebook)


def under_nbval() -> bool:
    """pytest names the running test in the environment, which nbval's kernel inherits."""
    return bool(re.search(r"(\.ipynb|^)::Cell \d+", os.environ.get("PYTEST_CURRENT_TEST", "")))


def show(text: str, rich: dict[str, str], **metadata: object) -> None:
    ipython = sys.modules.get("IPython")  # if it isn't loaded yet, this is no notebook
    if ipython and ipython.get_ipython():
        from IPython.display import display

        display({"text/plain": text, **rich}, raw=True, metadata=metadata)
    else:
        print(text)


def inline(text: str) -> str:
    """Escape `text`, and set what is in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def box(colour: str, heading: str, text: str, table: str = "", footer: str = "") -> dict[str, str]:
    parts = [f"<b>{html.escape(heading)}</b> {inline(text)}"]
    if table:
        style = "margin:6px 0;padding:0;background:none;white-space:pre;overflow-x:auto"
        parts.append(f'<pre style="{style}">{html.escape(table)}</pre>')
    if footer:
        parts.append(f"<div>{inline(footer)}</div>")
    style = f"border-left:4px solid {colour};background:{colour}14;padding:6px 10px;max-width:60em"
    # The second class keeps MathJax away from any dollar signs.
    opening = f'<div class="annlab-box tex2jax_ignore" style="{style}">'
    return {"text/html": f"{opening}{''.join(parts)}</div>"}


def record(verdict: Verdict) -> str:
    """Note the attempt. Returns a warning if it could not be saved."""
    progress = progress_with(verdict.exercise)
    fact = "solved" if verdict.passed else "tried"
    if not verdict.attempted or progress.record(verdict.exercise, fact):
        return ""
    return f"This was not saved to your progress, because {progress.folder} can't be written to."


def assignment(
    title: str, points: dict[str, float], hints: bool = True, checks: str = "", format: int = 1
) -> None:
    """Make this notebook a teacher's handout. `annlab release` writes this call."""
    from annlab.course.handout import Terms

    global terms
    terms = Terms(title, points, hints, checks, format)
    show(f"The checks for {title} are ready.", {})


def exercise_called(id: str) -> Exercise:
    return terms.own[id] if terms and id in terms.own else find(id)


def progress_with(id: str) -> Progress:
    """A teacher's own exercise is no part of the course's record."""
    return progress_in(None) if terms and id in terms.own else current_progress()


def check(id: str, answer: Any) -> None:
    """Check your `answer` to the exercise called `id`: `ann.check("step", step)`."""
    exercise = exercise_called(id)
    verdict = exercise.evaluate(answer)
    warning = record(verdict)
    colour = GREEN if verdict.passed else RED if verdict.attempted else GREY
    has_hints = exercise.hints and (not terms or terms.hints)
    footer = f"{verdict.footer if has_hints else ''} {warning}".strip()
    show(
        f"{verdict.finding}\n{footer}".strip(),
        box(colour, verdict.headline, verdict.explanation, verdict.table, footer),
        annlab={"exercise": id, "passed": verdict.passed, "mistake": verdict.mistake},
    )
    if not verdict.passed and under_nbval():
        raise NotSolved(verdict.finding)


def hint(id: str) -> None:
    """Show one more hint for the exercise called `id`, after those that you have seen."""
    hints, progress = exercise_called(id).hints, progress_with(id)
    if not hints or (terms and not terms.hints):
        show("This assignment gives no hints for it.", {})
        return
    facts = progress.facts()
    count = min(len(hints), 1 + sum(f"{id}.hint{i + 1}" in facts for i in range(len(hints))))
    progress.record(id, f"hint{count}")
    last = "That was the last hint."
    last += "" if terms else f' `ann.solution("{id}")` shows the worked answer.'
    for i, text in enumerate(hints[:count], start=1):
        heading = f"Hint {i} of {len(hints)}."
        footer = "" if i < count else last if i == len(hints) else "Run this again for another."
        show(f"{heading} {text}\n{footer}".strip(), box(BLUE, heading, text, footer=footer))


def solution(id: str) -> None:
    """Show the worked answer to the exercise called `id`."""
    from annlab.course.workbook import worked_answer

    if terms:
        show("Worked answers are not shown in an assignment.", {})
        return
    code = worked_answer(id)
    show(code, {"text/markdown": f"**One way to solve `{id}`:**\n\n```python\n{code}\n```"})


def course_map() -> None:
    """Show every lesson, and how much of its workbook you have solved."""
    progress = current_progress()
    way = Path(os.path.relpath(progress.folder or Path.cwd())).as_posix()
    facts = progress.facts()
    show(overview.as_text(facts), {"text/markdown": overview.as_markdown(facts, way)})
