"""The process that each student's is forked from, so that they start with their imports done.

It is started afresh with a bare environment. It never sees a reference, the seed or a submission,
so no student can find them in the memory that they inherit.
"""

import gc
import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from annlab.runner import pupil

IMPORTS = "annlab.nn", "annlab.models", "annlab.neurons", "annlab.datasets", "numpy.random", "tqdm"


def become_pupil(pipes: list[int], root: Path, confinement: Any) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.dup2(pipes[0], 3)
        os.dup2(pipes[1], 4)
        os.closerange(5, 1024)
        for stream in 0, 1, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        scratch = root / str(os.getpid())
        scratch.mkdir()
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        if confinement:
            confinement.enter(scratch)
        pupil.serve(os.fdopen(3, "rb"), os.fdopen(4, "wb"))
    finally:
        os._exit(1)


def bury(pid: int, root: Path) -> None:
    for kill in os.kill, os.killpg:
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    try:
        (root / str(pid)).rmdir()
    except OSError:
        remove(root / str(pid))


def remove(folder: Path) -> None:
    """Unlike `shutil.rmtree`, these cope with any depth."""
    for command in ["rm", "-rf"], ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
        if folder.exists():
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)


def serve(line: socket.socket, root: Path, children: set[int]) -> None:
    confine, private, limits = pickle.loads(line.recv(2**16))
    os.environ["MPLCONFIGDIR"] = str(root / "matplotlib")
    for name in IMPORTS:
        importlib.import_module(name)
    confinement = None
    if confine:
        try:
            from annlab.classroom.confinement import Confinement

            confinement = Confinement(private, limits)
        except Exception as error:
            line.send(pickle.dumps(error.__class__.__name__ + f": {error}"))
            return
    line.send(pickle.dumps(root))
    while True:
        message, pipes, _, _ = socket.recv_fds(line, 2**16, 2)
        if not message:
            return
        request, argument = pickle.loads(message)
        if request == "bury":
            children.remove(argument)
            bury(argument, root)
            continue
        for name in argument:
            importlib.import_module(name)
        gc.freeze()  # or a child's first collection would copy every page that it shares
        if not (pid := os.fork()):
            become_pupil(pipes, root, confinement)
        children.add(pid)
        for pipe in pipes:
            os.close(pipe)
        line.send(pickle.dumps(pid))


def main() -> None:
    """However the grader ends, its end of the line closes, and we clear up after it."""
    line = socket.socket(fileno=os.dup(0))
    root, children = Path(tempfile.mkdtemp(prefix="annlab-")), set[int]()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with suppress(ConnectionError, EOFError):
            serve(line, root, children)
    finally:
        for pid in children:
            bury(pid, root)
        remove(root)
    os._exit(0)


if __name__ == "__main__":
    main()
