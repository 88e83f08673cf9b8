"""Exercises for lesson 16."""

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
from annlab.checks.inputs import quarters
from annlab.checks.lessons.convolution import either
from annlab.checks.observe import Args


def linear_unit(u: float = 0.5, x: Sequence[int] = (4, 1, 2), **slip: Any) -> tuple[float, float]:
    """The last state of h = 3x + uh, and its slope for u."""
    h = [0.0]
    for value in x:
        h.append(3 * value + u * h[-1])
    shares = slip.get("multiplied", lambda h: h[:-1])(h)
    return h[-1], float(np.dot(shares, slip.get("back", (u * u, u, 1))))


ECHO_BY_HAND = ByHand(
    id="echo_by_hand",
    reference=linear_unit(),
    mistakes=[
        Mistake(
            "last-step-only",
            "Your state is right, but your gradient counts only the last use of u. It was used "
            "at the step before too, and that changed the state that came into the last one.",
            linear_unit(back=(0, 0, 1)),
        ),
        Mistake(
            "not-faded",
            "Your state is right, but you add the shares at full strength. To reach an earlier "
            "step, the gradient is multiplied by u.",
            linear_unit(back=(1, 1, 1)),
        ),
        *spellings(
            "wrong-state",
            "Your state is right, but for the gradient you use the state that each step made. "
            "What u multiplies is the state from the step before.",
            linear_unit(multiplied=lambda h: h[1:]),
            linear_unit(multiplied=lambda h: h[1:], back=(1, 1, 1)),
        ),
        Mistake(
            "gradient-of-w",
            "Your state is right, but that is the gradient of w. For u, each share is a state, "
            "not an input.",
            linear_unit(multiplied=lambda h: (4, 1, 2)),
        ),
        Mistake(
            "every-state-in-the-loss",
            "Your state is right, but you hand every state a gradient of 1, as the lesson's loss "
            "did. Here the loss is the last state alone.",
            linear_unit(back=(1.75, 1.5, 1)),
        ),
        Mistake(
            "read-backwards",
            "You read the inputs from the last to the first. Only the gradient goes backwards.",
            linear_unit(x=(2, 1, 4)),
        ),
        Mistake("swapped", "Give the state first, and then the gradient.", linear_unit()[::-1]),
    ],
    hints=[
        "Write down the three states first. Each is 3 times its input plus half the state before.",
        "The last state has a gradient of 1, and each earlier one has u times that of the next. "
        "At each step, u collects that step's gradient times the state that came in.",
    ],
)


def faulty_step(x: Array, h: Array, w: Array, u: Array, b: Array, **slip: Any) -> Any:
    product = slip.get("product", np.matmul)
    from_input, from_state = product(x, w), slip.get("recur", product)(h, u)
    combine = slip.get("combine", lambda f, a, c, b: f(a + c + b))
    return combine(slip.get("squash", np.tanh), from_input, from_state, slip.get("biases", 1) * b)


def rnn_step(x: Array, h: Array, w: Array, u: Array, b: Array) -> Array:
    return np.asarray(faulty_step(x, h, w, u, b))


