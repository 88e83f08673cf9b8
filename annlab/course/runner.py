"""Running a workbook from top to bottom, outside Jupyter, and collecting its verdicts."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from annlab.checks import LESSONS, Lesson
from annlab.course.kernel import OwnKernel
from annlab.course.material import CourseError, read_notebook
from annlab.course.workbook import FORMAT, defines


class Result(NamedTuple):
    passed: bool
    message: str


class Report(NamedTuple):
    """`results` has an entry for each exercise. `notes` are about cells that went wrong."""

    lesson: Lesson
    results: dict[str, Result]
    notes: list[str]


def lesson_of(notebook: NotebookNode, path: Path) -> Lesson:
    """The lesson that the notebook says it belongs to, or else the one it has most answers for."""
    label = notebook.metadata.get("annlab")
    label = label if isinstance(label, dict) else {}
    if label.get("format", FORMAT) != FORMAT:
        raise CourseError(f"{path} was made by a newer annlab: upgrade to check it")
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")

    def claim(lesson: Lesson) -> tuple[bool, int]:
        answers = sum(defines(code, exercise.id) for exercise in lesson.exercises)
        return label.get("workbook") == lesson.number, answers

    lesson = max(LESSONS, key=claim)
    if not any(claim(lesson)):
        raise CourseError(f"{path} answers none of the exercises. The workbooks are in exercises/")
    return lesson


def verdicts(cell: NotebookNode) -> Iterator[tuple[str, Result]]:
    for output in cell.outputs:
        if verdict := output.get("metadata", {}).get("annlab"):
            message = re.sub(r"\n`ann\.hint.*", "", output.data["text/plain"])
            yield verdict["exercise"], Result(verdict["passed"], message)


def run(sources: list[str], folder: Path, timeout: int) -> tuple[list[NotebookNode], int | None]:
    """Run these cells in a new kernel. Returns them, and the position of one that stopped it."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    started = []
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel()),
        timeout=timeout,
        allow_errors=True,
        shutdown_kernel="immediate",
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    client.log.disabled = True
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        client.execute(cwd=str(folder), cleanup_kc=True, **quiet)
    except (CellTimeoutError, DeadKernelError):
        return notebook.cells, started[-1]
    return notebook.cells, None


def check_workbook(path: Path, timeout: int) -> Report:
    """Judge each answer at its check cell and again at the end, and keep the better verdict.

    So a check cell may be moved or deleted. A cell that hangs or kills the kernel is left out,
    and the rest are run again.
    """
    notebook = read_notebook(path)
    lesson = lesson_of(notebook, path)
    ids = [exercise.id for exercise in lesson.exercises]
    cells = {
        f"Cell {number}": cell.source
        for number, cell in enumerate(notebook.cells, start=1)
        if cell.cell_type == "code"
    }
    for id in ids:
        cells[f"Checking {id}"] = f"__import__('annlab').check({id!r}, globals().get({id!r}, ...))"

    notes = []
    while True:
        ran, fatal = run(list(cells.values()), path.absolute().parent, timeout)
        if fatal is None:
            break
        del cells[name := list(cells)[fatal]]
        notes.append(f"{name} crashed or took over {timeout} s, and was left out.")

    results = {id: Result(False, f"{id}: not yet. It could not be run.") for id in ids}
    for name, cell in zip(cells, ran, strict=True):
        for id, result in verdicts(cell):
            if id in results and not results[id].passed:
                results[id] = result
        for error in (output for output in cell.outputs if output.output_type == "error"):
            notes.append(f"{name} raised {error.ename}: {error.evalue[:200]}")
    return Report(lesson, results, notes)
