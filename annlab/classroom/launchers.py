"""Getting a fresh process for each student: forked and confined on Linux, or else started anew."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from annlab.runner import messages
from annlab.runner.process import Limits, Process, python, spawn

CAN_FORK = sys.platform == "linux"  # macOS has fork, but its libraries don't survive one
NEEDED_TO_START = "LD_LIBRARY_PATH", "SYSTEMROOT"
ENDED = "the process that starts students' code has ended. Run the same command to carry on"
NO_CONFINEMENT = (
    "students' code can't be confined here ({}), so nothing was graded. Either grade on Linux 5.13 "
    "or later, with Landlock and libseccomp, which a Linux container can provide, or add "
    "--unconfined. With that flag their code can read, change and send whatever you can"
)


class CannotLaunch(OSError):
    """Trouble with the machine. It stops the batch, and is never held against a student."""


def bare_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in NEEDED_TO_START if name in os.environ}


class Spawner:
    """Slow and unconfined, but it works on every system."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.closed = limits, False
        self.running: dict[int, Process] = {}

    @contextmanager
    def launch(self, imports: Sequence[str] = ()) -> Iterator[Process]:
        with tempfile.TemporaryDirectory(prefix="annlab-", ignore_cleanup_errors=True) as scratch:
            homes = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], scratch)
            with spawn(Path(scratch), self.limits, bare_environment() | homes, True) as process:
                self.running[process.pid] = process
                try:
                    if not self.closed:
                        yield process
                finally:
                    del self.running[process.pid]
        if self.closed:
            raise CannotLaunch("grading was interrupted")

    def close(self) -> None:
        self.closed = True
        for process in list(self.running.values()):
            process.kill()


class Forker:
    """Our end of the line to the `nursery`. The `private` paths stay hidden wherever they are."""

    def __init__(self, limits: Limits, confine: bool, private: Sequence[Path]) -> None:
        self.limits, self.lock = limits, threading.Lock()
        self.line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        temporary = {"TMPDIR": tempfile.gettempdir()}
        command, environment = python("annlab.classroom.nursery", bare_environment() | temporary)
        with theirs:
            self.nursery = subprocess.Popen(
                command, stdin=theirs.fileno(), env=environment, cwd="/", start_new_session=True
            )
        self.line.send(pickle.dumps((confine, [path.resolve() for path in private], limits)))
        self.root: Path | None = None

    def tell(self, request: str, argument: Any, pipes: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self.line, [pickle.dumps((request, argument))], pipes)
        except OSError:
            raise CannotLaunch(ENDED) from None

    def reply(self) -> Any:
        if not (message := self.line.recv(2**16)):
            raise CannotLaunch(ENDED)
        return pickle.loads(message)

    def fork(self, imports: Sequence[str], pipes: list[int]) -> tuple[int, Path]:
        with self.lock:
            if not self.root:
                if isinstance(ready := self.reply(), str):
                    raise CannotLaunch(NO_CONFINEMENT.format(ready))
                self.root = ready
            self.tell("fork", imports, pipes)
            pid = self.reply()
        return pid, self.root / str(pid)

    @contextmanager
    def launch(self, imports: Sequence[str] = ()) -> Iterator[Process]:
        """`imports` are slow ones that the notebook will want, and that are best done only once."""
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        with os.fdopen(our_input, "rb") as replies:
            requests = os.fdopen(our_output, "wb")
            try:
                pid, scratch = self.fork(imports, [their_input, their_output])
            finally:
                os.close(their_input)
                os.close(their_output)

            def kill() -> None:
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)

            try:
                try:
                    messages.receive(replies)
                except EOFError:
                    raise CannotLaunch(NO_CONFINEMENT.format("the kernel refused")) from None
                with Process(pid, requests, replies, kill, self.limits, scratch).watched() as one:
                    yield one
            finally:
                # This fails once we are closing, so a run that we cut short is never a result.
                self.tell("bury", pid)

    def close(self) -> None:
        self.line.shutdown(socket.SHUT_RDWR)
        self.nursery.wait()
        self.line.close()


def launcher(limits: Limits, confine: bool, private: Sequence[Path]) -> Forker | Spawner:
    if CAN_FORK:
        return Forker(limits, confine, private)
    if confine:
        raise CannotLaunch(NO_CONFINEMENT.format("this is not Linux"))
    return Spawner(limits)
