"""What a learner has done, kept in their folder as one empty file for each fact.

A fact such as `step.solved` is only ever added. Making an empty file either happens or doesn't, so
there is nothing to lock when two notebooks are open, and nothing to leave half-written.
"""

from contextlib import suppress
from pathlib import Path

STATE = ".annlab"
FORMAT = 1


def enclosing_folder(start: Path) -> Path | None:
    """The learner's folder that `start` is in, if it is in one."""
    start = start.absolute()
    return next((folder for folder in (start, *start.parents) if is_course(folder)), None)


def is_course(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / STATE).is_dir()
    return False


class Progress:
    """With no `folder`, or one that can't be written to, facts last as long as this object."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.store = folder and folder / STATE / f"progress-v{FORMAT}"
        self.unsaved: set[str] = set()

    def facts(self) -> set[str]:
        with suppress(OSError):
            if self.store:
                return self.unsaved | {path.name for path in self.store.iterdir()}
        return set(self.unsaved)

    def record(self, exercise: str, fact: str) -> bool:
        """Returns False if there is a folder and the fact could not be saved in it."""
        name = f"{exercise}.{fact}"
        with suppress(OSError):
            if self.store:
                if not (self.store / name).exists():
                    self.store.mkdir(exist_ok=True)
                    (self.store / name).touch()
                return True
        self.unsaved.add(name)
        return not self.store
