"""Exercises for lesson 04."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarters
from annlab.checks.observe import Args
from annlab.nn import sigmoid


def sums(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([0.0, 2.0, -1.0]),)
    for shape in (4,), (7,), (2, 3), (3, 2), (1, 4), (4, 1), (3, 3):
        yield (quarters(rng, shape),)
    yield (np.array([-3, 0, 1, 5]),)
    yield (np.array([-30.0, -12.0, -6.0, 0.01, 6.0, 12.0, 30.0]),)


def sums_with_extremes(rng: np.random.Generator) -> Iterator[Args]:
    yield from sums(rng)
    yield (np.array([-700.0, 0.0, 1.0, 1000.0]),)


SIGMOID = Function(
    id="sigmoid",
    reference=sigmoid,
    inputs=sums_with_extremes,
    mistakes=[
        Mistake(
            "exponent-sign",
            "Your curve falls where it should rise. The exponent needs a minus sign.",
            lambda x: sigmoid(-x),
        ),
        *spellings(
            "brackets",
            "Python divides before it adds. The whole bottom of the fraction needs brackets.",
            lambda x: 1 + np.exp(-x),
            lambda x: 1 + np.exp(x),
        ),
        *spellings(
            "minus-for-plus",
            "The bottom of the fraction is 1 plus a power of e. The only minus is in the exponent.",
            lambda x: 1 / (1 - np.exp(-x)),
            lambda x: 1 / (1 - np.exp(x)),
        ),
        Mistake(
            "one-inside-exp",
            "The 1 is added to the power of e, not to its exponent.",
            lambda x: 1 / np.exp(1 - x),
        ),
        Mistake(
            "overflow",
            "Your formula is right on paper, but for a large input it divides infinity by "
            "infinity. Use the form that has 1 on top.",
            lambda x: np.exp(x) / (1 + np.exp(x)),
        ),
        *spellings(
            "wrong-base",
            "The base of the power must be e exactly. Use `np.exp`.",
            *(
                partial(lambda x, base: 1 / (1 + base**-x), base=b)
                for b in (2.0, 2.7, 2.71, 2.72, 10.0)
            ),
        ),
        *spellings(
            "tanh",
            "Your curve runs from -1 to 1. The sigmoid runs from 0 to 1.",
            np.tanh,
            nn.bipolar_sigmoid,
        ),
        Mistake(
            "slope-for-value", "That is the sigmoid's slope, not the sigmoid.", nn.sigmoid_grad
        ),
        *spellings(
            "softmax",
            "You add up the powers over the array. Each element gets a sigmoid of its own.",
            lambda x: np.exp(x) / np.exp(x).sum(),
            lambda x: 1 / (1 + np.exp(-x).sum()),
        ),
    ],
    hints=[
        "`np.exp` works on a whole array, so the lesson's formula needs no loop.",
        "Mind the minus sign in the exponent, and the brackets around the bottom of the fraction.",
    ],
)

SIGMOID_GRAD = Function(
    id="sigmoid_grad",
    reference=nn.sigmoid_grad,
    off_limits=[nn.Sigmoid.backward],
    inputs=sums,
    mistakes=[
        Mistake(
            "input-for-output",
            "That formula needs the sigmoid's output, and `x` is its input. Apply the sigmoid "
            "first.",
            lambda x: x * (1 - x),
        ),
        *spellings(
            "half-applied",
            "Both factors need the sigmoid's output, and one of yours uses `x` itself.",
            lambda x: sigmoid(x) * (1 - x),
            lambda x: x * (1 - sigmoid(x)),
        ),
        Mistake("value-for-slope", "That is the sigmoid itself, not its slope.", sigmoid),
        Mistake(
            "sigmoid-twice",
            "You apply the sigmoid twice. Once is enough.",
            lambda x: nn.sigmoid_grad(sigmoid(x)),
        ),
        *spellings(
            "brackets",
            "Check your brackets: it is the output, times the whole of 1 minus the output.",
            lambda x: sigmoid(x) * sigmoid(1 - x),
            lambda x: sigmoid(x * (1 - x)),
        ),
        Mistake(
            "plus-for-minus",
            "The second factor is 1 minus the output.",
            lambda x: sigmoid(x) * (1 + sigmoid(x)),
        ),
        *spellings(
            "tanh-slope",
            "1 minus a square is the slope of tanh. The sigmoid's is a product.",
            lambda x: 1 - sigmoid(x) ** 2,
            lambda x: 1 - np.tanh(x) ** 2,
        ),
        Mistake(
            "one-factor",
            "That is 1 minus the output. It still has to be multiplied by the output.",
            lambda x: 1 - sigmoid(x),
        ),
        Mistake(
            "always-zero",
            "Your slope is 0 everywhere, or nearly. In the formula, 1 minus the output needs "
            "brackets. If you are nudging, divide the rise by the nudge.",
            lambda x: 0 * x,
        ),
    ],
    hints=[
        "First work out the sigmoid's output for `x`.",
        "The slope is that output times 1 minus that output.",
    ],
)


def sums_and_slopes(rng: np.random.Generator) -> Iterator[Args]:
    for i, (x,) in enumerate(sums_with_extremes(rng)):
        yield x, [0.2, 0.5, 0.01, 0.1, 0.9][i % 5]
    yield np.array([-1, -7, 0, 2]), 0.3


LEAKY_RELU = Function(
    id="leaky_relu",
    reference=nn.leaky_relu,
    inputs=sums_and_slopes,
    mistakes=[
        Mistake(
            "no-leak",
            "That is a plain ReLU. Negative values should be scaled, not zeroed.",
            lambda x, a: nn.relu(x),
        ),
        *spellings(
            "slope-for-value",
            "You put in `slope` itself. The value on the left is `slope` times `x`.",
            lambda x, a: np.where(x > 0, x, a),
            lambda x, a: np.where(x >= 0, x, a),
            np.maximum,
        ),
        Mistake(
            "sides-swapped",
            "You scale the positive values. It is the negative ones that leak.",
            lambda x, a: np.minimum(x, a * x),
        ),
        *spellings(
            "leak-sign",
            "Your negative inputs come out positive. They should stay negative.",
            lambda x, a: np.where(x > 0, x, -a * x),
        ),
        Mistake("all-scaled", "You scale every value. Positive ones pass unchanged.", np.multiply),
        Mistake(
            "scaled-relu",
            "You scale the positive values and zero the rest. Scale the negative ones.",
            lambda x, a: a * nn.relu(x),
        ),
        Mistake(
            "divided", "You divide by `slope`. Multiply.", lambda x, a: np.where(x > 0, x, x / a)
        ),
        *spellings(
            "fixed-slope",
            "You use one fixed slope, whatever `slope` is.",
            lambda x, a: nn.leaky_relu(x, 0.01),
            lambda x, a: nn.leaky_relu(x, 0.1),
        ),
        *spellings(
            "slope-of-function",
            "That is the function's slope, 1 or `slope`, and not its value.",
            lambda x, a: np.where(x > 0, 1, a),
            lambda x, a: np.where(x >= 0, 1, a),
        ),
        *spellings(
            "slope-as-threshold",
            "You compare `x` with `slope`. The corner is at 0.",
            lambda x, a: np.where(x > a, x, a * x),
            lambda x, a: np.where(x >= a, x, a * x),
        ),
        Mistake(
            "leak-everywhere",
            "You add the leak to the positive values too. They should pass unchanged.",
            lambda x, a: nn.relu(x) + a * x,
        ),
    ],
    hints=[
        "`np.where(condition, a, b)` chooses element by element.",
        "Where `x` is positive keep it, and elsewhere multiply it by the slope.",
    ],
)

COLLAPSED_NEURON = ByHand(
    id="collapsed_neuron",
    reference=(-8, -3),
    mistakes=[
        Mistake(
            "biases-added",
            "The weight is right. An early bias is also multiplied by every weight after it.",
            (-8, 9),
        ),
        Mistake(
            "biases-multiplied",
            "The weight is right, but biases don't multiply. Substitute one line into the next.",
            (-8, 15),
        ),
        Mistake(
            "last-bias-only",
            "The weight is right. The earlier biases also reach the output.",
            (-8, 5),
        ),
        Mistake("weights-added", "Along a chain, the weights multiply.", (5, 9)),
        Mistake("minus-on-one-term", "The minus sign in h applies to both terms of g.", (-8, 21)),
        *spellings("bracket-not-expanded", "The 4 multiplies both terms of h.", (-8, 3), (-8, -6)),
        *spellings("minus-lost", "The second neuron's weight is -1.", (8, 21), (8, -3)),
        Mistake("last-bias-missing", "You have left out the last neuron's bias.", (-8, -8)),
        Mistake("swapped", "Give the weight first, and then the bias.", (-3, -8)),
    ],
    hints=[
        "Put the formula for g into the one for h, and simplify.",
        "Then put that into the one for y.",
    ],
)

BIPOLAR_SIGMOID = Function(
    id="bipolar_sigmoid",
    reference=nn.bipolar_sigmoid,
    given=np.tanh,
    inputs=sums,
    mistakes=[
        Mistake(
            "steeper",
            "You made it steeper still. The bipolar sigmoid is the gentler one.",
            lambda x: np.tanh(2 * x),
        ),
        Mistake(
            "output-halved",
            "You halve the output, so it only reaches ±0.5. The range was right.",
            lambda x: np.tanh(x) / 2,
        ),
        Mistake(
            "output-doubled",
            "You double the output, so it reaches ±2. The range was right.",
            lambda x: np.tanh(x) * 2,
        ),
        Mistake(
            "tanh-stretched",
            "You stretch tanh, but it is the sigmoid that needs stretching.",
            lambda x: 2 * np.tanh(x) - 1,
        ),
        Mistake("not-stretched", "That is the plain sigmoid, from 0 to 1.", sigmoid),
        Mistake(
            "not-shifted", "Your curve runs from 0 to 2. Shift it down.", lambda x: 2 * sigmoid(x)
        ),
        Mistake(
            "not-doubled",
            "Your curve runs from -1 to 0. Double it before you shift it.",
            lambda x: sigmoid(x) - 1,
        ),
        *spellings(
            "brackets",
            "Check your brackets: double the sigmoid's output, and then subtract 1.",
            lambda x: 2 * (sigmoid(x) - 1),
            lambda x: 2 * sigmoid(x - 1),
            lambda x: sigmoid(2 * x - 1),
        ),
        Mistake(
            "stretched-twice",
            "The steepness is right now, but tanh already runs from -1 to 1. Don't stretch it.",
            lambda x: 2 * np.tanh(x / 2) - 1,
        ),
        Mistake(
            "floored",
            "`//` drops the fraction, which turns the curve into a staircase. Divide with `/`.",
            lambda x: np.tanh(x // 2),
        ),
    ],
    hints=[
        "Compare the lesson's two rows of numbers. Is the value at 1 in one row anywhere in the "
        "other?"
    ],
)

STUCK_UNITS = Choice(
    id="stuck_units",
    reference="bc",
    mistakes=[
        Mistake(
            "relu-saturates",
            "A ReLU doesn't saturate. In (a) its slope is 1 for every sample.",
            "a",
        ),
        Mistake(
            "inactive-for-dead",
            "In (d) the unit is off for some samples, but learns from the rest.",
            "d",
        ),
        Mistake("tanh-middle", "In (e) the tanh is on the steepest part of its curve.", "e"),
    ],
    hints=["Look up each range in the lesson's panel, on the picture of the slope."],
)


def soft_switch(
    off: float, on: float, rise: float = 4.4, zero_at: float = 0.5
) -> tuple[float, float]:
    w = rise / (on - off)
    return w, -w * (off + zero_at * (on - off))


def as_pair(answer: Any, off: float, on: float) -> Any:
    """An array of two numbers is as good as a tuple."""
    result = answer(off, on)
    return tuple(result) if isinstance(result, np.ndarray) and result.ndim else result


def temperatures(rng: np.random.Generator) -> Iterator[Trial]:
    for gap in 10, 2, 25, -6, -15:
        off = float(rng.integers(16, 30))
        yield Trial((off, off + gap), shapes=((), ()))


def end_sums(runs: Sequence[Run]) -> Array:
    """For each run, the neuron's sum at `off` and at `on`."""
    return np.array([run.values[0] * np.array(run.args) + run.values[1] for run in runs])


