"""Talking to the process that runs a notebook, and stopping it when it passes a limit."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

import annlab
from annlab.checks import plain
from annlab.runner import messages

MB = 2**20
TICK = 0.05  # seconds between two looks at the process

# One thread, so that sums come out the same on every run and CPU time means what it says.
STEADY = {
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
}


@dataclass(frozen=True)
class Limits:
    """Seconds are those spent computing or asleep. Waiting for a busy machine is free."""

    statement_seconds: float = 60
    scratch_seconds: float = 1  # for a statement that no answer depends on
    total_seconds: float = 900
    restarts: int = 100
    reply_mb: int = 16
    memory_mb: float = 2048
    disk_mb: float = 100
    files: float = 1000
    threads: float = 64


class Stopped(Exception):
    """The process is gone. The `cause` is time, memory, disk, threads, reply or crash."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


def overfull(folder: Path, limits: Limits) -> bool:
    """A folder that can't be measured counts as too full."""
    size, count, waiting = 0, 0, [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    size += entry.stat(follow_symlinks=False).st_size
                    count += 1
                    if size > limits.disk_mb * MB or count > limits.files:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True
    return False


@dataclass
class Process:
    """A running `pupil`. What it writes in `scratch` counts against the limit on disk."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    limits: Limits
    scratch: Path | None = None

    cause = ""  # why it was stopped
    spent = 0.0
    threaded = False  # whether the notebook has started a thread
    task: tuple[object, float] | None = None  # the request in hand, and its seconds

    def ask[T](self, request: bytes, seconds: float, read: Callable[[Any], T]) -> T:
        """Send `request`, and return what `read` makes of the reply, which may be any nonsense."""
        if self.cause:
            raise Stopped(self.cause)
        self.task = object(), seconds
        try:
            messages.send(self.requests, request)
            reply = messages.receive(self.replies, self.limits.reply_mb * MB)
            self.task = None
            return read(plain.loads(reply))
        except Exception as error:
            self.stop("reply" if isinstance(error, messages.TooLong) else "crash")
            raise Stopped(self.cause) from None

    def stop(self, cause: str) -> None:
        self.cause = self.cause or cause
        self.kill()

    def watch(self, finished: threading.Event) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            task, used, cpu, own_threads = None, 0.0, 0.0, process.num_threads()
            while not finished.wait(TICK):
                with process.oneshot():
                    computed = sum(process.cpu_times()[:2]) - cpu
                    # Only Linux tells a process that waits its turn from one that sleeps.
                    queued = psutil.LINUX and process.status() in ("running", "disk-sleep")
                    memory, threads = process.memory_info().rss, process.num_threads()
                cpu += computed
                charge = computed if queued or (computed and not psutil.LINUX) else computed + TICK
                before, task = task, self.task
                used = used + charge if task and task is before else 0
                self.spent += charge if task else 0
                self.threaded |= threads > own_threads
                if task and used > task[1]:
                    self.stop("time")
                elif memory > self.limits.memory_mb * MB:
                    self.stop("memory")
                elif threads > self.limits.threads:
                    self.stop("threads")
                elif self.scratch and overfull(self.scratch, self.limits):
                    self.stop("disk")

    @contextmanager
    def watched(self) -> Iterator[Process]:
        finished = threading.Event()
        watcher = threading.Thread(target=self.watch, args=[finished], daemon=True)
        watcher.start()
        try:
            yield self
        finally:
            finished.set()
            watcher.join()
            self.kill()
            self.replies.close()
            with suppress(OSError):
                self.requests.close()


Launch = Callable[[], AbstractContextManager[Process]]


def python(module: str, environment: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The command and environment that run `module` with the packages that we have."""
    path = [entry for entry in sys.path if entry not in ("", str(Path.cwd()))]
    packages = {"PYTHONPATH": os.pathsep.join([*path, str(Path(annlab.__file__).parents[1])])}
    return [sys.executable, "-P", "-m", module], {**environment, **packages, **STEADY}


@contextmanager
def spawn(
    folder: Path, limits: Limits, environment: Mapping[str, str], scratch: bool = False
) -> Iterator[Process]:
    """Start a new Python in `folder`, with no confinement. This works on every system."""
    command, environment = python("annlab.runner.pupil", environment)
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    child = subprocess.Popen(
        [*command, str(os.getpid())],
        cwd=folder,
        env=environment,
        stderr=subprocess.DEVNULL,
        **pipes,
    )
    assert child.stdin and child.stdout
    started = psutil.Process(child.pid)

    def kill() -> None:
        with suppress(psutil.Error):
            for process in *started.children(recursive=True), started:
                with suppress(psutil.Error):
                    process.kill()

    try:
        # On Windows, a virtual environment's python.exe only starts the real one.
        pid = int(messages.receive(child.stdout))
        process = Process(pid, child.stdin, child.stdout, kill, limits, folder if scratch else None)
        with process.watched():
            yield process
    except EOFError:
        raise OSError(f"could not start {sys.executable}") from None
    finally:
        kill()
        child.wait()
