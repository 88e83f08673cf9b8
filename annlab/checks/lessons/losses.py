"""Exercises for lesson 06."""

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
from annlab.checks.inputs import TABLE_SHAPES, quarters
from annlab.checks.observe import Args
from annlab.nn.functions import log_softmax


def label_sets(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([2, 0]), 3
    yield np.array([1, 2, 0]), 3
    yield np.array([1, 1]), 4
    for n, classes in (3, 2), (4, 3), (4, 4), (5, 10), (12, 5):
        yield rng.integers(0, classes, n), classes
    yield np.array([3]), 5
    yield np.array([0, 0, 0]), 1


def ones_at(rows: Any, columns: Any, shape: tuple[int, int]) -> Array:
    table = np.zeros(shape)
    table[rows, columns] = 1
    return table


ROWS_FROM_CLASSES = "You count the rows up to the number of classes. There is a row for each label."
FOUR_ROWS = "You count four rows, as the lesson did. There is a row for each label."
LABELS_AS_POSITIONS = (
    "`for i in labels` gives the labels themselves, and you use them as positions. Loop over "
    "`range(len(labels))`."
)

ONE_HOT = Function(
    id="one_hot",
    reference=nn.one_hot,
    inputs=label_sets,
    mistakes=[
        Mistake(
            "whole-columns",
            "Every row gets a 1 for every label. `:` means all the rows; pair each row with its "
            "own "
            "label. In a loop, make a new list for each row.",
            lambda y, k: ones_at(slice(None), y, (len(y), k)),
        ),
        Mistake(
            "whole-rows",
            "A single index picks whole rows. Give both the rows and the columns.",
            lambda y, k: ones_at(y, slice(None), (len(y), k)),
        ),
        Mistake(
            "indices-swapped",
            "You use the label as the row. The row is the sample's position, and the label the "
            "column.",
            lambda y, k: ones_at(y, np.arange(len(y)), (len(y), k)),
        ),
        Mistake(
            "counted-from-one",
            "Your ones are a column too far left. Labels and columns are both counted from 0.",
            lambda y, k: np.eye(k)[y - 1],
        ),
        *spellings(
            "classes-from-labels",
            "You take the number of classes from the labels, but some may not occur. Use "
            "`n_classes`.",
            lambda y, k: np.eye(y.max() + 1)[y],
            lambda y, k: y[:, None] == np.unique(y),
            lambda y, k: np.eye(len(set(y)))[y],
        ),
        Mistake(
            "label-for-one",
            "You write the label into its column. Write a 1.",
            lambda y, k: np.eye(k)[y] * y[:, None],
        ),
        Mistake(
            "row-filled",
            "You fill each row with its label. Let the label choose a column, and put a 1 there.",
            lambda y, k: np.ones(k) * y[:, None],
        ),
        Mistake(
            "label-as-row",
            "You use the label for the row as well as the column. The row is the sample's "
            "position.",
            lambda y, k: ones_at(y, y, (len(y), k)),
        ),
        Mistake(
            "rows-from-classes",
            ROWS_FROM_CLASSES,
            lambda y, k: ones_at(np.arange(k), y, (len(y), k)),
        ),
        Mistake("four-rows", FOUR_ROWS, lambda y, k: ones_at(np.arange(4), y, (len(y), k))),
        Mistake(
            "labels-as-positions", LABELS_AS_POSITIONS, lambda y, k: ones_at(y, y[y], (len(y), k))
        ),
        Mistake(
            "no-ones",
            "Your table is all zeros. Is there a `==` where you meant `=`?",
            lambda y, k: np.zeros((len(y), k)),
        ),
    ],
    hints=[
        "Start with a table of zeros of the right shape.",
        "Row `i` needs a 1 in column `labels[i]`. The indexing that picks elements can also set "
        "them.",
    ],
)


def logit_tables(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([[1.0, 2.0], [1.0, 0.0]]),)
    yield (np.array([[1, 2, 3], [1, 1, 1]]),)
    for shape in TABLE_SHAPES:
        yield (quarters(rng, shape),)
    yield (np.array([[1000.0, 1001.0, 1003.0], [1002.0, 1000.0, 1000.0]]),)
    yield (np.array([[3000.0, 3001.0, 2999.0], [-3000.0, -3002.0, -3001.0], [0.0, 1.0, 2.0]]),)
    yield (np.array([[-5000.0, 0.0, 5000.0, 4999.0], [2.0, 1.0, 0.0, -2000.0], [0, 0, 0, 0]]),)


def faulty_softmax(z: Array, shift: str = "row", total: str = "row", base: float = np.e) -> Array:
    def over(reduce: Any, values: Array, how: str) -> Any:
        options = {"row": (1, True), "flat": (1, False), "column": (0, True), "all": (None, True)}
        return reduce(values, axis=options[how][0], keepdims=options[how][1])

    other = {"none": 0, "min": z.min(axis=1, keepdims=True), "mean": z.mean(axis=1, keepdims=True)}
    powers = base ** (z - (other[shift] if shift in other else over(np.max, z, shift)))
    p: Array = powers / (1 if total == "none" else over(np.sum, powers, total))
    return p


SOFTMAX = Function(
    id="softmax",
    reference=nn.softmax,
    inputs=logit_tables,
    mistakes=[
        *variations(
            faulty_softmax,
            (
                "overflow",
                "Large logits overflow. Subtract each row's largest logit before the power.",
                {"shift": "none"},
            ),
            (
                "one-maximum",
                "You subtract one maximum from the whole table. A row that lies far below it "
                "becomes 0 / 0. Each row needs its own.",
                {"shift": "all"},
            ),
            *(
                (
                    "wrong-shift",
                    "A logit far above what you subtract still overflows. Subtract the row's "
                    "largest.",
                    {"shift": s},
                )
                for s in ("min", "mean")
            ),
            (
                "column-maximum",
                "You subtract each column's maximum, which changes the differences within a row.",
                {"shift": "column"},
            ),
            (
                "flat-maxima",
                "Your row maxima are flat, so they line up with the columns. Use `keepdims=True`.",
                {"shift": "flat"},
            ),
            (
                "wrong-axis",
                "Your columns sum to 1, but each row is one sample, so the rows should.",
                {"total": "column"},
            ),
            ("no-axis", "Your whole table sums to 1. Each row should.", {"total": "all"}),
            (
                "no-keepdims",
                "Your row sums are flat, so they line up with the columns. Use `keepdims=True`.",
                {"total": "flat"},
            ),
            (
                "not-normalised",
                "You take the powers, but don't divide them by their sum.",
                {"total": "none"},
            ),
            ("wrong-base", "The base of the power must be e. Use `np.exp`.", {"base": 2.0}),
        ),
        Mistake(
            "wrong-axis",
            "Your columns sum to 1, but each row is one sample, so the rows should.",
            lambda z: nn.softmax(z.T).T,
        ),
        Mistake(
            "no-exp",
            "You divide the logits by their sum. Take e to their power first.",
            lambda z: z / z.sum(axis=1, keepdims=True),
        ),
        *spellings(
            "shifted-once",
            "You shift the logits on one side of the fraction only. Both need the same powers.",
            lambda z: (
                np.exp(z - z.max(axis=1, keepdims=True)) / np.exp(z).sum(axis=1, keepdims=True)
            ),
            lambda z: (
                np.exp(z) / np.exp(z - z.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True)
            ),
        ),
        *spellings(
            "sum-of-logits",
            "You divide by something made from the sum of the logits. Divide by the sum of their "
            "powers.",
            lambda z: faulty_softmax(z, total="none") / z.sum(axis=1, keepdims=True),
            lambda z: (
                faulty_softmax(z, total="none")
                / (z - z.max(axis=1, keepdims=True)).sum(axis=1, keepdims=True)
            ),
        ),
        Mistake(
            "clipped",
            "Clipping large logits makes them equal, and loses their differences. Shift them.",
            lambda z: nn.softmax(z.clip(-500, 500)),
        ),
        Mistake(
            "divided-by-maximum",
            "You divide the logits by their maximum, which changes their differences. Subtract it.",
            lambda z: nn.softmax(z / z.max(axis=1, keepdims=True)),
        ),
        Mistake(
            "softmax-twice",
            "You apply the softmax twice, which flattens it.",
            lambda z: nn.softmax(nn.softmax(z)),
        ),
        Mistake(
            "exponent-sign",
            "Your smallest logit gets the largest share. The exponent has no minus.",
            lambda z: nn.softmax(-z),
        ),
        Mistake(
            "sigmoid",
            "That is a sigmoid of each logit by itself. The classes must share one total.",
            nn.sigmoid,
        ),
    ],
    hints=[
        "There are three steps: subtract each row's maximum, take `np.exp`, divide by each row's "
        "sum.",
        "Both the maximum and the sum need `axis=1` and `keepdims=True`, as in workbook 00.",
    ],
)


def predictions(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.5, 0.3, 0.2]]), np.array([1])
    yield np.array([[0.8, 0.2], [0.4, 0.6]]), np.array([1, 1])
    for n, classes in (2, 3), (3, 2), (3, 3), (4, 4), (5, 3), (6, 10), (20, 4):
        shares = rng.integers(1, 10, (n, classes))
        yield shares / shares.sum(axis=1, keepdims=True), rng.integers(0, classes, n)
    yield np.array([[0.995, 0.005], [0.001, 0.999], [0.5, 0.5]]), np.array([1, 1, 0])


