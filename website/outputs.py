"""Running a lesson, or finding its outputs in the cache."""

import hashlib
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from annlab.course.kernel import OwnKernel
from annlab.files import write_whole


def fingerprint(library: Path) -> str:
    """Changes with whatever decides a lesson's outputs, apart from the lesson's own code."""
    digest = hashlib.sha256(f"{version('numpy')} {version('matplotlib')}".encode())
    for path in sorted(library.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(library).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def run(book: NotebookNode) -> None:
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            book,
            km=AsyncKernelManager(kernel_spec_manager=OwnKernel()),
            timeout=300,
            coalesce_streams=True,  # which leaves only the last state of a progress bar
            store_widget_state=False,  # or the page would fetch scripts to show the widgets
        )
        client.execute(cwd=folder, cleanup_kc=True)


def add_outputs(book: NotebookNode, cache: Path) -> None:
    """Give each code cell its outputs. A change to the lesson's text alone runs nothing."""
    cells = [cell for cell in book.cells if cell.cell_type == "code"]
    code = json.dumps([(cell.source, cell.metadata.get("tags")) for cell in cells])
    stored = cache / f"{hashlib.sha256(code.encode()).hexdigest()[:16]}.json"
    if not stored.exists():
        run(book)
        write_whole(stored, json.dumps([cell.outputs for cell in cells]).encode())
    for cell, outputs in zip(cells, json.loads(stored.read_bytes()), strict=True):
        cell.outputs = nbformat.from_dict(outputs)
