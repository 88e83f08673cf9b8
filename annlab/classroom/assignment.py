"""What was set: a workbook or a teacher's own exercises, with their points and the grading seed."""

import hashlib
import json
import os
import re
import secrets
import sys
import tomllib
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, Self

import platformdirs

from annlab.checks import LESSONS, Exercise, Written, plain
from annlab.course import CourseError
from annlab.course.material import PACKAGE, shipped
from annlab.files import write_whole

FORMAT = 1
SETTINGS, DECLARATIONS, SOLUTIONS = "assignment.toml", "exercises.py", "solutions.ipynb"
RESERVED = "student", "status", "total", "max"

Task = Exercise | Written


@dataclass(frozen=True)
class Assignment:
    """`source` is a lesson's number or a teacher's folder. `tasks` are those chosen from it."""

    source: str | Path
    name: str  # of the handout's file
    title: str
    offered: Sequence[Task]
    tasks: Sequence[Task]
    seed: int
    hints: bool = True
    files: Sequence[str] = ()  # data that is handed out too, by its path in `source`
    file: Path | None = None  # that these settings were read from

    @property
    def solutions(self) -> Path:
        own = isinstance(self.source, Path)
        return Path(self.source, SOLUTIONS) if own else shipped("solutions", self.name)

    @property
    def exercises(self) -> list[Exercise]:
        return [task for task in self.tasks if isinstance(task, Exercise)]

    @property
    def written(self) -> list[str]:
        return [task.id for task in self.tasks if isinstance(task, Written)]

    @property
    def points(self) -> dict[str, float]:
        return {task.id: task.points for task in self.tasks}

    def choose(self, points: Mapping[str, Any]) -> Self:
        """Only the exercises named in `points`, each worth that much."""
        ids = [task.id for task in self.offered]
        for id, value in points.items():
            if id not in ids:
                raise CourseError(f"{self.title} has no exercise {id!r}. It has {', '.join(ids)}")
            if type(value) not in (int, float) or not 0 <= value <= 10**6:
                raise CourseError(f"the points for {id} must be a number from 0 up, not {value!r}")
        if not sum(points.values()):
            raise CourseError(f"{self.title} would be worth no points")
        tasks = [
            replace(task, points=points[task.id]) for task in self.offered if task.id in points
        ]
        return replace(self, tasks=tasks)

    def read_files(self) -> dict[str, bytes]:
        for name in self.files:
            path = Path(self.source, str(name)).resolve()
            inside = (
                path.is_relative_to(self.source)
                and path.is_file()
                and name == path.relative_to(self.source).as_posix()
            )
            if not inside or name in (SETTINGS, DECLARATIONS, SOLUTIONS):
                raise CourseError(f"{self.file}: {name!r} is not a data file in {self.source}")
        return {name: Path(self.source, name).read_bytes() for name in self.files}

    def fingerprint(self) -> bytes:
        """Changes with anything that could change a verdict. Points can't."""
        is_own = isinstance(self.source, Path)  # then the cases may come from any file
        cases = [case[:3] for one in self.exercises if is_own for case in one.draw(self.seed)]
        terms = self.seed, list(self.points), self.read_files(), plain.dumps(cases)
        digest = hashlib.sha256(repr(terms).encode())
        own = Path(self.source).glob("*.py") if is_own else ()
        for path in sorted([*PACKAGE.rglob("*.py"), *own]):
            digest.update(path.read_bytes())
        return digest.digest()

    def save(self, path: Path) -> None:
        source = self.source
        source = (
            Path(os.path.relpath(source, path.parent)).as_posix()
            if isinstance(source, Path)
            else source
        )
        lines = [
            "# The terms of an annlab assignment. Keep this file from students: it holds the seed.",
            f"format = {FORMAT}",
            f"title = {json.dumps(self.title, ensure_ascii=False)}",
            f"source = {json.dumps(source, ensure_ascii=False)}",
            f"hints = {str(self.hints).lower()}",
            f"seed = {self.seed}  # picks the inputs that the answers are graded on",
        ]
        lines += [f"files = {json.dumps(self.files, ensure_ascii=False)}"] * bool(self.files)
        if self.points != {task.id: task.points for task in self.offered}:
            lines += ["\n[points]", *(f'"{id}" = {n:g}' for id, n in self.points.items())]
        write_whole(path, "\n".join([*lines, ""]).encode())


