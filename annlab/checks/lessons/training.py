"""Exercises for lesson 08."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.checks.by_hand import ByHand
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarters
from annlab.checks.observe import Args
from annlab.checks.verdict import UNATTEMPTED
from annlab.datasets.dataset import split
from annlab.nn.layer import walk

UPDATE_COUNT = ByHand(
    id="update_count",
    reference=65,
    mistakes=[
        Mistake(
            "last-batch-dropped", "The smaller batch at the end of each epoch makes a step too.", 60
        ),
        *spellings(
            "batches-run-on",
            "Each epoch is cut into whole batches of its own. Round up first.",
            62.5,
            62,
            63,
        ),
        *spellings(
            "validation-included", "The validation samples are never trained on.", 80, 75, 78.125
        ),
        Mistake("validation-only", "The 20% are held back. It is the other 80% that train.", 20),
        Mistake("one-epoch", "That is for one epoch.", 13),
        Mistake("step-per-epoch", "There is an update after every batch, not every epoch.", 5),
        Mistake(
            "step-per-sample", "There is one update for each batch, not for each sample.", 4000
        ),
    ],
    hints=["How many samples are left for training, and how many batches do they fill?"],
)


def momentum_states(rng: np.random.Generator) -> Iterator[Args]:
    for i, shape in enumerate([(2,), (2,), (3,), (2, 2), (2, 3), (4, 1)]):
        yield *(quarters(rng, shape) for _ in range(3)), [0.1, 0.25][i % 2], [0.75, 0.9, 0.6][i % 3]


def momentum_step(
    w: Array, grad: Array, velocity: Array, lr: float, beta: float, **slip: Any
) -> tuple[Array, Array]:
    new = {
        "": beta * velocity + grad,
        "mean": beta * velocity + (1 - beta) * grad,
        "lr": beta * velocity + lr * grad,
        "minus lr": beta * velocity - lr * grad,
        "no beta": velocity + grad,
        "on grad": velocity + beta * grad,
        "both": beta * (velocity + grad),
        "fixed": 0.9 * velocity + grad,
        "minus": beta * velocity - grad,
    }[slip.get("v", "")]
    along = {"": new, "old": velocity, "grad": grad}[slip.get("along", "")]
    return w - slip.get("sign", 1) * (
        1 if "no_rate" in slip else lr
    ) * along, velocity if "stale" in slip else new


OTHER_FORM = (
    "Some texts put the learning rate into the velocity. In the lesson's rule it comes in only "
    "when `w` moves."
)

MOMENTUM_STEP = Function(
    id="momentum_step",
    reference=momentum_step,
    off_limits=[nn.SGD],
    returns=("w", "velocity"),
    inputs=momentum_states,
    mistakes=[
        *variations(
            momentum_step,
            (
                "fading-mean",
                "You scale the gradient by 1 - beta, as Adam does. Momentum adds it in full.",
                {"v": "mean"},
            ),
            (
                "rate-twice",
                "The learning rate is in both of your lines. It belongs only in the step.",
                {"v": "lr"},
            ),
            (
                "never-fades",
                "Your velocity never fades. Multiply the old one by `beta`.",
                {"v": "no beta"},
            ),
            *(
                (
                    "beta-on-gradient",
                    "`beta` multiplies the old velocity only, not the gradient.",
                    {"v": v},
                )
                for v in ("on grad", "both")
            ),
            ("fixed-beta", "You use 0.9, whatever `beta` is.", {"v": "fixed"}),
            (
                "gradient-subtracted",
                "The gradient is added to the velocity. The minus comes in the step.",
                {"v": "minus"},
            ),
            ("old-velocity", "You step along the old velocity. Update it first.", {"along": "old"}),
            (
                "plain-step",
                "You step along the gradient, so the velocity has no effect.",
                {"along": "grad"},
            ),
            ("uphill", "You step with the velocity. Step against it.", {"sign": -1}),
            ("no-rate", "You leave out the learning rate.", {"no_rate": True}),
            (
                "velocity-not-returned",
                "You return the old velocity. Return the new one.",
                {"stale": True},
            ),
        ),
        *spellings(
            "rate-in-velocity",
            OTHER_FORM,
            lambda *args: momentum_step(*args, v="lr", no_rate=True),
            lambda *args: momentum_step(*args, v="minus lr", no_rate=True, sign=-1),
        ),
    ],
    hints=["There are two lines: first the new velocity, then the step along it."],
)


def adam_states(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, 1.0]), np.array([4.0, -0.5]), np.zeros(2), np.zeros(2), 1, 0.1
    for t, shape in (2, (2,)), (3, (3,)), (10, (2, 2)), (50, (2, 3)), (1000, (4, 1)):
        w, grad, m, root = (quarters(rng, shape, limit=2) for _ in range(4))
        yield w, grad, m, root**2 * min(1, t / 500), t, 0.25
    yield np.ones(3), np.array([0.0, 1e-5, 3.0]), np.zeros(3), np.zeros(3), 1, 0.5


def adam_step(
    w: Array, grad: Array, m: Array, v: Array, t: int, lr: float, **slip: Any
) -> tuple[Array, ...]:
    b1, b2 = slip.get("betas", (0.9, 0.999))
    new_m = b1 * m + (1 - b1) * grad
    new_v = b2 * v + slip.get("v_share", 1 - b2) * grad ** slip.get("power", 2)
    used_m, used_v = (m, v) if "old" in slip else (new_m, new_v)
    m_scale, v_scale = (
        {
            "": 1 - b**t,
            "none": 1,
            "no t": 1 - b,
            "times t": 1 - b * t,
            "outside": (1 - b) ** t,
            "next": 1 - b ** (t + 1),
            "times": 1 / (1 - b**t),
        }[slip.get(key, slip.get("correct", ""))]
        for b, key in ((b1, "correct_m"), (b2, "correct_v"))
    )
    m_hat, v_hat = used_m / m_scale, used_v / v_scale
    if "brackets" in slip:
        m_hat, v_hat = used_m - b1**t, used_v - b2**t
    size = {
        "": np.sqrt(v_hat) + 1e-8,
        "no root": v_hat + 1e-8,
        "inside": np.sqrt(v_hat + 1e-8),
        "no eps": np.sqrt(v_hat),
    }
    new_w = (
        w
        - slip.get("sign", 1) * lr * (grad if "raw" in slip else m_hat) / size[slip.get("size", "")]
    )
    return (new_w, m_hat, v_hat) if "hats" in slip else (new_w, new_m, new_v)


ADAM_STEP = Function(
    id="adam_step",
    reference=adam_step,
    off_limits=[nn.Adam],
    returns=("w", "m", "v"),
    inputs=adam_states,
    mistakes=variations(
        adam_step,
        (
            "no-bias-correction",
            "You step with `m` and `v` as they are. Correct them first.",
            {"correct": "none"},
        ),
        (
            "v-not-corrected",
            "You correct `m`, but `v` needs its correction too.",
            {"correct_v": "none", "correct": ""},
        ),
        *(
            (
                "correction-power",
                "In the correction, the fading factor is raised to the power `t`, and then taken "
                "from 1.",
                {"correct": how},
            )
            for how in ("no t", "times t", "outside")
        ),
        (
            "brackets",
            "Python divides before it subtracts. Put brackets around each whole correction.",
            {"brackets": True},
        ),
        ("step-miscounted", "`t` already counts from 1. Don't add to it.", {"correct": "next"}),
        (
            "correction-multiplied",
            "You multiply by the correction. The means are too small, so divide.",
            {"correct": "times"},
        ),
        (
            "hats-returned",
            "You return the corrected means. Return `m` and `v` without the correction.",
            {"hats": True},
        ),
        ("gradient-not-squared", "`v` is a mean of the gradient's square.", {"power": 1}),
        ("no-root", "You divide by `v` itself. Divide by its square root.", {"size": "no root"}),
        (
            "epsilon-inside",
            "The 1e-8 is added after the square root, not under it.",
            {"size": "inside"},
        ),
        (
            "no-epsilon",
            "Where the gradient has always been 0, you divide 0 by 0. Add 1e-8 to the root.",
            {"size": "no eps"},
        ),
        ("uphill", "You step with the gradient. Step against it.", {"sign": -1}),
        ("old-means", "You step with the old `m` and `v`. Update them first.", {"old": True}),
        (
            "gradient-for-mean",
            "The top of the fraction is the corrected `m`, not the gradient.",
            {"raw": True},
        ),
        *(
            (
                "wrong-constants",
                "`m` fades by 0.9 and `v` by 0.999. Check both, in every place.",
                {"betas": betas},
            )
            for betas in [(0.999, 0.9), (0.9, 0.99), (0.9, 0.9)]
        ),
        *(
            ("wrong-share", "The new square gets a share of 0.001 in `v`.", {"v_share": share})
            for share in (0.01, 0.1)
        ),
    ),
    hints=[
        "Follow the lesson's five formulas in order, one line each.",
        "Keep the corrected means under new names, since you have to return the plain ones.",
    ],
)


def dropout_cases(rng: np.random.Generator) -> Iterator[Args]:
    for i, shape in enumerate([(1, 2), (2, 2), (2, 3), (3, 2), (4, 4)]):
        kept = rng.permutation(np.prod(shape)).reshape(shape) % 3 > 0
        for training in True, False:
            yield quarters(rng, shape), kept, [0.2, 0.75, 0.4][i % 3], training


def apply_dropout(x: Array, kept: Array, rate: float, training: bool, **slip: Any) -> Array:
    mask = {"": kept, "inverted": ~kept, "none": 1}[slip.get("mask", "")]
    scale = {
        "": 1 / (1 - rate),
        "none": 1,
        "rate": 1 / rate,
        "times": 1 - rate,
        "actual": 1 / kept.mean(),
        "plus": 1 + rate,
    }[slip.get("scale", "")]
    predicting = {
        "": x,
        "dropped": x * mask * scale,
        "masked": x * mask,
        "scaled": x * scale,
        "shrunk": x * (1 - rate),
    }
    result: Array = (
        x * mask * scale if training != ("swapped" in slip) else predicting[slip.get("test", "")]
    )
    return result


APPLY_DROPOUT = Function(
    id="apply_dropout",
    reference=apply_dropout,
    off_limits=[nn.Dropout],
    inputs=dropout_cases,
    mistakes=[
        *variations(
            apply_dropout,
            *(
                (
                    "dropped-when-predicting",
                    "You drop values when predicting too. Then every unit takes part.",
                    {"test": how},
                )
                for how in ("dropped", "masked")
            ),
            *(
                (
                    "scaled-when-predicting",
                    "You scale the values when predicting. Then they pass unchanged.",
                    {"test": how},
                )
                for how in ("scaled", "shrunk")
            ),
            (
                "not-scaled",
                "You don't scale the survivors up, so the total falls.",
                {"scale": "none"},
            ),
            (
                "divided-by-rate",
                "You divide by the fraction that is dropped. Divide by the fraction that stays.",
                {"scale": "rate"},
            ),
            (
                "scaled-down",
                "You make the survivors smaller. They must grow, to make up for the others.",
                {"scale": "times"},
            ),
            (
                "scaled-by-count",
                "You scale by how many happened to survive. Use the chance, from `rate`.",
                {"scale": "actual"},
            ),
            (
                "rate-added",
                "Losing a fifth is not undone by adding a fifth. Divide by what stays.",
                {"scale": "plus"},
            ),
            (
                "mask-inverted",
                "You drop the values that `kept` says to keep.",
                {"mask": "inverted"},
            ),
            ("nothing-dropped", "You never drop anything. Use `kept`.", {"mask": "none"}),
            (
                "modes-swapped",
                "You drop values when predicting, and not in training.",
                {"swapped": True},
            ),
        ),
        *spellings(
            "values-removed",
            "`x[kept]` takes the dropped values out. They should stay in their places, as 0.",
            lambda x, kept, rate, training: x[kept] / (1 - rate) if training else x,
            lambda x, kept, rate, training: x[kept] if training else x,
        ),
        Mistake(
            "brackets",
            "Python divides before it subtracts. Put brackets around the fraction that stays.",
            lambda x, kept, rate, training: x * kept - rate if training else x,
        ),
    ],
    hints=[
        "When `training` is False there is nothing to do.",
        "Multiplying by `kept` zeroes the dropped values. Then divide by the fraction that stays.",
    ],
)

CONFUSION_READING = ByHand(
    id="confusion_reading",
    reference=(0.66, 0.3),
    within=0.005,
    mistakes=[
        Mistake(
            "column-for-row",
            "You counted the animals that were called foxes. The real foxes are a row.",
            (0.66, 0.6),
        ),
        Mistake(
            "out-of-all",
            "Divide the foxes that were found by the number of foxes, not of animals.",
            (0.66, 0.06),
        ),
        Mistake(
            "false-foxes-counted",
            "Not everything that was called a fox is one. Count only where the fox row meets the "
            "fox column.",
            (0.66, 10 / 20),
        ),
        Mistake("foxes-missed", "That is the fraction of the foxes that were missed.", (0.66, 0.7)),
        Mistake("right-over-wrong", "Divide by all the foxes, found or not.", (0.66, 6 / 14)),
        Mistake("percentages", "Give fractions between 0 and 1, not percentages.", (66, 30)),
        Mistake(
            "error-rate",
            "The accuracy counts the diagonal, where prediction and truth agree.",
            (0.34, 0.3),
        ),
        Mistake(
            "mean-of-classes",
            "Accuracy counts animals, not classes: all right answers over all animals.",
            (0.589, 0.3),
        ),
        Mistake("swapped", "Give the accuracy first.", (0.3, 0.66)),
    ],
    hints=["Right answers lie on the diagonal. All the real foxes are in one row."],
)


@cache
def flat_digits() -> tuple[Array, Array]:
    data = datasets.digits(test_fraction=0)
    return data.x_train.reshape(-1, 64), data.y_train


def repaired_run(
    x: Array,
    y: Array,
    x_new: Array,
    lr: float = 1,
    scale: float = 255,
    new_scale: float = 255,
    constant: bool = False,
) -> Array:
    net = nn.Sequential(nn.Dense(64, 32), nn.Sigmoid(), nn.Dense(32, 10), seed=0)
    if constant:
        net[0].weight[:] = 1
    options: dict[str, Any] = {"optimizer": nn.SGD(lr), "epochs": 40, "progress": False}
    sys.modules["annlab"].train(net, x / scale, y, loss=nn.CrossEntropy(), **options)
    return net.predict(x_new / new_scale)


def takes_inputs_as_they_are(net: Any) -> bool:
    """Does nothing in the network make up for large inputs: no layer, and no tiny first weights?"""
    layers = [layer for layer in walk(net) if not isinstance(layer, nn.Sequential | nn.Flatten)]
    normalises = any(isinstance(layer, nn.BatchNorm) for layer in layers)
    return type(layers[0]) is nn.Dense and float(layers[0].weight.std()) > 0.05 and not normalises


def watch_training(answer: Any, x_train: Array, y_train: Array, x_new: Array) -> tuple[Any, Any]:
    """The answer's predictions, and what its last calls of `ann.train` and a network were given."""
    package, seen, raw = sys.modules["annlab"], [-1.0] * 4, x_new.copy()
    outputs_of, for_raw, given_raw, unscaled = nn.Sequential.__call__, None, False, False

    def train(net: Any, x: Any, y: Any, **options: Any) -> nn.History:
        nonlocal for_raw, unscaled
        first = next(values for values, _ in net.parameters() if values.ndim > 1)
        seen[:3] = np.abs(x).max(), np.ptp(first), getattr(options.get("optimizer"), "lr", 0.001)
        unscaled = seen[0] > 100 and takes_inputs_as_they_are(net)
        history = nn.train(net, x, y, **options)
        for_raw = net.predict(raw) if np.shape(x)[1:] == raw.shape[1:] else None
        seen[3] = nn.accuracy(net(x), y)
        return history

    def call(net: nn.Sequential, x: Any) -> Array:
        nonlocal given_raw
        given_raw = np.array_equal(x, raw)
        return outputs_of(net, x)

    network_class: Any = nn.Sequential
    vars(package)["train"], network_class.__call__ = train, call
    try:
        predictions = answer(x_train, y_train, x_new)
    finally:
        vars(package)["train"], network_class.__call__ = nn.train, outputs_of
    # ReLUs can give the same predictions at any scale, so those alone prove nothing.
    from_raw = given_raw and np.array_equal(predictions, np.asarray(for_raw))
    return predictions, [*seen, 0 <= seen[0] < 100 and from_raw, unscaled]


