"""Gradescope: making an autograder, and being run by it."""

import io
import json
import sys
import tempfile
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from annlab.classroom import submissions
from annlab.classroom.assignment import SETTINGS, SOLUTIONS, Assignment, load
from annlab.classroom.batch import STATE
from annlab.classroom.grader import Grader, Result
from annlab.classroom.launchers import CannotLaunch, launcher
from annlab.classroom.pages import TEMPLATES
from annlab.classroom.wheels import write_wheel
from annlab.course import CourseError
from annlab.files import write_whole
from annlab.runner.process import Limits

UNCONFINED = "--unconfined"


def write_autograder(assignment: Assignment, path: Path, confine: bool) -> None:
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(content, "w") as archive:
        folder, own = Path(name), assignment.source
        if isinstance(own, Path):
            graded = [state.parent for state in own.rglob(STATE)]
            for file in submissions.in_folder(own, ignored=graded):
                is_work = file.is_notebook and file.path != SOLUTIONS
                if file.name and not is_work and not file.name.endswith((".zip", ".toml")):
                    archive.writestr(f"assignment/{file.path}", file.read())
            assignment = replace(assignment, source=folder / "assignment")
        assignment.save(folder / SETTINGS)
        wheel = write_wheel(folder, solutions=True)
        for made in folder / SETTINGS, wheel:
            archive.write(made, made.name)
        for script in "setup.sh", "run_autograder":
            member = zipfile.ZipInfo(script)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # executable, on Unix
            names = {"wheel": wheel.name, "flag": "" if confine else UNCONFINED}
            archive.writestr(member, TEMPLATES.get_template(script).render(names))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.getvalue())


def results(assignment: Assignment, result: Result) -> dict[str, Any]:
    """Gradescope has no empty grade, so work that can't be graded gets 0 and is told why."""
    if result.problem:
        problem = f"This could not be graded: {result.problem}. Please submit again."
        return {"score": 0, "output": problem, "output_format": "text", "tests": []}
    tests = [
        {
            "name": id,
            "score": assignment.points[id] * verdict.passed,
            "max_score": assignment.points[id],
            "status": "passed" if verdict.passed else "failed",
            "output": verdict.finding,
            "output_format": "text",
            "visibility": "visible",
        }
        for id, verdict in result.verdicts.items()
    ]
    notes = result.notes + [f"Your teacher will mark {id}." for id in assignment.written]
    return {"output": "\n".join(notes), "output_format": "text", "tests": tests}


def main(root: Path, confine: bool) -> None:
    """If the fault is not the student's, write nothing: that shows as an error, and not as a 0."""
    assignment = load(str(root / "source" / SETTINGS))
    files = [file for file in submissions.in_folder(root / "submission") if file.name]
    private = [root / "submission", root / "results", root / "source" / "assignment"]
    with closing(launcher(Limits(), confine, private)) as processes:
        grader = Grader(assignment, processes)
        grader.try_solutions()
        result = grader.grade(files) if files else Result("no file was handed in")
    (root / "results").mkdir(exist_ok=True)
    write_whole(root / "results" / "results.json", json.dumps(results(assignment, result)).encode())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve(), confine=UNCONFINED not in sys.argv[2:])
    except (CourseError, CannotLaunch) as error:
        sys.exit(f"annlab: {error}")
