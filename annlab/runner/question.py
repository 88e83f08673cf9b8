"""An exercise with its inputs drawn, ready to be put to any number of processes."""

import pickle
import threading
from dataclasses import replace
from typing import Any

from annlab.checks import Exercise, Verdict, errors, plain
from annlab.checks.observe import Observation
from annlab.checks.portable import library_names, source_of

JUDGING = threading.Lock()  # trying a known mistake redirects this whole process's output


class Unrunnable(Exception):
    """No fair score can be given to this notebook. The message says why."""


class Question:
    def __init__(self, exercise: Exercise, seed: int) -> None:
        self.exercise = exercise
        with JUDGING:
            self.cases = exercise.draw(seed)
        probe = exercise.probe(self.cases)
        self.seconds = probe.seconds or 5
        self.probe = replace(probe, use=None, off_limits=(), seconds=None)
        use = source_of(probe.use, [exercise.reference]) if probe.use else ""
        self.arguments = self.probe, use, library_names(probe.off_limits)

    def request(self, as_checked: bool) -> bytes:
        return pickle.dumps(("observe", *self.arguments, as_checked))

    def read(self, reply: Any) -> Observation:
        return plain.observation(reply, self.probe)

    def conclude(self, seen: Observation) -> Verdict:
        with JUDGING:
            try:
                return self.exercise.conclude(self.cases, seen)
            except Exception as error:
                problem = f"the check of {self.exercise.id} failed with {errors.describe(error)}"
                raise Unrunnable(problem) from error
