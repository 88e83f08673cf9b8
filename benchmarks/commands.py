"""Whole commands, and each shipped loader's first call. Each is the median of five.

python -m benchmarks.commands
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from annlab.course.material import shipped

LOADERS = "penguins", "digits", "mnist", "fashion_mnist", "ecg", "sunspots", "first_names"
LOAD = "import time, annlab.datasets as d; t = time.time(); d.{}(); print(time.time() - t)"
COMMANDS = {
    "start, until JupyterLab gives its address": ["start", "course", "--no-browser"],
    "status": ["status", "course"],
    "check, of workbook 06": ["check", str(shipped("solutions", "06_softmax_and_loss"))],
    "release": ["release", "06", "--out", "week"],
    "new": ["new", "own"],
    "validate": ["validate", "own"],
}


def seconds(arguments: list[str], folder: str) -> float:
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "annlab", *arguments],
        cwd=folder,
        env=os.environ | {"XDG_STATE_HOME": folder},
        stdout=subprocess.PIPE,
    ) as process:
        serving = any(b"JupyterLab is at" in line for line in process.stdout)
        taken = time.perf_counter() - start
        if serving:
            process.terminate()
    assert serving or process.returncode == 0
    return taken


if __name__ == "__main__":
    rounds = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append([seconds(arguments, folder) for arguments in COMMANDS.values()])
    for name, times in zip(COMMANDS, zip(*rounds, strict=True), strict=True):
        print(f"| {name} | {statistics.median(times):.2f} s |")
    for name in LOADERS:
        command = [sys.executable, "-c", LOAD.format(name)]
        times = [float(subprocess.check_output(command)) for _ in range(5)]
        print(f"| {name}() | {1000 * statistics.median(times):.0f} ms |")