def step_inputs(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs, hidden in (1, 1, 2), (2, 2, 2), (2, 3, 2), (3, 3, 3), (1, 2, 4), (5, 4, 3):
        shapes = (n, inputs), (n, hidden), (inputs, hidden), (hidden, hidden), (hidden,)
        yield tuple(quarters(rng, shape, 1) for shape in shapes)


RNN_STEP = Function(
    id="rnn_step",
    reference=rnn_step,
    off_limits=[nn.RNN],
    inputs=step_inputs,
    mistakes=variations(
        faulty_step,
        (
            "no-state",
            "The old state plays no part, so this is an ordinary dense layer. Add `h` times `u`.",
            {"recur": lambda h, u: 0},
        ),
        (
            "state-not-weighted",
            "You add the old state as it is. It goes through its own weights, `u`, first.",
            {"recur": lambda h, u: h},
        ),
        (
            "u-transposed",
            "You use `u` the wrong way round. As with `w`, the rows come first: `h @ u`.",
            {"recur": lambda h, u: h @ u.T},
        ),
        (
            "u-on-the-left",
            "You put `u` on the left of `h`, as books with column vectors do. Our samples are "
            "rows, so it goes on the right.",
            {"recur": lambda h, u: u @ h},
        ),
        (
            "elementwise",
            "You multiply `h` and `u` element by element. Every unit reads the whole state: use @.",
            {"recur": np.multiply},
        ),
        (
            "stars-for-products",
            "You multiply with `*`, as for the single neuron. Now that the weights are matrices, "
            "each unit needs a sum over a whole row: use @, with the samples on the left.",
            {"product": np.multiply},
        ),
        ("no-bias", "You leave out the bias.", {"biases": 0}),
        ("bias-twice", "You add the bias twice. The two products share one.", {"biases": 2}),
        ("no-tanh", "You return the sum. Put it through tanh.", {"squash": np.asarray}),
        ("tan-for-tanh", "`np.tan` is the tangent of an angle. Use `np.tanh`.", {"squash": np.tan}),
        *either(
            "other-activation",
            "You use another activation. This cell's is tanh.",
            "squash",
            nn.sigmoid,
            nn.relu,
        ),
        *either(
            "tanh-too-soon",
            "Part of your sum is outside the tanh, or has one of its own. Add all three terms, "
            "and then take tanh once.",
            "combine",
            lambda f, a, c, b: f(a + c) + b,
            lambda f, a, c, b: f(a + b) + c,
            lambda f, a, c, b: f(a) + f(c) + b,
            lambda f, a, c, b: f(a + b) + f(c),
        ),
    ),
    hints=["It is a dense layer with two inputs: two matrix products and a bias, and then tanh."],
)


def faulty_bptt(x: Array, h: Array, u: Array, grad_h: Array, **slip: Any) -> tuple[Array, Array]:
    grad_w, grad_u = np.zeros((x.shape[1], len(u))), np.zeros(u.shape)
    from_later = np.zeros(len(u))
    for t in slip.get("order", reversed)(range(len(x))):
        grad = slip.get("meet", np.add)(grad_h[t], from_later)
        slope = slip.get("slope", lambda old, new: 1 - new**2)(h[t], h[t + 1])
        bypass = {"own": grad_h[t], "later": from_later}.get(slip.get("bypass", ""), 0)
        grad_z = (grad - bypass) * slope + bypass
        kept = slip.get("kept", 1)
        grad_w = kept * grad_w + np.outer(x[t], grad_z)
        grad_u = kept * grad_u + slip.get("share", np.outer)(h[t + slip.get("late", 0)], grad_z)
        back = slip.get("back", lambda z, grad, u: z @ u.T)(grad_z, grad, u)
        from_later = slip.get("piled", 0) * from_later + back
    divisor = len(x) if slip.get("mean") else 1
    return grad_w / divisor, grad_u / divisor


def through_time(x: Array, h: Array, u: Array, grad_h: Array) -> tuple[Array, Array]:
    return faulty_bptt(x, h, u, grad_h)


def unrolled_runs(rng: np.random.Generator) -> Iterator[Args]:
    for steps, inputs, hidden in (2, 1, 1), (1, 2, 2), (3, 1, 1), (3, 2, 2), (4, 3, 2), (6, 2, 3):
        x, u = quarters(rng, (steps, inputs), 2), quarters(rng, (hidden, hidden), 1)
        w, h = quarters(rng, (inputs, hidden), 1) / 2, np.zeros((steps + 1, hidden))
        for t in range(steps):
            h[t + 1] = np.tanh(x[t] @ w + h[t] @ u)
        yield x, h.round(2), u, quarters(rng, (steps, hidden), 2)


THROUGH_TIME = Function(
    id="through_time",
    reference=through_time,
    returns=("grad_w", "grad_u"),
    off_limits=[nn.RNN],
    inputs=unrolled_runs,
    mistakes=variations(
        faulty_bptt,
        (
            "nothing-carried",
            "Each step gets only its own gradient from the loss. Its state also fed the next "
            "step, so add what comes back from there.",
            {"meet": lambda own, later: own},
        ),
        (
            "forwards",
            "You go from the first step to the last. A step needs the gradient from the one "
            "after it, so start at the end.",
            {"order": iter},
        ),
        (
            "overwritten",
            "Each step's share replaces the one before. The weights served at every step: use +=.",
            {"kept": 0},
        ),
        (
            "first-step-missed",
            "Your loop stops before step 0. `reversed(range(steps))` reaches every step.",
            {"order": lambda steps: reversed(steps[1:])},
        ),
        (
            "last-step-only",
            "You count only the last step. Is your `return` inside the loop?",
            {"order": lambda steps: steps[-1:]},
        ),
        (
            "carry-piled-up",
            "You add to the gradient that you carry back. What came from later steps is already "
            "inside this step's, so replace it. Only the weights' gradients pile up.",
            {"piled": 1},
        ),
        (
            "added-after-slope",
            "What comes back from the next step misses the slope of tanh. It is a gradient of "
            "the state too, so add it to `grad_h[t]` first, and multiply the sum by the slope.",
            {"bypass": "later"},
        ),
        (
            "no-brackets",
            "`grad_h[t]` misses the slope of tanh. Put brackets round it and what comes back from "
            "the next step, and multiply their sum by the slope.",
            {"bypass": "own"},
        ),
        *either(
            "wrong-slope",
            "Your slope is not that of tanh. Square the state, and then take that from 1.",
            "slope",
            lambda old, new: (1 - new) ** 2,
            lambda old, new: 1 - new,
            lambda old, new: new * (1 - new),
        ),
        (
            "no-slope",
            "You leave out the slope of tanh, which lies between each state and its sum.",
            {"slope": lambda old, new: 1},
        ),
        (
            "tanh-twice",
            "You take tanh of the state to find its slope. The state is already tanh's output, "
            "so the slope is 1 minus its square.",
            {"slope": lambda old, new: 1 - np.tanh(new) ** 2},
        ),
        (
            "slope-of-old-state",
            "You take the slope at `h[t]`, which went into step t. Its output is `h[t + 1]`.",
            {"slope": lambda old, new: 1 - old**2},
        ),
        (
            "share-of-new-state",
            "For `grad_u` you use the state that the step made. What `u` multiplied is the state "
            "that went in, `h[t]`.",
            {"late": 1},
        ),
        (
            "share-of-earlier-state",
            "For `grad_u` you use `h[t - 1]`. Here `h` begins with the zeros, so the state that "
            "went into step t is `h[t]`.",
            {"late": -1},
        ),
        (
            "share-transposed",
            "Your `grad_u` is transposed. The old state gives its rows, and the gradient its "
            "columns.",
            {"share": lambda state, grad: np.outer(grad, state)},
        ),
        (
            "u-not-transposed",
            "You send the gradient back through `u` itself. As in a dense layer, the way back is "
            "through its transpose.",
            {"back": lambda z, grad, u: z @ u},
        ),
        (
            "u-skipped",
            "You hand the gradient to the step before without multiplying it by the transpose of "
            "`u`.",
            {"back": lambda z, grad, u: z},
        ),
        (
            "carried-before-slope",
            "What you send back skips the tanh. Multiply by the slope first, and send that back.",
            {"back": lambda z, grad, u: grad @ u.T},
        ),
        ("averaged", "You average over the steps. The shares are only added.", {"mean": True}),
    ),
    hints=[
        "Keep a vector `from_later`, which starts as zeros, and loop over "
        "`reversed(range(len(x)))`.",
        "At step t, the gradient of the sum is `grad_h[t] + from_later`, times the slope of tanh "
        "at `h[t + 1]`.",
        "From there it is a dense layer with two inputs, `x[t]` and `h[t]`. Each weight collects "
        "an outer product, and the gradient of `h[t]` is the next `from_later`.",
    ],
)


def faulty_letter_loss(p: Array, y: Array, **slip: Any) -> Any:
    picked = p.argmax(axis=2) if slip.get("favourite") else y
    p = nn.softmax(p) if slip.get("softmax") else p
    chances = np.take_along_axis(p, picked[..., None], axis=2)[..., 0]
    counts = slip.get("counts", lambda y: y >= 0)(y)
    surprises = slip.get("measure", lambda p: -np.log(p))(chances) * counts
    if slip.get("every_label"):
        return -np.log(p[counts][:, y[counts]]).mean()
    mean = slip.get("mean", lambda s, counts: s.sum() / counts.sum())(surprises, counts)
    return mean / p.shape[2] if slip.get("per_class") else mean


def loss_per_letter(p: Array, y: Array) -> float:
    return float(faulty_letter_loss(p, y))


def padded_predictions(rng: np.random.Generator) -> Iterator[Args]:
    for lengths, steps, classes in ([2], 3, 2), ([3, 2], 3, 3), ([2, 4, 3], 5, 4), ([4, 4], 4, 5):
        y = np.full((len(lengths), steps), -1)
        for row, length in zip(y, lengths, strict=True):
            row[:length] = *rng.integers(1, classes, length - 1), 0
        shares = rng.multinomial(20 - classes, rng.dirichlet(np.ones(classes), y.shape)) + 1
        yield shares / 20, y


LOSS_PER_LETTER = Function(
    id="loss_per_letter",
    reference=loss_per_letter,
    off_limits=[nn.CrossEntropy],
    inputs=padded_predictions,
    mistakes=variations(
        faulty_letter_loss,
        (
            "padding-counted",
            "You count the padding. As an index, −1 raises no error: it picks the last class. "
            "Leave those steps out.",
            {"counts": lambda y: y >= -1},
        ),
        (
            "end-left-out",
            "You leave out the label 0 too. That is the full stop, which must be predicted.",
            {"counts": lambda y: y > 0},
        ),
        (
            "divided-by-all-steps",
            "You leave the padding out of the sum, but not out of the number that you divide by.",
            {"mean": lambda s, counts: s.mean()},
        ),
        (
            "loss-per-name",
            "You divide by the number of names. Divide by the number of steps that count.",
            {"mean": lambda s, counts: s.sum() / len(s)},
        ),
        (
            "mean-of-means",
            "You average each name, and then the names, so a letter of a short name weighs more. "
            "Take one mean over all the steps that count.",
            {"mean": lambda s, counts: np.mean(s.sum(axis=1) / counts.sum(axis=1))},
        ),
        (
            "divided-by-classes",
            "Your mean runs over the classes too. Each step has one loss: that of its true token.",
            {"per_class": True},
        ),
        (
            "softmax-again",
            "You put `p` through softmax. It holds probabilities already, and not logits.",
            {"softmax": True},
        ),
        (
            "favourite-for-truth",
            "You take each step's largest probability. Take that of the true token, from `y`.",
            {"favourite": True},
        ),
        (
            "every-label-at-every-step",
            "`[:, labels]` picks every label's column from every row. For one number from each "
            "row, give the rows too: `[np.arange(len(labels)), labels]`.",
            {"every_label": True},
        ),
        (
            "log-of-mean",
            "You average the probabilities, and then take the logarithm. Take −ln of each first.",
            {"measure": np.asarray, "mean": lambda s, counts: -np.log(s.sum() / counts.sum())},
        ),
        ("sum-for-mean", "You add the losses up. Take their mean.", {"mean": lambda s, _: s.sum()}),
        *either(
            "wrong-base",
            "Your logarithm has another base. Nats need the natural one, `np.log`.",
            "measure",
            lambda p: -np.log2(p),
            lambda p: -np.log10(p),
        ),
        ("no-minus", "The loss is minus the logarithm.", {"measure": np.log}),
        ("no-log", "You average the probabilities. Take −ln of each.", {"measure": np.asarray}),
    ),
    hints=[
        "Two loops will do: over the names, and over the steps. `p[i, t, y[i, t]]` is the "
        "probability of the truth.",
        "Collect −ln of that in a list, but only if the label is not −1. Then take the mean.",
    ],
)


def length(*arrays: Array) -> float:
    return float(np.sqrt(sum(np.sum(array**2) for array in arrays)))


def faulty_clip(grad_w: Array, grad_u: Array, limit: float, **slip: Any) -> tuple[Array, Array]:
    size = slip.get("size", length)(grad_w, grad_u)
    factor = slip.get("factor", lambda size, limit: min(1, limit / size))(size, limit)
    return grad_w * factor, grad_u * factor


def clip_together(grad_w: Array, grad_u: Array, limit: float) -> tuple[Array, Array]:
    return faulty_clip(grad_w, grad_u, limit)


def clipped_apart(grad_w: Array, grad_u: Array, limit: float, most: float) -> tuple[Array, ...]:
    return tuple(grad * min(most, limit / length(grad)) for grad in (grad_w, grad_u))


def gradient_pairs(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[6.0]]), np.array([[-8.0]]), 5.0
    # Short and long ones share their shapes, so that no fault looks like one of shape.
    short, long = [(2, 2, 2), (3, 3, 1.2)], [(1, 2, 0.3), (2, 2, 0.6), (3, 3, 0.9), (4, 3, 0.1)]
    for inputs, hidden, ratio in *short, *long:
        grads = quarters(rng, (inputs, hidden)), quarters(rng, (hidden, hidden))
        yield *grads, round(ratio * length(*grads), 2)


