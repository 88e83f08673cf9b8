"""Exercises for lesson 05."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarters
from annlab.checks.lessons.artificial_neuron import GATE_INPUTS
from annlab.checks.observe import Args
from annlab.checks.verdict import show
from annlab.neurons import Neuron, step
from annlab.nn import relu

# Samples, inputs and outputs: one sample, one input, one output, and square in every way.
LAYER_SIZES = (
    (1, 2, 2),
    (2, 2, 2),
    (1, 2, 3),
    (2, 3, 2),
    (3, 2, 3),
    (4, 1, 3),
    (3, 4, 1),
    (3, 3, 3),
    (4, 2, 2),
    (6, 5, 4),
)


def dense_layers(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs, outputs in LAYER_SIZES:
        yield quarters(rng, (n, inputs)), quarters(rng, (inputs, outputs)), quarters(rng, outputs)
    yield rng.normal(0, 100, (5, 6)), rng.normal(size=(6, 3)), rng.normal(size=3)


def dense_forward(
    x: Array, w: Array, b: Array, bias: int = 1, flip: bool = False, then: Any = np.asarray
) -> Any:
    return then(x @ (w.T if flip else w) + bias * b)


DENSE_FORWARD = Function(
    id="dense_forward",
    reference=dense_forward,
    off_limits=[nn.Dense.forward, Neuron.weighted_sum],
    inputs=dense_layers,
    mistakes=[
        *variations(
            dense_forward,
            ("no-bias", "The bias is missing.", {"bias": 0}),
            ("bias-subtracted", "You subtract the bias. Add it.", {"bias": -1}),
            (
                "transposed-weights",
                "You transpose `w`, which goes unnoticed only when it is square. It already has a "
                "row for each input.",
                {"flip": True},
            ),
            *(
                (
                    "activation-applied",
                    "You apply an activation. This layer returns the sums as they are.",
                    {"then": f},
                )
                for f in (relu, nn.sigmoid, np.tanh, step)
            ),
        ),
        Mistake(
            "elementwise-product",
            "`*` multiplies element by element and adds nothing up. A weighted sum needs `@`.",
            lambda x, w, b: x * w + b,
        ),
        *spellings(
            "product-order",
            "The order of a matrix product matters. With a sample in each row, `x` comes first.",
            lambda x, w, b: w @ x + b,
            lambda x, w, b: w.T @ x + b,
            lambda x, w, b: w.T @ x.T + b,
        ),
        Mistake(
            "transposed-input",
            "You transpose `x`. It already has a sample in each row.",
            lambda x, w, b: x.T @ w + b,
        ),
        Mistake(
            "bias-in-weights",
            "You add the bias to the weights. Multiply first, then add it.",
            lambda x, w, b: x @ (w + b),
        ),
        Mistake(
            "bias-in-inputs",
            "You add the bias to the inputs. Multiply first, then add it.",
            lambda x, w, b: (x + b) @ w,
        ),
        Mistake(
            "bias-per-sample",
            "You add the biases down the rows. There is one for each output, so it goes along "
            "them.",
            lambda x, w, b: x @ w + b[:, None],
        ),
        Mistake(
            "bias-per-input",
            "You add the bias once for every input. Add it once.",
            lambda x, w, b: x @ w + len(w) * b,
        ),
        Mistake(
            "biases-summed",
            "You add all the biases to every output. Each has its own.",
            lambda x, w, b: x @ w + b.sum(),
        ),
        *spellings(
            "summed-again",
            "`@` has done the adding up already. Your further sum merges different outputs.",
            lambda x, w, b: np.sum(x @ w) + b,
            lambda x, w, b: np.sum(x @ w + b),
            lambda x, w, b: np.sum(x @ w + b, axis=0),
            lambda x, w, b: np.sum(x @ w + b, axis=1),
        ),
        Mistake("bias-multiplied", "You multiply by the bias. Add it.", lambda x, w, b: x @ w * b),
    ],
    hints=[
        "Which product turns `(samples, inputs)` and `(inputs, outputs)` into `(samples, outputs)`?"
    ],
)


def count_parameters(sizes: list[int], weights: str = "all", biases: str = "all") -> int:
    pairs = [a * b for a, b in itertools.pairwise(sizes)]
    n_weights = {
        "all": sum(pairs),
        "none": 0,
        "added": sum(sizes[1:] + sizes[:-1]),
        "product": math.prod(sizes),
    }
    n_biases = {
        "all": sum(sizes[1:]),
        "none": 0,
        "inputs": sum(sizes[:-1]),
        "every": sum(sizes),
        "one": len(pairs),
        "hidden": sum(sizes[1:-1]),
    }
    return n_weights[weights] + n_biases[biases]


def networks(rng: np.random.Generator) -> Iterator[Args]:
    for depth in 2, 2, 3, 3, 3, 4, 5, 8:
        yield (rng.choice(np.arange(2, 13), depth, replace=False).tolist(),)
    yield ([4, 4, 4, 4, 1],)


COUNT_PARAMETERS = Function(
    id="count_parameters",
    reference=count_parameters,
    off_limits=[nn.Dense],
    inputs=networks,
    mistakes=[
        *variations(
            count_parameters,
            (
                "no-biases",
                "You count the weights only. Every neuron also has a bias.",
                {"biases": "none"},
            ),
            (
                "bias-per-input",
                "You count a bias for each input of a layer. There is one for each neuron.",
                {"biases": "inputs"},
            ),
            (
                "inputs-have-biases",
                "You give the inputs biases too, but they are only data.",
                {"biases": "every"},
            ),
            (
                "bias-per-layer",
                "You count one bias for a layer. There is one for each neuron.",
                {"biases": "one"},
            ),
            ("no-output-biases", "The output neurons have biases too.", {"biases": "hidden"}),
            (
                "no-weights",
                "You count neurons. There is also a weight for every connection.",
                {"weights": "none"},
            ),
            (
                "sizes-added",
                "You add neighbouring sizes. Every input meets every neuron, so multiply.",
                {"weights": "added"},
            ),
            (
                "all-multiplied",
                "You multiply all the sizes together. Only neighbouring layers are connected.",
                {"weights": "product"},
            ),
        ),
        Mistake(
            "first-layer-only",
            "You count only the first layer. Is your `return` inside the loop?",
            lambda s: count_parameters(s[:2]),
        ),
        Mistake(
            "last-layer-only",
            "You count only the last layer. Add to the total: don't replace it.",
            lambda s: count_parameters(s[-2:]),
        ),
        Mistake(
            "two-layers-only",
            "You count two layers, as in the example, but `sizes` may be of any length.",
            lambda s: count_parameters([s[0], s[1], s[2]]),
        ),
        Mistake(
            "last-layer-missing",
            "Your loop stops one layer early.",
            lambda s: count_parameters(s[:-1]),
        ),
        Mistake(
            "first-layer-missing",
            "Your loop starts one layer late.",
            lambda s: count_parameters(s[1:]),
        ),
        Mistake(
            "wrapped-around",
            "You connect the last layer to the first, because position -1 means the last.",
            lambda s: count_parameters([s[-1], *s]),
        ),
    ],
    hints=[
        "Go through the neighbouring pairs: `sizes[i]` and `sizes[i + 1]`.",
        "Each pair has their product in weights, and the second number in biases.",
    ],
)


def xor_outputs(rows: Array, activation: Any = relu) -> Array:
    outputs: Array = (
        activation(GATE_INPUTS @ rows[:2, :2].T + rows[:2, 2]) @ rows[2, :2] + rows[2, 2]
    )
    return outputs


def is_xor(outputs: Array) -> bool:
    return np.allclose(outputs, [0, 1, 1, 0], atol=0.01)


def is_rescaled_xor(outputs: Array) -> bool:
    return is_xor((outputs - outputs[0]) / (outputs[1] - outputs[0]))


def xor_flaw(rows: Array) -> str | None:
    outputs = xor_outputs(rows)
    return None if is_xor(outputs) else f"For 00, 01, 10 and 11 your network gives {show(outputs)}."


XOR_NETWORK = ByHand(
    id="xor_network",
    reference=[[1, 1, 0], [1, 1, -1], [1, -2, 0]],
    flaw=xor_flaw,
    mistakes=[
        Mistake(
            "upside-down",
            "That is the opposite of XOR. Your output neuron should give 1 minus this.",
            [[1, -1, 0], [-1, 1, 0], [-1, -1, 1]],
            lambda rows: is_xor(1 - xor_outputs(rows)),
        ),
        Mistake(
            "needs-rescaling",
            "The pattern is right. Adjust the output neuron's weights and bias, to give exactly 0 "
            "and 1.",
            [[1, 1, 0], [1, 1, -1], [2, -4, 1]],
            lambda rows: is_rescaled_xor(out := xor_outputs(rows)) and out[1] > out[0],
        ),
        Mistake(
            "step-weights",
            "Those weights would work with step functions. A ReLU passes on the size of its sum.",
            [[1, 1, -0.5], [-1, -1, 1.5], [1, 1, -1.5]],
            lambda rows: is_xor(step(xor_outputs(rows, step))) or is_xor(xor_outputs(rows, step)),
        ),
        Mistake(
            "threshold-for-bias",
            "Your hidden biases have the wrong sign.",
            [[1, 1, 0], [1, 1, 1], [1, -2, 0]],
            lambda rows: is_xor(xor_outputs(rows * [[1, 1, -1], [1, 1, -1], [1, 1, 1]])),
        ),
        Mistake(
            "never-bends",
            "No hidden unit is on for some cases and below 0 for others, so the network is linear.",
            [[1, 0, 0], [0, 1, 0], [1, 1, 0]],
            lambda rows: abs(xor_outputs(rows) @ [1, -1, -1, 1]) < 1e-9,
        ),
        Mistake(
            "wrong-veto",
            "Three cases are right. In the fourth, the unit that pulls the output down must do so "
            "by just the right amount.",
            [[1, 1, 0], [1, 1, -1], [1, -1, 0]],
            lambda rows: np.allclose(xor_outputs(rows)[:3], [0, 1, 1]),
        ),
        Mistake(
            "upside-down",
            "The cases are paired rightly, but the wrong pair is higher. Change the signs of the "
            "output neuron's weights, and then adjust their size and its bias.",
            [[1, 1, 0], [1, 1, -1], [-2, 4, 0]],
            lambda rows: is_rescaled_xor(xor_outputs(rows)),
        ),
    ],
    hints=[
        "Let unit 1 count the inputs that are on. That gives 0, 1, 1, 2, which is nearly right.",
        "Let unit 2 be 0 unless both inputs are on. How much must it take away then?",
    ],
)


def two_layers(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs, outputs in LAYER_SIZES:
        hidden = inputs + n % 2
        shapes = (n, inputs), (inputs, hidden), (hidden,), (hidden, outputs), (outputs,)
        yield tuple(quarters(rng, shape, limit=2) for shape in shapes)


def mlp_forward(
    x: Array, w1: Array, b1: Array, w2: Array, b2: Array, hidden: str = "right", last: str = "right"
) -> Array:
    z = x @ w1
    h = {
        "right": relu(z + b1),
        "late": relu(z) + b1,
        "linear": z + b1,
        "unbiased": relu(z),
        "twice": relu(z + b1) + b1,
    }[hidden]
    z = h @ w2
    outputs: Array = {"right": z + b2, "relu": relu(z + b2), "late": relu(z) + b2, "unbiased": z}[
        last
    ]
    return outputs


MLP_FORWARD = Function(
    id="mlp_forward",
    reference=mlp_forward,
    off_limits=[nn.Dense.forward],
    given=partial(mlp_forward, hidden="late", last="relu"),
    inputs=two_layers,
    mistakes=variations(
        mlp_forward,
        (
            "bias-after-relu",
            "The hidden bias is added after the ReLU. It is part of the sum.",
            {"hidden": "late"},
        ),
        (
            "no-activation",
            "The hidden layer has no ReLU now, so the network is linear.",
            {"hidden": "linear"},
        ),
        ("bias-twice", "The hidden bias is now added twice.", {"hidden": "twice"}),
        ("no-hidden-bias", "The hidden bias has gone missing.", {"hidden": "unbiased"}),
        (
            "relu-on-output",
            "The output still goes through a ReLU, so it can't be negative.",
            {"last": "relu"},
        ),
        ("relu-in-output", "There is still a ReLU in the output layer.", {"last": "late"}),
        ("no-output-bias", "The output's bias has gone missing.", {"last": "unbiased"}),
    ),
    hints=[
        "Compare each line with the lesson's two equations.",
        "There is one fault in each line.",
    ],
)

X, W1, B1 = np.array([2, -1]), np.array([[1, -2], [-4, 1]]), np.array([1, 3])
W2, B2 = np.array([-2, 4]), np.array(3)

FORWARD_BY_HAND = ByHand(
    id="forward_by_hand",
    reference=mlp_forward(X, W1, B1, W2, B2),
    mistakes=[
        Mistake(
            "no-relu",
            "One hidden unit has a negative sum. What does the ReLU make of that?",
            mlp_forward(X, W1, B1, W2, B2, hidden="linear"),
        ),
        Mistake("relu-on-output", "The output has no activation, so it may be negative.", 0),
        Mistake(
            "relu-as-size",
            "A ReLU turns a negative sum into 0. It doesn't just drop the minus sign.",
            np.abs(X @ W1 + B1) @ W2 + B2,
        ),
        Mistake(
            "both-units-off",
            "That is the output's bias alone, but one hidden unit is on. Check the signs in its "
            "sum: a negative times a negative is positive.",
            B2,
        ),
        Mistake("no-output-bias", "You have left out the output's bias.", relu(X @ W1 + B1) @ W2),
        Mistake("no-hidden-bias", "You have left out the hidden biases.", relu(X @ W1) @ W2 + B2),
        Mistake("no-biases", "You have left out the biases.", relu(X @ W1) @ W2),
        Mistake(
            "bias-after-relu",
            "Add each hidden bias before the ReLU, not after it.",
            mlp_forward(X, W1, B1, W2, B2, hidden="late"),
        ),
        Mistake(
            "rows-for-columns",
            "A neuron's weights are a column of the matrix, not a row.",
            mlp_forward(X, W1.T, B1, W2, B2),
        ),
    ],
    hints=[
        "Unit 1 uses the first column of W1, and the first number of b1.",
        "Apply the ReLU to both sums before you go on.",
    ],
)

MLP_FACTS = Choice(
    id="mlp_facts",
    reference="ac",
    mistakes=[
        Mistake(
            "memory", "An MLP is feedforward: nothing is carried from one sample to the next.", "b"
        ),
        Mistake("batch-parameters", "Every sample of a batch goes through the same weights.", "d"),
        Mistake(
            "linear-xor",
            "Without activations the layers collapse into one, which can't do XOR.",
            "e",
        ),
    ],
    hints=["Count the gaps in 4-8-8-3: each is one set of weights."],
)


def diamond(
    c1: float, c2: float, size: float, shift: int = 1, out: int = 1, both: int = -1
) -> tuple[Array, ...]:
    w1 = np.array([[1, both, 0, 0], [0, 0, 1, both]])
    return w1, -shift * np.array([c1, c2]) @ w1, -out * np.ones((4, 1)), np.array([out * size])


def diagonal_creases(c1: float, c2: float, size: float) -> tuple[Array, ...]:
    w1 = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    return w1, -np.array([c1, c2]) @ w1, *diamond(c1, c2, size)[2:]


def diamonds(rng: np.random.Generator) -> Iterator[Trial]:
    for size in 1.5, 0.5, 2.0, 3.0:
        centre = distinct(rng, (2,)) + 0.5
        points = centre + size * rng.uniform(-1.1, 1.1, (1000, 2))
        yield Trial((*centre.tolist(), size), ((2, 4), (4,), (4, 1), (1,)), points)


def agreement(
    runs: Sequence[Run], region: Callable[[Array, Array, float], Array], near: int = 1
) -> float:
    """How often the network's verdict is that of `region`, on points around `near` × the centre."""
    scores = []
    for (*centre, size), (w1, b1, w2, b2), points in runs:
        offsets = points - centre
        fires = mlp_forward(near * np.array(centre) + offsets, w1, b1, w2, b2)[:, 0] >= 0
        scores.append(np.mean(fires == region(offsets[:, 0], offsets[:, 1], size)))
    return float(min(scores))