NOT_CLASSES = Mistake(
    "wrong-shape",
    "Return a flat array with one class for each row of `x_new`. A network gives a row of logits "
    "when it is called, and a class from its `predict`.",
    lambda x_train, y_train, x_new: np.zeros((len(x_new), 10)),
    lambda runs: False,
)


def raw_digits(rng: np.random.Generator) -> Iterator[Trial]:
    x_train, y_train, x_new, y_new = split(*flat_digits(), 0.3, rng)
    yield Trial((255 * x_train, y_train, 255 * x_new), (y_new.shape, (6,)), y_new)


def reaches(target: float, runs: Sequence[Run]) -> tuple[bool, str]:
    truth = runs[0].truth
    score = np.mean(runs[0].values[0][: len(truth)] == truth)
    return (
        score >= target,
        f"You read {score:.1%} of the new digits correctly; {target:.0%} is needed.",
    )


def faults(runs: Sequence[Run]) -> list[bool]:
    """Are the inputs unscaled, the weights alike, the steps tiny?"""
    largest, spread, lr, *_ = runs[0].values[1]
    return [largest > 100, spread == 0, 0 < lr < 5e-4]


def repaired(runs: Sequence[Run]) -> tuple[bool, str]:
    reached, score = reaches(0.93, runs)
    if reached and runs[0].values[1][4:].any():
        return False, "This network half survives that, but it is still a fault."
    if reached and faults(runs)[1]:
        score += (
            " But one fault is left: the first layer's weights start all alike. You get away with "
            "it because the second layer's are random."
        )
    return reached, score


