"""Does grading on secret inputs agree with `ann.check`? Every answer in tests/answers is graded.

python -m benchmarks.fairness [SEEDS] [LESSON ...]
"""

import sys
from collections import Counter
from contextlib import closing

from annlab.checks import LESSONS, find
from annlab.classroom.assignment import new_seed
from annlab.classroom.examiner import Examiner
from annlab.classroom.launchers import launcher
from annlab.runner.process import Limits
from annlab.runner.sitting import Sitting
from tests.test_exercises import ANSWERS


def main(seeds: int, numbers: list[str]) -> None:
    lessons = [lesson for lesson in LESSONS if lesson.number in numbers or not numbers]
    ids = {exercise.id for lesson in lessons for exercise in lesson.exercises}
    counts = Counter[tuple[bool, bool]]()
    with closing(launcher(Limits(), confine=True, private=[])) as processes:
        for _ in range(seeds):
            examiner = Examiner(new_seed())
            for id, expected, what, code in (answer for answer in ANSWERS if answer[0] in ids):
                cells = {1: "import numpy as np\nimport annlab as ann", 2: code}
                report = Sitting(cells, [find(id)], examiner).run(processes.launch, Limits())
                right, verdict = expected == "right", report.verdicts[id]
                counts[right, verdict.passed] += 1
                if right != verdict.passed:
                    print(f"{id}, {what} ({expected}): {verdict.finding}", flush=True)
    for right, kind in (True, "Right"), (False, "Wrong"):
        passed, failed = counts[right, True], counts[right, False]
        print(f"{kind} answers: {passed} of {passed + failed} passed")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3, sys.argv[2:])