def new_seed() -> int:
    return secrets.randbits(63)


def seed_file() -> Path:
    return platformdirs.user_state_path("annlab") / "grading-seed"


def teachers_seed() -> int:
    """The seed for workbooks that are set as they are. It is made once for each user."""
    with suppress(OSError, ValueError):
        return int(seed_file().read_text(encoding="ascii"))
    seed = new_seed()
    with suppress(OSError):  # the folder of results keeps a copy
        seed_file().parent.mkdir(parents=True, exist_ok=True)
        write_whole(seed_file(), b"%d" % seed)
    return seed


def declared_in(folder: Path) -> list[Task]:
    path = folder / DECLARATIONS
    for needed in path, folder / SOLUTIONS:
        if not needed.is_file():
            raise CourseError(f"{needed} is missing. `annlab new FOLDER` makes an assignment")
    spec = spec_from_file_location("teachers_exercises", path)
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(folder))
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise CourseError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(str(folder))
    tasks = getattr(module, "EXERCISES", None)
    if not (tasks and isinstance(tasks, list | tuple) and all(isinstance(t, Task) for t in tasks)):
        raise CourseError(f"{path} must end with a list of its exercises, called EXERCISES")
    ids = [task.id for task in tasks]
    for id in ids:
        if ids.count(id) > 1 or id in RESERVED or not str(id).isidentifier():
            raise CourseError(
                f"{path}: the id {id!r} must be a Python name, used once, and none of "
                f"{', '.join(RESERVED)}"
            )
    return list(tasks)


def built_in(text: str, seed: int | None = None) -> Assignment | None:
    for lesson in LESSONS:
        if text.zfill(2) == lesson.number or text == lesson.stem:
            title, tasks = f"Workbook {lesson.number}: {lesson.title}", lesson.exercises
            seed = teachers_seed() if seed is None else seed
            return Assignment(lesson.number, lesson.stem, title, tasks, tasks, seed)
    return None


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CourseError(f"{path} is not an assignment's settings: {error}") from None
    if settings.get("format", FORMAT) != FORMAT:
        raise CourseError(f"{path} was made by a newer annlab: upgrade to use it")
    kinds = {"format": int, "title": str, "source": str, "seed": int, "hints": bool, "points": dict}
    kinds |= {"files": list}
    for name, value in settings.items():
        if name not in kinds:
            raise CourseError(f"{path}: {name} is not a setting. They are {', '.join(kinds)}")
        if type(value) is not kinds[name]:
            raise CourseError(f"{path}: {name} must be of type {kinds[name].__name__}")
    if settings.get("seed", 0) <= 0:
        raise CourseError(f"{path} needs a secret seed, such as: seed = {new_seed()}")
    return settings


def load(text: str) -> Assignment:
    """`text` is a lesson's number, or the path of an assignment's folder or settings."""
    if assignment := built_in(text):
        return assignment
    path = Path(text).expanduser().resolve()
    path = path / SETTINGS if path.is_dir() else path
    if not (path.is_file() and path.suffix == ".toml"):
        raise CourseError(
            f"{text} is neither a lesson, from 00 to {LESSONS[-1].number}, nor an assignment's "
            f"folder with its {SETTINGS}, nor a .toml file. `annlab new FOLDER` makes an assignment"
        )
    settings = read_settings(path)
    source, seed = settings.get("source", "."), settings["seed"]
    if not (assignment := built_in(source, seed)):
        folder = (path.parent / source).resolve()
        tasks, title = declared_in(folder), settings.get("title", folder.name)
        name = re.sub(r"\W+", "_", title.lower()).strip("_")[:60] or "assignment"
        assignment = Assignment(folder, name, title, tasks, tasks, seed)
    title, hints = settings.get("title", assignment.title), settings.get("hints", True)
    assignment = replace(
        assignment, title=title, hints=hints, files=settings.get("files", ()), file=path
    )
    return assignment.choose(settings.get("points", assignment.points))