REPAIRED_RUN = Goal(
    id="repaired_run",
    reference=repaired_run,
    use=watch_training,
    returns=("predictions", "settings"),
    trials=raw_digits,
    measure=repaired,
    seconds=30,
    points=2,
    mistakes=[
        NOT_CLASSES,
        Mistake(
            UNATTEMPTED,
            "All three faults are still there.",
            partial(repaired_run, lr=1e-5, scale=1, constant=True),
            lambda runs: all(faults(runs)),
        ),
        Mistake(
            "constant-weights",
            "The first layer's weights still start all alike.",
            partial(repaired_run, constant=True),
            lambda runs: faults(runs)[1],
        ),
        Mistake(
            "not-scaled",
            "The inputs still run up to 255.",
            partial(repaired_run, scale=1, new_scale=1),
            lambda runs: faults(runs)[0],
        ),
        Mistake(
            "tiny-steps",
            "The learning rate is still far too small.",
            partial(repaired_run, lr=1e-5),
            lambda runs: faults(runs)[2],
        ),
        Mistake(
            "new-rows-not-scaled",
            "You scale `x_train`, but give the network `x_new` as it came.",
            partial(repaired_run, new_scale=1),
            lambda runs: runs[0].values[1][4],
        ),
        Mistake(
            "new-rows-not-scaled",
            "The network reads its training digits well, but not the new ones. Scale `x_new` just "
            "as you scale `x_train`.",
            partial(repaired_run, new_scale=255**2),
            lambda runs: (
                runs[0].values[1][3] > 0.95 and np.mean(runs[0].values[0] == runs[0].truth) < 0.9
            ),
        ),
        Mistake(
            "underfitted",
            "The network doesn't read even its training digits "
            "well yet. Try learning rates in steps of three, or Adam, or more epochs.",
            partial(repaired_run, lr=0.01),
            lambda runs: 0 <= runs[0].values[1][3] <= 0.97,
        ),
    ],
    hints=[
        "Go through the headings of the lesson's first part. One fault is in the data, one in the "
        "first weights, and one in the optimiser.",
        "With plain SGD, this network wants a learning rate between about 0.2 and 2.",
    ],
)


