"""Exercises for lesson 02."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarter, quarters
from annlab.checks.observe import Args
from annlab.datasets import logic_gate
from annlab.neurons import Neuron, hebb_weights, step
from annlab.nn import Step


def around_a_threshold(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([-1.0, 2.0]), 0.5
    yield np.array([-1.0, 0.5, 2.0]), 0.5
    yield np.array([-2, 0, 3]), 0
    yield np.array([-1, 1, 2, 3]), 1.5
    for shape in (4,), (7,), (2, 2), (2, 3), (3, 2), (1, 4), (4, 1), (3, 3), (6, 5):
        x = quarters(rng, shape)
        yield x, float(rng.choice(x.ravel()))
    yield np.array([-1e6, -2 - 2**-10, -2, -2 + 2**-10, 1e6]), -2.0
    yield np.array([-3.0, -2.5, -2.0, -1.5, 0.0]), 4.0
    yield rng.normal(0, 3, 40), 1.25


def faulty_step(
    x: Array, theta: float, strict: bool = False, times: int = 1, off: int = 0, on: str = "1"
) -> Array:
    fires = x > times * theta if strict else x >= times * theta
    return np.where(fires, 1 if on == "1" else x, off)


STEP = Function(
    id="step",
    reference=step,
    off_limits=[Step],
    inputs=around_a_threshold,
    mistakes=[
        Mistake(
            "strict-threshold",
            "A value that equals the threshold has reached it and should give 1. Yours gives 0: "
            "look at your comparison.",
            partial(faulty_step, strict=True),
        ),
        Mistake(
            "threshold-ignored",
            "You compare with 0, whatever `theta` is.",
            partial(faulty_step, times=0),
        ),
        Mistake(
            "threshold-sign",
            "You compare with minus `theta`. A bias is added to the sum; a threshold is not.",
            partial(faulty_step, times=-1),
        ),
        Mistake(
            "bipolar-output",
            "You give -1 below the threshold. This step gives 0 there.",
            partial(faulty_step, off=-1),
        ),
        Mistake(
            "passes-value",
            "You let the value itself through. A step gives 1, however large the value is.",
            partial(faulty_step, on="x"),
        ),
        *spellings(
            "inverted",
            "Your comparison points the wrong way: large values fire.",
            np.less,
            np.less_equal,
        ),
        Mistake(
            "equals-only",
            "You give 1 only at the threshold itself. Everything above it fires too.",
            np.equal,
        ),
        Mistake(
            "sign-function",
            "The sign function gives -1, 0 or 1. A step gives only 0 or 1, with 1 at equality.",
            lambda x, theta: np.sign(x - theta),
        ),
        Mistake(
            "half-at-threshold",
            "You give 0.5 at the threshold itself. This step gives 1 there.",
            lambda x, theta: np.heaviside(x - theta, 0.5),
        ),
        Mistake(
            "theta-as-tie-value",
            "The second argument of `np.heaviside` isn't a threshold: it is the value at 0.",
            np.heaviside,
        ),
        *spellings(
            "overwrites-then-compares",
            "You write 1s and 0s into the array in two passes, and the second pass compares "
            "the first one's results with `theta` again. Compare once.",
            lambda x, theta: step(x, theta) * (theta <= 1),
            lambda x, theta: step(np.where(x < theta, 0, x), theta),
        ),
        Mistake(
            "low-values-kept",
            "Values below the threshold come through unchanged. They should become 0.",
            lambda x, theta: np.where(x >= theta, 1, x),
        ),
        *spellings(
            "one-answer",
            "You give one answer for the whole array. Give one for each element.",
            lambda x, theta: step(x, theta).any(),
            lambda x, theta: step(x, theta).all(),
            lambda x, theta: step(x.sum(), theta),
        ),
    ],
    hints=[
        "Comparing an array with a number gives an array of True and False. No `if` is needed.",
        "`np.where(condition, a, b)` takes `a` where the condition is True, and `b` elsewhere.",
    ],
)

GATE_INPUTS = logic_gate("NAND")[0]


def gate_outputs(gate: Array) -> Array:
    return step(GATE_INPUTS @ gate[:2], gate[2])


def first_wrong_row(outputs: Array, gate: str) -> str | None:
    for (x1, x2), got, want in zip(GATE_INPUTS, outputs, logic_gate(gate)[1], strict=True):
        if got != want:
            return f"For x1 = {x1} and x2 = {x2} your neuron gives {got}, and {gate} gives {want}."
    return None


def acts_as(gate: str, outputs: Array) -> bool:
    return first_wrong_row(outputs, gate) is None


NAND_GATE = ByHand(
    id="nand_gate",
    reference=(-1, -1, -1.5),
    flaw=lambda gate: first_wrong_row(gate_outputs(gate), "NAND"),
    mistakes=[
        Mistake(
            "strict-threshold",
            "There the sum equals your threshold, and a sum that reaches the threshold fires.",
            (-1, -1, -2),
            lambda gate: acts_as("NAND", GATE_INPUTS @ gate[:2] > gate[2]),
        ),
        Mistake(
            "bias-for-threshold",
            "Your third number would be right as a bias, but the question asks for a threshold.",
            (-1, -1, 1.5),
            lambda gate: acts_as("NAND", gate_outputs(gate * [1, 1, -1])),
        ),
        Mistake(
            "built-and",
            "You have built AND. NAND is its opposite.",
            (1, 1, 2),
            lambda gate: acts_as("AND", gate_outputs(gate)),
        ),
        Mistake(
            "built-nor",
            "You have built NOR, which a single active input silences. NAND needs both.",
            (-1, -1, 0),
            lambda gate: acts_as("NOR", gate_outputs(gate)),
        ),
        Mistake(
            "no-inhibition",
            "Either input can be the one that silences NAND, and only a negative weight can do "
            "that. Look at the sign of each.",
            (1, 1, 1),
            lambda gate: gate[:2].max() >= 0,
        ),
        Mistake(
            "threshold-too-high",
            "Your weights could work, but the threshold is too high.",
            (-1, -1, 3),
            lambda gate: gate[2] > gate[:2].min(),
        ),
        Mistake(
            "threshold-too-low",
            "Your weights could work, but the threshold is so low that everything fires.",
            (-1, -1, -3),
            lambda gate: gate[2] < gate[:2].sum(),
        ),
    ],
    hints=[
        "NAND fires less as more inputs come on, so both inputs must inhibit it.",
        "Choose the weights and write down the four sums. The threshold goes just above the one "
        "sum that must not fire.",
    ],
)

WIRING = np.array([[2, 0, -1], [4, -3, 5]])

GRAPH_TO_MATRIX = ByHand(
    id="graph_to_matrix",
    reference=WIRING,
    mistakes=[
        Mistake(
            "transposed",
            "You gave each neuron a row. For `x @ weight`, each input has a row and each neuron "
            "a column.",
            WIRING.T,
        ),
        Mistake(
            "ragged",
            "Every row needs a weight for every neuron. Where there is no line, write 0.",
            [[2, -1], [4, -3, 5]],
        ),
        Mistake("signs-lost", "A weight that inhibits keeps its minus sign.", np.abs(WIRING)),
        Mistake("rows-swapped", "The first row belongs to x1, the second to x2.", WIRING[::-1]),
        Mistake("columns-reversed", "The first column belongs to y1.", WIRING[:, ::-1]),
        Mistake(
            "missing-as-one",
            "A weight of 1 would pass the input on. What weight passes nothing on?",
            WIRING + (WIRING == 0),
        ),
        *(
            Mistake(
                "zero-misplaced",
                "The 0 has to stand in the column of the neuron that x1 is not connected to.",
                [row, WIRING[1]],
            )
            for row in ([2, -1, 0], [0, 2, -1])
        ),
        Mistake(
            "filled-by-neuron",
            "You listed the weights neuron by neuron. A row holds all that leave one input.",
            WIRING.T.reshape(2, 3),
        ),
        Mistake(
            "listed-order",
            "Your second row follows the order of the code. The columns go y1, y2, y3.",
            [WIRING[0], WIRING[1, ::-1]],
        ),
    ],
    hints=[
        "`weight[i, j]` is the weight on the line from input i to neuron j.",
        "There are two rows of three. Where no line is drawn, the weight is 0.",
    ],
)


def layer_outputs(
    x: Array, w: Array, b: Array, bias: int = 1, rule: str = ">=", flip: bool = False
) -> Array:
    z = x @ (w.T if flip else w) + bias * b
    outputs: Array = {">=": z >= 0, ">": z > 0, "none": z, "<": z < 0}[rule] * 1
    return outputs


def layers(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 2.0]]), np.array([[1.0, 2.0], [-1.0, 0.5]]), np.array([1.0, -4.0])
    sizes = (1, 2, 1), (1, 2, 3), (2, 2, 2), (3, 1, 2), (2, 3, 2), (3, 3, 3), (4, 2, 3), (8, 4, 4)
    for n, inputs, outputs in (*sizes, (20, 5, 3)):
        x, w = quarters(rng, (n, inputs), 2), quarters(rng, (inputs, outputs), 2)
        yield x, w, quarters(rng, outputs, 2)
        yield x, w, -(x[-1] @ w)  # the last sample sits exactly on every boundary


LAYER_OUTPUTS = Function(
    id="layer_outputs",
    reference=layer_outputs,
    off_limits=[Neuron],
    inputs=layers,
    mistakes=[
        Mistake(
            "no-bias",
            "The bias has no effect on your result. Add it to the sum, and compare that with 0.",
            partial(layer_outputs, bias=0),
        ),
        Mistake(
            "bias-as-threshold",
            "You use `b` as a threshold, which subtracts it. A bias is added.",
            partial(layer_outputs, bias=-1),
        ),
        Mistake(
            "strict-threshold",
            "A sum of exactly 0 should fire: look at your comparison.",
            partial(layer_outputs, rule=">"),
        ),
        Mistake(
            "no-step",
            "Those are the weighted sums. Put them through the step.",
            partial(layer_outputs, rule="none"),
        ),
        Mistake(
            "transposed-weights",
            "You transpose `w`, which goes unnoticed only when it is square. It already has a "
            "row for each input.",
            partial(layer_outputs, flip=True),
        ),
        Mistake(
            "elementwise-product",
            "`*` multiplies element by element and adds nothing up. A weighted sum needs `@`.",
            lambda x, w, b: step(x * w + b),
        ),
        Mistake(
            "product-order",
            "The order of a matrix product matters. With a sample in each row, `x` comes first.",
            lambda x, w, b: step(w @ x + b),
        ),
        Mistake(
            "bias-after-step",
            "You add the bias after the step. It is part of the sum that the step is given.",
            lambda x, w, b: step(x @ w) + b,
        ),
        Mistake(
            "bias-in-weights",
            "You add the bias to the weights. Multiply first, then add the bias to the result.",
            lambda x, w, b: step(x @ (w + b)),
        ),
        Mistake(
            "bias-per-input",
            "You add the bias once for every input. Add it once, after the sum.",
            lambda x, w, b: step(x @ w + len(w) * b),
        ),
        Mistake(
            "bias-as-column",
            "You make `b` a column, which gives each sample a bias. Each neuron has one, and a "
            "flat `b` already lines up with the neurons.",
            lambda x, w, b: step(x @ w + b.reshape(-1, 1)),
        ),
        Mistake(
            "threshold-one",
            "You fire from a sum of 1. The bias stands in for the threshold: compare with 0.",
            lambda x, w, b: step(x @ w + b, 1),
        ),
    ],
    hints=[
        "`x @ w` holds the weighted sum of every sample for every neuron.",
        "Add `b`, which broadcasts along the rows, and compare the result with 0.",
    ],
)


def with_constant(x: Array, w: Array, b: float) -> tuple[Array, Array]:
    return np.hstack([x, np.ones((len(x), 1))]), np.append(w, b)


def neurons_with_data(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs in (2, 2), (1, 3), (3, 2), (4, 1), (3, 3), (5, 4):
        yield quarters(rng, (n, inputs)), quarters(rng, inputs), quarter(rng) + 0.125
    yield np.array([[0, 1], [1, 1], [1, 0]]), np.array([2, 3]), -2.5


def faulty_constant(
    x: Array,
    w: Array,
    b: float,
    fill: float | None = 1,
    sign: int = 1,
    x_first: bool = False,
    w_first: bool = False,
) -> tuple[Array, Array]:
    new_x = np.insert(x * 1.0, 0 if x_first else len(w), b if fill is None else fill, axis=1)
    return new_x, np.insert(w * 1.0, 0 if w_first else len(w), sign * b)


WITH_CONSTANT = Function(
    id="with_constant",
    reference=with_constant,
    given=partial(faulty_constant, fill=0, w_first=True),
    returns=("new_x", "new_w"),
    inputs=neurons_with_data,
    mistakes=[
        Mistake(
            "column-of-zeros",
            "The bias is in the right place, but it is multiplied by 0 and so has no effect.",
            partial(faulty_constant, fill=0),
        ),
        Mistake(
            "bias-misplaced",
            "The constant is the last input, but the bias is the first weight. They must meet.",
            partial(faulty_constant, w_first=True),
        ),
        Mistake(
            "constant-misplaced",
            "The bias is the last weight, but the constant is the first input. They must meet.",
            partial(faulty_constant, x_first=True),
        ),
        Mistake(
            "roles-swapped",
            "Those sums would be right, but the input should be the 1 and its weight the bias.",
            lambda x, w, b: (faulty_constant(x, w, b, fill=None)[0], np.append(w, 1)),
        ),
        Mistake(
            "constant-first",
            "Those sums would be right, but the exercise asks for the constant to come last.",
            partial(faulty_constant, x_first=True, w_first=True),
        ),
        Mistake(
            "column-of-biases",
            "You fill the new column with the bias. The input is always 1; the bias is its weight.",
            partial(faulty_constant, fill=None),
        ),
        Mistake(
            "bias-negated",
            "You negate the bias. That is needed only when you start from a threshold.",
            partial(faulty_constant, sign=-1),
        ),
        Mistake(
            "added-not-appended",
            "`+` adds the bias to every weight. On an array it doesn't append, as it does on a "
            "list.",
            lambda x, w, b: (with_constant(x, w, b)[0], w + b),
        ),
    ],
    hints=[
        "Write out `new_x @ new_w` for one row. Which number does the bias get multiplied by?",
        "There are two faults: what the new column holds, and where the bias goes.",
    ],
)


def bipolar_samples(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1, -1]]), np.array([-1])
    yield np.array([[1, -1], [1, 1]]), np.array([1, 1])
    for n, inputs in (3, 2), (2, 3), (3, 3), (4, 2), (5, 1), (5, 3), (7, 7), (9, 4), (31, 6):
        yield rng.choice([-1, 1], (n, inputs)), rng.choice([-1, 1], n)


def faulty_hebb(x: Array, t: Array, w: str = "t @ x", b: str = "sum") -> tuple[Array, float]:
    weights = {
        "t @ x": t @ x,
        "sum": x.sum(axis=0),
        "rows": t * x.sum(axis=1),
        "total": np.sum(t @ x),
    }
    biases = {"sum": t.sum(), "zero": 0, "count": len(t), "last": t[-1], "negated": -t.sum()}
    return weights[w], biases[b]


def hebb_for_pairs(x: Array, t: Array) -> tuple[Array, float]:
    return hebb_weights(np.array([(x1, x2) for x1, x2 in x]), t)


HEBB_WEIGHTS = Function(
    id="hebb_weights",
    reference=hebb_weights,
    returns=("w", "b"),
    inputs=bipolar_samples,
    mistakes=[
        *variations(
            faulty_hebb,
            (
                "target-ignored",
                "You add up the inputs as they are. Multiply each row by its target first.",
                {"w": "sum"},
            ),
            (
                "wrong-axis",
                "You add up along each row. Add down the columns: one total for each input.",
                {"w": "rows"},
            ),
            (
                "no-axis",
                "You add everything into one number. Keep one total for each input.",
                {"w": "total"},
            ),
            (
                "bias-not-learned",
                "Your bias stays at 0. It learns too, as a weight whose input is always 1.",
                {"b": "zero"},
            ),
            (
                "bias-counts-samples",
                "Your bias grows by 1 for each sample. It should grow by 1 × the target.",
                {"b": "count"},
            ),
            (
                "bias-overwritten",
                "Your bias is just the last target. Add each target to it.",
                {"b": "last"},
            ),
            ("bias-sign", "You subtract each target from the bias. Add it.", {"b": "negated"}),
        ),
        Mistake(
            "mean-for-sum",
            "You average over the samples. Hebb's rule adds them up.",
            lambda x, t: (t @ x / len(x), t.mean()),
        ),
        Mistake(
            "last-sample-only",
            "Only the last sample counts in your result. Add to the weights: don't replace them.",
            lambda x, t: (t[-1] * x[-1], t[-1]),
        ),
        Mistake(
            "weights-overwritten",
            "Only the last sample counts in your weights. Add to them: don't replace them.",
            lambda x, t: (t[-1] * x[-1], t.sum()),
        ),
        Mistake(
            "first-sample-only",
            "Only the first sample counts in your result. Is your `return` inside the loop?",
            lambda x, t: (t[0] * x[0], t[0]),
        ),
        *spellings(
            "targets-along-columns",
            "You pair the targets with the columns of `x`. Each target belongs to a row: use a "
            "loop, or make `t` a column with `.reshape(-1, 1)`.",
            lambda x, t: ((x * t).sum(axis=0), t.sum()),
            lambda x, t: (x @ t, t.sum()),
        ),
        Mistake(
            "not-summed",
            "You have each sample's change to the weights. Add them up over the samples.",
            lambda x, t: (x * t[:, None], t.sum()),
        ),
        Mistake(
            "positive-only",
            "You learn only from samples whose target is +1. The others push the opposite way.",
            lambda x, t: ((t > 0) @ x, np.sum(t > 0)),
        ),
        Mistake(
            "not-from-zero",
            "Your weights start at 1. Start them at 0.",
            lambda x, t: (t @ x + 1, t.sum()),
        ),
        Mistake(
            "two-inputs-only",
            "You split each row into two inputs, as the lesson did, but there may be any number. "
            "Keep the row whole, and the weights in one array.",
            hebb_for_pairs,
        ),
    ],
    hints=[
        "Start with `w = np.zeros(x.shape[1])` and `b = 0`, and go through `zip(x, t)`.",
        "Each sample adds its row times its target to `w`, and its target to `b`.",
    ],
)

SUPERVISED_TASKS = Choice(
    id="supervised_tasks",
    reference="ad",
    mistakes=[
        Mistake(
            "grouping",
            "In (b) nobody says which group a customer belongs to. With no targets, the learning "
            "is unsupervised.",
            "b",
        ),
        Mistake(
            "set-by-hand",
            "In (c) a person chooses the weights, so nothing is learned at all.",
            "c",
        ),
    ],
    hints=["Ask of each: is there a right answer for every example, given to a learning rule?"],
)

PIXELS = 25


def detector(pattern: Array, bias: float = -15) -> tuple[Array, float]:
    return pattern, bias


def patterns(rng: np.random.Generator) -> Iterator[Trial]:
    for ink in 0.3, 0.4, 0.5, 0.6, 0.7:
        pattern = np.where(rng.permutation(PIXELS) < ink * PIXELS, 1.0, -1.0)
        flipped = rng.random((500, PIXELS)).argsort(axis=1) < np.arange(500)[:, None] % 5
        copies = np.where(flipped, -pattern, pattern)
        others = rng.choice([-1.0, 1.0], (1000, PIXELS))
        yield Trial((pattern,), shapes=((PIXELS,), ()), truth=(copies, others))


def firing(runs: Sequence[Run], pictures: int) -> float:
    """How often the neurons fire: for the copies (0) or for the other pictures (1)."""
    return float(np.mean([step(r.truth[pictures] @ r.values[0] + r.values[1]) for r in runs]))


def selective(runs: Sequence[Run]) -> tuple[bool, str]:
    hits, false_alarms = firing(runs, 0), firing(runs, 1)
    return hits >= 0.99 and false_alarms <= 0.015, (
        f"Your neuron fires for {hits:.1%} of the damaged copies (99% is needed) and for "
        f"{false_alarms:.1%} of the random pictures (1.5% is allowed)."
    )


def likeness(runs: Sequence[Run]) -> float:
    """1 if the weights are a positive multiple of the pattern, -1 if a negative one."""
    cosines = [r.args[0] @ r.values[0] / (5 * np.linalg.norm(r.values[0])) for r in runs]
    return round(float(np.mean(cosines)), 6)


DETECTOR = Goal(
    id="detector",
    reference=detector,
    returns=("w", "b"),
    trials=patterns,
    measure=selective,
    points=2,
    mistakes=[
        Mistake(
            "weights-negated",
            "Your weights are the opposite of the pattern, so a match gives the lowest sum.",
            lambda pattern: (-pattern, -15),
            lambda runs: likeness(runs) == -1,
        ),
        Mistake(
            "ignores-pattern",
            "Your weights are the same for every pattern. Build them from the parameter.",
            lambda pattern: (np.ones(PIXELS), -15),
            lambda runs: all(np.array_equal(r.values[0], runs[0].values[0]) for r in runs),
        ),
        Mistake(
            "ink-only",
            "You give the blank pixels no weight. A pixel that is rightly blank is evidence too.",
            lambda pattern: (pattern > 0, -6),
            lambda runs: all(np.array_equal(r.values[0] != 0, r.args[0] > 0) for r in runs),
        ),
        Mistake(
            "threshold-for-bias",
            "The weights are good, but a positive bias makes firing easier. A threshold is a "
            "negative bias.",
            partial(detector, bias=15),
            lambda runs: (
                likeness(runs) == 1 and all(r.values[1] > 8 * r.values[0].max() for r in runs)
            ),
        ),
        Mistake(
            "too-eager",
            "The weights are good, but a weak likeness is enough to fire. Lower the bias.",
            partial(detector, bias=0),
            lambda runs: likeness(runs) == 1 and firing(runs, 0) >= 0.99,
        ),
        Mistake(
            "too-strict",
            "The weights are good, but the bias asks for too close a match. How much does one "
            "flipped pixel take off the sum?",
            partial(detector, bias=-21),
            lambda runs: likeness(runs) == 1 and firing(runs, 1) <= 0.015,
        ),
    ],
    hints=[
        "Which weights would Hebb's rule give, from the one sample `pattern` with a target of +1?",
        "With those weights, a perfect copy sums to 25. A flipped pixel turns a +1 into a -1.",
        "Work out the sum with four pixels flipped. The bias must bring that to 0, or just above.",
    ],
)

EXERCISES = (
    STEP,
    NAND_GATE,
    GRAPH_TO_MATRIX,
    LAYER_OUTPUTS,
    WITH_CONSTANT,
    HEBB_WEIGHTS,
    SUPERVISED_TASKS,
    DETECTOR,
)