CLIP_TOGETHER = Function(
    id="clip_together",
    reference=clip_together,
    given=partial(clipped_apart, most=np.inf),
    returns=("grad_w", "grad_u"),
    inputs=gradient_pairs,
    mistakes=[
        Mistake(
            "clipped-apart",
            "Short gradients are left alone now, but each array still has a factor of its own, "
            "which changes the direction. Find one length for both.",
            partial(clipped_apart, most=1),
        ),
        Mistake(
            "scaled-apart",
            "You test the length of both together, but then divide each array by its own length. "
            "Divide both by the one that you tested.",
            lambda w, u, limit: (
                clipped_apart(w, u, limit, np.inf) if length(w, u) > limit else (w, u)
            ),
        ),
        Mistake(
            "short-ones-lost",
            "Long gradients are clipped correctly, but for short ones your function gives None. "
            "Return those too, as they are.",
            lambda w, u, limit: faulty_clip(w, u, limit) if length(w, u) > limit else None,
        ),
        Mistake(
            "each-number",
            "You clip each number by itself, which changes the direction. Scale them all alike.",
            lambda w, u, limit: (np.clip(w, -limit, limit), np.clip(u, -limit, limit)),
        ),
        *variations(
            faulty_clip,
            (
                "short-ones-stretched",
                "You stretch a short gradient up to the limit. Leave it as it is.",
                {"factor": lambda size, limit: limit / size},
            ),
            (
                "wrong-comparison",
                "You scale the short gradients and leave the long ones. It is the other way round.",
                {"factor": lambda size, limit: max(1, limit / size)},
            ),
            (
                "clipped-to-one",
                "You scale a long gradient to a length of 1. It should end with length `limit`.",
                {"factor": lambda size, limit: 1 / size if size > limit else 1},
            ),
            (
                "factor-inverted",
                "You make a long gradient longer still. Multiply by `limit`, and divide by the "
                "length.",
                {"factor": lambda size, limit: max(1, size / limit)},
            ),
            (
                "lengths-added",
                "You add the two lengths. Add the two sums of squares, and take one root of that.",
                {"size": lambda w, u: length(w) + length(u)},
            ),
            (
                "arrays-added",
                "You add the two arrays, so their numbers can cancel. As one vector they stand "
                "end to end: square every number first, and then add.",
                {"size": lambda w, u: length(w + u)},
            ),
            (
                "no-root",
                "You take the sum of the squares for the length. It needs a square root.",
                {"size": lambda w, u: length(w, u) ** 2},
            ),
            (
                "longer-one-only",
                "You go by the longer of the two arrays. Together they are longer still.",
                {"size": lambda w, u: max(length(w), length(u))},
            ),
        ),
    ],
    hints=[
        "Try it on `np.array([[0.3]])` and `np.array([[0.4]])` with a limit of 1. What should "
        "come out? Then try 6 and 8.",
        "There should be one length, from the squares of both arrays, and one factor, which is "
        "never above 1.",
    ],
)