def inside(u: Array, v: Array, size: float) -> Array:
    return np.abs(u) + np.abs(v) <= size


def outside(u: Array, v: Array, size: float) -> Array:
    return ~inside(u, v, size)


def in_square(u: Array, v: Array, size: float) -> Array:
    return inside(u + v, u - v, size)


def fenced(runs: Sequence[Run]) -> tuple[bool, str]:
    score = agreement(runs, inside)
    return (
        score >= 0.98,
        f"On the worst of {len(runs)} diamonds, you get {score:.1%} of the points right; 98% is "
        "needed.",
    )


def with_output_bias(runs: Sequence[Run], factor: float) -> list[Run]:
    return [run._replace(values=(*run.values[:3], factor * np.array(run.args[2:]))) for run in runs]


DIAMOND = Goal(
    id="diamond",
    reference=diamond,
    returns=("w1", "b1", "w2", "b2"),
    trials=diamonds,
    measure=fenced,
    points=2,
    mistakes=[
        Mistake(
            "inside-out",
            "Your network fires outside the diamond. Distance from the centre should lower the "
            "output.",
            partial(diamond, out=-1),
            lambda runs: agreement(runs, outside) > 0.98,
        ),
        Mistake(
            "at-the-origin",
            "Your diamond is always around (0, 0). The hidden biases move it.",
            partial(diamond, shift=0),
            lambda runs: agreement(runs, inside, near=0) > 0.98,
        ),
        Mistake(
            "centre-negated",
            "Your diamond is around minus the centre. Check the signs of the hidden biases.",
            partial(diamond, shift=-1),
            lambda runs: agreement(runs, inside, near=-1) > 0.98,
        ),
        Mistake(
            "output-bias",
            "You measure the distance well, but the output's bias is wrong. On the fence itself, "
            "the output should be exactly 0.",
            lambda c1, c2, size: diamond(c1, c2, -size),
            lambda runs: agreement(with_output_bias(runs, 1), inside) > 0.98,
        ),
        Mistake(
            "distance-added",
            "Your output grows with the distance from the centre. It should shrink.",
            lambda c1, c2, size: diamond(c1, c2, -size, out=-1),
            lambda runs: all((run.values[2] >= 0).all() and run.values[2].any() for run in runs),
        ),
        Mistake(
            "square",
            "Your fence is an upright square. The diamond's corners lie where the creases do, so "
            "let each unit look at one input only.",
            diagonal_creases,
            lambda runs: agreement(runs, in_square) > 0.98,
        ),
        Mistake(
            "one-sided",
            "A ReLU measures distance on one side only. Each input needs a second unit, which "
            "faces "
            "the other way.",
            partial(diamond, both=0),
            lambda runs: all((run.values[0] >= 0).all() for run in runs),
        ),
        Mistake(
            "creases-misplaced",
            "Your units face the right ways, but not all of them bend at the centre. At the "
            "centre, "
            "each one's sum should be 0.",
            lambda c1, c2, size: (
                diamond(c1, c2, size)[0],
                -np.repeat([c1, c2], 2),
                *diamond(c1, c2, size)[2:],
            ),
            lambda runs: (
                agreement(
                    [
                        r._replace(values=(r.values[0], -(r.args[:2] @ r.values[0]), *r.values[2:]))
                        for r in runs
                    ],
                    inside,
                )
                > 0.98
            ),
        ),
    ],
    hints=[
        "`relu(u) + relu(-u)` is the distance of u from 0, whichever its sign.",
        "So use two hidden units for `x1 - c1`, one facing each way, and two for `x2 - c2`.",
        "The output should be `size` minus all four of them.",
    ],
)

EXERCISES = (
    DENSE_FORWARD,
    FORWARD_BY_HAND,
    COUNT_PARAMETERS,
    XOR_NETWORK,
    MLP_FORWARD,
    MLP_FACTS,
    DIAMOND,
)
