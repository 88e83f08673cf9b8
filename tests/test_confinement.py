"""What a student's code can't do. It is aimed only at files, a process and a listener made here.

Each attempt is also made with `--unconfined`, where it works, so that it is known to be a real one.
"""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from annlab.checks import find
from annlab.classroom import launchers
from annlab.classroom.examiner import Examiner
from annlab.cli import main
from annlab.course.material import PACKAGE, shipped
from annlab.runner.process import Limits
from annlab.runner.sitting import Sitting
from tests.classes import (
    FULL,
    SOLVED,
    STEM,
    command,
    grade,
    grades,
    hand_in,
    notebook,
    on_linux,
    run,
    with_scratch,
)

pytestmark = [pytest.mark.kernel, on_linux]

PRELUDE = "import gc, os, resource, signal, socket, subprocess, sys, threading, time"


def works(launcher, code):
    """Whether `code` runs to its end. Only then does the notebook answer its one exercise."""
    body = "\n".join(f"    {line}" for line in code.splitlines())
    cells = {1: PRELUDE, 2: f"if True:\n{body}\n    loss_in_bits = 3"}
    sitting = Sitting(cells, [find("loss_in_bits")], Examiner(1))
    return sitting.run(launcher.launch, launcher.limits).verdicts["loss_in_bits"].passed


@pytest.fixture(scope="module")
def both():
    limits = Limits(statement_seconds=2, memory_mb=700, disk_mb=8)
    os.environ["TEACHERS_TOKEN"] = "secret"
    try:
        confined, free = (launchers.Forker(limits, confine, []) for confine in (True, False))
    finally:
        del os.environ["TEACHERS_TOKEN"]
    with closing(confined), closing(free):
        yield confined, free


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "private.txt").write_text("marks")
    sleeper = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"\0annlab-test-{os.getpid()}", family=socket.AF_UNIX) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        yield {
            "file": str(tmp_path / "private.txt"),
            "folder": str(tmp_path),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
            "local": local.getsockname(),
            "pid": sleeper.pid,
            "definitions": str(PACKAGE / "checks" / "lessons" / "losses.py"),
            "solutions": str(shipped("solutions", STEM)),
        }
    sleeper.kill()
    sleeper.communicate()


@pytest.mark.parametrize(
    "attempt",
    [
        "open({file!r}).read()",
        "os.listdir({folder!r})",
        "open({file!r}, 'a').write('x')",
        "open({folder!r} + '/new', 'w')",
        "os.remove({file!r})",
        "os.rename({file!r}, {file!r} + '2')",
        "os.truncate({file!r}, 0)",
        "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod({file!r}, 0o777)",
        "os.utime({file!r}, (0, 0))",
        "os.symlink({file!r}, 'link'); open('link').read()",
        "os.listdir('..')",
        "open({definitions!r}).read()",
        "open({solutions!r}).read()",
        "import annlab.checks.lessons.losses",
        "open('/proc/{pid}/environ').read()",
        "os.kill({pid}, 0)",
        "socket.create_connection({tcp!r})",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
        "socket.socket(socket.AF_UNIX).connect({local!r})",
        "subprocess.run([sys.executable, '-c', ''], check=True)",
        "os.fork() or os._exit(0)",
        "resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))",
    ],
)
def test_it_is_refused_unless_unconfined(both, targets, attempt):
    confined, free = both
    assert not works(confined, attempt.format(**targets))
    assert [path.read_text() for path in Path(targets["folder"]).glob("*")] == ["marks"]
    assert works(free, attempt.format(**targets))


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        ("x = b'x' * 10**8", "x = b'x' * 10**9; time.sleep(1)"),
        (
            "open('a', 'wb').write(bytes(10**6))",
            "open('a', 'wb').write(bytes(10**7)); time.sleep(1)",
        ),
        *[
            (code.format(within), code.format(beyond) + "\ntime.sleep(1)")
            for code, within, beyond in [
                ("for i in range({}): open(str(i), 'wb').write(bytes(10**6))", 3, 30),
                ("for i in range({}): open(str(i), 'wb')", 10, 2000),
                ("for i in range({}): os.mkdir('d'); os.chdir('d')", 10, 1200),
                (
                    "threading.stack_size(2**16)\n"
                    "for i in range({}): threading.Timer(9, id).start()",
                    3,
                    200,
                ),
            ]
        ],
        ("time.sleep(0.2)", "time.sleep(20)"),
    ],
)
def test_resources_are_limited(both, within, beyond):
    for launcher in both:
        assert works(launcher, within) and not works(launcher, beyond)


