"""Finding a written answer in a notebook, by the words that introduce it and not by metadata."""

import re
from collections.abc import Sequence

from nbformat import NotebookNode

from annlab.course.workbook import WRITE_HERE

MAX_LENGTH = 20_000  # a spreadsheet's cell holds 32,767
NOT_FOUND = "(Not found under its heading. Look in the notebook.)"


def marker(id: str) -> re.Pattern[str]:
    return re.compile(rf"^[ #*]*Answer to (`{id}`|{id}(?=\**:))[:*]*", re.I | re.M)


def opening(cell: NotebookNode) -> str:
    """Enough to know a cell of the handout by. A heading there has gained its points."""
    return re.sub(r" \([\d.]+ points?\)$", "", cell.source.strip().partition("\n")[0])


def answer(notebook: NotebookNode, id: str, printed: Sequence[NotebookNode]) -> str:
    """What follows the marker, up to the next of the cells that were `printed` in the handout."""
    ends = {opening(cell) for cell in printed} - {""}
    found: list[str] = []
    inside = seen = False
    for cell in notebook.cells:
        text = cell.source
        if match := marker(id).search(text):
            inside = seen = True
            text = text[match.end() :]
        elif opening(cell) in ends:
            inside = False
        if inside:
            found.append(text.replace(WRITE_HERE, "").strip())
    return storable("\n\n".join(filter(None, found))) if seen else NOT_FOUND


def misplaced(notebook: NotebookNode, id: str, printed: Sequence[NotebookNode]) -> str:
    """Any text of the student's own between the exercise's heading and its marker."""
    given = {line.strip() for cell in printed for line in cell.source.splitlines()}
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type != "code")
    above = marker(id).split(text)[0].rpartition("\n## ")[2].splitlines()[1:]
    own = "\n".join(line for line in above if line.strip() not in {*given, "", WRITE_HERE})
    return own and storable(f"(Found above the place for it.) {own}")


def storable(text: str) -> str:
    return text[:MAX_LENGTH].encode(errors="replace").decode().replace("\0", "")