def faulty_gates(h: Array, keep: Array, new: Array, **slip: Any) -> tuple[Array, Any]:
    state, mix = h, slip.get("mix", lambda k, old, new: k * old + (1 - k) * new)
    for t in slip.get("order", iter)(range(len(keep))):
        state = mix(keep[t], h if slip.get("restart") else state, new[t])
    slope = slip.get("slope", partial(np.prod, axis=0))(keep)
    return state, state / h if slip.get("ratio") else slope


def gated_memory(h: Array, keep: Array, new: Array) -> tuple[Array, Array]:
    return faulty_gates(h, keep, new)


def gates_and_proposals(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0]), np.array([[0.75], [0.5]]), np.array([[0.0], [-1.0]])
    for shape in (1, 3), (2, 2), (3, 3), (5, 2), (4, 6):
        yield quarters(rng, shape[1], 1), rng.integers(3, 11, shape) / 10, quarters(rng, shape, 1)


GATED_MEMORY = Function(
    id="gated_memory",
    reference=gated_memory,
    returns=("last", "slope"),
    inputs=gates_and_proposals,
    mistakes=variations(
        faulty_gates,
        (
            "gate-reversed",
            "Your gate says how much is replaced. `keep` is the share of the old state that stays.",
            {"mix": lambda k, old, new: (1 - k) * old + k * new},
        ),
        (
            "proposal-not-gated",
            "You add the whole proposal. It gets only the share that is not kept, 1 − keep.",
            {"mix": lambda k, old, new: k * old + new},
        ),
        (
            "no-brackets",
            "The proposal's share needs brackets: without them, `1 - keep * new` multiplies first.",
            {"mix": lambda k, old, new: k * old + 1 - k * new},
        ),
        (
            "extra-tanh",
            "You put the mixture through tanh. Nothing squashes a kept state, which is the point.",
            {"mix": lambda k, old, new: np.tanh(k * old + (1 - k) * new)},
        ),
        (
            "state-not-carried",
            "Your last step starts from the first state. Each starts from the result of the one "
            "before.",
            {"restart": True},
        ),
        ("backwards", "You take the steps from the last to the first.", {"order": reversed}),
        (
            "slopes-added",
            "You add the gates to get the slope. Along a chain, slopes multiply.",
            {"slope": partial(np.sum, axis=0)},
        ),
        (
            "last-gate-only",
            "Your slope covers only the last step. The first state has to get through every gate.",
            {"slope": lambda keep: keep[-1]},
        ),
        *either(
            "wrong-axis",
            "Your slope multiplies different units' gates together. Multiply down the steps, "
            "axis 0, for each unit.",
            "slope",
            np.prod,
            partial(np.prod, axis=1),
        ),
        *either(
            "one-gate-throughout",
            "You raise a gate to the power of the steps. That was right in the lesson, where it "
            "never changed, but here each step has a gate of its own.",
            "slope",
            lambda keep: keep ** len(keep),
            lambda keep: keep[0] ** len(keep),
            lambda keep: keep[-1] ** len(keep),
        ),
        (
            "ratio-for-slope",
            "You divide the last state by the first. A slope compares their changes, and the "
            "part that came from the proposals doesn't move when `h` is nudged.",
            {"ratio": True},
        ),
        (
            "slope-of-proposals",
            "Your slope multiplies the shares that are replaced. The old state travels in the "
            "share that is kept.",
            {"slope": lambda keep: np.prod(1 - keep, axis=0)},
        ),
    ),
    hints=[
        "Loop over the steps, and replace the state each time by the gated mixture.",
        "If the state going into one step is nudged, the state coming out moves `keep[t]` times "
        "as far. What does the chain rule make of several steps?",
    ],
)

