"""The checking engine, on an exercise of its own."""

import random
import sys
from dataclasses import replace

import numpy as np
import pytest

import annlab as ann
from annlab.checks import ByHand, Function, evaluate, find
from tests.cells import run_cell


def inputs(rng):
    for n, k in (5, 4), (2, 3), (1, 2), (3, 3), (4, 1), (2, 3):
        yield rng.normal(size=(n, k)), rng.normal(size=k)


SCALE = Function(id="scale", reference=lambda x, w: x * w, inputs=inputs, hints=["Multiply."])


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("x * w", "no-return"),
        ("print(x * w)", "no-return"),
        ("return (x * w).T", "transposed"),
        ("return -x * w", "negated"),
        ("return 2 * x * w", "constant-factor"),
        ("return x * w + 1", "constant-offset"),
        ("return x * w / len(x)", "batch-size"),
        ("return x * w * x.shape[1]", "row-length"),
        ("return x * w + np.log(-1)", "nan"),
        ("return x * w / 0", "infinite"),
        ("return (x * w)[None]", "extra-axis"),
        ("return (x * w).ravel()", "flattened"),
        ("return (x * w).squeeze()", "squeezed"),
        ("return (x * w).sum()", "summed"),
        ("return x[0] * w", "first-only"),
        ("return (x * w).round(2)", "rounded"),
        ("return (x * w).astype(int)", "truncated"),
        ("return abs(x * w)", "sign-lost"),
        ("return x", "unchanged"),
        ("return x * x", "unused-parameter"),
        ("return np.ones((2, 3))", "ignores-input"),
        ("return x * w + (x.shape[1] - 3) * x", "one-size-only"),
        ("x *= w; return x", "changed-argument"),
        ("return str(x * w)", "text"),
        ("return (row * w for row in x)", "not-numbers"),
        ("return x * weights", "undefined-name"),
        ("return np.max(x, w)", "max-for-maximum"),
        ("return x * w if x > 0 else 0", "if-on-array"),
        ("return x ^ w", "caret-for-power"),
        ("return w @ x @ x", "product-shapes"),
        ("return scale(x, w)", "calls-itself"),
        ("pass", "unattempted"),
        ("raise NotImplementedError", "unattempted"),
        ("return ...", "unattempted"),
        ("return x + w", None),
        ("raise SystemExit", None),
    ],
)
def test_general_diagnoses(body, mistake):
    verdict = SCALE.evaluate(run_cell(f"def scale(x, w):\n    {body}")["scale"])
    assert (verdict.passed, verdict.mistake) == (False, mistake)


def test_right_answers_in_any_form_pass_quietly(capsys, recwarn):
    def noisy(a, b, extra=None):
        print("thinking")
        np.log(np.zeros(1))
        return [[float(v * w) + 1e-8 for v, w in zip(row, b, strict=True)] for row in a]

    class Callable:
        def __call__(self, *args):
            return np.multiply(*args, dtype=np.float32)

    assert all(SCALE.evaluate(answer).passed for answer in (noisy, Callable(), np.multiply))
    assert capsys.readouterr().out == "" and not recwarn


def test_the_smallest_failing_input_is_shown_with_what_it_printed():
    def answer(x, w):
        print("rows:", len(x))
        return x * w + (len(x) > 1) * w

    evidence = dict(SCALE.evaluate(answer).evidence)
    assert list(evidence) == ["x", "w", "printed", "yours", "expected"]
    assert evidence["printed"] == "rows: 4"


def test_an_error_shows_the_learners_line_and_none_of_ours():
    source = "def helper(x):\n    return np.concatenate([x, 3])\ndef scale(x, w):\n    helper(x)"
    message = SCALE.evaluate(run_cell(source)["scale"]).message
    assert "line 2, in helper: return np.concatenate([x, 3])" in message
    assert "annlab" not in message and ".py" not in message


def test_an_answer_whose_source_cannot_be_read_is_still_diagnosed():
    answer = eval("lambda x, theta: 1 if x >= theta else 0")
    assert evaluate("step", answer).mistake == "if-on-array"


def test_an_endless_loop_is_stopped_at_the_learners_line():
    answer = run_cell("def scale(x, w):\n    while True:\n        print(x)")["scale"]
    verdict = replace(SCALE, seconds=0.2).evaluate(answer)
    assert verdict.mistake == "endless" and "in scale" in verdict.message
    assert len(verdict.message) < 1500


