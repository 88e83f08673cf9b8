"""Exercises for lesson 07."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarters
from annlab.checks.lessons.activations import sums
from annlab.checks.lessons.multilayer import LAYER_SIZES, two_layers
from annlab.checks.observe import Args
from annlab.checks.values import Unusable, to_array
from annlab.checks.verdict import Finding

Ways = dict[str, Callable[[], Any]]

CHAIN_BY_HAND = ByHand(
    id="chain_by_hand",
    reference=(64, 32),
    mistakes=[
        *spellings(
            "fork-not-added",
            "`a` is used twice, so it gets two gradients. Add them.",
            (48, 32),
            (16, 32),
        ),
        Mistake("swapped", "Give the gradient of a first.", (32, 64)),
        *spellings(
            "own-value",
            "In a product, each factor's slope is the other factor.",
            (48, 48),
            (32, 48),
        ),
        *spellings(
            "square-slope", "The slope of s² is 2s.", (32, 16), (8, 4), (256, 128), (512, 256)
        ),
        Mistake(
            "stops-at-s", "Those are the slopes of s. Multiply by the slope of L for s.", (4, 2)
        ),
        Mistake(
            "local-slope-added",
            "The direct route to `a` also carries the gradient of s, not just 1.",
            (49, 32),
        ),
        Mistake(
            "forward-value",
            "The square's slope needs the value of s, which includes the `+ a`.",
            (48, 24),
        ),
    ],
    hints=[
        "Go forwards first, to find p and s. Then start from L, with a gradient of 1.",
        "The gradient of s is 2s. The sum hands that on to both p and a.",
    ],
)


def nudged_gradient(
    f: Any, w: Array, h: float = 1e-5, up: int = 1, down: int = 1, run: float = 2, each: bool = True
) -> Array:
    nudges = h * (np.eye(len(w)) if each else np.ones((len(w), len(w))))
    return np.array([(f(w + up * nudge) - f(w - down * nudge)) / (run * h) for nudge in nudges])


ONE_ELEMENT = "You give `f` a single element. It needs the whole array, with one element nudged."


def on_a_curve(gradient: Any, w: Array) -> Any:
    """The slopes of a function in which every element of `w` matters, and meets the others."""

    def f(values: Array) -> float:
        values = np.asarray(values, dtype=float)
        if not values.ndim:
            raise Unusable(Finding("one-element-given", ONE_ELEMENT))
        return float(np.sum(values**3) + np.sum(values) ** 2 + values[0])

    return gradient(f, w)


def positions(rng: np.random.Generator) -> Iterator[Args]:
    for n in 2, 2, 3, 3, 4, 6:
        yield (quarters(rng, n, limit=2),)


NUDGED_GRADIENT = Function(
    id="nudged_gradient",
    reference=nudged_gradient,
    use=on_a_curve,
    inputs=positions,
    tolerance=1e-3,
    mistakes=[
        Mistake(
            "all-at-once",
            "You nudge every element together. Nudge one, and hold the others still.",
            lambda f, w: nudged_gradient(f, w).sum(),
        ),
        Mistake(
            "one-element-given",
            ONE_ELEMENT,
            lambda f, w: [f(element) for element in w],
        ),
        Mistake(
            "nudges-pile-up",
            "Each nudge stays in the array, so the later slopes include the earlier ones. Start "
            "from a fresh copy of `w` for each element.",
            lambda f, w: nudged_gradient(f, w).cumsum(),
        ),
        Mistake(
            "brackets",
            "Python divides before it subtracts. Put brackets around the whole rise.",
            lambda f, w: [f(w + h) - f(w - h) / 2e-5 for h in 1e-5 * np.eye(len(w))],
        ),
        *variations(
            nudged_gradient,
            (
                "half-the-run",
                "From one nudge to the other, the run is twice the nudge.",
                {"run": 1},
            ),
            (
                "half-the-rise",
                "Your rise covers one nudge, but you divide by two. If you nudge one array up and "
                "then down, it only comes back to where it began.",
                {"down": 0},
            ),
            (
                "all-at-once",
                "You nudge every element together. Nudge one, and hold the others still.",
                {"each": False},
            ),
            (
                "all-zero",
                "Your slopes are all but 0. `/ 2 * h` multiplies by the nudge: write `/ (2 * h)`. "
                "And `a = w` makes no copy, so two nudges to it undo each other.",
                {"run": 2e10},
            ),
            *(
                ("large-nudge", "Your nudge is so large that the curve bends along it.", {"h": h})
                for h in (0.1, 1)
            ),
        ),
    ],
    hints=[
        "For each position `i`, make an array that is 0 everywhere but has the nudge at `i`.",
        "The slope is `f` with that added, minus `f` with it subtracted, over twice the nudge.",
    ],
)


def values_and_gradients(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([2.0, -1.0, 0.0]), np.array([-3.0, 5.0, 4.0])
    for (x,) in sums(rng):
        yield x * 1.0, quarters(rng, x.shape)


def relu_backward(x: Array, grad_out: Array) -> Array:
    return grad_out * (x > 0)


RELU_BACKWARD = Function(
    id="relu_backward",
    reference=relu_backward,
    off_limits=[nn.ReLU.backward],
    given=lambda x, g: nn.relu(g),
    inputs=values_and_gradients,
    mistakes=[
        Mistake(
            "slope-at-zero",
            "You let the gradient through at exactly 0. We take the slope there as 0.",
            lambda x, g: g * (x >= 0),
        ),
        Mistake(
            "slope-only",
            "That is the ReLU's own slope. Multiply it by `grad_out`.",
            lambda x, g: x > 0,
        ),
        Mistake(
            "value-for-slope",
            "You multiply by the ReLU's output. Multiply by its slope, 1 or 0.",
            lambda x, g: g * nn.relu(x),
        ),
        Mistake(
            "gradient-clipped",
            "You still zero negative gradients. Only the sign of `x` matters.",
            lambda x, g: nn.relu(g) * (x > 0),
        ),
        Mistake(
            "brackets",
            "Python multiplies before it compares. Put brackets around `x > 0`.",
            lambda x, g: g * x > 0,
        ),
        Mistake(
            "forward-pass",
            "That is the forward pass. Pass back `grad_out` instead.",
            lambda x, g: nn.relu(x),
        ),
        *spellings(
            "sides-swapped",
            "You block the gradient where the ReLU was on.",
            lambda x, g: g * (x <= 0),
            lambda x, g: g * (x < 0),
        ),
        Mistake(
            "product-clipped",
            "`x` should only open or shut the way, not scale the gradient.",
            lambda x, g: nn.relu(x * g),
        ),
        Mistake(
            "larger-of-the-two",
            "You take the larger of `x` and `grad_out`. `x` should only open or shut the way.",
            np.maximum,
        ),
        Mistake(
            "input-passed",
            "You pass on `x` where you should pass on `grad_out`.",
            lambda x, g: x * (g > 0),
        ),
    ],
    hints=[
        "The gradient of the input is `grad_out` times the ReLU's slope.",
        "That slope depends on `x`, which the code never looks at.",
    ],
)


def dense_gradients(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs, outputs in LAYER_SIZES:
        yield tuple(
            quarters(rng, shape, limit=2)
            for shape in [(n, inputs), (inputs, outputs), (n, outputs)]
        )


def dense_backward(x: Array, w: Array, grad_out: Array, **slip: str) -> tuple[Array, Array, Array]:
    g = grad_out
    for_x: Ways = {
        "": lambda: g @ w.T,
        "w": lambda: g @ w,
        "order": lambda: w.T @ g,
        "order T": lambda: w @ g,
        "*": lambda: g * w.T,
        "reshape": lambda: g @ w.reshape(w.T.shape),
    }
    for_w: Ways = {
        "": lambda: x.T @ g,
        "x": lambda: x @ g,
        "order": lambda: g @ x.T,
        "mean": lambda: x.T @ g / len(x),
        "*": lambda: x.T * g,
        "reshape": lambda: x.reshape(x.T.shape) @ g,
    }
    for_b: Ways = {
        "": lambda: g.sum(0),
        "mean": lambda: g.mean(0),
        "axis": lambda: g.sum(1),
        "all": g.sum,
        "none": lambda: g,
        "first": g[:, 0].sum,
    }
    return (
        for_x[slip.get("for_x", "")](),
        for_w[slip.get("for_w", "")](),
        for_b[slip.get("for_b", "")](),
    )


AVERAGED = "You average over the samples. The loss has done that already, so only add."
RESHAPED = "`reshape` keeps the numbers in their order. To swap rows and columns, use `.T`."

DENSE_BACKWARD = Function(
    id="dense_backward",
    reference=dense_backward,
    off_limits=[nn.Dense.backward],
    returns=("grad_x", "grad_w", "grad_b"),
    inputs=dense_gradients,
    mistakes=[
        *variations(
            dense_backward,
            (
                "weights-not-transposed",
                "For `grad_x` you go through `w` backwards, so transpose it.",
                {"for_x": "w"},
            ),
            *(
                (
                    "input-product-order",
                    "`grad_x` needs a row for each sample, so `grad_out` comes first.",
                    {"for_x": how},
                )
                for how in ("order", "order T")
            ),
            (
                "input-elementwise",
                "`grad_x` adds up over the neurons, so it needs `@`.",
                {"for_x": "*"},
            ),
            (
                "input-not-transposed",
                "For `grad_w` the samples must meet in the middle: transpose `x`.",
                {"for_w": "x"},
            ),
            (
                "weight-product-order",
                "`grad_w` needs a row for each input, so `x` comes first.",
                {"for_w": "order"},
            ),
            (
                "weight-elementwise",
                "`grad_w` adds up over the samples, so it needs `@`.",
                {"for_w": "*"},
            ),
            ("reshaped", RESHAPED, {"for_x": "reshape"}),
            ("reshaped", RESHAPED, {"for_w": "reshape"}),
            ("reshaped", RESHAPED, {"for_x": "reshape", "for_w": "reshape"}),
            (
                "first-bias-only",
                "Your `grad_b` is for neuron 0 alone. Add up every column, with `axis`.",
                {"for_b": "first"},
            ),
            ("averaged", AVERAGED, {"for_w": "mean"}),
            ("averaged", AVERAGED, {"for_b": "mean"}),
            (
                "bias-wrong-axis",
                "Your `grad_b` has a number for each sample. Add up down the rows.",
                {"for_b": "axis"},
            ),
            (
                "bias-no-axis",
                "Your `grad_b` is one number, but each neuron has its own bias.",
                {"for_b": "all"},
            ),
            (
                "bias-not-summed",
                "Every sample uses the same bias, so add up their gradients.",
                {"for_b": "none"},
            ),
        ),
        Mistake(
            "averaged", AVERAGED, lambda *args: dense_backward(*args, for_w="mean", for_b="mean")
        ),
    ],
    hints=[
        "Write down the shapes of `x`, `w` and `grad_out`, and of the three results.",
        "Each product has only one order, and one transpose, that gives the right shape.",
    ],
)


class SigmoidLayer:
    def __init__(self, back: Callable[[Array, Array], Any] = lambda g, y: g * y * (1 - y)) -> None:
        self.back = back

    def forward(self, x: Array) -> Array:
        self.y = nn.sigmoid(x)
        return self.y

    def backward(self, grad_out: Array) -> Any:
        return self.back(grad_out, self.y)


def there_and_back(layer_class: Any, x: Array, grad_out: Array) -> tuple[Any, Any]:
    layer = layer_class()
    layer.forward(x + 1)  # only the latest forward pass may count
    output = np.copy(layer.forward(x))
    return output, layer.backward(grad_out)


SIGMOID_LAYER = Function(
    id="SigmoidLayer",
    reference=SigmoidLayer,
    off_limits=[nn.Sigmoid],
    use=there_and_back,
    returns=("output", "gradient"),
    inputs=values_and_gradients,
    mistakes=variations(
        SigmoidLayer,
        (
            "slope-only",
            "That is the sigmoid's own slope. Multiply it by `grad_out`.",
            {"back": lambda g, y: y * (1 - y)},
        ),
        (
            "sigmoid-twice",
            "`self.y` is already the sigmoid's output. Don't put it through the sigmoid again.",
            {"back": lambda g, y: g * nn.sigmoid_grad(y)},
        ),
        *(
            (
                "slope-at-gradient",
                "You take the slope at `grad_out`. It depends on the forward pass: use `self.y`.",
                {"back": back},
            )
            for back in (
                lambda g, y: g * (1 - g),
                lambda g, y: nn.sigmoid_grad(g),
                lambda g, y: g * nn.sigmoid_grad(g),
            )
        ),
        (
            "value-for-slope",
            "You multiply by the sigmoid's output. Multiply by its slope.",
            {"back": np.multiply},
        ),
        (
            "one-factor",
            "The slope has two factors: the output, and 1 minus the output.",
            {"back": lambda g, y: g * (1 - y)},
        ),
        ("tanh-slope", "That is the slope of tanh.", {"back": lambda g, y: g * (1 - y**2)}),
        ("brackets", "Put brackets around 1 minus the output.", {"back": lambda g, y: g * y - y}),
        (
            "slope-added",
            "You add the slope to `grad_out`. Along a chain, slopes multiply.",
            {"back": lambda g, y: g + y * (1 - y)},
        ),
        (
            "matrix-product",
            "An activation treats each element by itself: use `*`, not `@`.",
            {"back": lambda g, y: g @ (y * (1 - y))},
        ),
    ),
    hints=[
        "`forward` has kept the output in `self.y`. What is the sigmoid's slope, in terms of that?"
    ],
)


def networks_with_targets(rng: np.random.Generator) -> Iterator[Args]:
    for x, w1, b1, w2, b2 in two_layers(rng):
        yield x, quarters(rng, (len(x), len(b2)), 2), w1 / 2, b1 / 2, w2, b2


def two_layer_gradients(
    x: Array, t: Array, w1: Array, b1: Array, w2: Array, b2: Array, **slip: Any
) -> tuple[Array, ...]:
    z = x @ w1 + b1
    h = np.tanh(z)
    count = {"": t.size, "rows": len(t), "none": 1}[slip.get("count", "")]
    miss = h @ w2 + b2 - t
    g = slip.get("sign", 1) * slip.get("two", 2) * miss ** slip.get("power", 1) / count
    g_h = g @ (w2 if "untransposed" in slip else w2.T)
    slope = {
        "": 1 - h**2,
        "none": 1,
        "sums": 1 - z**2,
        "twice": 1 - np.tanh(h) ** 2,
        "unsquared": 1 - h,
        "sigmoid": h * (1 - h),
        "value": h,
        "gradient": 1 - np.tanh(g_h) ** 2,
    }[slip.get("slope", "")]
    g_z = g_h - h**2 if "brackets" in slip else g_h * slope
    total: Any = np.mean if "mean" in slip else np.sum
    into_w2, for_b1 = z if "sums_into_w2" in slip else h, g_h if "early_b1" in slip else g_z
    for_w1 = g_h if "early_w1" in slip else g_z
    return x.T @ for_w1, total(for_b1, axis=0), into_w2.T @ g, total(g, axis=0)


TWO_LAYER_GRADIENTS = Function(
    id="two_layer_gradients",
    reference=two_layer_gradients,
    off_limits=[nn.Dense.backward, nn.Value],
    returns=("grad_w1", "grad_b1", "grad_w2", "grad_b2"),
    inputs=networks_with_targets,
    mistakes=variations(
        two_layer_gradients,
        (
            "error-sign",
            "Your gradients point downhill. The error is the output minus the target.",
            {"sign": -1},
        ),
        *(
            (
                "loss-for-gradient",
                "You start from the squared errors. Start from their slope: that of d² is 2d.",
                {"power": 2, "two": two},
            )
            for two in (1, 2)
        ),
        (
            "slope-at-gradient",
            "You take tanh's slope at the gradient. It depends on the forward pass: use `hidden`.",
            {"slope": "gradient"},
        ),
        (
            "no-factor-two",
            "The slope of a square has a 2 in it, and this loss has no ½ to cancel it.",
            {"two": 1},
        ),
        (
            "not-averaged",
            "The loss is a mean, so its gradient is divided by the number of elements.",
            {"count": "none"},
        ),
        (
            "divided-by-rows",
            "You divide by the number of samples. The mean is over all elements: `t.size`.",
            {"count": "rows"},
        ),
        (
            "no-activation-slope",
            "The gradient has to go back through tanh too: multiply by its slope.",
            {"slope": "none"},
        ),
        (
            "slope-from-sums",
            "The slope of tanh is 1 minus its output squared. You use its input.",
            {"slope": "sums"},
        ),
        (
            "tanh-twice",
            "`hidden` is already the output of tanh. Don't apply tanh to it again.",
            {"slope": "twice"},
        ),
        (
            "slope-unsquared",
            "The slope of tanh is 1 minus the square of its output.",
            {"slope": "unsquared"},
        ),
        (
            "sigmoid-slope",
            "You use the sigmoid's slope, but the activation is tanh.",
            {"slope": "sigmoid"},
        ),
        (
            "value-for-slope",
            "You multiply by the output of tanh. Multiply by its slope.",
            {"slope": "value"},
        ),
        (
            "weights-not-transposed",
            "Going back through `w2` needs its transpose.",
            {"untransposed": True},
        ),
        (
            "biases-averaged",
            "You average the biases' gradients. The loss has done that, so add them.",
            {"mean": True},
        ),
        (
            "sums-for-hidden",
            "The second layer's input is `hidden`, after the tanh.",
            {"sums_into_w2": True},
        ),
        (
            "bias-before-slope",
            "`b1` lies before the tanh, so its gradient needs tanh's slope too.",
            {"early_b1": True},
        ),
        (
            "weights-before-slope",
            "`w1` lies before the tanh, so its gradient needs tanh's slope too.",
            {"early_w1": True},
        ),
        (
            "brackets",
            "Python multiplies before it subtracts. Put brackets around tanh's slope.",
            {"brackets": True},
        ),
    ),
    hints=[
        "Start at the loss: the output's gradient is `2 * (output - t) / t.size`.",
        "Then go back through the second dense layer, as in `dense_backward`. Its input is "
        "`hidden`.",
        "Multiply by the slope of tanh, `1 - hidden**2`, and go back through the first layer.",
    ],
)


def learn_rings(
    x: Array, t: Array, x_new: Array, steps: int = 400, lr: float = 0.2, size: float = 1
) -> Array:
    rng = np.random.default_rng(0)
    w = [size * rng.normal(size=shape) for shape in [(2, 8), (8,), (8, 1), (1,)]]
    w[2] /= 3
    for _ in range(steps):
        w = [p - lr * g for p, g in zip(w, two_layer_gradients(x, t, *w), strict=True)]
    outputs: Array = np.tanh(x_new @ w[0] + w[1]) @ w[2] + w[3]
    return outputs


TRAINING_OUTPUTS = "You return an output for each training point. Do one more pass, on `x_new`."


def rings(rng: np.random.Generator) -> Iterator[Trial]:
    data = datasets.circles(450, noise=0.08, test_fraction=2 / 3, seed=rng)
    # Not always around the origin, nor always with class 1 outside, so that it has to be learned.
    shift, flip = rng.uniform(-0.4, 0.4, 2), rng.integers(2)
    t, truth = (np.abs(y - flip)[:, None] * 1.0 for y in (data.y_train, data.y_test))
    yield Trial((data.x_train + shift, t, data.x_test + shift), (truth.shape,), truth)


def as_column(answer: Any, x: Array, t: Array, x_new: Array) -> Array:
    outputs = to_array(answer(x, t, x_new), "Your result")
    if outputs.shape[:1] == x.shape[:1]:
        raise Unusable(Finding("training-outputs", TRAINING_OUTPUTS))
    return outputs[:, None] if outputs.ndim == 1 else outputs


def separated(runs: Sequence[Run]) -> tuple[bool, str]:
    score = np.mean((runs[0].values[0] >= 0.5) == runs[0].truth)
    return score >= 0.95, f"You get {score:.1%} of the new points right; 95% is needed."


def error(runs: Sequence[Run]) -> float:
    return nn.mse(runs[0].values[0], runs[0].truth)


def has_misplaced_cut(runs: Sequence[Run]) -> bool:
    """Nearly all the outputs are on one side of 0.5, although another cut parts the rings."""
    _, (outputs,), truth = runs[0]
    best = np.mean((outputs >= outputs.T) == truth, axis=0).max()
    return bool(best >= 0.98 and abs(np.mean(outputs >= 0.5) - 0.5) > 0.15)


def is_flat_plane(runs: Sequence[Run]) -> bool:
    (*_, x), (outputs,), _ = runs[0]
    x = np.column_stack([x, np.ones(len(x))])
    return np.allclose(x @ np.linalg.lstsq(x, outputs)[0], outputs, atol=1e-5)


EXPLODED = (
    "Your outputs have exploded. Either the learning rate is too large, or the update adds the "
    "gradient."
)

LEARN_RINGS = Goal(
    id="learn_rings",
    reference=learn_rings,
    off_limits=[nn.train, nn.Dense, nn.Sequential, nn.Value],
    use=as_column,
    trials=rings,
    measure=separated,
    seconds=30,
    points=3,
    mistakes=[
        Mistake(
            "training-outputs",
            TRAINING_OUTPUTS,
            lambda x, t, x_new: t,
            lambda runs: False,
        ),
        Mistake("nan", EXPLODED, partial(learn_rings, lr=5), lambda runs: False),
        Mistake(
            "exploded",
            EXPLODED,
            partial(learn_rings, lr=5, steps=10),
            lambda runs: not error(runs) < 1000,
        ),
        Mistake(
            "learned-nothing",
            "Your network gives the same output everywhere. Weights that start at 0 never get a "
            "gradient: start them at random.",
            partial(learn_rings, size=0),
            lambda runs: np.ptp(runs[0].values[0]) < 1e-6,
        ),
        Mistake(
            "linear",
            "Your output is a flat plane, which can't enclose anything. Is the tanh missing, in "
            "training or when you predict?",
            lambda x, t, x_new: x_new[:, :1] / 10 + 0.5,
            is_flat_plane,
        ),
        Mistake(
            "outputs-shifted",
            "Your outputs tell the rings apart, but not at 0.5. Predict with just the formula that "
            "you train with: have you added a sigmoid, or left out `b2`? If not, train for longer.",
            lambda *data: nn.sigmoid(learn_rings(*data)),
            has_misplaced_cut,
        ),
        Mistake(
            "not-trained",
            "Your outputs are much worse than answering 0.5 to everything. Check that the weights "
            "are made once, before the loop, that all four parameters are updated, the biases too, "
            "and that you predict with the same formula as you train with.",
            partial(learn_rings, steps=0),
            lambda runs: error(runs) > 0.35,
        ),
        Mistake(
            "unfinished",
            "Your network hasn't found the rings yet. Run it on the practice data, and print the "
            "loss as it trains. If it still falls, take more or larger steps. If it is stuck, "
            "check that all four parameters are updated, and that the first weights are random, "
            "of a size near 1.",
            partial(learn_rings, steps=30, lr=0.05),
            lambda runs: True,
        ),
    ],
    hints=[
        "Before the loop, make `w1` of shape (2, 8), `b1` (8,), `w2` (8, 1) and `b2` (1,).",
        "In the loop, get the four gradients, and subtract 0.1 times each from its parameter. "
        "Go round about 2000 times.",
        "After the loop, do one more forward pass, on `x_new`.",
    ],
)

EXERCISES = (
    CHAIN_BY_HAND,
    NUDGED_GRADIENT,
    RELU_BACKWARD,
    DENSE_BACKWARD,
    SIGMOID_LAYER,
    TWO_LAYER_GRADIENTS,
    LEARN_RINGS,
)
