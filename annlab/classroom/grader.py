"""From one student's files to their verdicts, or to the reason that there can be none."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from nbformat import NotebookNode

from annlab.checks import LESSONS, Verdict, plain
from annlab.classroom import written
from annlab.classroom.assignment import Assignment
from annlab.classroom.belongings import MAX_OTHERS_MB, sort_out
from annlab.classroom.examiner import Examiner
from annlab.classroom.launchers import Forker, Spawner
from annlab.classroom.submissions import File
from annlab.course import CourseError
from annlab.course.material import code_cells, label_of, parse_notebook, read_notebook
from annlab.course.workbook import answers
from annlab.files import write_whole
from annlab.runner.question import Unrunnable
from annlab.runner.sitting import Report, Sitting

MAX_CODE_MB = 4

# Imports that take longer than the rest of a notebook, by the words that announce them.
SLOW_IMPORTS = {
    r"(?m)^\s*[%!]|=\s*[%!]|\?$": "IPython.core.inputtransformer2",
    r"matplotlib|\.plots\b": "matplotlib.pyplot",
    r"\.plots\b": "annlab.plots",
    r"\.widgets\b": "annlab.widgets",
}


@dataclass
class Result:
    """With a `problem`, there are no verdicts. `notebooks` counts those for this assignment."""

    problem: str = ""
    file: str = ""
    notebooks: int = 0
    unused: int = 0  # files that are damaged, or for something else
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # answers whose code failed to run
    key: str = ""  # stands for everything that went into it

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self)).encode(), durable=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_bytes())
        for id, verdict in fields["verdicts"].items():
            evidence = tuple(map(tuple, verdict["evidence"]))
            fields["verdicts"][id] = Verdict(**verdict | {"evidence": evidence})
        return cls(**fields)


class Grader:
    def __init__(self, assignment: Assignment, launcher: Forker | Spawner) -> None:
        self.assignment, self.launcher = assignment, launcher
        self.examiner = Examiner(assignment.seed)
        self.solutions = read_notebook(assignment.solutions)
        self.given = assignment.read_files()
        self.terms = assignment.fingerprint() + repr(launcher.limits).encode()

    def run(self, notebook: NotebookNode, files_beside: Mapping[str, bytes]) -> Report:
        cells = code_cells(notebook)
        code = "\n".join(cells.values())
        if len(code) > MAX_CODE_MB * 2**20:
            raise Unrunnable(f"it has more than {MAX_CODE_MB} MB of code")
        imports = [name for words, name in SLOW_IMPORTS.items() if re.search(words, code)]
        sitting = Sitting(
            cells, self.assignment.exercises, self.examiner, {**files_beside, **self.given}
        )
        return sitting.run(partial(self.launcher.launch, imports), self.launcher.limits)

    def try_solutions(self) -> None:
        """If the teacher's own answers fail here, so would a student's right ones."""
        verdicts, notes, _ = self.run(self.solutions, {})
        if failed := [verdict.finding for verdict in verdicts.values() if not verdict.passed]:
            problem = f"the answers in {self.assignment.solutions} don't earn all the points."
            raise CourseError("\n".join([problem, *failed, *notes]))

    def belongs(self, notebook: NotebookNode) -> bool:
        code = "\n".join(code_cells(notebook).values())
        text = "\n".join(cell.source for cell in notebook.cells)
        return any(answers(code, one.id) for one in self.assignment.exercises) or any(
            written.marker(id).search(text) for id in self.assignment.written
        )

    def grade_notebook(self, file: File, files_beside: Mapping[str, bytes]) -> Result:
        notebook = parse_notebook(file.read(), file.name)
        if not self.belongs(notebook):
            raise self.misplaced(file, notebook)
        try:
            verdicts, notes, doubts = self.run(notebook, files_beside)
        except Unrunnable as reason:
            raise CourseError(f"{file.name} can't be run: {reason}") from None
        earns = any(verdict.passed for verdict in verdicts.values())
        if not earns and self.other_workbook(notebook):  # it only happens to use one of our names
            raise self.misplaced(file, notebook)
        printed = self.solutions.cells
        texts = {
            id: written.answer(notebook, id, printed) or written.misplaced(notebook, id, printed)
            for id in self.assignment.written
        }
        return Result("", file.name, 1, 0, verdicts, texts, notes, doubts)

    def other_workbook(self, notebook: NotebookNode) -> str:
        """What else `notebook` is, going by its label or by which exercises it answers most of."""
        label = label_of(notebook)
        title, points = label.get("title"), label.get("points")
        set_here = {task.id for task in self.assignment.offered}
        if isinstance(points, dict) and title != self.assignment.title and set(points) - set_here:
            return plain.text(str(title))[:80]
        code = "\n".join(code_cells(notebook).values())
        ours = sum(answers(code, task.id) for task in self.assignment.offered)
        counts = {one.number: sum(answers(code, e.id) for e in one.exercises) for one in LESSONS}
        best = max(counts, key=counts.__getitem__)
        return f"workbook {best}" if counts[best] > ours else ""

    def misplaced(self, file: File, notebook: NotebookNode) -> CourseError:
        if other := self.other_workbook(notebook):
            return CourseError(f"{file.name} is {other}, not this assignment")
        return CourseError(f"{file.name} answers none of this assignment's exercises")

    def grade(self, files: Sequence[File]) -> Result:
        """Of several notebooks, the best counts."""
        found, results = sort_out(files), []
        problems = found.problems
        for file in found.notebooks:
            try:
                results.append(self.grade_notebook(file, found.beside(file)))
            except CourseError as error:
                problems.append(str(error))
        best = max(results, key=self.merit, default=None)
        if not best or (problems and not self.merit(best)[1]):  # an untouched copy is no stand-in
            names = ", ".join(file.name for file in files[:5])
            return Result("; ".join(problems[:5]) or f"no notebook, only {names}")
        best.notebooks = len(results)
        if len(results) > 1:
            names = ", ".join(result.file for result in results)
            best.notes.append(f"Of {names}, the best counts: {best.file}.")
            for id in best.written:
                texts = dict.fromkeys(
                    one.written[id] for one in [best, *results] if one.written[id]
                )
                best.written[id] = "\n\n".join(texts)[: written.MAX_LENGTH]
        best.notes += [f"Not used: {problem}." for problem in problems[:5]]
        best.unused = len(problems)
        return best

    def merit(self, result: Result) -> tuple[float, int]:
        verdicts, points = result.verdicts.values(), self.assignment.points
        earned = sum(points[verdict.exercise] for verdict in verdicts if verdict.passed)
        return earned, sum(verdict.attempted for verdict in verdicts)

    def key(self, files: Sequence[File]) -> str:
        digest = hashlib.sha256(self.terms)
        if len(files) > 1:  # which is the best depends on the points
            digest.update(repr(self.assignment.points).encode())
        for file in files:
            digest.update(f"{file.path}\0{file.size}\0".encode())
            if (
                file.is_notebook
                or file.size <= MAX_OTHERS_MB * 2**20
                or file.name[-4:].lower() == ".zip"
            ):
                with suppress(CourseError):
                    digest.update(file.read())
        return digest.hexdigest()

    def grade_once(self, files: Sequence[File], path: Path) -> bool:
        """Leave the result at `path`. Returns False if it was there, from the same files."""
        key = self.key(files)
        with suppress(OSError, ValueError, KeyError, TypeError):
            if Result.load(path).key == key:
                return False
        result = self.grade(files)
        result.key = key
        result.save(path)
        return True
