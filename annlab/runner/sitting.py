"""One notebook, from its first statement to its verdicts.

An answer is judged at each of its check cells and again at the end, and the best verdict stands. A
statement or an answer that hangs or crashes is left out, and a new process runs the rest again.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from annlab.checks import Exercise, Goal, Verdict
from annlab.checks.errors import ENDLESS
from annlab.checks.observe import Observation
from annlab.checks.plain import text
from annlab.checks.values import BLANK
from annlab.checks.verdict import Finding
from annlab.runner.process import Launch, Limits, Process, Stopped
from annlab.runner.question import Question, Unrunnable

# Given an exercise and a way to put a question to its answer, it returns the verdict.
Examiner = Callable[[Exercise, Callable[[Question], Verdict]], Verdict]

MAX_CHECKS = 10  # of one exercise, besides the one at the end
MAX_NOTES = 20

NOT_RUN = Finding(
    "not-run", "The code that should define it failed. Look at the notes on its cell."
)
LACKS_FILE = "FileNotFoundError", "PermissionError", "ImportError", "ModuleNotFoundError"

STOPS = {
    "time": ENDLESS,
    "memory": Finding("out-of-memory", "Your code asked for more memory than there is."),
    "disk": Finding("disk-full", "Your code wrote too much to disk."),
    "threads": Finding("too-many-threads", "Your code started too many threads."),
    "reply": Finding("wrong-shape", "Your result is far too large."),
    "crash": Finding("crashed", "Your code ended Python itself, or crashed it."),
}


class Report(NamedTuple):
    """`notes` are about cells that went wrong. That may be why the answers in `doubts` failed."""

    verdicts: dict[str, Verdict]
    notes: list[str]
    doubts: list[str]


class Step(NamedTuple):
    cell: int
    bears_on: list[str]
    may_check: bool


def read_plan(reply: Any) -> tuple[list[Step], list[tuple[int, str, list[str]]]]:
    return [Step(*row) for row in reply[0]], [(n, text(fault), ids) for n, fault, ids in reply[1]]


def read_run(reply: Any) -> tuple[str, dict[str, bool]]:
    return text(reply[0]), {text(id): bool(by_name) for id, by_name in reply[1].items()}


class Sitting:
    """`cells` holds the source of each code cell by its number. `files` go beside the notebook."""

    def __init__(
        self,
        cells: Mapping[int, str],
        exercises: Iterable[Exercise],
        examiner: Examiner,
        files: Mapping[str, bytes] | None = None,
    ) -> None:
        self.exercises = {exercise.id: exercise for exercise in exercises}
        self.examiner = examiner
        self.opening = pickle.dumps(("read", dict(cells), list(self.exercises), dict(files or {})))
        self.verdicts = {id: one.wrong(BLANK) for id, one in self.exercises.items()}
        self.notes: dict[int, str] = {}
        self.left_out: set[int] = set()
        self.judged: set[tuple[int, str]] = set()  # where in the notebook, and what
        self.checks = Counter[str]()
        self.settled: dict[str, int] = {}  # slow answers, and where each was last judged
        self.excused: set[object] = set()
        self.troubled: set[str] = set()  # answers that depend on a statement that failed
        self.too_early: set[int] = set()  # statements that needed a name from further down

    def run(self, launch: Launch, limits: Limits) -> Report:
        spent = 0.0
        for _ in range(limits.restarts):
            with launch() as process:
                try:
                    self.work_through(process, limits.total_seconds - spent)
                except Stopped:
                    spent += process.spent
                    continue
            return self.report()
        raise Unrunnable(f"it hung or crashed {limits.restarts} times")

    def report(self) -> Report:
        doubts = []
        for id, verdict in self.verdicts.items():
            error = dict(verdict.evidence).get("error", "")
            if id in self.troubled and verdict.explanation == BLANK.explanation:
                self.verdicts[id] = self.exercises[id].wrong(NOT_RUN)
            lacks_name = id in self.troubled and (
                error.startswith("NameError") or not verdict.attempted
            )
            if lacks_name or error.startswith(LACKS_FILE):
                doubts.append(id)
        notes = [self.notes[cell] for cell in sorted(self.notes)]
        return Report(self.verdicts, notes[:MAX_NOTES], doubts)

    def work_through(self, process: Process, seconds_left: float) -> None:
        limits = process.limits
        try:
            steps, faults = process.ask(self.opening, 20, read_plan)
        except Stopped:
            raise Unrunnable("its code is too large or too deeply nested to read") from None
        for cell, fault, mentioned in faults:
            self.troubled.update(mentioned)
            self.notes[cell] = f"Cell {cell} is not valid Python, and was left out. {fault}"
        for position, step in enumerate(steps):
            if process.spent > seconds_left:
                raise Unrunnable(f"it ran for more than {limits.total_seconds:g} s")
            if all(verdict.passed for verdict in self.verdicts.values()):
                return
            spared = self.excused and not (step.bears_on or step.may_check)
            if position not in self.left_out and not spared:
                for id, by_name in self.take_step(process, position, step).items():
                    if id in self.exercises and self.checks[id] < MAX_CHECKS:
                        self.judge(process, id, position, as_checked=True, by_name=by_name)
        again = sorted(self.too_early - self.left_out)  # in Jupyter, cells can be run out of order
        for position in again:
            self.take_step(process, position, steps[position])
        for id in self.exercises:
            since = steps[self.settled.get(id, -1) + 1 :] + [steps[i] for i in again]
            if id not in self.settled or any(id in step.bears_on for step in since):
                self.judge(process, id, len(steps), as_checked=False, by_name=True)

    def take_step(self, process: Process, position: int, step: Step) -> dict[str, bool]:
        """Run one statement, and return the exercises that it checked."""
        limits = process.limits
        seconds = limits.statement_seconds
        seconds = seconds if step.bears_on else min(seconds, limits.scratch_seconds)
        try:
            fault, checked = process.ask(pickle.dumps(("run", position)), seconds, read_run)
        except Stopped as stopped:
            if step.bears_on or step.may_check:
                self.excuse(process, position)
            self.left_out.add(position)
            self.troubled.update(step.bears_on)
            why = f"It took over {seconds:g} s." if stopped.cause == "time" else ""
            why = why or STOPS[stopped.cause].explanation
            self.notes[step.cell] = f"Part of cell {step.cell} was left out. {why}"
            raise
        if fault:
            if step.bears_on and "MemoryError" in fault:
                self.excuse(process, position)
            if step.bears_on and fault.startswith("NameError"):
                self.too_early.add(position)
            self.troubled.update(step.bears_on)
            self.notes.setdefault(step.cell, f"Cell {step.cell} raised {fault}")
        return checked

    def judge(
        self, process: Process, id: str, position: int, as_checked: bool, by_name: bool
    ) -> None:
        if self.verdicts[id].passed or (position, id) in self.judged:
            return

        def put(question: Question) -> Verdict:
            try:
                seen = process.ask(question.request(as_checked), question.seconds, question.read)
            except Stopped as stopped:
                seen = Observation(refusal=STOPS[stopped.cause])
            return question.conclude(seen)

        verdict = self.examiner(self.exercises[id], put)
        if not verdict.passed and (process.cause or verdict.mistake == "out-of-memory"):
            self.excuse(process, (position, id))
        self.judged.add((position, id))
        self.checks[id] += verdict.attempted
        if verdict.attempted or not self.verdicts[id].attempted:
            self.verdicts[id] = verdict
        if by_name and (process.cause or isinstance(self.exercises[id], Goal)):
            self.settled[id] = position
        if process.cause:
            raise Stopped(process.cause)

    def excuse(self, process: Process, what: object) -> None:
        """Other code may have used up what this needed. Try once more, with no scratch work."""
        if what not in self.excused and (process.cause != "time" or process.threaded):
            self.excused.add(what)
            raise Stopped(process.cause)