def test_an_interrupt_is_not_swallowed_and_leaves_nothing_behind():
    def answer(x, w):
        raise KeyboardInterrupt

    stdout = sys.stdout
    with pytest.raises(KeyboardInterrupt):
        SCALE.evaluate(answer)
    assert sys.stdout is stdout and sys.getprofile() is None


@pytest.mark.parametrize(
    "draw", ["np.random.rand()", "np.random.default_rng().random()", "rng.random()", "random()"]
)
def test_a_random_answer_always_gets_the_same_verdict(draw):
    source = "from random import random\nrng = np.random.default_rng()\n"
    cell = run_cell(f"{source}scale = lambda x, w: x + {draw}")
    before = random.getstate(), cell["rng"].bit_generator.state
    first = SCALE.evaluate(cell["scale"])
    assert (random.getstate(), cell["rng"].bit_generator.state) == before
    assert eval(draw, cell) != eval(draw, cell)
    assert SCALE.evaluate(cell["scale"]) == first


def test_hard_coding_every_case_that_was_shown_does_not_pass_on_other_inputs():
    seen = {}
    SCALE.evaluate(lambda x, w: seen.setdefault(x.tobytes(), x * w))
    assert not SCALE.evaluate(lambda x, w: seen.get(x.tobytes(), x), seed=1).passed


def test_the_library_is_noticed_under_another_name_and_through_its_own_callers():
    alias = ann.step
    assert evaluate("step", lambda x, theta: alias(x, theta)).mistake == "library-call"
    through = evaluate("step", lambda x, theta: ann.Neuron([1], -theta)(x[..., None]))
    assert through.mistake == "library-call"

    def late(x, theta):
        return [abs(n) for n in range(100_000)] and alias(x, theta)

    assert evaluate("step", late).mistake == "library-call"

    def classify(x, y, new):
        x, new = ann.datasets.standardise(x, new)
        return ann.Adaline().fit(x, y).predict(new)

    assert evaluate("classify_penguins", classify).mistake == "library-call"


def test_two_mistakes_at_once_are_both_named():
    def update(w, b, x, y, lr):
        return w + lr * (y - (w @ x + b > 0)) * x, b

    assert evaluate("perceptron_update", update).mistake == "strict-threshold+bias-not-updated"


def test_parts_that_are_swapped_or_missing_are_named():
    assert evaluate("hebb_weights", lambda x, t: (t.sum(), t @ x)).mistake == "swapped"
    assert evaluate("hebb_weights", lambda x, t: t @ x).mistake == "missing-part"
    assert evaluate("detector", lambda pattern: (-17, pattern)).mistake == "swapped"


def test_a_result_in_place_of_a_function_and_a_wrong_signature_are_named():
    assert evaluate("step", np.ones(3)).mistake == "not-a-function"
    assert evaluate("step", lambda x: x).mistake == "wrong-parameters"


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [(-3, "negated"), (3000, "constant-factor"), ([3], "extra-axis"), ("3", "text"), (4, None)],
)
def test_general_slips_in_a_number(answer, mistake):
    assert ByHand(id="n", reference=3, hints=[]).evaluate(answer).mistake == mistake


def test_an_unknown_exercise_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'perceptron_update'"):
        find("perceptron_updat")
    with pytest.raises(TypeError, match="name comes first"):
        evaluate(len, "step")


def test_arguments_may_hold_gaps_and_arrays_of_several_shapes():
    def inputs(rng):
        yield np.array([1, np.nan]), [rng.random(2), rng.random((2, 2))]

    def total(x, parts):
        return np.nansum(x) + sum(part.sum() for part in parts)

    exercise = Function(id="total", reference=total, inputs=inputs, hints=[])
    assert exercise.evaluate(lambda x, parts: 1 + parts[0].sum() + parts[1].sum()).passed
    emptying = exercise.evaluate(lambda x, parts: 1 + parts.pop().sum() + parts.pop().sum())
    assert emptying.mistake == "changed-argument"


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("for i in len(a): pass", "loop-over-number"),
        ("for i in range(a): pass", "range-of-array"),
        ("return a.copy().sort()[0]", "none-for-value"),
        ("return a[:0].max()", "empty-selection"),
    ],
)
def test_a_beginners_error_is_named(body, name):
    assert evaluate("mse", run_cell(f"def mse(a, b):\n    {body}")["mse"]).mistake == name


def test_only_the_last_state_of_a_progress_bar_is_shown():
    def mse(a, b):
        print("start")
        for epoch in range(500):
            print(f"\repoch {epoch}", end="")
        return -1

    assert dict(evaluate("mse", mse).evidence)["printed"].split() == ["start", "epoch", "499"]