def switches(runs: Sequence[Run]) -> tuple[bool, str]:
    outputs = sigmoid(end_sums(runs))
    misses = np.abs(outputs - [0.1, 0.9]).max(axis=1)
    (off, on), (low, high) = runs[int(misses.argmax())].args, outputs[misses.argmax()]
    return (
        float(misses.max()) <= 0.01,
        f"With off = {off:g} and on = {on:g}, your neuron gives {low:.3f} and {high:.3f}.",
    )


def rises(runs: Sequence[Run]) -> Array:
    return np.diff(end_sums(runs)).ravel()


def right_rise(rise: Array) -> bool:
    return bool(np.all(np.abs(rise - 4.4) < 0.25))


SOFT_SWITCH = Goal(
    id="soft_switch",
    reference=soft_switch,
    use=as_pair,
    returns=("w", "b"),
    trials=temperatures,
    measure=switches,
    points=2,
    mistakes=[
        Mistake(
            "ignores-input",
            "Your weight is the same for every pair of temperatures. A narrow gap needs a larger "
            "one.",
            lambda off, on: (0.44, -11),
            lambda runs: np.ptp([run.values[0] for run in runs]) == 0,
        ),
        Mistake(
            "swapped",
            "Your results are in the wrong order: return `(w, b)`.",
            lambda off, on: soft_switch(off, on)[::-1],
            lambda runs: switches([run._replace(values=run.values[::-1]) for run in runs])[0],
        ),
        Mistake(
            "backwards",
            "Your switch works backwards. Check the order of the subtraction.",
            partial(soft_switch, rise=-4.4),
            lambda runs: right_rise(-rises(runs)),
        ),
        Mistake(
            "fans-only",
            "Your weight is always positive, but a heater needs a negative one.",
            lambda off, on: soft_switch(min(off, on), max(off, on)),
            lambda runs: right_rise(np.abs(rises(runs))) and rises(runs).min() < 0,
        ),
        Mistake(
            "outputs-for-sums",
            "You make the sum rise from 0.1 to 0.9, but those are the sigmoid's outputs. Which "
            "sums give them?",
            partial(soft_switch, rise=0.8),
            lambda runs: np.allclose(rises(runs), 0.8),
        ),
        Mistake(
            "bias-misplaced",
            "The weight is right, but the switch is in the wrong place. Halfway between the two "
            "temperatures, the whole sum should be 0.",
            partial(soft_switch, zero_at=0),
            lambda runs: (
                right_rise(rises(runs)) and np.abs(end_sums(runs).mean(axis=1)).max() > 0.1
            ),
        ),
        Mistake(
            "wrong-steepness",
            "Your weight rightly depends on the gap, but its size is off. At which sum is the "
            "sigmoid 0.1, and at which 0.9? How far apart are they?",
            partial(soft_switch, rise=2.2),
            lambda runs: np.ptp(rises(runs)) < 1e-6,
        ),
        Mistake(
            "upside-down",
            "Your weight grows with the gap. It should shrink: a slope is the rise over the run.",
            lambda off, on: ((on - off) / 4.4, 0),
            lambda runs: np.ptp([r.values[0] / (r.args[1] - r.args[0]) for r in runs]) < 1e-6,
        ),
    ],
    hints=[
        "Use the panel, or try `ann.sigmoid`, to find the two sums that give 0.1 and 0.9.",
        "The sum is a straight line through those two values. Its slope, rise over run, is `w`.",
        "Then choose `b` so that `w * off + b` is the sum that gives 0.1.",
    ],
)

EXERCISES = (
    SIGMOID,
    SIGMOID_GRAD,
    LEAKY_RELU,
    COLLAPSED_NEURON,
    BIPOLAR_SIGMOID,
    STUCK_UNITS,
    SOFT_SWITCH,
)