def faulty_entropy(
    p: Array,
    labels: Array,
    pick: str = "true",
    log: Any = np.log,
    over: Any = np.mean,
    sign: int = -1,
) -> Any:
    true = p[np.arange(len(p)), labels]
    ways: dict[str, Callable[[], Any]] = {
        "true": lambda: true,
        "columns": lambda: p[:, labels],
        "rows": lambda: p[labels],
        "highest": lambda: p.max(axis=1),
        "all": lambda: p,
        "softmax": lambda: nn.softmax(p)[np.arange(len(p)), labels],
        "mean": true.mean,
    }
    return over(sign * log(ways[pick]()))


CROSS_ENTROPY = Function(
    id="cross_entropy",
    reference=nn.cross_entropy,
    off_limits=[nn.CrossEntropy],
    inputs=predictions,
    mistakes=[
        *variations(
            faulty_entropy,
            (
                "no-minus",
                "The logarithm of a probability is negative. The loss is minus that.",
                {"sign": 1},
            ),
            ("sum-for-mean", "You add up the samples' losses. Take their mean.", {"over": np.sum}),
            (
                "not-averaged",
                "You return a loss for each sample. Take their mean.",
                {"over": np.asarray},
            ),
            (
                "in-bits",
                "That is in bits. For nats, use the natural logarithm, `np.log`.",
                {"log": np.log2},
            ),
            (
                "base-ten",
                "That is the logarithm to base 10. Use the natural one, `np.log`.",
                {"log": np.log10},
            ),
            (
                "no-logarithm",
                "You use the probabilities as they are. Take their logarithm.",
                {"log": np.asarray},
            ),
            (
                "whole-columns",
                "`p[:, labels]` gives every row all the labels' columns. Pair each row with its "
                "own label.",
                {"pick": "columns"},
            ),
            (
                "whole-rows",
                "`p[labels]` picks rows. Give both the rows and the columns.",
                {"pick": "rows"},
            ),
            (
                "highest-for-true",
                "You use the highest probability. Use the one for the true class.",
                {"pick": "highest"},
            ),
            (
                "all-classes",
                "You use every class's probability. Only the true class counts.",
                {"pick": "all"},
            ),
            (
                "softmax-twice",
                "You apply a softmax, but `p` already holds probabilities.",
                {"pick": "softmax"},
            ),
            (
                "averaged-too-soon",
                "You take the logarithm of the mean. Take the mean of the logarithms.",
                {"pick": "mean"},
            ),
        ),
        *spellings(
            "mean-over-classes",
            "You average over every cell of the table. Divide by the number of samples only.",
            lambda p, y: nn.cross_entropy(p, y) / p.shape[1],
        ),
        *spellings(
            "logarithm-of-zero",
            "You multiply by the one-hot rows before the logarithm, and the logarithm of 0 is "
            "minus infinity. Pick out the true class's probability first.",
            lambda p, y: -np.log(p * nn.one_hot(y, p.shape[1])).mean(),
        ),
        *spellings(
            "weighted-by-probability",
            "You multiply each logarithm by its probability. Use minus the logarithm alone.",
            lambda p, y: faulty_entropy(p, y, log=lambda q: q * np.log(q)),
            lambda p, y: -np.sum(p * np.log(p)) / len(p),
        ),
        *spellings(
            "last-sample-only",
            "Only the last sample counts. In a loop, add to the total: don't replace it.",
            lambda p, y: -np.log(p[-1, y[-1]]) / len(p),
        ),
        Mistake(
            "rows-from-classes",
            ROWS_FROM_CLASSES,
            lambda p, y: -np.log(p[np.arange(p.shape[1]), y]).mean(),
        ),
        Mistake("four-rows", FOUR_ROWS, lambda p, y: -np.log(p[np.arange(4), y]).mean()),
        Mistake(
            "labels-as-positions", LABELS_AS_POSITIONS, lambda p, y: -np.log(p[y, y[y]]).mean()
        ),
        *spellings(
            "labels-as-weights",
            "You multiply by the labels, but they are positions, not one-hot rows.",
            lambda p, y: -np.mean(y * np.log(p)),
            lambda p, y: -np.sum(y * np.log(p)) / len(p),
        ),
    ],
    hints=[
        "First pick out the probability that each row gives to its own label.",
        "`p[np.arange(len(p)), labels]` does that. Then take minus the logarithm, and the mean.",
    ],
)


