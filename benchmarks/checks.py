"""What `ann.check` adds to an answer's own running time, over every answer that we have.

python -m benchmarks.checks
"""

import contextlib
import io
import statistics
import time

import annlab as ann
from annlab.checks import Function, Goal
from annlab.checks.guards import no_warnings
from annlab.checks.observe import call
from tests.cells import run_cell
from tests.test_exercises import ANSWERS


def seconds(action):
    best = float("inf")
    for _ in range(2):
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()), no_warnings():
            action()
        best = min(best, time.perf_counter() - start)
    return best


def overhead(exercise, answer):
    total = seconds(lambda: ann.check(exercise.id, answer))
    if not isinstance(exercise, Function | Goal):
        return total
    rng = exercise.generator(seed=0)
    is_goal = isinstance(exercise, Goal)
    inputs = [t.args for t in exercise.trials(rng)] if is_goal else list(exercise.inputs(rng))
    function = exercise.put_to_use(answer)
    return total - seconds(lambda: [call(function, args, exercise.returns) for args in inputs])


if __name__ == "__main__":
    times = sorted(
        (1000 * overhead(ann.checks.find(id), run_cell(code)[id]), id)
        for id, expected, _, code in ANSWERS
        if expected != "endless"
    )
    print(f"{len(times)} answers: median {statistics.median(ms for ms, _ in times):.1f} ms")
    print("slowest:", ", ".join(f"{id} {ms:.0f} ms" for ms, id in times[:-6:-1]))
