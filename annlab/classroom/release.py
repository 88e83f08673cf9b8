"""Making the students' workbook from an assignment's solutions."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from annlab.checks import Exercise
from annlab.checks.catalogue import EXERCISES
from annlab.checks.portable import NotPortable
from annlab.classroom import written
from annlab.classroom.assignment import SETTINGS, Assignment, load
from annlab.course import CourseError
from annlab.course.folder import fingerprint
from annlab.course.handout import Terms, pack
from annlab.course.material import label_of, read_notebook, to_bytes
from annlab.course.workbook import FORMAT, defines, without_answers
from annlab.files import write_whole

MAX_CHECKS_MB = 2
NOT_SET = "(not set: it is here because another exercise refers to it)"
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def is_ours(exercise: Exercise) -> bool:
    """The course's own exercises come with annlab, so a handout needn't carry them."""
    ours = EXERCISES.get(exercise.id)
    return (
        ours is not None and ours.reference is exercise.reference and ours.hints is exercise.hints
    )


def terms_of(assignment: Assignment) -> Terms:
    own = [one for one in assignment.exercises if not is_ours(one)]
    try:
        secrets = [task.reference for task in assignment.offered if isinstance(task, Exercise)]
        checks = pack([one if assignment.hints else replace(one, hints=[]) for one in own], secrets)
    except (NotPortable, TypeError) as error:
        raise CourseError(f"the handout can't carry these checks: {error}") from None
    if len(checks) > MAX_CHECKS_MB * 2**20:
        raise CourseError(f"the handout's checks take over {MAX_CHECKS_MB} MB: use smaller inputs")
    points = {exercise.id: exercise.points for exercise in assignment.exercises}
    return Terms(assignment.title, points, assignment.hints, checks)


def sections(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """Each begins at a second-level heading."""
    found: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            found.append([])
        found[-1].append(cell)
    return found


def belongs_to(cell: NotebookNode, ids: list[str]) -> set[str]:
    if cell.cell_type != "code":
        return {id for id in ids if written.marker(id).search(cell.source)}
    checked = {id for id in ids if re.search(rf"\bcheck\(\s*.{id}.\s*,", cell.source)}
    return checked | {id for id in ids if defines(cell.source, id)}


def chosen_cells(assignment: Assignment, notebook: NotebookNode) -> list[NotebookNode]:
    """Leave out what belongs only to exercises that were not chosen, and show the points."""
    ids, points = [task.id for task in assignment.offered], assignment.points
    kept, found = [], set()
    chosen = (s for s in sections(notebook.cells) if any(belongs_to(c, list(points)) for c in s))
    text = " ".join(cell.source for section in chosen for cell in section)
    cited = re.findall(
        r"\d+", " ".join(re.findall(r"[Ee]xercises? (?:\d+(?:,| and| or|\b) ?)+", text))
    )
    for section in sections(notebook.cells):
        owners = [belongs_to(cell, ids) for cell in section]
        here = set().union(*owners)
        found |= here
        has_heading = bool(section) and section[0].source.startswith("## ")
        if here and has_heading:
            if not here & points.keys():
                if section[0].source[3:].partition(".")[0] in cited:
                    section[0].source = section[0].source.replace("\n", f" {NOT_SET}\n", 1)
                    kept.append(section[0])
                continue
            worth = sum(points.get(id, 0) for id in here)
            heading, *rest = section[0].source.split("\n")
            heading += f" ({worth:g} point{'s' * (worth != 1)})"
            section[0].source = "\n".join([heading, *rest])
        kept += [
            cell for cell, of in zip(section, owners, strict=True) if not of or of & points.keys()
        ]
    for id in points.keys() - found:
        form = f"a text cell that begins **Answer to `{id}`:**" if id in assignment.written else id
        raise CourseError(f"{assignment.solutions} has no answer to {id}: it needs {form}")
    return kept


def stand_alone(cells: list[NotebookNode], hints: bool) -> list[NotebookNode]:
    """A handout is not in the course's folder, and has no worked answers to point to."""
    onward = re.compile(r"(That is the end[^.]*\. )?Next is \[.*")
    cells = [cell for cell in cells if not onward.fullmatch(cell.source)]
    for cell in cells:
        if cell.cell_type == "markdown":
            text = re.sub(r"\[([^\]]+)\]\(\.\./[^)]*\.ipynb\)", r"\1", cell.source)
            text = re.sub(r" *`ann\.solution\([^)]*\)` shows[^.\n]*\.", "", text)
            cell.source = text if hints else re.sub(r"(?m)^.*`ann\.hint\(.*\n*", "", text)
    return cells


def handout(assignment: Assignment, settings: str = "") -> NotebookNode:
    solutions = without_answers(read_notebook(assignment.solutions))
    cells = stand_alone(chosen_cells(assignment, solutions), assignment.hints)
    terms = terms_of(assignment)
    opening = f"# Leave this as it is: it tells the checks what was set.\n{terms.call}"
    code = [cell for cell in cells if cell.cell_type == "code"]
    if code and re.search(r"^import annlab as ann$", code[0].source, re.M):
        code[0].source = f"{code[0].source.rstrip()}\n\n{opening}"
    else:
        first = nbformat.v4.new_code_cell(f"import annlab as ann\n\n{opening}")
        cells.insert(cells.index(code[0]) if code else 0, first)
    for number, cell in enumerate(cells):
        cell.update(id=f"cell-{number}", metadata={})
        if cell.cell_type == "code":  # what the teacher's own run showed may give answers away
            cell.update(outputs=[], execution_count=None)
        elif "attachments" in cell:
            cell.attachments = {k: v for k, v in cell.attachments.items() if k in cell.source}
    notebook: NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    label = {"format": FORMAT, "title": assignment.title, "points": assignment.points}
    label |= {"settings": settings} if settings else {}
    label |= {} if isinstance(assignment.source, Path) else {"workbook": assignment.source}
    notebook.metadata["annlab"] = label | {"fingerprint": fingerprint(notebook)}
    return notebook


def is_edited(path: Path) -> bool:
    notebook = read_notebook(path)
    return bool(label_of(notebook).get("fingerprint") != fingerprint(notebook))


def release(assignment: Assignment, out: Path, settings: Path | None) -> Path:
    """Write the handout in `out`, and the teacher's `settings` if they need a file of their own."""
    path = out / f"{assignment.name}.ipynb"
    for private in assignment.source, assignment.file:
        if isinstance(private, Path) and private.is_relative_to(out):
            raise CourseError(
                f"{out} holds {private}, which is not for students. Name a new folder"
            )
    if path.exists() and is_edited(path):
        raise CourseError(f"{path} is there already, and has been edited. Name a new folder")
    if settings and settings.exists():
        earlier = load(str(settings))
        if (earlier.source, earlier.points) != (assignment.source, assignment.points):
            raise CourseError(
                f"{settings} holds another choice, by which that handout is graded. Name a new "
                "folder, or delete that file if nothing was handed out"
            )
        assignment = replace(assignment, seed=earlier.seed)
    apart = settings or assignment.file
    notebook = handout(assignment, apart.name if apart and apart.name != SETTINGS else "")
    out.mkdir(parents=True, exist_ok=True)
    if settings:
        assignment.save(settings)
    for name, content in assignment.read_files().items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(out / name, content)
    write_whole(path, to_bytes(notebook))
    return path