def learn_despite_noise(
    x_train: Array,
    y_train: Array,
    x_new: Array,
    epochs: int = 30,
    decay: float = 0.5,
    lr: float = 0.005,
) -> Array:
    net = nn.Sequential(nn.Dense(64, 64, "he"), nn.ReLU(), nn.Dense(64, 10), seed=0)
    adam = nn.Adam(lr, weight_decay=decay)
    nn.train(
        net, x_train, y_train, loss=nn.CrossEntropy(), optimizer=adam, epochs=epochs, progress=False
    )
    return net.predict(x_new)


def mislabelled_digits(rng: np.random.Generator) -> Iterator[Trial]:
    """The last rows of `x_new` are mislabelled training digits, to see if they were memorised."""
    x_train, true, x_new, y_new = split(*flat_digits(), 0.35, rng)
    y_train = np.where(rng.random(len(true)) < 0.37, rng.integers(0, 10, len(true)), true)
    x_new = np.vstack([x_new, x_train[y_train != true][:100]])
    yield Trial((x_train, y_train, x_new), ((len(x_new),),), y_new)


def memorised(runs: Sequence[Run]) -> float:
    (x_train, y_train, x_new), (predictions,), _ = runs[0]
    rows = (x_new[-100:, None] == x_train).all(axis=2).argmax(axis=1)
    return float(np.mean(predictions[-100:] == y_train[rows]))


