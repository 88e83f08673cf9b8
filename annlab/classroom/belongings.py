"""Sorting one student's files into notebooks, and what those may import or read."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from annlab.classroom.submissions import File, opened
from annlab.course import CourseError

MAX_NOTEBOOKS = 50
MAX_OTHERS, MAX_OTHERS_MB = 200, 20  # any beyond these are left out


@dataclass
class Belongings:
    notebooks: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def beside(self, notebook: File) -> dict[str, bytes]:
        """The other files, by their paths from the notebook. Modules come first."""
        folder = notebook.path.removesuffix(notebook.name)
        found: dict[str, bytes] = {}
        room = MAX_OTHERS_MB * 2**20
        others = self.others + [one for one in self.notebooks if one is not notebook]  # for %run
        for file in sorted(others, key=lambda file: not file.name.endswith(".py")):
            path = file.path.removeprefix(folder) if file.path.startswith(folder) else file.name
            if len(found) < MAX_OTHERS and file.size <= room and not re.search(r"[:\\]", path):
                with suppress(CourseError):
                    found[path] = file.read()
                    room -= file.size
                    # Canvas adds a number to a name that it has had before.
                    found.setdefault(re.sub(r"-\d+(?=\.\w+$)", "", path), found[path])
        return found


def sort_out(files: Sequence[File]) -> Belongings:
    found = Belongings()
    for outer in files:
        try:
            for file in opened(outer):
                (found.notebooks if file.is_notebook else found.others).append(file)
        except CourseError as error:
            found.problems.append(str(error))
        if len(found.notebooks) > MAX_NOTEBOOKS:
            return Belongings(problems=[f"more than {MAX_NOTEBOOKS} notebooks"])
    return found
