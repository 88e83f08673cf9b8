"""The process that runs a notebook's code. It is told what to do, and replies in plain data.

Nothing here may import the catalogue: this process must not hold the right answers.
"""

import builtins
import importlib
import os
import pickle
import pkgutil
import sys
import threading
import warnings
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NoReturn

import annlab
from annlab.checks import errors, plain
from annlab.checks.guards import fixed_randomness
from annlab.checks.observe import Probe
from annlab.checks.portable import revive
from annlab.runner import messages
from annlab.runner.magics import Shell, nothing
from annlab.runner.statements import Statement, bearing_on, split


class Pupil:
    """Each method answers one kind of request."""

    def __init__(self) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        self.statements: list[Statement] = []
        self.checked: dict[str, Any] = {}  # what the last statement gave to `ann.check`
        shell = Shell(self.namespace)
        self.namespace["get_ipython"] = lambda: shell
        vars(builtins).update(display=nothing, exit=sys.exit, quit=sys.exit)
        silenced = dict.fromkeys(["assignment", "course_map", "hint", "solution"], nothing)
        vars(annlab).update(silenced, check=lambda id, answer: self.checked.update({id: answer}))

    def read(self, cells: dict[int, str], ids: list[str], files: dict[str, bytes]) -> Any:
        """Returns a row for each statement, and the cells that aren't Python."""
        for name, content in files.items():
            with suppress(OSError):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)
        sys.path.append(str(Path.cwd()))
        importlib.invalidate_caches()
        faults = []
        for number, source in cells.items():
            try:
                self.statements += split(number, source, self.statements)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                faults.append((number, errors.describe(error), [id for id in ids if id in source]))
        rows = zip(self.statements, bearing_on(ids, self.statements), strict=True)
        return [(one.cell, bearing, "check" in one.mentions) for one, bearing in rows], faults

    def run(self, position: int) -> tuple[str, dict[str, bool]]:
        """Returns its error, and for each exercise it checked, whether by the exercise's name."""
        self.checked.clear()
        fault = ""
        try:
            exec(self.statements[position].code, self.namespace)
        except BaseException as error:
            fault = errors.describe(error)
        checked = {id: answer is self.namespace.get(id) for id, answer in self.checked.items()}
        return fault, {id: by_name for id, by_name in checked.items() if isinstance(id, str)}

    def observe(self, probe: Probe, use: str, off_limits: list[str], as_checked: bool) -> Any:
        answer = (self.checked if as_checked else self.namespace).get(probe.id, ...)
        forbidden = [pkgutil.resolve_name(name) for name in off_limits]
        probe = replace(probe, use=revive(use) if use else None, off_limits=forbidden)
        return astuple(probe.observe(answer))


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    """Answer requests until there are no more. Standard input and output lead nowhere by now."""
    try:
        warnings.simplefilter("ignore")
        sys.dont_write_bytecode = True
        pupil = Pupil()
        messages.send(replies, b"%d" % os.getpid())  # ready
        with fixed_randomness([]):
            while True:
                # A pickle is safe in this direction.
                method, *arguments = pickle.loads(messages.receive(requests))
                messages.send(replies, plain.dumps(getattr(pupil, method)(*arguments)))
    finally:
        os._exit(0)


def main() -> None:
    """Serve the process that started this one, and end if it does."""
    import psutil

    def follow(parent: psutil.Process) -> None:
        parent.wait()
        os._exit(0)

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    threading.Thread(target=follow, args=[psutil.Process(int(sys.argv[1]))], daemon=True).start()
    serve(requests, replies)


if __name__ == "__main__":
    main()