def pairs(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, 5.0]), np.array([4.0, 3.0])
    for shape in (3,), (7,), *TABLE_SHAPES:
        yield quarters(rng, shape), quarters(rng, shape)
    yield np.array([3, 0, 7]), np.array([1, 1, 1])


def faulty_mse(
    pred: Array, target: Array, cost: Any = np.square, over: Any = np.mean, then: Any = np.asarray
) -> Any:
    return then(over(cost(pred - target)))


MSE = Function(
    id="mse",
    reference=nn.mse,
    off_limits=[nn.MSE],
    inputs=pairs,
    mistakes=[
        *variations(
            faulty_mse,
            (
                "not-squared",
                "You don't square the errors, so they cancel one another.",
                {"cost": np.asarray},
            ),
            (
                "absolute",
                "That is the mean absolute error. Square the errors instead.",
                {"cost": np.abs},
            ),
            (
                "doubled-not-squared",
                "You double the errors. A square is `** 2`.",
                {"cost": lambda e: 2 * e},
            ),
            ("sum-for-mean", "You add up the squared errors. Take their mean.", {"over": np.sum}),
            (
                "divided-by-rows",
                "You divide by the number of rows. Divide by the number of elements.",
                {"over": lambda e: e.sum() / len(e)},
            ),
            *(
                (
                    "along-an-axis",
                    "You average along one axis. Average over all the elements.",
                    {"over": over},
                )
                for over in (
                    partial(np.mean, axis=0),
                    partial(np.mean, axis=-1),
                    partial(np.mean, axis=1),
                )
            ),
            (
                "not-averaged",
                "You return every squared error. Take their mean.",
                {"over": np.asarray},
            ),
            (
                "root",
                "You take a square root at the end. The mean squared error has none.",
                {"then": np.sqrt},
            ),
            (
                "halved",
                "You halve it. Some texts do, but this is the plain mean.",
                {"then": lambda e: e / 2},
            ),
        ),
        Mistake(
            "squared-too-late",
            "You square the mean. Square each error first.",
            lambda p, t: np.mean(p - t) ** 2,
        ),
        *spellings(
            "brackets",
            "Subtract first, in brackets, and square the difference.",
            lambda p, t: np.mean(p - t**2),
            lambda p, t: np.mean(p**2 - t**2),
        ),
    ],
    hints=["Subtract, square, then take the mean with no axis."],
)

