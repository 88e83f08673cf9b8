"""Exercises for lesson 09."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarters
from annlab.checks.lessons.multilayer import LAYER_SIZES
from annlab.checks.lessons.warm_up import curves, slopes
from annlab.checks.observe import Args
from annlab.checks.values import Unusable
from annlab.checks.verdict import Finding
from annlab.nn.layer import walk

BUMP_WEIGHTS = ByHand(
    id="bump_weights",
    reference=(6, -8, 2),
    mistakes=[
        *spellings(
            "slopes-for-changes",
            "The earlier ReLUs keep rising, so each weight is a change of slope, not the slope "
            "itself.",
            (6, -2, 0),
            (6, -2, 2),
        ),
        *spellings(
            "symmetric",
            "This bump takes three times as long to fall as to rise.",
            (6, -12, 6),
            (1, -2, 1),
        ),
        *spellings(
            "never-levels",
            "After x = 5 your curve doesn't stay flat. The weights must add up to 0.",
            (6, -8, 0),
            (6, -8, 8),
            (6, -8, -2),
        ),
        *spellings(
            "never-falls",
            "At x = 2 your curve only levels off. It has to turn downwards.",
            (6, -6, 0),
            (6, -6, 2),
        ),
        Mistake("height-one", "The shape is right, but the peak is at 1.", (1, -4 / 3, 1 / 3)),
    ],
    hints=[
        "Write down the slope of each of the four straight pieces.",
        "Each weight is the new slope minus the old one.",
    ],
)


def dots(rng: np.random.Generator) -> Iterator[Args]:
    for xs, ys in curves(rng):
        if len(xs) > 2:
            yield xs, ys - ys[0]


def relu_weights(xs: Array, ys: Array) -> Array:
    return np.diff(slopes(xs, ys), prepend=0)


def minus_last_weight(xs: Array, ys: Array) -> list[float]:
    weights = [0.0]
    for slope in slopes(xs, ys):
        weights.append(slope - weights[-1])
    return weights[1:]


RELU_WEIGHTS = Function(
    id="relu_weights",
    reference=relu_weights,
    inputs=dots,
    mistakes=[
        Mistake(
            "slopes-for-changes",
            "Those are the slopes. The earlier ReLUs keep rising, so each weight is a change of "
            "slope.",
            slopes,
        ),
        Mistake(
            "first-missing",
            "The first weight is missing. Before the first point, the slope is 0.",
            lambda *p: relu_weights(*p)[1:],
        ),
        Mistake(
            "no-division",
            "You use the rises as slopes, but the points aren't always 1 apart.",
            lambda xs, ys: np.diff(np.diff(ys), prepend=0),
        ),
        Mistake(
            "previous-weight",
            "You subtract the previous weight. Subtract the previous slope.",
            minus_last_weight,
        ),
        Mistake(
            "wrapped-around",
            "You subtract the last slope from the first, because position -1 means the last.",
            lambda *p: slopes(*p) - np.roll(slopes(*p), 1),
        ),
        Mistake(
            "one-too-many",
            "You give the last point a weight too. It needs none.",
            lambda *p: np.diff(slopes(*p), prepend=0, append=0),
        ),
        Mistake(
            "run-over-rise",
            "Your slopes are upside down: divide the rise by the run.",
            lambda xs, ys: relu_weights(ys, xs),
        ),
        Mistake(
            "first-is-zero",
            "Your first weight is 0. It has to start the first slope.",
            lambda *p: np.append(0, relu_weights(*p)[1:]),
        ),
        *spellings(
            "heights-for-changes",
            "You use heights. A weight is a change of slope.",
            lambda xs, ys: ys[1:],
            lambda xs, ys: np.diff(ys),
        ),
    ],
    hints=[
        "First find the slope from each point to the next, as in workbook 00.",
        "Each weight is a slope minus the one before it. Before the first, the slope is 0.",
    ],
)

THEOREM_PROMISE = Choice(
    id="theorem_promise",
    reference="b",
    mistakes=[
        Mistake(
            "exists-for-found",
            "The theorem says that the weights exist, not that training finds them.",
            "a",
        ),
        Mistake("extrapolation", "It speaks only of the bounded region. Remember the wave.", "c"),
        Mistake(
            "efficiency",
            "It says nothing of size, and the folds showed that depth can need far less.",
            "d",
        ),
    ],
    hints=["Reread the lesson's paragraph about the small print."],
)

FADED_GRADIENT = ByHand(
    id="faded_gradient",
    reference=5,
    within=0.006,
    mistakes=[
        Mistake(
            "no-weights", "At each neuron, the gradient is multiplied by the weight too.", 0.625
        ),
        Mistake(
            "no-slopes",
            "At each neuron, the gradient is multiplied by the sigmoid's slope too.",
            320,
        ),
        Mistake(
            "value-for-slope", "The sigmoid's output at 0 is a half. You need its slope there.", 40
        ),
        *spellings("too-few-neurons", "The gradient passes through all three neurons.", 10, 20),
        *spellings(
            "one-weight-missing",
            "It passes through three weights, as well as three sigmoids.",
            2.5,
            1.25,
        ),
        Mistake(
            "factor-only",
            "That is the factor for the whole chain. The gradient that goes in is 40.",
            0.125,
        ),
        Mistake("factors-added", "Along a chain, the factors multiply.", 60),
        Mistake("slope-zero", "The sum is 0, but the sigmoid's slope there is not.", 0),
    ],
    hints=[
        "What is the sigmoid's slope at 0?",
        "Each neuron multiplies the gradient by that slope and by its weight.",
    ],
)


def batches(rng: np.random.Generator) -> Iterator[Args]:
    for n, units in (2, 2), (3, 2), (2, 3), (3, 3), (5, 1), (4, 4), (8, 5):
        yield distinct(rng, (n, units)), quarters(rng, units) + 5, quarters(rng, units)
    yield (
        np.array([[1.0, 0.001], [1.0, 0.007], [1.0, 0.004]]),
        np.array([2.0, 3.0]),
        np.array([0.5, 1.0]),
    )


def batch_norm(
    x: Array, gamma: Array, beta: Array, axis: int | None = 0, ddof: int = 0, **slip: str
) -> Array:
    var = x.var(None if "var" in slip else axis, keepdims=True, ddof=ddof)
    spread = {
        "": np.sqrt(var + 1e-5),
        "variance": var + 1e-5,
        "no eps": np.sqrt(var),
        "tenfold": np.sqrt(var + 10e-5),
        "outside": np.sqrt(var) + 1e-5,
        "std": np.sqrt(np.sqrt(var) + 1e-5),
    }[slip.get("spread", "")]
    mean = x.mean(None if "mean" in slip else axis, keepdims=True)
    z = {"": (x - mean) / spread, "none": x / spread, "brackets": x - mean / spread}[
        slip.get("centre", "")
    ]
    ends = {
        "": gamma * z + beta,
        "plain": z,
        "no beta": gamma * z,
        "no gamma": z + beta,
        "swapped": beta * z + gamma,
        "inside": gamma * (z + beta),
        "brackets": gamma * x - mean / spread + beta,
    }
    y: Array = ends[slip.get("end", "")]
    return y


BATCH_NORM = Function(
    id="batch_norm",
    reference=batch_norm,
    off_limits=[nn.BatchNorm],
    inputs=batches,
    mistakes=variations(
        batch_norm,
        (
            "wrong-axis",
            "You standardise each sample. Standardise each unit, down its column.",
            {"axis": 1},
        ),
        (
            "no-axis",
            "You use one mean and variance for the whole table. Each unit needs its own.",
            {"axis": None},
        ),
        ("one-variance", "Your variance is of the whole table. Give it an axis.", {"var": "all"}),
        ("one-mean", "Your mean is of the whole table. Give it an axis.", {"mean": "all"}),
        (
            "epsilon-tenfold",
            "Your tiny number is ten times too large. Python writes 10⁻⁵ as `1e-5`, not `10e-5`.",
            {"spread": "tenfold"},
        ),
        (
            "sample-variance",
            "Your variance divides by n - 1. Here it is NumPy's plain `.var`.",
            {"ddof": 1},
        ),
        (
            "no-root",
            "You divide by the variance. Divide by its square root.",
            {"spread": "variance"},
        ),
        (
            "no-epsilon",
            "A unit that doesn't vary gives 0 / 0. Add 1e-5 to the variance.",
            {"spread": "no eps"},
        ),
        (
            "epsilon-outside",
            "The 1e-5 goes under the square root, with the variance.",
            {"spread": "outside"},
        ),
        (
            "root-twice",
            "You take the root of the standard deviation, which is a root already.",
            {"spread": "std"},
        ),
        ("not-centred", "You don't subtract the mean.", {"centre": "none"}),
        (
            "brackets",
            "Python divides before it subtracts. Put brackets around x minus the mean.",
            {"centre": "brackets"},
        ),
        (
            "no-scale-or-shift",
            "You standardise, but leave out `gamma` and `beta`.",
            {"end": "plain"},
        ),
        ("brackets", "Put brackets around x minus the mean.", {"end": "brackets"}),
        ("no-shift", "You leave out `beta`.", {"end": "no beta"}),
        ("no-scale", "You leave out `gamma`.", {"end": "no gamma"}),
        ("scale-and-shift-swapped", "`gamma` multiplies and `beta` is added.", {"end": "swapped"}),
        ("shift-scaled", "`beta` is added last, after multiplying by `gamma`.", {"end": "inside"}),
    ),
    hints=["You need one mean and one variance for each column: `axis=0`."],
)


def blocks(rng: np.random.Generator) -> Iterator[Args]:
    for n, units, _ in LAYER_SIZES:
        yield tuple(
            quarters(rng, shape, limit=1) for shape in [(n, units), (units, units), (n, units)]
        )


def through(x: Array, w: Array, grad_out: Array) -> Array:
    grad: Array = (grad_out * (1 - np.tanh(x @ w) ** 2)) @ w.T
    return grad


def residual_backward(x: Array, w: Array, grad_out: Array) -> Array:
    return grad_out + through(x, w, grad_out)


RESIDUAL_BACKWARD = Function(
    id="residual_backward",
    reference=residual_backward,
    off_limits=[nn.Residual],
    given=through,
    inputs=blocks,
    mistakes=[
        Mistake(
            "input-added",
            "You add `x`, as the forward pass does. What comes back through the sum is a gradient.",
            lambda x, w, g: x + through(x, w, g),
        ),
        Mistake(
            "one-added",
            "The sum's slope is 1, but that has to be multiplied by `grad_out`.",
            lambda x, w, g: 1 + through(x, w, g),
        ),
        Mistake(
            "shortcut-only",
            "Now you have only the straight route. Add the one through the layer.",
            lambda x, w, g: g,
        ),
        Mistake(
            "transpose-removed",
            "The straight route is there now. But the transpose was right: put it back.",
            lambda x, w, g: g + (g * (1 - np.tanh(x @ w) ** 2)) @ w,
        ),
        Mistake(
            "gradient-applied-late",
            "`grad_out` has to go back through tanh and then `w`, so it can't be taken outside.",
            lambda x, w, g: g * (1 + through(x, w, np.ones_like(g))),
        ),
        Mistake(
            "shortcut-through-weights",
            "The straight route doesn't pass through `w`. Add it last.",
            lambda x, w, g: g @ w.T + through(x, w, g),
        ),
        Mistake(
            "shortcut-through-tanh",
            "The straight route doesn't pass through tanh. Add `grad_out` itself.",
            lambda x, w, g: g * (1 - np.tanh(x @ w) ** 2) + through(x, w, g),
        ),
        *spellings(
            "routes-multiplied",
            "Where a value is used twice, its gradients add. `grad_out` is in each route once.",
            lambda x, w, g: g * through(x, w, g),
            lambda x, w, g: g * (1 + through(x, w, g)),
        ),
        Mistake(
            "routes-subtracted",
            "The gradients of the two routes add.",
            lambda x, w, g: g - through(x, w, g),
        ),
    ],
    hints=["By how many routes does `x` reach the output? How many does the code follow?"],
)


def budget_network(
    x: Array, y: Array, sizes: Sequence[int] = (2, 8, 8, 2), epochs: int = 200, bend: Any = nn.Tanh
) -> nn.Sequential:
    layers = [part for pair in itertools.pairwise(sizes) for part in (nn.Dense(*pair), bend())]
    net = nn.Sequential(*layers[:-1], seed=0)
    nn.train(
        net, x, y, loss=nn.CrossEntropy(), optimizer=nn.Adam(0.02), epochs=epochs, progress=False
    )
    return net


def examine(answer: Any, x: Array, y: Array, x_new: Array) -> Any:
    """The network's predictions, and its parameters, layers of weights and activations."""
    net = answer(x, y)
    if net is None:
        return None
    if not isinstance(net, nn.Sequential):
        text = f"You return a {type(net).__name__}. Return the network itself."
        raise Unusable(Finding("not-a-network", text))
    layers = [layer for layer in walk(net) if not isinstance(layer, nn.Sequential)]
    dense = sum(isinstance(layer, nn.Dense) for layer in layers)
    linear = all(isinstance(layer, nn.Dense | nn.Identity | nn.Flatten) for layer in layers)
    return net.predict(x_new), [net.n_parameters, dense, linear]


