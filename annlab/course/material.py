"""Where the course's notebooks are, and how any notebook is read."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from annlab.course import CourseError

PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package; a checkout has them beside it.
ROOT = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent

MAX_NOTEBOOK_MB = 100


def shipped(kind: str, stem: str) -> Path:
    """`kind` is lessons, exercises or solutions."""
    return ROOT / kind / f"{stem}.ipynb"


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise CourseError(f"{path} is {'a folder, not a notebook' if path.is_dir() else 'missing'}")
    require_notebook_size(path.stat().st_size, str(path))
    return parse_notebook(path.read_bytes(), str(path))


def require_notebook_size(size: int, name: str) -> None:
    if size > MAX_NOTEBOOK_MB * 2**20:
        raise CourseError(f"{name} is larger than {MAX_NOTEBOOK_MB} MB: clear its outputs")


def parse_notebook(content: bytes, name: str) -> NotebookNode:
    try:
        text = content.decode("utf-8-sig")
        notebook: NotebookNode = nbformat.reader.reads(text)
        if notebook.nbformat != 4:
            notebook = nbformat.convert(notebook, 4)
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise ValueError("a cell has no text")
    except (
        ValueError,
        TypeError,
        AttributeError,
        LookupError,
        RecursionError,
        nbformat.ValidationError,
    ) as error:
        reason = re.split("[:\n]", str(error))[0][:60]
        raise CourseError(f"{name} is damaged, or isn't a Jupyter notebook ({reason})") from None
    return notebook


def code_cells(notebook: NotebookNode) -> dict[int, str]:
    """The source of each code cell, by its number among all the cells."""
    numbered = enumerate(notebook.cells, start=1)
    return {number: cell.source for number, cell in numbered if cell.cell_type == "code"}


def label_of(notebook: NotebookNode) -> dict[str, Any]:
    """What annlab wrote in the notebook's metadata, if that is still there."""
    label = notebook.metadata.get("annlab")
    return label if isinstance(label, dict) else {}


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
