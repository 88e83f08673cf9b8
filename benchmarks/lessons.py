"""Each lesson from top to bottom in a new kernel, the kernel's start included.

python -m benchmarks.lessons
"""

import tempfile
import time

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from annlab.checks import LESSONS
from annlab.course.kernel import OwnKernel
from annlab.course.material import read_notebook, shipped

if __name__ == "__main__":
    print("| Lesson | Lesson, s | Solved workbook, s |\n|-|-|-|")
    for lesson in LESSONS:
        times = []
        for kind in "lessons", "solutions":
            kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
            client = NotebookClient(read_notebook(shipped(kind, lesson.stem)), km=kernel)
            with tempfile.TemporaryDirectory() as folder:
                start = time.perf_counter()
                client.execute(cwd=folder, cleanup_kc=True)
                times.append(time.perf_counter() - start)
        print(f"| {lesson.number} | {times[0]:.1f} | {times[1]:.1f} |", flush=True)