def two_spirals(rng: np.random.Generator) -> Iterator[Trial]:
    data = datasets.spirals(1000, test_fraction=0.55, seed=rng)
    yield Trial((data.x_train, data.y_train, data.x_test), (data.y_test.shape, (3,)), data.y_test)


def score(runs: Sequence[Run]) -> float:
    return float(np.mean(runs[0].values[0] == runs[0].truth))


def within_budget(runs: Sequence[Run]) -> tuple[bool, str]:
    parameters = runs[0].values[1][0]
    return score(runs) >= 0.97 and parameters <= 120, (
        f"Your network has {parameters:.0f} parameters (120 are allowed) and gets "
        f"{score(runs):.1%} of the new points right (97% is needed)."
    )


BUDGET_NETWORK = Goal(
    id="budget_network",
    reference=budget_network,
    use=examine,
    returns=("predictions", "sizes"),
    trials=two_spirals,
    measure=within_budget,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "over-budget",
            "Your network is too large. Remember that biases count.",
            partial(budget_network, sizes=(2, 10, 10, 2), epochs=20),
            lambda runs: runs[0].values[1][0] > 120,
        ),
        Mistake(
            "no-activation",
            "Your network has no activation, so its boundary is straight.",
            partial(budget_network, bend=nn.Identity, epochs=5),
            lambda runs: runs[0].values[1][2],
        ),
        Mistake(
            "budget-unused",
            "You use less than half of the budget, and spirals need many corners.",
            partial(budget_network, sizes=(2, 3, 3, 2), epochs=20),
            lambda runs: runs[0].values[1][0] < 60,
        ),
        Mistake(
            "one-hidden-layer",
            "One hidden layer needs very long training to do this within the budget. Try two.",
            partial(budget_network, sizes=(2, 23, 2), epochs=20),
            lambda runs: runs[0].values[1][1] == 2,
        ),
        Mistake(
            "too-narrow",
            "With so many layers, each is very narrow, and training gets stuck. Try two or three "
            "hidden layers.",
            partial(budget_network, sizes=(2, 4, 4, 4, 4, 4, 2), epochs=5),
            lambda runs: runs[0].values[1][1] > 4,
        ),
        Mistake(
            "undertrained",
            "A network of about this shape can do it. Look at the loss. If it is still falling, "
            "train for longer or raise the learning rate. If it is stuck, try tanh or another "
            "seed.",
            partial(budget_network, epochs=3),
            lambda runs: True,
        ),
    ],
    hints=[
        "Try it outside the function first, on `ann.datasets.spirals(600)`, or in the playground.",
        "Two hidden layers of 8 fit the budget. Give Adam a rate of about 0.03, and 400 epochs.",
    ],
)

EXERCISES = (
    BUMP_WEIGHTS,
    RELU_WEIGHTS,
    THEOREM_PROMISE,
    FADED_GRADIENT,
    BATCH_NORM,
    RESIDUAL_BACKWARD,
    BUDGET_NETWORK,
)
