"""What must hold for every exercise in the course."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

from annlab.checks import LESSONS, ByHand, Choice, Function, evaluate, find, plain
from annlab.checks.exercise import CodeExercise
from annlab.checks.frozen import freeze, thaw
from annlab.checks.verdict import show
from annlab.classroom.validation import from_memory
from annlab.runner.question import Question
from tests.cells import answer_in, run_cell

STEMS = {exercise.id: lesson.stem for lesson in LESSONS for exercise in lesson.exercises}
EXERCISES = [find(id) for id in STEMS]

# Model-written answers, most of them made without sight of the checks. Each begins with a line
# "#### exercise | right, or the name of its mistake | what it is".
ANSWERS = [
    answer
    for path in sorted(Path(__file__).with_name("answers").glob("*.txt"))
    for answer in re.findall(
        r"^#### (\w+) \| (\S+) \| (.*?)\n(.*?)(?=^#### |\Z)", path.read_text("utf-8"), re.M | re.S
    )
]


def each(kind=object):
    exercises = [exercise for exercise in EXERCISES if isinstance(exercise, kind)]
    return pytest.mark.parametrize("exercise", exercises, ids=lambda exercise: exercise.id)


def solution_to(exercise):
    return answer_in("solutions", STEMS[exercise.id], exercise.id)


def test_ids_are_unique_and_every_lesson_has_enough_exercises():
    assert len(STEMS) == sum(len(lesson.exercises) for lesson in LESSONS)
    assert all(len(lesson.exercises) >= 5 for lesson in LESSONS)


@each()
def test_it_has_hints_mistakes_points_and_another_right_answer(exercise):
    assert exercise.hints and exercise.mistakes and exercise.points > 0
    assert any(answer[:2] == (exercise.id, "right") for answer in ANSWERS)


@each()
def test_the_solution_passes_whatever_inputs_are_drawn(exercise):
    for seed in range(3):
        verdict = exercise.evaluate(solution_to(exercise), seed)
        assert verdict.passed, verdict.message


@each()
def test_the_blank_is_reported_as_unattempted(exercise):
    verdict = evaluate(exercise.id, answer_in("exercises", STEMS[exercise.id], exercise.id))
    assert (verdict.passed, verdict.mistake) == (False, "unattempted")


@each()
def test_each_known_mistake_gets_its_own_diagnosis(exercise):
    for mistake in exercise.mistakes:
        verdict = evaluate(exercise.id, mistake.answer)
        assert (verdict.passed, verdict.mistake) == (False, mistake.name)
        assert mistake.explanation in verdict.message


@pytest.mark.parametrize(
    ("id", "expected", "code"),
    [pytest.param(id, name, code, id=f"{id}: {what}") for id, name, what, code in ANSWERS],
)
def test_answers_as_learners_write_them(id, expected, code):
    verdict = evaluate(id, run_cell(code)[id])
    assert ("right" if verdict.passed else str(verdict.mistake)) == expected, verdict.message


@each(CodeExercise)
def test_feedback_uses_the_workbooks_names_for_the_arguments(exercise):
    names = list(inspect.signature(solution_to(exercise)).parameters)
    assert exercise.use or exercise.parameters[: len(names)] == names


@each(CodeExercise)
def test_calling_the_reference_fails(exercise):
    def wrapper(*args):
        return exercise.reference(*args)

    for answer in exercise.reference, wrapper:
        assert evaluate(exercise.id, answer).mistake == "library-call"


@each(CodeExercise)
def test_the_visible_results_learnt_by_heart_fail_on_other_inputs(exercise):
    assert not from_memory(exercise, seed=1)
    Question(exercise, seed=1).request(as_checked=False)  # its `use` can go without the reference


@pytest.mark.parametrize(
    "id",
    [
        "softmax",
        "Integrator",
        "binary_loss",
        "dense_backward",
        "soft_switch",
        "loss_in_bits",
        "nand_gate",
        "photo_outputs",
    ],
)
def test_a_frozen_exercise_judges_as_the_original_does(id):
    frozen = thaw(plain.loads(plain.dumps(freeze(find(id)))))
    answers = [run_cell(code)[id] for name, _, _, code in ANSWERS if name == id]
    for answer in *answers, *(mistake.answer for mistake in find(id).mistakes):
        ours, original = frozen.evaluate(answer), evaluate(id, answer)
        assert (ours.passed, ours.mistake) == (original.passed, original.mistake)


def altered(solution, change):
    """The solution, with `change` applied to the first thing that it returns."""

    def answer(*args):
        result = solution(*args)
        if isinstance(result, tuple):
            return change(np.asarray(result[0])), *result[1:]
        return change(np.asarray(result))

    return answer


PLAIN_FUNCTIONS = [e for e in EXERCISES if isinstance(e, Function) and not e.use]


@pytest.mark.parametrize("exercise", PLAIN_FUNCTIONS, ids=lambda exercise: exercise.id)
def test_general_slips_are_named_in_every_function(exercise):
    slips = {
        "no-return": lambda result: None,
        "nan": lambda result: result * np.nan,
        "constant-factor": lambda result: result * 7.5,
        "extra-axis": lambda result: result[None],
    }
    for name, change in slips.items():
        assert evaluate(exercise.id, altered(solution_to(exercise), change)).mistake == name
    negated = evaluate(exercise.id, altered(solution_to(exercise), np.negative))
    assert not negated.passed and negated.mistake


@pytest.mark.parametrize("exercise", PLAIN_FUNCTIONS, ids=lambda exercise: exercise.id)
def test_float32_results_pass(exercise):
    assert evaluate(exercise.id, altered(solution_to(exercise), np.float32)).passed


@each(ByHand)
def test_feedback_never_shows_a_fixed_answer(exercise):
    right = np.asarray(exercise.reference, dtype=float)
    wrong = [-right, 2 * right + 1, right + 7, [right], None, "text", ...]
    for answer in *wrong, *(mistake.answer for mistake in exercise.mistakes):
        verdict = evaluate(exercise.id, answer)
        words = verdict.explanation + " ".join(exercise.hints)
        assert not re.search(rf"(?<![\w.]){re.escape(show(right))}(?![\w.]\d)", words)
        assert all(label == "yours" for label, _ in verdict.evidence)


@each(Choice)
def test_choosing_everything_or_nothing_fails(exercise):
    everything = exercise.reference + "".join(mistake.answer for mistake in exercise.mistakes)
    for answer in everything, "", [], 1, None, "z":
        assert not evaluate(exercise.id, answer).passed
