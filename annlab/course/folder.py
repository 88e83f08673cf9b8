"""The learner's folder: copying the course into it, without ever replacing their work."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nbformat
import platformdirs
from nbformat import NotebookNode

from annlab.checks import LESSONS
from annlab.course import CourseError, overview
from annlab.course.material import ROOT, read_notebook, shipped, to_bytes
from annlab.course.progress import STATE, Progress, enclosing_folder, is_course
from annlab.files import write_whole

WELCOME = "welcome.ipynb"
FORMAT = 1


def last_used_note() -> Path:
    return platformdirs.user_state_path("annlab") / "last-folder"


def default_folder() -> Path:
    """The course that we are in, or else the one that was last started, or else a new one."""
    if folder := enclosing_folder(Path.cwd()):
        return folder
    with suppress(OSError, ValueError):
        last = Path(last_used_note().read_text(encoding="utf-8"))
        if last.is_absolute() and is_course(last):
            return last
    return Path.home() / "annlab-course"


def remember(folder: Path) -> None:
    with suppress(OSError):  # only a convenience
        last_used_note().parent.mkdir(parents=True, exist_ok=True)
        write_whole(last_used_note(), str(folder).encode())


def fingerprint(notebook: NotebookNode) -> str:
    """The same for two notebooks whose cells read the same. Running one doesn't change it."""
    cells = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def fingerprint_of(path: Path) -> str | None:
    with suppress(CourseError, OSError):
        return fingerprint(read_notebook(path))
    return None


def welcome_page(folder: Path) -> NotebookNode:
    """The welcome page with its map filled in, so that it shows without being run."""
    page = read_notebook(Path(__file__).with_name(WELCOME))
    drawn = {"text/markdown": overview.as_markdown(Progress(folder).facts())}
    cell = next(cell for cell in page.cells if cell.cell_type == "code")
    cell.outputs = [nbformat.v4.new_output("display_data", drawn)]
    return page


def places(path: Path) -> Iterator[Path]:
    """`path`, then the names beside it that newer versions take."""
    yield path
    for version in itertools.count(2):
        yield path.with_name(f"{path.stem}-v{version}{path.suffix}")


def deliver(
    notebook: NotebookNode, path: Path, records: Path, refresh: bool = False
) -> Path | None:
    """Put `notebook` at `path` or beside it. Returns where, or None if it was not needed.

    `records` holds an empty file for each version that was ever delivered here. A notebook that
    matches one of those is unedited, and so may be replaced. Any other file is the learner's.
    """
    version = fingerprint(notebook)
    for place in places(path):
        found = fingerprint_of(place)
        if not (place.exists() or place.is_symlink()):
            break
        if found == version and not refresh:
            (records / version).touch()
            return None
        if found == version or (found and (records / found).exists()):
            break
        if (records / version).exists():
            return None  # edited, and the learner already has this version
    place.parent.mkdir(exist_ok=True)
    write_whole(place, to_bytes(notebook))
    (records / version).touch()
    return None if found == version else place


def prepare(folder: Path) -> list[str]:
    """Bring `folder` up to date. Returns a line for each thing that the learner should know."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the course")
    if folder.resolve() == ROOT.resolve():
        raise CourseError(f"{folder} holds annlab's originals. Name another folder for your work")
    records = folder / STATE / f"delivered-v{FORMAT}"
    notebooks = {folder / WELCOME: welcome_page(folder)}
    for kind, lesson in itertools.product(["lessons", "exercises"], LESSONS):
        original = shipped(kind, lesson.stem)
        notebooks[folder / kind / original.name] = read_notebook(original)
    notes, copied = [], 0
    try:
        records.mkdir(parents=True, exist_ok=True)
        for path, notebook in notebooks.items():
            place = deliver(notebook, path, records, refresh=path.name == WELCOME)
            copied += place == path
            if place and place != path:
                kept = path.relative_to(folder)
                notes.append(f"Kept your {kept}. The course's newer version is {place.name}.")
    except OSError as error:
        if not (is_course(folder) and (folder / WELCOME).exists()):
            raise CourseError(f"can't write to {folder}: {error.strerror}") from None
        notes.append(f"Could not bring the folder up to date: {error.strerror}.")
    return [f"Copied {copied} notebook{'s' * (copied > 1)}."] * (copied > 0) + notes