LEARN_DESPITE_NOISE = Goal(
    id="learn_despite_noise",
    reference=learn_despite_noise,
    trials=mislabelled_digits,
    measure=partial(reaches, 0.88),
    seconds=60,
    points=3,
    mistakes=[
        NOT_CLASSES,
        Mistake(
            "overfitted",
            "Your network has learned many of the wrong labels by heart. Stop it earlier, or rein "
            "it in with weight decay or dropout. `validation` only watches: `patience` stops.",
            partial(learn_despite_noise, epochs=80, decay=0, lr=0.01),
            lambda runs: memorised(runs) >= 0.13,
        ),
        Mistake(
            "underfitted",
            "Your network hasn't memorised the wrong labels, but it hasn't learned the digits "
            "well either. The pixels run from 0 to 1 already, so don't shrink them again. If you "
            "haven't, train it more, rein it in less, or check the learning rate.",
            partial(learn_despite_noise, epochs=1, lr=0.001),
            lambda runs: memorised(runs) < 0.13,
        ),
    ],
    hints=[
        "Train a small network on the practice data, with `validation=0.2`, and plot its history. "
        "When is it best?",
        "The pattern is learned first, and the wrong labels later. Use `patience`, or Adam's "
        "`weight_decay` of about 0.5.",
    ],
)

EXERCISES = (
    UPDATE_COUNT,
    MOMENTUM_STEP,
    ADAM_STEP,
    APPLY_DROPOUT,
    CONFUSION_READING,
    REPAIRED_RUN,
    LEARN_DESPITE_NOISE,
)
