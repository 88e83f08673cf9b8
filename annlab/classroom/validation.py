"""Trying a teacher's assignment before any student does."""

import re
import string
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from nbformat import NotebookNode

from annlab.checks import ByHand, Choice, Exercise, Function, Goal, errors
from annlab.checks.exercise import CodeExercise
from annlab.checks.observe import Observation, call
from annlab.checks.portable import NotPortable
from annlab.checks.values import BLANK
from annlab.classroom import written
from annlab.classroom.assignment import Assignment
from annlab.classroom.grader import Grader
from annlab.classroom.launchers import launcher
from annlab.classroom.release import chosen_cells, handout, is_ours
from annlab.course import CourseError
from annlab.course.handout import terms_in
from annlab.course.material import code_cells, read_notebook
from annlab.runner.process import Limits
from annlab.runner.question import Question, Unrunnable
from annlab.runner.sitting import Sitting

FORMS = {
    Function: "`inputs(rng)` gives tuples of arguments, such as `(x,)`. Results are numbers or "
    'arrays, and several need `returns=("a", "b")`',
    Goal: "`trials(rng)` gives `Trial(args, shapes, truth)`, with a tuple of arguments and a tuple "
    "of shapes, such as `((2,),)`. `measure(runs)` returns True or False, and a sentence",
    ByHand: "`flaw(answer)` returns a sentence that says what is wrong, or None",
}


def from_memory(exercise: CodeExercise, seed: int) -> bool:
    """Would the results for the visible inputs, given back in order, pass on the secret ones?"""
    reference, visible = exercise.put_to_use(exercise.reference), exercise.draw(0)
    outcomes = [call(reference, case.args, exercise.returns) for case in visible]
    secret = exercise.draw(seed)
    return len(secret) == len(visible) and exercise.conclude(secret, Observation(outcomes)).passed


def faults_of(exercise: Exercise, seed: int) -> Iterator[str]:
    if isinstance(exercise.hints, str):
        yield "`hints` must be a list, in square brackets"
    if isinstance(exercise, Choice):
        letters = set(exercise.reference).union(*(one.answer for one in exercise.mistakes))
        if not exercise.mistakes or letters != set(string.ascii_lowercase[: len(letters)]):
            yield "use small letters from a, and declare a Mistake for each wrong one"
            return
    if isinstance(exercise, ByHand) and not exercise.flaw:
        value = np.asarray(exercise.reference, dtype=float)
        if value.any() and exercise.evaluate(0 * value).passed:
            yield "its value is so small that 0 would pass. Give it a smaller `within`"
    if isinstance(exercise, CodeExercise):
        if not exercise.draw(0):
            yield "it has no inputs"
        elif from_memory(exercise, seed):
            yield (
                "its visible results would pass if they were hard-coded. The right results must "
                "depend on `rng`: ask, say, for predictions for rows that it picks"
            )
    for mistake in exercise.mistakes:
        verdict = exercise.evaluate(mistake.answer)
        if verdict.passed:
            yield f"the mistake {mistake.name!r} passes: add an input that shows it up"
        elif verdict.mistake != mistake.name:
            yield f"the mistake {mistake.name!r} is not told from the others. {verdict.finding}"


def faults_in_notebook(assignment: Assignment, blank: NotebookNode) -> Iterator[str]:
    text, ids = "\n".join(cell.source for cell in blank.cells), assignment.points
    checked = re.findall(r"\bann\.check\(\s*[\"'](\w+)", text)
    for id in {*checked, *re.findall(r"(?m)^\W*Answer to `(\w+)`", text)} - ids.keys():
        yield f"{id}: the notebook asks for it, but it is not among the EXERCISES"
    for id in assignment.written:
        if written.answer(
            blank, id, [c for c in blank.cells if not written.marker(id).search(c.source)]
        ):
            yield f"{id}: the handout would show your answer. Put it between the markers"


def problems(assignment: Assignment) -> Iterator[str]:
    for exercise in (one for one in assignment.exercises if not is_ours(one)):
        try:
            yield from (f"{exercise.id}: {fault}" for fault in faults_of(exercise, assignment.seed))
            Question(exercise, 0).request(as_checked=False)
        except NotPortable as error:
            yield f"{exercise.id}: {error}"
            return
        except Exception as error:
            form = next((text for kind, text in FORMS.items() if isinstance(exercise, kind)), "")
            if isinstance(error, FileNotFoundError):
                form = 'Name a data file as `Path(__file__).with_name("data.csv")`'
            lines = f"{exercise.id}: {errors.describe(error)}", errors.learners_line(error), form
            yield "\n  ".join(filter(None, lines))
            return
    blank = handout(assignment)
    yield from faults_in_notebook(assignment, blank)
    terms = terms_in(blank)
    assert terms
    with closing(launcher(Limits(), confine=False, private=[])) as processes:
        grader = Grader(assignment, processes)
        untouched = grader.run(blank, {}).verdicts
        for one in assignment.exercises:
            if untouched[one.id].passed:
                yield f"{one.id}: the handout earns its points. Put the answer between the markers"
            if getattr(one, "given", None) and untouched[one.id].explanation == BLANK.explanation:
                yield f"{one.id}: it has `given=`, but its answer has no lines marked `### GIVEN`"
        grader.try_solutions()
        solved = read_notebook(assignment.solutions)
        solved.cells = chosen_cells(assignment, solved)
        cells, exercises = code_cells(solved), terms.exercises
        at_home = Sitting(cells, exercises, lambda one, put: put(Question(one, 0)), grader.given)
        verdicts, notes, _ = at_home.run(processes.launch, processes.limits)
        for verdict in (verdict for verdict in verdicts.values() if not verdict.passed):
            yield f"the handout's own check refuses your answer. {verdict.finding}"
        if len(assignment.tasks) < len(assignment.offered):
            for note in (note for note in notes if "NameError" in note):
                yield f"{note}. If an exercise that is left out sets that, move it above the first"
        for note in (note for note in notes if "FileNotFoundError" in note):
            yield f'{note}. To hand a file out, list it in assignment.toml: files = ["data.csv"]'


def validate(assignment: Assignment) -> None:
    """The solutions earn everything, the blank nothing, and each known mistake is named."""
    found: list[str] = []
    try:
        found.extend(problems(assignment))
    except (Unrunnable, CourseError) as error:
        found.append(str(error))
    if found:
        raise CourseError("\n".join([f"{assignment.title} is not ready:", *found]))