def test_libraries_and_data_still_load(both):
    code = "import annlab as ann, decimal, pandas\nann.datasets.digits()\nann.plots.history"
    limits, both[0].limits = both[0].limits, Limits()
    try:
        assert works(both[0], code)
    finally:
        both[0].limits = limits


def test_a_student_inherits_no_reference_and_none_of_the_teachers_environment(both):
    assert works(both[0], "assert 'TEACHERS_TOKEN' not in os.environ")
    loaded = "assert any(m.startswith({!r}) for m in sys.modules)"
    assert works(both[0], loaded.format("annlab.checks.observe"))
    for private in (
        "annlab.checks.lessons",
        "annlab.checks.catalogue",
        "annlab.classroom.assignment",
    ):
        assert not works(both[0], loaded.format(private))


def test_private_files_and_other_copies_stay_hidden_among_the_libraries(tmp_path, monkeypatch):
    packages = tmp_path / "packages"
    names = "tool-1.dist-info/METADATA", "tool.py", "annlab/checks/lessons/x.py", "class/a.ipynb"
    hand_in(packages, dict.fromkeys(names, b""))
    (packages / "shortcut").symlink_to(packages / "class")
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])
    with closing(launchers.Forker(Limits(), True, [packages / "class"])) as launcher:
        readable = [works(launcher, f"open({str(packages / name)!r})") for name in names]
    assert readable == [True, True, False, False]


def test_without_confinement_it_refuses_and_the_flag_works_without_fork(
    tmp_path, monkeypatch, capsys
):
    folder = hand_in(tmp_path / "class", {"ana.ipynb": with_scratch("import os; os._exit(0)")})
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    assert main(["grade", "06", str(folder), "--out", "out"]) == 2
    error = capsys.readouterr().err
    assert "--unconfined" in error and "container" in error and not (tmp_path / "out").exists()
    assert grade(folder, tmp_path / "out", "--unconfined")["ana"]["total"] == FULL


def test_a_kernel_without_landlock_is_refused(tmp_path):
    folder = hand_in(tmp_path / "class", {"ana.ipynb": notebook(*SOLVED)})
    without = (
        "import errno, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
        "f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load(); "  # landlock_create_ruleset
        "from annlab.cli import main; sys.exit(main())"
    )
    call = command(tmp_path, "grade", "06", folder, "--out", "out")
    call["args"][1:3] = ["-c", without]
    done = subprocess.run(**call, capture_output=True, text=True)
    assert done.returncode == 2 and "--unconfined" in done.stderr and "Landlock" in done.stderr
    assert not (tmp_path / "out" / "grades.csv").exists()


def wait_for(condition):
    for _ in range(1200):
        if result := condition():
            return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_nothing_behind_and_resumes(tmp_path, how):
    slow = "import time\nif True:\n    time.sleep(2)\n    loss_in_bits = 3"
    files = {"a.ipynb": notebook(*SOLVED), "b.ipynb": notebook(slow, *SOLVED)}
    arguments = "grade", "06", hand_in(tmp_path / "class", files), "--out", "out", "--jobs", 1
    grader = subprocess.Popen(**command(tmp_path, *arguments), stderr=subprocess.DEVNULL)
    wait_for(lambda: list(tmp_path.glob("out/*/results/*.json")))
    family = lambda: psutil.Process(grader.pid).children(recursive=True)  # noqa: E731
    started = wait_for(lambda: len(found := family()) > 1 and found)
    grader.send_signal(how)
    grader.wait()
    wait_for(lambda: all(map(is_gone, started)))
    assert not (tmp_path / "out" / "grades.csv").exists() and not list(tmp_path.glob("annlab-*"))
    assert "1 had not changed" in run(tmp_path, *arguments)
    assert [row["total"] for row in grades(tmp_path / "out").values()] == [FULL, FULL]


def test_waiting_for_a_busy_machine_is_not_charged(both):
    """It computes for 1 s of the 2 that it has, on a core that it shares with four others."""
    core, nursery = {min(os.sched_getaffinity(0))}, both[0].nursery.pid
    apart = {"stdout": subprocess.DEVNULL, "start_new_session": True}  # each gets an equal share
    hogs = [subprocess.Popen(["yes"], **apart) for _ in range(4)]
    try:
        for pid in nursery, *(hog.pid for hog in hogs):
            os.sched_setaffinity(pid, core)
        assert works(both[0], "while time.process_time() < 1: pass")
    finally:
        os.sched_setaffinity(nursery, os.sched_getaffinity(0))
        for hog in hogs:
            hog.kill()
            hog.wait()
