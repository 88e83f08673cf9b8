"""The time to import annlab, alone and with its networks, beside NumPy, each in a new process.

python -m benchmarks.imports
"""

import statistics
import subprocess
import sys

TIMER = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
STATEMENTS = "import numpy", "import annlab", "import annlab; annlab.Dense"


def milliseconds(statement):
    return 1000 * float(subprocess.check_output([sys.executable, "-c", TIMER.format(statement)]))


if __name__ == "__main__":
    rounds = [list(map(milliseconds, STATEMENTS)) for _ in range(21)]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    for statement, median in zip(STATEMENTS, medians, strict=True):
        print(f"| `{statement}` | {median:.0f} | {median / medians[0]:.2f}x |")
