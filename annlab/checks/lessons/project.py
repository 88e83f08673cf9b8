"""Exercises for lesson 19."""

from collections.abc import Iterator, Sequence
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
from annlab.datasets.bicycles import AGE, FEE, GEARS, KIND, NUMBER, bicycles


def faulty_baseline(y_train: Array, y_test: Array, **slip: Any) -> Any:
    parts = {"train": y_train, "test": y_test, "both": np.concatenate([y_train, y_test])}
    guess = slip.get("guess", np.median)(parts[slip.get("fit", "train")])
    errors = slip.get("size", np.abs)(parts[slip.get("score", "test")] - guess)
    return slip.get("combine", np.mean)(errors)


def baseline_error(y_train: Array, y_test: Array) -> float:
    return float(faulty_baseline(y_train, y_test))


def prices(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([9.0, 1.0, 2.0]), np.array([1.0, 4.0, 10.0])
    yield np.array([2.0, 12.0, 1.0, 4.0]), np.array([0.0, 5.0, 7.0, 8.0, 15.0])
    yield np.array([8.0, 20.0, 6.0]), np.array([9.0, 2.0, 1.0, 3.0])
    for n, m in (5, 3), (6, 6), (7, 1), (10, 4), (21, 9), (30, 12):
        yield rng.integers(1, 12, n) ** 2 / 2, rng.integers(1, 14, m) ** 2 / 2


BASELINE_ERROR = Function(
    id="baseline_error",
    reference=baseline_error,
    inputs=prices,
    mistakes=[
        *variations(
            faulty_baseline,
            (
                "guess-from-test",
                "Your guess comes from the test targets. A baseline is a model too, and may learn "
                "only from the training data.",
                {"fit": "test"},
            ),
            (
                "guess-from-all",
                "Your guess comes from both sets together. It may use only the training targets.",
                {"fit": "both"},
            ),
            (
                "scored-on-training",
                "You measure the error on the training targets. Measure it on the test targets.",
                {"score": "train"},
            ),
            (
                "mean-for-median",
                "You guess the mean, which a few large values drag upwards. Guess the median.",
                {"guess": np.mean},
            ),
            (
                "not-sorted",
                "You take the value in the middle of the array. The median is the middle one after "
                "sorting, which `np.median` finds.",
                {"guess": lambda y: y[len(y) // 2]},
            ),
            (
                "even-count",
                "With an even number of values, the median is halfway between the middle two.",
                {"guess": lambda y: np.sort(y)[len(y) // 2]},
            ),
            *either(
                "errors-cancel",
                "Your errors keep their signs, so they cancel. Take the size of each one first.",
                "size",
                np.positive,
                np.negative,
            ),
            (
                "squared",
                "You square the errors. Take their sizes, with `np.abs`.",
                {"size": np.square},
            ),
            ("sum-for-mean", "You add up the errors. Take their mean.", {"combine": np.sum}),
            (
                "median-error",
                "You take the median of the errors. Only the guess is a median: take their mean.",
                {"combine": np.median},
            ),
            (
                "not-averaged",
                "You return each sample's error. Return their mean.",
                {"combine": np.asarray},
            ),
        ),
        Mistake(
            "size-too-late",
            "You take the size of the mean error, by which time errors have cancelled. Take the "
            "size of each one first.",
            lambda y_train, y_test: abs(np.mean(y_test - np.median(y_train))),
        ),
        Mistake(
            "out-of-training-rows",
            "You divide by the number of training targets. There is one error for each test "
            "target, so divide by the number of those.",
            lambda y_train, y_test: baseline_error(y_train, y_test) * len(y_test) / len(y_train),
        ),
        Mistake(
            "guess-for-error",
            "You return the guess itself. Return how far it is from the test targets, on average.",
            lambda y_train, y_test: np.median(y_train),
        ),
    ],
    hints=[
        "There are two steps. Find one number from `y_train`, and then compare it with `y_test`.",
        "`np.median` gives the guess, and `np.abs` the size of each error.",
    ],
)

LEAKING_PLANS = Choice(
    id="leaking_plans",
    reference="bce",
    mistakes=[
        Mistake(
            "known-in-time",
            "In (a), the temperature on arrival is known when the prediction is made. A column "
            "isn't a leak just because it is useful.",
            "a",
        ),
        Mistake(
            "validation-is-for-choosing",
            "In (d), the choice is made on the validation rows, which is what they are for. The "
            "test rows played no part in it.",
            "d",
        ),
        Mistake(
            "training-statistics",
            "In (f), information goes from the training rows to the test rows. That is the right "
            "direction: new patients will be treated in the same way.",
            "f",
        ),
    ],
    hints=[
        "For each plan, picture a new patient at the door. Did the test enjoy any advantage that "
        "the prediction for this patient won't have?"
    ],
)

VARIANCE = 0.8 * 0.2
ERROR = (VARIANCE / 400) ** 0.5


def around(margin: float) -> tuple[float, float]:
    return 0.8 - margin, 0.8 + margin


ACCURACY_RANGE = ByHand(
    id="accuracy_range",
    reference=around(2 * ERROR),
    within=0.0006,
    mistakes=[
        Mistake("percentages", "Those are percentages. Give fractions of 1.", (76, 84)),
        Mistake("swapped", "Give the lower end first.", around(-2 * ERROR)),
        Mistake("one-error", "You go one standard error each way. Go two.", around(ERROR)),
        Mistake("no-root", "You left out the square root.", around(2 * VARIANCE / 400)),
        Mistake(
            "root-too-short",
            "The square root covers the division by the number of rows too.",
            around(2 * VARIANCE**0.5 / 400),
        ),
        *spellings(
            "wrong-rows",
            "The accuracy was measured on the test rows, so it is their number that counts: all "
            "of them, and no others.",
            *(around(2 * (VARIANCE / n) ** 0.5) for n in (2500, 2900, 320)),
        ),
        Mistake(
            "wrong-spread",
            "Under the root, the accuracy is multiplied by one minus the accuracy.",
            around(2 * (0.8 / 400) ** 0.5),
        ),
    ],
    hints=[
        "Find the accuracy p first. Which of the three numbers is n?",
        "The standard error is the square root of p × (1 − p) / n. Go two of them each way from p.",
    ],
)


def faulty_rates(predicted: Array, true: Array, groups: Array, **slip: Any) -> Any:
    wrong = slip.get("wrong", np.not_equal)(predicted, true)
    numbers = slip.get("numbers", lambda g: range(g.max() + 1))(groups)
    counts = np.array([wrong[groups == g].sum() for g in numbers])
    totals = {
        "group": np.array([np.sum(groups == g) for g in numbers]),
        "rows": len(true),
        "mistakes": wrong.sum(),
        "nothing": 1,
    }
    return counts / totals[slip.get("out_of", "group")]


def error_by_group(predicted: Array, true: Array, groups: Array) -> Array:
    return np.asarray(faulty_rates(predicted, true, groups))


def grouped_answers(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([0, 2, 1, 1, 0]), np.array([2, 2, 1, 0, 0]), np.array([1, 1, 1, 0, 1])
    true, groups = rng.integers(0, 3, 6), np.array([0, 2, 1, 0, 2, 1])
    yield (true + np.array([1, 0, 1, 0, 0, 2])) % 3, true, groups  # the last group is all right
    for n, k in (7, 2), (9, 3), (12, 3), (20, 4), (40, 5), (60, 3):
        groups = rng.permutation(np.r_[np.arange(k), rng.integers(0, k, n - k)])
        true = rng.integers(0, 3, n)
        slips = np.r_[1, rng.choice(3, n - 1, p=[0.6, 0.2, 0.2])]
        yield (true + slips) % 3, true, groups


ERROR_BY_GROUP = Function(
    id="error_by_group",
    reference=error_by_group,
    inputs=grouped_answers,
    mistakes=[
        *variations(
            faulty_rates,
            (
                "accuracy-for-error",
                "You give the fraction that is right. Give the fraction that is wrong.",
                {"wrong": np.equal},
            ),
            (
                "labels-subtracted",
                "You subtract the labels, so that taking a 0 for a 2 counts double. Labels are "
                "only names: compare them with `!=`.",
                {"wrong": lambda a, b: np.abs(a - b)},
            ),
            (
                "out-of-all-rows",
                "You divide by the number of all the rows, so a small group always looks good. "
                "Divide by the group's own size.",
                {"out_of": "rows"},
            ),
            (
                "share-of-mistakes",
                "You give each group's share of all the mistakes, so a large group always looks "
                "bad. Divide by the group's own size.",
                {"out_of": "mistakes"},
            ),
            (
                "count-for-fraction",
                "You count each group's mistakes. Divide each count by the group's size.",
                {"out_of": "nothing"},
            ),
            (
                "last-group-missed",
                "You miss the last group. They are numbered from 0, so there are "
                "`groups.max() + 1` of them.",
                {"numbers": lambda g: range(g.max())},
            ),
            (
                "order-of-appearance",
                "You list the groups as they first appear. List them by number, from 0.",
                {"numbers": dict.fromkeys},
            ),
            (
                "one-for-each-row",
                "You give a rate for each row. Loop over the groups' numbers, not over `groups`.",
                {"numbers": list},
            ),
        ),
        Mistake(
            "flawless-group-missed",
            "`np.bincount` stops at the largest number that it meets, so a last group with no "
            "mistakes is left out. Give it a `minlength`.",
            lambda predicted, true, groups: (
                np.bincount(groups[predicted != true]) / np.bincount(groups)
            ),
        ),
        Mistake(
            "not-grouped",
            "You give one rate for all the rows. Each group needs its own.",
            lambda predicted, true, groups: np.mean(predicted != true),
        ),
    ],
    hints=[
        "`predicted != true` marks the mistakes, and `groups == g` the rows of group g.",
        "The mean of some Trues and Falses is the fraction that is True.",
    ],
)


def faulty_preparation(train: Array, new: Array, **slip: Any) -> Array:
    columns = {"train": train, "new": new, "both": np.concatenate([train, new])}
    source = columns[slip.get("fill_from", "train")]
    fill = slip.get("fill", lambda values: np.median(values[values != -1]))(source)
    filled = {name: np.where(values == -1, fill, values) for name, values in columns.items()}
    filled |= {"raw": train, "known": train[train != -1]}
    centre, scale = (filled[name] for name in slip.get("scale_by", ("train", "train")))
    standardise = slip.get("standardise", lambda x, mean, spread: (x - mean) / spread)
    prepared: Array = standardise(filled["new"], centre.mean(), scale.std())
    return prepared


def prepare_column(train: Array, new: Array) -> Array:
    return faulty_preparation(train, new)


def columns_with_gaps(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, -1.0, 2.0, 9.0]), np.array([8.0, -1.0, 12.0])
    for n, m in (5, 3), (6, 6), (9, 4), (14, 7), (25, 10):
        train, new = (rng.choice(np.arange(1.0, 40), k - 1, replace=False) ** 2 / 4 for k in (n, m))
        yield rng.permutation(np.r_[train, -1]), rng.permutation(np.r_[new, -1])


PREPARE_COLUMN = Function(
    id="prepare_column",
    reference=prepare_column,
    given=partial(faulty_preparation, fill_from="new", scale_by=("new", "new")),
    inputs=columns_with_gaps,
    mistakes=variations(
        faulty_preparation,
        (
            "filled-from-new",
            "You fill the gaps with the median of the new values. Use that of the training values.",
            {"fill_from": "new"},
        ),
        (
            "filled-from-both",
            "Your median takes in the new values too. Use the training values alone.",
            {"fill_from": "both"},
        ),
        (
            "gaps-in-median",
            "Your median counts each -1 as a measurement. Leave the gaps out of it.",
            {"fill": np.median},
        ),
        (
            "mean-for-median",
            "You fill the gaps with the mean. The network was trained with the median there.",
            {"fill": lambda values: values[values != -1].mean()},
        ),
        ("not-filled", "The gaps still hold -1 when you scale them.", {"fill": lambda values: -1}),
        *either(
            "scaled-by-new",
            "Your mean or your standard deviation comes from the new values. Both must be those "
            "of the filled training column.",
            "scale_by",
            *(("new", "new"), ("train", "new"), ("new", "train"), ("both", "both")),
        ),
        (
            "no-brackets",
            "You divide only the mean by the standard deviation. Put brackets round the "
            "subtraction.",
            {"standardise": lambda x, mean, spread: x - mean / spread},
        ),
        (
            "gaps-in-scaling",
            "You measure the training column while its gaps still hold -1. Fill them first.",
            {"scale_by": ("raw", "raw")},
        ),
        (
            "scaled-without-gaps",
            "You measure the training column with its gaps left out. In training they were filled "
            "first, and then it was measured.",
            {"scale_by": ("known", "known")},
        ),
    ),
    hints=[
        "Which numbers does the function measure, and on what? It never reads `train`.",
        "Find the median of the known training values. Fill both columns with it. Then take the "
        "mean and the standard deviation of the filled training column.",
    ],
)


def faulty_pytorch(x: Array, w1: Array, b1: Array, w2: Array, b2: Array, **slip: Any) -> Any:
    first, second = slip.get("turn", (np.transpose, np.transpose))
    biases = slip.get("biases", (1, 1))
    bend, sums, bias = slip.get("inside", nn.relu), x @ first(w1), biases[0] * b1
    hidden = bend(sums) + bias if slip.get("bias_last") else bend(sums + bias)
    return slip.get("after", np.asarray)(hidden @ second(w2) + biases[1] * b2)


def pytorch_outputs(x: Array, w1: Array, b1: Array, w2: Array, b2: Array) -> Array:
    return np.asarray(faulty_pytorch(x, w1, b1, w2, b2))


def pytorch_weights(rng: np.random.Generator) -> Iterator[Args]:
    for n, inputs, hidden, outputs in (
        (2, 2, 2, 2),
        (1, 2, 3, 2),
        (3, 3, 3, 3),
        (4, 3, 5, 2),
        (5, 4, 4, 3),
        (6, 5, 5, 5),
        (3, 2, 6, 1),
    ):
        shapes = (n, inputs), (hidden, inputs), (hidden,), (outputs, hidden), (outputs,)
        yield tuple(quarters(rng, shape, 2) for shape in shapes)


def reshaped(w: Array) -> Array:
    return w.reshape(w.shape[::-1])


PYTORCH_OUTPUTS = Function(
    id="pytorch_outputs",
    reference=pytorch_outputs,
    inputs=pytorch_weights,
    mistakes=variations(
        faulty_pytorch,
        *either(
            "not-transposed",
            "You use a weight matrix as annlab would. PyTorch's have a row for each output, so "
            "both need transposing.",
            "turn",
            *((np.asarray, np.asarray), (np.transpose, np.asarray), (np.asarray, np.transpose)),
        ),
        (
            "reshaped",
            "You reshape the weights, which gives the right shape with the numbers in the wrong "
            "places. Transpose them, with `.T`.",
            {"turn": (reshaped, reshaped)},
        ),
        ("no-activation", "You left out the ReLU between the layers.", {"inside": np.asarray}),
        (
            "max-for-maximum",
            "`np.max(a, 0)` takes the largest along axis 0. For a ReLU, use `np.maximum(a, 0)`.",
            {"inside": lambda sums: np.max(sums, 0)},
        ),
        (
            "bias-after-relu",
            "You add the first bias after the ReLU. It is part of the `Linear` layer, so it comes "
            "before.",
            {"bias_last": True},
        ),
        (
            "relu-at-end",
            "You put a ReLU after the last layer too. This network ends with `Linear`.",
            {"after": nn.relu},
        ),
        (
            "softmax-at-end",
            "You end with a softmax. In PyTorch too, that is part of the loss: return the logits.",
            {"after": nn.softmax},
        ),
        *either("no-bias", "You left out a bias.", "biases", (0, 0), (1, 0), (0, 1)),
        (
            "samples-in-columns",
            "Your result has a column for each sample. In PyTorch too, each sample is a row.",
            {"after": np.transpose},
        ),
    ),
    hints=[
        "`x` is (samples, inputs) and `w1` is (hidden, inputs). What must happen to `w1` before "
        "the two can be multiplied?",
        "One layer is `x @ w.T + b`. Put `np.maximum(0, ...)` between the two.",
    ],
)

ERROR_ALLOWED = 33


def bicycles_to_price(rng: np.random.Generator) -> Iterator[Trial]:
    """The unsold ones have few gears, so that scaling them by their own mean and spread fails."""
    (sold, price), (stock, worth) = bicycles(rng, 1200), bicycles(rng, 1200)
    left = np.flatnonzero(stock[:, GEARS] <= 7)[:400]
    unsold, truth = stock[left], worth[left]
    unsold[:, FEE] = 0
    yield Trial((sold, price, unsold), shapes=(truth.shape,), truth=truth)


def price_bicycles(sold: Array, prices: Array, unsold: Array, **slip: Any) -> Array:
    numbers = slip.get("numbers", [AGE, GEARS])

    def inputs(table: Array) -> Array:
        measured = (table if slip.get("own_scale") else sold)[:, numbers]
        mean, spread = measured.mean(axis=0), measured.std(axis=0)
        kinds = nn.one_hot(table[:, KIND].astype(int), 5) * slip.get("kinds", 1)
        return np.hstack([kinds, (table[:, numbers] - mean) / spread])

    x, y = inputs(sold), (prices - prices.mean()) / prices.std()
    bend = slip.get("bend", nn.ReLU)
    net = nn.Sequential(nn.Dense(x.shape[1], 32), bend(), nn.Dense(32, 1), seed=0)
    options: dict[str, Any] = {"epochs": 30, "schedule": nn.cosine_decay, "progress": False}
    nn.train(net, x, y, loss=nn.MSE(), optimizer=nn.Adam(0.01), **options)
    scaled = net(inputs(unsold))[:, 0]
    return scaled if slip.get("still_scaled") else scaled * prices.std() + prices.mean()


def error_of(runs: Sequence[Run]) -> float:
    return float(np.abs(runs[0].values[0] - runs[0].truth).mean())


def priced_well(runs: Sequence[Run]) -> tuple[bool, str]:
    baseline = baseline_error(runs[0].args[1], runs[0].truth)
    return error_of(runs) <= ERROR_ALLOWED, (
        f"Your prices are off by {error_of(runs):.0f} on average, and the baseline's by "
        f"{baseline:.0f}. You need {ERROR_ALLOWED} or less."
    )


def still_scaled(runs: Sequence[Run]) -> bool:
    answers = runs[0].values[0]
    return bool(np.abs(answers).max() < 10 and np.corrcoef(answers, runs[0].truth)[0, 1] > 0.8)


def mean_missing(runs: Sequence[Run]) -> bool:
    (_, prices, _), (answers,), truth = runs[0]
    return bool(np.abs(answers + prices.mean() - truth).mean() < 2 * ERROR_ALLOWED)


def gears_magnified(runs: Sequence[Run]) -> bool:
    """A gear is worth about 5, and these answers add well over twice that."""
    (_, _, unsold), (answers,), truth = runs[0]
    return bool(np.polyfit(unsold[:, GEARS], answers - truth, 1)[0] > 8 and error_of(runs) < 100)


def variety(runs: Sequence[Run]) -> float:
    return float(runs[0].values[0].std() / runs[0].truth.std())


def far_too_low(runs: Sequence[Run]) -> bool:
    return bool(runs[0].values[0].mean() < 0.6 * runs[0].truth.mean())


def kinds_confused(runs: Sequence[Run]) -> bool:
    """Some kind is priced far too high or too low, as a whole, beside the others."""
    (_, _, unsold), (answers,), truth = runs[0]
    offsets = [np.mean((answers - truth)[unsold[:, KIND] == kind]) for kind in range(5)]
    return bool(np.std(offsets) > 60)


def straight(runs: Sequence[Run]) -> bool:
    """A weighted sum of the columns explains nearly all of the answers."""
    (_, _, unsold), (answers,), _ = runs[0]
    x = np.hstack([nn.one_hot(unsold[:, KIND].astype(int), 5), unsold[:, [NUMBER, AGE, GEARS]]])
    rest = answers - x @ np.linalg.lstsq(x, answers)[0]
    return bool(rest.std() < 0.05 * answers.std())


PRICE_BICYCLES = Goal(
    id="price_bicycles",
    reference=price_bicycles,
    trials=bicycles_to_price,
    measure=priced_well,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "still-scaled",
            "Your answers follow the prices, but are still standardised. Undo the scaling that "
            "the training targets had.",
            partial(price_bicycles, still_scaled=True),
            still_scaled,
        ),
        Mistake(
            "mean-not-restored",
            "Your prices are all too low by the mean of `prices`. You took it off for training, "
            "so add it back.",
            lambda sold, prices, unsold: price_bicycles(sold, prices, unsold) - prices.mean(),
            mean_missing,
        ),
        Mistake(
            "far-too-low",
            "Your prices are far too low. Does the network rely on a column that it won't have "
            "for an unsold bicycle? If not, check that `unsold` is prepared just as `sold` was, "
            "and that the prices are standardised for training and restored afterwards.",
            partial(price_bicycles, numbers=[AGE, GEARS, FEE]),
            far_too_low,
        ),
        Mistake(
            "no-learning",
            "You give every bicycle nearly the same price. Standardise the inputs and the prices, "
            "and leave out any column that can't help.",
            lambda sold, prices, unsold: np.full(len(unsold), prices.mean()),
            lambda runs: variety(runs) < 0.2,
        ),
        Mistake(
            "scaled-by-unsold",
            "Each gear adds far too much to your prices, as it does if `unsold` is standardised by "
            "its own mean and spread. Use those of `sold` for both.",
            partial(price_bicycles, own_scale=True),
            gears_magnified,
        ),
        Mistake(
            "kinds-confused",
            "Whole kinds of bicycle are priced too high or too low. A kind's number is only a "
            "name, so give the network that column as one-hot rows.",
            partial(price_bicycles, kinds=0),
            lambda runs: error_of(runs) < 260 and kinds_confused(runs),
        ),
        Mistake(
            "linear",
            "Your prices are a weighted sum of the columns, but a bicycle loses its value along a "
            "curve. Use a hidden layer, with an activation.",
            partial(price_bicycles, bend=nn.Identity),
            straight,
        ),
        Mistake(
            "nearly-there",
            "That is most of the way. Check that you use every column that helps and none that "
            "can't, and then train for longer, with `schedule=ann.cosine_decay`.",
            partial(price_bicycles, numbers=[AGE]),
            lambda runs: error_of(runs) < 100,
        ),
    ],
    hints=[
        "Go through the five columns. Which only tells the rows apart? Which is known only after "
        "the sale? Which holds numbers that are really names?",
        '`from_table` takes a dict of columns, such as `{"age": sold[:, 2], "price": prices}`, and '
        "has an option `categories`. `ann.Predictor` gives answers in the prices' own units.",
        "A price is a quantity, so the network has one output and the loss is `ann.MSE()`. One "
        "hidden layer of 32 units and 30 epochs of `ann.Adam(0.01)` are enough.",
    ],
)

EXERCISES = (
    BASELINE_ERROR,
    LEAKING_PLANS,
    ACCURACY_RANGE,
    ERROR_BY_GROUP,
    PREPARE_COLUMN,
    PYTORCH_OUTPUTS,
    PRICE_BICYCLES,
)
