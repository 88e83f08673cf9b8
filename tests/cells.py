"""Running notebook code in this process, with its lines readable in tracebacks as in a kernel."""

import itertools
import linecache

import numpy as np

import annlab as ann
from annlab.course.material import read_notebook, shipped
from annlab.course.workbook import defines

numbers = itertools.count()


def run_cell(source, namespace=None):
    namespace = {"np": np, "ann": ann} if namespace is None else namespace
    name = f"<cell {next(numbers)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace


def code_cells(kind, stem):
    cells = read_notebook(shipped(kind, stem)).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


def answer_in(kind, stem, id):
    """Runs only the answer's own cell, which shows that it depends on no other exercise."""
    (source,) = [source for source in code_cells(kind, stem) if defines(source, id)]
    return run_cell(source)[id]


def run_lesson(number):
    (lesson,) = [lesson for lesson in ann.checks.LESSONS if lesson.number == number]
    namespace = {}
    for source in code_cells("lessons", lesson.stem):
        run_cell(source, namespace)
    return namespace


def control(panel, label):
    return next(c for c in panel.controls if c.description.startswith(label))


def press(panel, *labels):
    for label in labels:
        control(panel, label).click()


def point(panel, kind, x, y, chart=0):
    panel.receive({"type": "pointer", "view": 0, "kind": kind, "chart": chart, "x": x, "y": y})


def play(panel, ticks, seconds=0.1):
    press(panel, "Play")
    for _ in range(ticks):
        panel.receive({"type": "tick", "view": 0, "seconds": seconds})
