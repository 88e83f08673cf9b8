"""Where the course's notebooks are, and how any notebook is read."""

import warnings
from pathlib import Path

import nbformat
from nbformat import NotebookNode

PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package; a checkout has them beside it.
ROOT = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent

MAX_NOTEBOOK_MB = 100


class CourseError(Exception):
    """Something that the user can put right. The message says what."""


def shipped(kind: str, stem: str) -> Path:
    """`kind` is lessons, exercises or solutions."""
    return ROOT / kind / f"{stem}.ipynb"


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise CourseError(f"{path} is {'a folder, not a notebook' if path.is_dir() else 'missing'}")
    if path.stat().st_size > MAX_NOTEBOOK_MB * 2**20:
        raise CourseError(f"{path} is larger than {MAX_NOTEBOOK_MB} MB: clear its outputs")
    try:
        with warnings.catch_warnings(action="ignore"):  # about cell ids, which we don't need
            text = path.read_text(encoding="utf-8-sig")
            notebook: NotebookNode = nbformat.convert(nbformat.reader.reads(text), 4)
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise ValueError("a cell has no text")
    except (
        ValueError,
        TypeError,
        AttributeError,
        RecursionError,
        nbformat.ValidationError,
    ) as error:
        reason = str(error).splitlines()[0][:120]
        raise CourseError(f"{path} is damaged, or isn't a Jupyter notebook ({reason})") from None
    return notebook


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