LOSS_IN_BITS = ByHand(
    id="loss_in_bits",
    reference=3,
    within=0.011,
    mistakes=[
        Mistake(
            "sum-for-mean", "That is the total. The cross-entropy is the mean over the samples.", 9
        ),
        Mistake("not-averaged", "Those are the three samples' losses. Take their mean.", (1, 2, 6)),
        Mistake("in-nats", "That is in nats. Bits count halvings.", 3 * np.log(2)),
        *spellings(
            "converted-twice",
            "Counting halvings gives bits already. Only nats need multiplying by 1.44.",
            3 * 1.44,
        ),
        *spellings(
            "halvings-miscounted",
            "Count the halvings for the last sample again: 1/2, 1/4, 1/8, and so on.",
            *((1 + 2 + halvings) / 3 for halvings in (5, 7, 8, 32)),
        ),
        Mistake(
            "base-ten", "You used the logarithm to base 10. Bits count halvings.", 3 * np.log10(2)
        ),
        Mistake(
            "highest-for-true", "Use the probability of each row's true class, not its highest.", 1
        ),
        Mistake(
            "no-logarithm", "That is the mean probability. Turn each into bits first.", 49 / 192
        ),
        Mistake(
            "averaged-too-soon",
            "Turn each probability into bits first, and then average.",
            -np.log2(49 / 192),
        ),
        Mistake(
            "wrong-column", "The classes are counted from 0. Check the last sample's column.", 1.34
        ),
    ],
    hints=[
        "Pick out the probability of the true class in each row.",
        "How many times must you halve 1 to reach each? Take the mean.",
    ],
)


