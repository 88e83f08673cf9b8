"""Each lesson from top to bottom in a new kernel, the kernel's start included.

python -m benchmarks.lessons
"""

import tempfile
import time
from pathlib import Path

from annlab.checks import LESSONS
from annlab.course.runner import run
from tests.cells import code_cells

if __name__ == "__main__":
    print("| Lesson | Lesson, s | Solved workbook, s |\n|-|-|-|")
    for lesson in LESSONS:
        times = []
        for kind in "lessons", "solutions":
            with tempfile.TemporaryDirectory() as folder:
                start = time.perf_counter()
                cells, fatal = run(code_cells(kind, lesson.stem), Path(folder), timeout=600)
                times.append(time.perf_counter() - start)
            assert fatal is None and not any("ename" in o for c in cells for o in c.outputs)
        print(f"| {lesson.number} | {times[0]:.1f} | {times[1]:.1f} |", flush=True)
