"""Trying a teacher's assignment before any student does."""

from collections.abc import Iterator
from contextlib import closing

from annlab.checks import Exercise, errors
from annlab.checks.exercise import CodeExercise
from annlab.checks.observe import Observation, call
from annlab.classroom.assignment import Assignment
from annlab.classroom.grader import Grader
from annlab.classroom.launchers import launcher
from annlab.classroom.release import handout, is_ours
from annlab.course import CourseError
from annlab.course.handout import terms_in
from annlab.course.material import code_cells
from annlab.runner.process import Limits
from annlab.runner.question import Question, Unrunnable
from annlab.runner.sitting import Sitting


def from_memory(exercise: CodeExercise, seed: int) -> bool:
    """Would the results for the visible inputs, given back in order, pass on the secret ones?"""
    reference, visible = exercise.put_to_use(exercise.reference), exercise.draw(0)
    outcomes = [call(reference, case.args, exercise.returns) for case in visible]
    secret = exercise.draw(seed)
    return len(secret) == len(visible) and exercise.conclude(secret, Observation(outcomes)).passed


def faults_of(exercise: Exercise, seed: int) -> Iterator[str]:
    if isinstance(exercise, CodeExercise):
        if not exercise.draw(0):
            yield "it has no inputs"
        elif from_memory(exercise, seed):
            yield "its inputs must depend on `rng`, or the visible results could be hard-coded"
    for mistake in exercise.mistakes:
        verdict = exercise.evaluate(mistake.answer)
        if verdict.passed:
            yield f"the mistake {mistake.name!r} passes: add an input that shows it up"
        elif verdict.mistake != mistake.name:
            yield f"the mistake {mistake.name!r} is not told from the others. {verdict.finding}"


def problems(assignment: Assignment) -> Iterator[str]:
    for exercise in (one for one in assignment.exercises if not is_ours(one)):
        try:
            yield from (f"{exercise.id}: {fault}" for fault in faults_of(exercise, assignment.seed))
            Question(exercise, 0).request(as_checked=False)
        except Exception as error:
            yield f"{exercise.id}: {errors.describe(error)} ({errors.learners_line(error)})"
            return
    blank = handout(assignment)
    terms = terms_in(blank)
    assert terms
    with closing(launcher(Limits(), confine=False, private=[])) as processes:
        grader = Grader(assignment, processes)
        for id, verdict in grader.run(blank, {}).verdicts.items():
            if verdict.passed:
                yield f"{id}: the handout earns its points. Put the answer between the markers"
        grader.try_solutions()
        at_home = Sitting(
            code_cells(grader.solutions), terms.exercises, lambda one, put: put(Question(one, 0))
        )
        for verdict in at_home.run(processes.launch, processes.limits).verdicts.values():
            if not verdict.passed:
                yield f"the handout's own check refuses your answer. {verdict.finding}"


def validate(assignment: Assignment) -> None:
    """The solutions earn everything, the blank nothing, and each known mistake is named."""
    try:
        found = list(problems(assignment))
    except Unrunnable as error:
        found = [str(error)]
    if found:
        raise CourseError("\n".join([f"{assignment.title} is not ready:", *found]))
