"""The time of `import annlab` beside that of `import numpy`, each in a new process.

python -m benchmarks.imports
"""

import statistics
import subprocess
import sys

TIMER = "import time; start = time.perf_counter(); import {}; print(time.perf_counter() - start)"


def milliseconds(module):
    return 1000 * float(subprocess.check_output([sys.executable, "-c", TIMER.format(module)]))


if __name__ == "__main__":
    pairs = [(milliseconds("annlab"), milliseconds("numpy")) for _ in range(21)]
    ours, numpy = map(statistics.median, zip(*pairs, strict=True))
    print(f"annlab {ours:.0f} ms, numpy {numpy:.0f} ms: {ours / numpy:.2f}x")