def binary_predictions(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([0.8]), np.array([0])
    for n in 2, 3, 4, 5, 9, 20:
        yield rng.integers(1, 20, n) / 20, rng.permutation(np.arange(n) % 2)


def binary_loss(p: Array, y: Array, term: str = "right", over: Any = np.mean) -> Any:
    other = {
        "right": (1 - y) * np.log(1 - p),
        "none": 0,
        "minus": -(1 - y) * np.log(1 - p),
        "p": (1 - y) * np.log(p),
        "outside": (1 - y) * (1 - np.log(p)),
        "always": np.log(1 - p),
        "y": y * np.log(1 - p),
        "brackets": 1 - y * np.log(1 - p),
    }[term]
    return -over(y * np.log(p) + other)


BINARY_LOSS = Function(
    id="binary_loss",
    reference=binary_loss,
    off_limits=[nn.binary_cross_entropy, nn.BinaryCrossEntropy],
    given=partial(binary_loss, term="none"),
    inputs=binary_predictions,
    mistakes=[
        *variations(
            binary_loss,
            (
                "second-term-sign",
                "Your term for class 0 has the wrong sign. The minus applies to both.",
                {"term": "minus"},
            ),
            (
                "p-for-both",
                "For a label of 0, the probability given to the truth is 1 - p.",
                {"term": "p"},
            ),
            (
                "one-minus-log",
                "Take the logarithm of 1 - p, not 1 minus the logarithm.",
                {"term": "outside"},
            ),
            *(
                (
                    "second-term-weight",
                    "The term for class 0 must count only where the label is 0.",
                    {"term": term},
                )
                for term in ("always", "y")
            ),
            ("brackets", "Put brackets around 1 - y.", {"term": "brackets"}),
            ("sum-for-mean", "You add up the samples' losses. Take their mean.", {"over": np.sum}),
        ),
        Mistake(
            "labels-swapped",
            "Your two terms are swapped: `p` is the probability of class 1.",
            lambda p, y: binary_loss(p, 1 - y),
        ),
        Mistake(
            "mean-for-each-class",
            "You take a mean for each class, and add the two. Take one mean over all the samples.",
            lambda p, y: -sum(np.log(q).sum() / q.size for q in (p[y == 1], 1 - p[y == 0])),
        ),
        *spellings(
            "term-outside-mean",
            "Your term for class 0 is outside the mean. Add the two terms inside its brackets.",
            lambda p, y: binary_loss(p, y, "none") + (1 - y) * np.log(1 - p),
            lambda p, y: binary_loss(p, y, "none") - (1 - y) * np.log(1 - p),
        ),
        Mistake(
            "class-0-only",
            "Now only the samples of class 0 count. You need both terms.",
            lambda p, y: binary_loss(1 - p, 1 - y, "none"),
        ),
    ],
    hints=[
        "What does a sample with a label of 0 add to this loss, whatever `p` is?",
        "Add a second term, which `1 - y` switches on.",
    ],
)

PHOTO_OUTPUTS = Choice(
    id="photo_outputs",
    reference="c",
    mistakes=[
        Mistake(
            "softmax-competes",
            "A softmax shares out one total, so it can't say both, or none.",
            "a",
        ),
        Mistake(
            "labels-as-numbers",
            "One number can't name a mix, and it makes a dog halfway between the others.",
            "b",
        ),
        Mistake(
            "one-question",
            "One sigmoid answers one yes-or-no question. How many are there here?",
            "d",
        ),
    ],
    hints=["Can two of the answers be true at once?"],
)

TEMPERATURES = np.geomspace(0.2, 10, 200)


def losses_at(temperatures: Any, logits: Array, labels: Array) -> Array:
    logs = log_softmax(logits / np.reshape(temperatures, (-1, 1, 1)))
    losses: Array = -logs[:, np.arange(len(labels)), labels].mean(axis=1)
    return losses


def best_temperature(logits: Array, labels: Array, among: Array = TEMPERATURES) -> float:
    return float(among[losses_at(among, logits, labels).argmin()])


def overconfident(rng: np.random.Generator) -> Iterator[Trial]:
    for temperature in 2.6, 0.55, 1.4, 5.5:
        honest = rng.normal(0, 1.5, (150, 3))
        labels = (honest + rng.gumbel(size=honest.shape)).argmax(axis=1)  # a draw from the softmax
        logits = (temperature * honest).round(2)
        yield Trial((logits, labels), ((),), best_temperature(logits, labels))


def found(runs: Sequence[Run]) -> Array:
    return np.array([run.values[0] for run in runs])


def ratios(runs: Sequence[Run], power: int = 1) -> Array:
    return np.array([run.values[0] ** power / run.truth for run in runs])


def calibrated(runs: Sequence[Run]) -> tuple[bool, str]:
    losses = [losses_at([run.values[0], run.truth], *run.args) for run in runs]
    excess = np.nan_to_num(
        [yours / least - 1 for yours, least in losses], nan=np.inf, posinf=np.inf
    ).clip(0)
    return excess.max() <= 0.002, (
        f"On the worst of {len(runs)} sets, your temperature of {found(runs)[excess.argmax()]:.3g} "
        f"has a loss {excess.max():,.2%} above the least possible; up to 0.2% is allowed."
    )


BEST_TEMPERATURE = Goal(
    id="best_temperature",
    reference=best_temperature,
    trials=overconfident,
    measure=calibrated,
    points=2,
    mistakes=[
        Mistake(
            "ignores-input",
            "You return the same temperature for every set. Check that each candidate divides the "
            "logits, before the softmax, and that you keep the one with the least loss.",
            lambda logits, labels: 10,
            lambda runs: np.ptp(found(runs)) == 0,
        ),
        Mistake(
            "multiplied",
            "You multiply the logits by the temperature. Divide them by it.",
            lambda *data: max(0.2, 1 / best_temperature(*data)),
            lambda runs: np.allclose(ratios(runs, -1), 1, atol=0.25),
        ),
        Mistake(
            "largest-loss",
            "You end up at an end of the range, where the loss is largest. You want the smallest.",
            lambda *data: 10 if best_temperature(*data) < 1 else 0.2,
            lambda runs: np.all((found(runs) < 0.21) | (np.abs(found(runs) - 10) < 0.2)),
        ),
        Mistake(
            "loss-for-temperature",
            "You return the least loss itself. Return the temperature that gave it.",
            lambda *data: losses_at(TEMPERATURES, *data).min(),
            within=0.01,
        ),
        Mistake(
            "softmax-twice",
            "Your temperatures are far too low. If you use `ann.CrossEntropy`, give it logits: it "
            "applies the softmax itself. `ann.cross_entropy` is the one for probabilities.",
            lambda *data: max(0.2, best_temperature(*data) / 4),
            lambda runs: ratios(runs).max() < 0.6,
        ),
        Mistake(
            "position-for-temperature",
            "You return the position of the best candidate. Use it to look the candidate up.",
            lambda *data: round(50 * best_temperature(*data)),
            lambda runs: np.all(found(runs) % 1 == 0) and found(runs).max() > 10,
        ),
        Mistake(
            "narrow-range",
            "You do well on some sets, but your candidates don't cover all of 0.2 to 10.",
            lambda *data: max(1, best_temperature(*data)),
            lambda runs: (
                np.sum(np.abs(ratios(runs) - 1) < 0.05) >= 2
                and np.abs(np.log(ratios(runs))).max() > 0.4
            ),
        ),
        Mistake(
            "coarse-search",
            "You are near the best each time. Try more candidates, closer together.",
            partial(best_temperature, among=np.linspace(0.2, 10, 12)),
            lambda runs: np.abs(found(runs) - [run.truth for run in runs]).max() < 0.6,
        ),
    ],
    hints=[
        "Search as you did for `best_slope` in workbook 00, with a few hundred candidates.",
        "For one candidate `t`, the probabilities are `ann.softmax(logits / t)`.",
    ],
)

EXERCISES = (
    ONE_HOT,
    SOFTMAX,
    CROSS_ENTROPY,
    MSE,
    LOSS_IN_BITS,
    BINARY_LOSS,
    PHOTO_OUTPUTS,
    BEST_TEMPERATURE,
)