TRUE_OF_RECURRENCE = Choice(
    id="true_of_recurrence",
    reference="be",
    mistakes=[
        Mistake(
            "weights-for-each-step",
            "Look again at (a). Every step uses the same W and U, however many steps there are.",
            "a",
        ),
        Mistake(
            "clipping-cures-vanishing",
            "Look again at (c). Clipping only ever shortens a gradient, and this one is too short "
            "already.",
            "c",
        ),
        Mistake(
            "state-carried-over",
            "Look again at (d). The state starts from zeros for each name. What carries over "
            "from name to name is in the weights.",
            "d",
        ),
        Mistake(
            "temperature-reorders",
            "Look again at (f). Dividing all the logits by one positive number leaves them in the "
            "same order.",
            "f",
        ),
    ],
    hints=["For each, ask what is a weight, what is a state, and what is only done in sampling."],
)

MARK, STEPS, ACCURACY_NEEDED = 4, 50, 0.9


def after_mark(x: Array) -> Array:
    tokens: Array = x[np.arange(len(x)), np.argmax(x == MARK, axis=1) + 1]
    return tokens


def marked_trials(rng: np.random.Generator) -> Iterator[Trial]:
    """No token is its own label, so the labels have to come from the training rows."""
    x = rng.integers(0, MARK, (2500, STEPS))
    x[np.arange(len(x)), rng.integers(0, 6, len(x))] = MARK
    cycle, labels = rng.permutation(MARK), np.arange(MARK)
    labels[cycle] = np.roll(cycle, 1)
    y = labels[after_mark(x)]
    yield Trial((x[:2000], y[:2000], x[2000:]), shapes=(y[2000:].shape,), truth=y[2000:])


