"""Exercises for lesson 03."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarter, quarters
from annlab.checks.lessons.artificial_neuron import GATE_INPUTS, acts_as, first_wrong_row
from annlab.checks.observe import Args
from annlab.datasets import penguins, standardise
from annlab.neurons import Adaline, Perceptron, delta_update, perceptron_update, step
from annlab.neurons.learners import Learner

UPDATE_BY_HAND = ByHand(
    id="update_by_hand",
    reference=(-0.5, -1.5, 0.5),
    mistakes=[
        Mistake(
            "no-update",
            "Nothing changes only if the output is right. Work out the sum again, with the bias, "
            "and remember that a sum of exactly 0 fires.",
            (1, -2, 1),
        ),
        Mistake(
            "wrong-direction",
            "You moved the wrong way. The error is the label minus the output.",
            (2.5, -2.5, 1.5),
        ),
        Mistake("no-rate", "You left out the learning rate.", (-2, -1, 0)),
        Mistake("bias-not-updated", "The weights are right. The bias learns too.", (-0.5, -1.5, 1)),
        Mistake("bias-no-rate", "The bias's change needs the learning rate too.", (-0.5, -1.5, 0)),
        Mistake(
            "bias-sign", "The weights are right; the bias went the wrong way.", (-0.5, -1.5, 1.5)
        ),
        Mistake(
            "no-input", "Each weight's change is multiplied by its own input.", (0.5, -2.5, 0.5)
        ),
        Mistake("input-sign", "Look at w2 again: its input is negative.", (-0.5, -2.5, 0.5)),
        Mistake(
            "change-only", "Those are the changes. Add them to the old values.", (-1.5, 0.5, -0.5)
        ),
        Mistake(
            "sum-for-output",
            "You took the error from the weighted sum, as the delta rule does. The perceptron "
            "takes it from the output, 0 or 1.",
            (-8, 1, -2),
        ),
    ],
    hints=[
        "First find the weighted sum, then the output, then the error: label minus output.",
        "Each weight changes by rate × error × its own input. The bias's input is 1.",
    ],
)


def single_samples(rng: np.random.Generator) -> Iterator[Args]:
    w, x = np.array([1.0, -1.0]), np.array([2.0, 3.0])
    for b in -1.0, 3.0, 1.0, 1.25, 0.75:
        for y in 1, 0:
            yield w, b, x, y, 0.5
    for inputs in 3, 3, 3, 4, 5, 8:
        w, x, lr = quarters(rng, inputs), quarters(rng, inputs), float(rng.choice([0.1, 0.25, 2]))
        for b in quarter(rng), -float(w @ x):
            for y in 1, 0:
                yield w, b, x, y, lr
    yield np.zeros(3), 0.0, np.array([1, 0, 1]), 0, 1.0
    yield np.array([0.5, -0.25, 2.0]), -3.0, np.array([4000.0, 200.0, -1e4]), 1, 0.01


def faulty_perceptron(w: Array, b: float, x: Array, y: int, lr: float, **slip: Any) -> Any:
    z = (w * x if "elementwise" in slip else w @ x) + slip.get("bias_in_sum", 1) * b
    outputs = {">=": z >= 0, ">": z > 0, "0.5": z >= 0.5, "sum": z, "±1": 2 * (z >= 0) - 1}
    output = 1.0 * outputs[slip.get("output", ">=")]
    wrong = 1.0 * (output != y)
    error = {
        "right": y - output,
        "negated": output - y,
        "label": wrong * y,
        "unsigned": wrong,
        "doubled": 2 * (y - output),
        "always": y,
        "always ±1": 2 * y - 1,
    }[slip.get("error", "right")]
    rate = 1 if "no_rate" in slip else lr
    along = {"x": x, "1": 1, "w": w}[slip.get("input", "x")]
    new_w = slip.get("keep", 1) * w + rate * error * along
    bias_change = {
        "right": rate * error,
        "none": 0,
        "no rate": error,
        "negated": -rate * error,
        "times x": rate * error * x,
        "stale": rate * (y - step(np.sum(new_w * x) + b)),
    }[slip.get("bias", "right")]
    return new_w, slip.get("keep", 1) * b + bias_change


PERCEPTRON_SLIPS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "wrong-direction",
        "You move away from the right answer. The error is the label minus the output, and the "
        "change is added.",
        {"error": "negated"},
    ),
    (
        "strict-threshold",
        "When the sum is exactly 0, the output is 1. You take it as 0.",
        {"output": ">"},
    ),
    ("threshold-half", "You fire from a sum of 0.5. The threshold is 0.", {"output": "0.5"}),
    (
        "sum-for-output",
        "You take the error from the weighted sum, which is the delta rule. The perceptron takes "
        "it from the output of the step.",
        {"output": "sum"},
    ),
    (
        "bipolar-output",
        "Your output is -1 or +1, but the labels here are 0 or 1.",
        {"output": "±1"},
    ),
    (
        "label-for-error",
        "On a mistake you add label × input, which suits labels of -1 and +1. With a label of 0 "
        "it changes nothing.",
        {"error": "label"},
    ),
    (
        "unsigned-error",
        "You add the input on every mistake. When the neuron fires but should not, subtract it.",
        {"error": "unsigned"},
    ),
    (
        "doubled-error",
        "Your changes are twice too large, as they are with labels and outputs of -1 and +1.",
        {"error": "doubled"},
    ),
    *(
        (
            "ignores-output",
            "You change the weights without looking at the output, as Hebb's rule does. A "
            "perceptron learns only from its mistakes.",
            {"error": error},
        )
        for error in ("always", "always ±1")
    ),
    ("no-bias-in-sum", "The bias is missing from your weighted sum.", {"bias_in_sum": 0}),
    ("bias-as-threshold", "You subtract the bias from the sum. Add it.", {"bias_in_sum": -1}),
    ("no-rate", "You leave out the learning rate.", {"no_rate": True}),
    (
        "no-input",
        "All your weights change by the same amount. Multiply each change by that weight's input.",
        {"input": "1"},
    ),
    (
        "weight-for-input",
        "You multiply each change by the weight itself. Multiply it by that weight's input.",
        {"input": "w"},
    ),
    ("change-only", "You return the changes. Add them to the old `w` and `b`.", {"keep": 0}),
    ("bias-not-updated", "Your bias never changes. It learns too.", {"bias": "none"}),
    ("bias-no-rate", "The bias's change needs the learning rate too.", {"bias": "no rate"}),
    ("bias-sign", "Your bias moves the wrong way, as a threshold would.", {"bias": "negated"}),
    (
        "bias-times-input",
        "You multiply the bias's change by `x`. Its input is 1.",
        {"bias": "times x"},
    ),
    (
        "error-recomputed",
        "You work out the error again for the bias, after the weights have changed. Both changes "
        "come from the same error.",
        {"bias": "stale"},
    ),
    (
        "elementwise-product",
        "`w * x` leaves one product for each input. A weighted sum adds them up: use `@`.",
        {"elementwise": True},
    ),
]


def without_brackets(w: Array, b: float, x: Array, y: int, lr: float) -> Any:
    output = step(x @ w + b)
    return w + lr * y - output * x, b + lr * y - output


PERCEPTRON_UPDATE = Function(
    id="perceptron_update",
    reference=perceptron_update,
    returns=("w", "b"),
    inputs=single_samples,
    mistakes=[
        *variations(faulty_perceptron, *PERCEPTRON_SLIPS),
        Mistake(
            "brackets",
            "Python multiplies before it subtracts. Put brackets around the error.",
            without_brackets,
        ),
    ],
    hints=[
        "Three steps: the output (0 or 1), the error (label minus output), the new values.",
        "When the output is right the error is 0, so one formula covers all cases, with no `if`.",
        "The weights change by `lr * error * x`, the bias by `lr * error`. Make a new array: `+=` "
        "would change the caller's.",
    ],
)

SEPARABLE_SETS = Choice(
    id="separable_sets",
    reference="be",
    mistakes=[
        Mistake(
            "same-as-xor",
            "In (a), each class sits on a diagonal of the square, as in XOR. Try to draw the line.",
            "a",
        ),
        Mistake(
            "curved-boundary",
            "In (c) the classes don't overlap, but only a curve can go between them.",
            "c",
        ),
        Mistake(
            "two-thresholds",
            "In (d) the class in the middle needs two cuts, and a perceptron makes only one.",
            "d",
        ),
    ],
    hints=["Sketch each one. Can a single straight cut leave each class on a side of its own?"],
)


def xor_sums(weights: Array) -> Array:
    sums: Array = GATE_INPUTS @ weights[:2] + GATE_INPUTS.prod(axis=1) * weights[2] + weights[3]
    return sums


XOR_WEIGHTS = ByHand(
    id="xor_weights",
    reference=(1, 1, -2, -0.5),
    flaw=lambda weights: first_wrong_row(step(xor_sums(weights)), "XOR"),
    mistakes=[
        Mistake(
            "strict-threshold",
            "There the sum is exactly 0, and a sum of 0 fires.",
            (1, 1, -2, 0),
            lambda weights: acts_as("XOR", xor_sums(weights) > 0),
        ),
        Mistake(
            "threshold-for-bias",
            "Your last number would be right as a threshold, but the question asks for a bias.",
            (1, 1, -2, 0.5),
            lambda weights: acts_as("XOR", step(xor_sums(weights * [1, 1, 1, -1]))),
        ),
        Mistake(
            "inverted",
            "You have built the opposite of XOR.",
            (-1, -1, 2, 0.5),
            lambda weights: acts_as("XOR", 1 - step(xor_sums(weights))),
        ),
        Mistake(
            "weak-veto",
            "You have built OR. The third input is on only in this case: it must outweigh the "
            "other two together.",
            (1, 1, -1, -0.5),
            lambda weights: acts_as("OR", step(xor_sums(weights))),
        ),
        Mistake(
            "fires-at-rest",
            "With every input at 0, the sum is just the bias.",
            (1, 1, -5, 2),
            lambda weights: weights[3] >= 0,
        ),
        Mistake(
            "weak-input",
            "One input by itself has to outweigh the bias.",
            (1, 1, -2, -1.5),
            lambda weights: weights[:2].min() + weights[3] < 0,
        ),
    ],
    hints=[
        "Begin with w1, w2 and b that make OR. That gets three of the four rows right.",
        "The product is 1 only in the row that OR gets wrong, so w3 affects that row alone.",
    ],
)


def batches(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, -1.0]), 0.5, np.array([[2.0, 3.0]]), np.array([1.0]), 0.25
    for n, inputs in (2, 2), (2, 3), (3, 2), (4, 1), (3, 3), (5, 2), (6, 6), (20, 4):
        w, x, t = quarters(rng, inputs, 2), quarters(rng, (n, inputs), 2), quarters(rng, n)
        yield w, quarter(rng), x, t, float(rng.choice([0.1, 0.25, 0.5]))


def faulty_delta(w: Array, b: float, x: Array, t: Array, lr: float, **slip: Any) -> Any:
    z = x @ w + slip.get("bias_in_sum", 1) * b
    output = {"sum": z, "step": step(z), "±1": 2 * step(z) - 1}[slip.get("output", "sum")]
    error = slip.get("sign", 1) * slip.get("factor", 1) * (t - output)
    error = slip["squared"] * error**2 if "squared" in slip else error
    rate = 1 if "no_rate" in slip else lr
    # What the totals for the weights and for the bias are divided by.
    counts = {"rows": len(x), "nothing": 1, "columns": len(w)}
    for_w, for_b = (counts[name] for name in slip.get("divide", ("rows", "rows")))
    totals = {
        "right": lambda: error @ x,
        "x @ error": lambda: x @ error,
        "x * error": lambda: (x * error).sum(axis=0),
        "no input": error.sum,
        "flat": lambda: (x * error).sum() / len(w),
        "means": lambda: error.sum() * x.mean(axis=0),
        "no axis": lambda: (error @ x).mean(),
        "with rate": lambda: lr * error @ x,
    }
    new_w = slip.get("keep", 1) * w + rate * totals[slip.get("total", "right")]() / for_w
    bias_change = {
        "right": lambda: rate * error.sum() / for_b,
        "none": lambda: 0,
        "no rate": error.mean,
        "each": lambda: rate * error,
        "stale": lambda: rate * np.mean(t - x @ new_w - b),
    }[slip.get("bias", "right")]()
    return new_w, slip.get("keep", 1) * b + bias_change


def one_by_one(
    w: Array, b: float, x: Array, t: Array, lr: float, share: bool
) -> tuple[Array, float]:
    for i in range(len(x)):
        w, b = delta_update(w, b, x[i : i + 1], t[i : i + 1], lr / len(x) if share else lr)
    return w, b


DELTA_SLIPS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "wrong-direction",
        "You go uphill. The error is the target minus the sum, and the change is added.",
        {"sign": -1},
    ),
    *(
        (
            "output-for-sum",
            "You put the sum through a step, as the perceptron does. The delta rule takes its "
            "error from the sum itself.",
            {"output": output},
        )
        for output in ("step", "±1")
    ),
    *(
        (
            "sum-for-mean",
            "You add up the samples' changes. Take their mean, for the weights and the bias alike.",
            {"divide": divide},
        )
        for divide in [("nothing", "nothing"), ("nothing", "rows"), ("rows", "nothing")]
    ),
    *(
        (
            "divided-by-inputs",
            "You divide by the number of inputs. Divide by the number of samples.",
            {"divide": ("columns", for_b)},
        )
        for for_b in ("columns", "rows")
    ),
    (
        "factor-of-two",
        "Your changes are twice too large. The 2 from the square's slope is cancelled by the ½.",
        {"factor": 2},
    ),
    (
        "half-kept",
        "Your changes are half their size. The ½ is cancelled by the 2 from the square's slope.",
        {"factor": 0.5},
    ),
    *(
        (
            "error-squared",
            "You square the error, which loses its sign. The loss is squared; its slope is not.",
            {"squared": factor},
        )
        for factor in (1, 0.5)
    ),
    *(
        (
            "errors-along-columns",
            "You pair the errors with the columns of `x`. Each error belongs to a row: make the "
            "errors a column with `.reshape(-1, 1)` before you multiply.",
            {"total": total},
        )
        for total in ("x @ error", "x * error", "flat")
    ),
    (
        "averaged-too-soon",
        "You multiply the mean error by the mean input. Multiply each sample's error by its own "
        "input, and average afterwards.",
        {"total": "means"},
    ),
    (
        "no-axis",
        "You average over the inputs as well, so all the weights get the same change. Average "
        "over the samples only.",
        {"total": "no axis"},
    ),
    (
        "rate-twice",
        "You multiply the weights' changes by the learning rate twice: once for each sample, and "
        "again for their mean.",
        {"total": "with rate"},
    ),
    (
        "bias-not-averaged",
        "You have a bias for each sample. Average the errors into one change.",
        {"bias": "each"},
    ),
    (
        "bias-as-threshold",
        "The bias has the wrong sign in your error. Subtract the whole sum from the target, in "
        "brackets, with the bias added inside them.",
        {"bias_in_sum": -1},
    ),
    # Some slips are the same in both rules.
    *(
        (name, explanation, {"total": "no input"} if name == "no-input" else slip)
        for name, explanation, slip in PERCEPTRON_SLIPS
        if name
        in (
            "no-bias-in-sum",
            "no-rate",
            "no-input",
            "change-only",
            "bias-not-updated",
            "bias-no-rate",
            "error-recomputed",
        )
    ),
]

DELTA_UPDATE = Function(
    id="delta_update",
    reference=delta_update,
    returns=("w", "b"),
    inputs=batches,
    mistakes=[
        *variations(faulty_delta, *DELTA_SLIPS),
        *(
            Mistake(
                "one-by-one",
                "You update after every sample. Here all the errors come from the same weights, "
                "and their changes are averaged into one step.",
                partial(one_by_one, share=share),
            )
            for share in (False, True)
        ),
    ],
    hints=[
        "`t - (x @ w + b)` gives all the errors at once, one for each row.",
        "Each row of `x` has to be multiplied by its own error. `errors.reshape(-1, 1)` is a "
        "column, which broadcasts that way.",
        "Take the mean of that table down its rows, with `axis=0`. The bias needs just the mean "
        "error.",
    ],
)


def two_tables(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 10.0], [5.0, 30.0]]), np.array([[3.0, 50.0], [9.0, 20.0]])
    for n_train, n_test, columns in (
        (3, 2, 2),
        (4, 3, 2),
        (8, 1, 1),
        (3, 3, 3),
        (5, 1, 3),
        (9, 4, 4),
    ):
        yield distinct(rng, (n_train, columns)), distinct(rng, (n_test, columns))
    yield rng.normal([40, 4000], [5, 800], (12, 2)), rng.normal([45, 3700], [5, 400], (6, 2))


def scaled_by(
    x: Array, mean_of: Array, spread_of: Array, axis: int | None = 0, ddof: int = 0
) -> Array:
    scaled: Array = (x - mean_of.mean(axis)) / spread_of.std(axis, ddof=ddof)
    return scaled


def pooled(train: Array, test: Array) -> tuple[Array, Array]:
    both = np.vstack([train, test])
    return scaled_by(train, both, both), scaled_by(test, both, both)


def scaled_twice(train: Array, test: Array) -> tuple[Array, Array]:
    train = scaled_by(train, train, train)
    return train, scaled_by(test, train, train)


STANDARDISE = Function(
    id="standardise",
    reference=standardise,
    given=lambda a, b: (scaled_by(a, a, a), scaled_by(b, b, b)),
    returns=("train", "test"),
    inputs=two_tables,
    mistakes=[
        Mistake(
            "test-rows-leak",
            "You measure the mean and spread on both tables together, so the test rows influence "
            "the training. Measure on the training rows alone.",
            pooled,
        ),
        Mistake(
            "test-spread",
            "The mean is right now, but the test rows are still divided by their own spread.",
            lambda a, b: (scaled_by(a, a, a), scaled_by(b, a, b)),
        ),
        Mistake(
            "test-mean",
            "The spread is right now, but the test rows are still shifted by their own mean.",
            lambda a, b: (scaled_by(a, a, a), scaled_by(b, b, a)),
        ),
        Mistake(
            "measured-on-test",
            "You measure on the test rows. Measure on the training rows.",
            lambda a, b: (scaled_by(a, b, b), scaled_by(b, b, b)),
        ),
        Mistake(
            "test-not-scaled",
            "Your test rows come out as they went in. If you measure the training rows after "
            "scaling them, you find a mean of 0 and a spread of 1, which change nothing.",
            scaled_twice,
        ),
        Mistake(
            "no-axis",
            "You use one mean and spread for the whole table. Each column needs its own.",
            lambda a, b: (scaled_by(a, a, a, axis=None), scaled_by(b, a, a, axis=None)),
        ),
        Mistake(
            "sample-spread",
            "Your spread divides by n - 1. Here it is NumPy's plain `.std`, which divides by n.",
            lambda a, b: (scaled_by(a, a, a, ddof=1), scaled_by(b, a, a, ddof=1)),
        ),
        Mistake(
            "brackets",
            "Python divides before it subtracts. Put brackets around the distance from the mean.",
            lambda a, b: (a - a.mean(0) / a.std(0), b - a.mean(0) / a.std(0)),
        ),
    ],
    hints=[
        "Put the same penguin into both tables. Does it come out with the same numbers?",
        "Measure one mean and one spread, on the training rows, and use them for both tables.",
    ],
)


class Truth(NamedTuple):
    labels: Array
    kind: str


def classify_penguins(x_train: Array, y_train: Array, x_new: Array, slip: str = "") -> Array:
    train, new = (x_train, x_new) if slip == "unscaled" else standardise(x_train, x_new)
    new = standardise(x_new, x_new)[0] if slip == "own scale" else new
    return Perceptron(epochs=20).fit(train, y_train).predict(new)


def by_bill_length(x_train: Array, y_train: Array, x_new: Array, cut: float) -> Array:
    """One fixed cut, with only its direction learned."""
    train, new = standardise(x_train, x_new)
    return step(np.sign(y_train @ train[:, 0]) * (new[:, 0] - cut))


def colonies(rng: np.random.Generator) -> Iterator[Trial]:
    """Six splits to score on, one that is already standardised, and one with its labels swapped."""
    for i, kind in enumerate(["mixed"] * 4 + ["one species"] * 2 + ["standardised", "swapped"]):
        data = penguins(["Adelie", "Chinstrap"], test_fraction=0.3, seed=rng)
        if kind == "swapped":
            data = replace(data, y_train=1 - data.y_train, y_test=1 - data.y_test)
        data = data.standardised() if kind == "standardised" else data
        rows = data.y_test == i % 2 if kind == "one species" else slice(None)
        x_new, labels = data.x_test[rows].astype(float), data.y_test[rows]
        args = data.x_train.astype(float), data.y_train, x_new
        yield Trial(args, shapes=(labels.shape,), truth=Truth(labels, kind))


def accuracy(runs: Sequence[Run], *kinds: str) -> float:
    right = [run.values[0] == run.truth.labels for run in runs if run.truth.kind in kinds]
    return float(np.concatenate(right).mean())


def recall(runs: Sequence[Run], label: int) -> float:
    """How many birds of one species are recognised as such."""
    named = [r.values[0][r.truth.labels == label] for r in runs if r.truth.kind != "swapped"]
    return float(np.mean(np.concatenate(named) == label))


def ignores_labels(runs: Sequence[Run]) -> bool:
    """Does the answer name the species well, and no differently when it is taught the opposite?"""
    return accuracy(runs, "mixed") > 0.8 and accuracy(runs, "swapped") < 0.2


def accurate(runs: Sequence[Run]) -> tuple[bool, str]:
    score = accuracy(runs, "mixed", "one species")
    if ignores_labels(runs):
        return False, f"With the labels swapped, you get {accuracy(runs, 'swapped'):.1%} right."
    return score >= 0.93, f"You name {score:.1%} of the new penguins correctly; 93% is needed."


def outputs(runs: Sequence[Run]) -> set[float]:
    return set(np.concatenate([run.values[0] for run in runs]).tolist())


CLASSIFY_PENGUINS = Goal(
    id="classify_penguins",
    reference=classify_penguins,
    off_limits=[Learner, Perceptron, Adaline],
    trials=colonies,
    measure=accurate,
    seconds=20,
    points=3,
    mistakes=[
        Mistake(
            "not-learned",
            "Your rule is fixed in advance: it gives the same answers whatever `y_train` says. "
            "Let the neuron find its weights from the labels.",
            lambda x_train, y_train, x_new: step(x_new[:, 0], 44),
            ignores_labels,
        ),
        Mistake(
            "bipolar-output",
            "You return -1 for some birds. The labels are 0 and 1.",
            lambda *data: 2 * classify_penguins(*data) - 1,
            lambda runs: outputs(runs) == {-1, 1},
        ),
        Mistake(
            "no-step",
            "You return numbers other than 0 and 1. Put the weighted sums through the step.",
            lambda x_train, y_train, x_new: x_new @ np.ones(4),
            lambda runs: len(outputs(runs)) > 2,
        ),
        Mistake(
            "ignores-input",
            "You give every bird the same label, even from well-scaled data. Check that each "
            "update is kept, and that it moves the weights the right way.",
            lambda x_train, y_train, x_new: np.ones(len(x_new)),
            lambda runs: len(outputs(runs)) == 1,
        ),
        Mistake(
            "inverted",
            "You do far worse than guessing, so something is the wrong way round: the sign of "
            "the error, or the final comparison.",
            lambda *data: 1 - classify_penguins(*data),
            lambda runs: accuracy(runs, "standardised") < 0.25,
        ),
        Mistake(
            "scaled-separately",
            "You do well on a mixed group, but not when the new birds are all of one species. "
            "Scale `x_new` with the mean and spread of `x_train`, not with its own.",
            partial(classify_penguins, slip="own scale"),
            lambda runs: accuracy(runs, "mixed") > 0.92 and accuracy(runs, "one species") < 0.8,
        ),
        Mistake(
            "not-standardised",
            "Your code works when it is handed standardised measurements, but not on millimetres "
            "and grams. Measure each column's mean and spread on the raw `x_train`, before "
            "anything overwrites it, and convert both tables with those.",
            partial(classify_penguins, slip="unscaled"),
            lambda runs: accuracy(runs, "standardised") > 0.88 and accuracy(runs, "mixed") < 0.8,
        ),
        Mistake(
            "lopsided",
            "You find nearly every Chinstrap, but call many Adelies Chinstraps too, so the "
            "boundary is in the wrong place. Check that the bias learns and is used. The delta "
            "rule needs targets of -1 and +1.",
            partial(by_bill_length, cut=-0.6),
            lambda runs: recall(runs, 1) > 0.95 and 0.1 < recall(runs, 0) < 0.85,
        ),
        Mistake(
            "nearly-there",
            "That is close. Try more epochs, and check that the bias learns and is used.",
            partial(by_bill_length, cut=1),
            lambda runs: accuracy(runs, "mixed", "one species") > 0.8,
        ),
    ],
    hints=[
        "There are three parts: standardise both tables, train, then predict for the new rows.",
        "To train, start from zeros and go through the training rows 20 times or so, applying "
        "`w, b = ann.perceptron_update(w, b, row, label, 1.0)` to each.",
        "The predictions are `ann.step(new @ w + b)`, where `new` is the standardised `x_new`.",
    ],
)

EXERCISES = (
    UPDATE_BY_HAND,
    PERCEPTRON_UPDATE,
    SEPARABLE_SETS,
    XOR_WEIGHTS,
    DELTA_UPDATE,
    STANDARDISE,
    CLASSIFY_PENGUINS,
)