def half_recalled(x_train: Array, y_train: Array, x_test: Array) -> Array:
    """Right where the mark comes early, and a guess elsewhere."""
    labels = np.zeros(MARK, int)
    labels[after_mark(x_train)] = y_train
    return np.where((x_test[:, :3] == MARK).any(axis=1), labels[after_mark(x_test)], 0)


def recall_marked(
    x_train: Array,
    y_train: Array,
    x_test: Array,
    cell: Callable[[int, int], Any] = lambda inputs, hidden: nn.GRU(inputs, hidden, keep_bias=6),
    epochs: int = 6,
) -> Array:
    net = nn.Sequential(nn.Embedding(5, 8), cell(8, 32), nn.LastStep(), nn.Dense(32, 4), seed=0)
    loss, adam = nn.CrossEntropy(), nn.Adam(0.02, clip=1)
    nn.train(net, x_train, y_train, loss=loss, optimizer=adam, epochs=epochs, progress=False)
    return net.predict(x_test)


def fraction_right(runs: Sequence[Run]) -> float:
    return float(np.mean(runs[0].values[0] == runs[0].truth))


def accurate_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    score = fraction_right(runs)
    return score >= ACCURACY_NEEDED, f"You got {score:.1%} right; {ACCURACY_NEEDED:.0%} is needed."


LOGITS_FOR_CLASSES = (
    "Return the predicted classes, and no logits or probabilities: `net.predict` gives them."
)

RECALL_MARKED = Goal(
    id="recall_marked",
    reference=recall_marked,
    trials=marked_trials,
    measure=accurate_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "wrong-shape",
            f"There should be one number for each row of `x_test`. {LOGITS_FOR_CLASSES}",
            lambda x_train, y_train, x_test: np.zeros((len(x_test), 4)),
            lambda runs: False,
        ),
        Mistake(
            "token-for-label",
            "You return the token after the mark itself. Which label each token stands for has "
            "to be learned from `y_train`, so train a network.",
            lambda x_train, y_train, x_test: after_mark(x_test),
        ),
        Mistake(
            "forgotten",
            "That is about as good as guessing, so the token is forgotten before the end. Use a "
            "gated cell, start its keep gates near 1, and try a learning rate near 0.02.",
            partial(recall_marked, cell=nn.RNN, epochs=1),
            lambda runs: fraction_right(runs) < 0.33,
        ),
        Mistake(
            "mark-not-found",
            "That beats guessing, so something from the start gets through, but not yet always "
            "the token after the mark. Train for more epochs, or with a larger learning rate.",
            half_recalled,
            lambda runs: fraction_right(runs) >= 0.33,
        ),
    ],
    hints=[
        "There are five kinds of token to embed, but only four classes. The answer comes once, at "
        "the end, so use `LastStep`.",
        "The token must last for over 40 steps. Which of the lesson's three cells managed that?",
        "Try 32 units, `keep_bias=6`, `ann.Adam(0.02, clip=1)` and six epochs.",
    ],
)

EXERCISES = (
    RNN_STEP,
    ECHO_BY_HAND,
    THROUGH_TIME,
    LOSS_PER_LETTER,
    CLIP_TOGETHER,
    GATED_MEMORY,
    TRUE_OF_RECURRENCE,
    RECALL_MARKED,
)
