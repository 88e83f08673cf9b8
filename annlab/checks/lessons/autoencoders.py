"""Exercises for lesson 12."""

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
from annlab.checks.inputs import TABLE_SHAPES, distinct, quarters
from annlab.checks.lessons.convolution import either
from annlab.checks.lessons.convolutional_networks import small_digits
from annlab.checks.observe import Args
from annlab.models import reconstruction_error


def faulty_error(x: Array, x_hat: Array, **slip: Any) -> Any:
    errors = slip.get("measure", lambda a, b: (a - b) ** 2)(x, x_hat)
    combined = slip.get("combine", np.mean)(errors, axis=slip.get("axis", 1))
    return slip.get("after", np.asarray)(combined)


RECONSTRUCTION_ERROR = Function(
    id="reconstruction_error",
    reference=reconstruction_error,
    inputs=lambda rng: [(quarters(rng, shape), quarters(rng, shape)) for shape in TABLE_SHAPES],
    mistakes=[
        *variations(
            faulty_error,
            (
                "no-axis",
                "You give one number for the whole table. Each row needs its own.",
                {"axis": None},
            ),
            (
                "wrong-axis",
                "You give one number for each column. A sample is a row: work along axis 1.",
                {"axis": 0},
            ),
            (
                "sum-for-mean",
                "You add up the squared errors. Take their mean.",
                {"combine": np.sum},
            ),
            (
                "not-squared",
                "You don't square the differences, so those of opposite signs cancel.",
                {"measure": np.subtract},
            ),
            (
                "absolute-error",
                "You take the size of each difference. Square it.",
                {"measure": lambda a, b: np.abs(a - b)},
            ),
            *either(
                "squared-too-soon",
                "You square before subtracting. Subtract first, and put brackets round that.",
                "measure",
                lambda a, b: a**2 - b**2,
                lambda a, b: a - b**2,
            ),
            ("root", "You take a square root at the end. Leave it squared.", {"after": np.sqrt}),
            ("halved", "You halve the error. This one has no ½.", {"after": lambda e: e / 2}),
        ),
        Mistake(
            "not-squared",
            "You don't square the differences, so those of opposite signs cancel.",
            lambda x, x_hat: np.mean(x_hat - x, axis=1),
        ),
        Mistake(
            "squared-too-late",
            "You square the mean difference, by which time errors have cancelled. Square first.",
            lambda x, x_hat: np.mean(x - x_hat, axis=1) ** 2,
        ),
        Mistake(
            "not-averaged",
            "You return every squared difference. Average each row's into one number.",
            lambda x, x_hat: (x - x_hat) ** 2,
        ),
        Mistake(
            "divided-by-samples",
            "You divide by the number of rows. Divide by the number of values in a row.",
            lambda x, x_hat: np.sum((x - x_hat) ** 2, axis=1) / len(x),
        ),
    ],
    hints=["Subtract, square, and then take the mean along each row, with `axis=1`."],
)

USEFUL_AUTOENCODERS = Choice(
    id="useful_autoencoders",
    reference="bd",
    mistakes=[
        Mistake(
            "wide-code",
            "In (a), the code has room for the whole input, so plain copying gets a perfect score. "
            "The question asks where it can't.",
            "a",
        ),
        Mistake(
            "noisy-target",
            "In (c), the target is the same as the input, noise and all, so copying is perfect.",
            "c",
        ),
        Mistake(
            "way-round",
            "In (e), the residual link carries the input past the code. If the decoder gives 0, "
            "the output is already perfect.",
            "e",
        ),
    ],
    hints=["For each one, ask whether passing the input through unchanged is possible, and right."],
)

ALARM_RATES = ByHand(
    id="alarm_rates",
    reference=(0.8, 0.05, 0.4),
    within=0.0006,
    mistakes=[
        Mistake("percentages", "Those are percentages. Give fractions of 1.", (80, 5, 40)),
        Mistake(
            "recall-for-precision",
            "You swapped recall and precision. Recall is out of the faulty parts, and precision "
            "out of the alarms.",
            (0.4, 0.05, 0.8),
        ),
        Mistake(
            "false-alarms-of-alarms",
            "Your false-alarm rate is out of the alarms. It is out of the sound parts.",
            (0.8, 0.6, 0.4),
        ),
        Mistake(
            "false-alarms-of-all",
            "Your false-alarm rate is out of all the parts. It is out of the sound ones only.",
            (0.8, 0.048, 0.4),
        ),
        *spellings(
            "all-alarms-false",
            "Not every alarm is false. Take away those that were for faulty parts.",
            (0.8, 80 / 960, 0.4),
            (0.8, 0.08, 0.4),
        ),
        Mistake(
            "misses-for-false-alarms",
            "Your second number is the share of the faulty parts that were missed. A false alarm "
            "is a sound part that was flagged.",
            (0.8, 8 / 40, 0.4),
        ),
        Mistake(
            "misses-as-alarms",
            "Your precision counts every faulty part. Count only those that were flagged.",
            (0.8, 0.05, 40 / 80),
        ),
        Mistake(
            "precision-of-false-alarms",
            "Your precision compares the true alarms with the false ones. It is out of all alarms.",
            (0.8, 0.05, 2 / 3),
        ),
    ],
    hints=[
        "Count four groups first: faulty and flagged, faulty and passed, sound and flagged, sound "
        "and passed.",
        "Recall is out of the faulty parts, the false-alarm rate out of the sound ones, and "
        "precision out of the alarms.",
    ],
)


def faulty_threshold(scores: Array, rate: float, **slip: Any) -> Any:
    ordered = slip.get("order", np.sort)(scores)
    allowed = slip.get("rounded", math.floor)(rate * len(scores))
    return ordered[slip.get("position", lambda k, n: n - 1 - k)(allowed, len(scores))]


def choose_threshold(scores: Array, rate: float) -> float:
    return float(faulty_threshold(scores, rate))


def normal_scores(rng: np.random.Generator) -> Iterator[Args]:
    """Each rate is exact in binary, or far from a whole count, so rounding decides nothing."""
    yield np.array([3.0, 9.0, 1.0, 5.0]), 0.25
    yield np.array([4.0, 1.0, 7.0, 7.0, 2.0, 7.0, 3.0, 9.0]), 0.25
    for n, rate in (5, 0.0), (7, 0.25), (8, 0.5), (9, 0.3), (16, 0.125), (12, 0.05), (37, 0.1):
        yield rng.permutation(np.cumsum(np.abs(quarters(rng, n)))), rate


CHOOSE_THRESHOLD = Function(
    id="choose_threshold",
    reference=choose_threshold,
    inputs=normal_scores,
    mistakes=[
        *variations(
            faulty_threshold,
            ("not-sorted", "You pick a score without sorting them first.", {"order": np.asarray}),
            (
                "ties-merged",
                "You count equal scores as one. Each is a sample, and would be a false alarm.",
                {"order": np.unique, "position": lambda k, n: -1 - k},
            ),
            *either(
                "rounded-up",
                "You round the number of false alarms up, which allows too many. Round it down.",
                "rounded",
                math.ceil,
                round,
            ),
            *either(
                "one-too-high",
                "You go one score too high. A score that equals the threshold raises no alarm, so "
                "the threshold is the highest score that must pass.",
                "position",
                lambda k, n: n - k,
                lambda k, n: -k,
                lambda k, n: min(n - k, n - 1),
            ),
            (
                "one-too-low",
                "You go one score too low, which gives one false alarm too many.",
                {"position": lambda k, n: n - 2 - k},
            ),
            *either(
                "wrong-end",
                "You count from the low end. It is the highest scores that raise an alarm.",
                "position",
                lambda k, n: k,
                lambda k, n: k - 1,
            ),
        ),
        *spellings(
            "interpolated",
            "A percentile blends two neighbouring scores, and can allow one alarm too many. "
            "Return one of the scores itself.",
            lambda scores, rate: np.quantile(scores, 1 - rate),
        ),
        *spellings(
            "wrong-end",
            "You count from the low end. It is the highest scores that raise an alarm.",
            np.quantile,
            lambda scores, rate: np.percentile(scores, rate),
        ),
        Mistake(
            "one-too-high",
            "You go one score too high. A score that equals the threshold raises no alarm, so the "
            "threshold is the highest score that must pass.",
            lambda scores, rate: min(
                (s for s in scores if np.mean(scores >= s) <= rate), default=scores.max()
            ),
        ),
        Mistake(
            "first-for-lowest",
            "You return the first score that would do. Return the lowest: sort them first.",
            lambda scores, rate: next(s for s in scores if np.mean(scores > s) <= rate),
        ),
        Mistake(
            "always-highest",
            "You always return the highest score, which allows no alarms. `rate` is a fraction, "
            "so multiply it by the number of scores before you compare it with a count.",
            lambda scores, rate: scores.max(),
        ),
        Mistake(
            "position-for-score",
            "You return a position. Return the score that is there.",
            lambda scores, rate: len(scores) - 1 - int(rate * len(scores)),
        ),
        Mistake(
            "rate-excluded",
            "When the rate comes to a whole number of alarms, you allow one fewer. Exactly that "
            "fraction is still allowed.",
            lambda scores, rate: np.sort(scores)[int((1 - rate) * len(scores))],
        ),
        Mistake(
            "rate-excluded",
            "When the rate comes to a whole number of alarms, you allow one fewer. Exactly that "
            "fraction is still allowed.",
            lambda scores, rate: np.sort(scores)[-math.ceil(rate * len(scores))],
        ),
    ],
    hints=[
        "How many false alarms are allowed? It is `rate` times the number of scores, rounded down.",
        "Sort the scores. If k alarms are allowed, the k highest may lie above the threshold, and "
        "the next one down is the threshold.",
    ],
)


def pairs_won(normal: Array, anomalous: Array) -> float:
    return float(faulty_pairs(normal, anomalous))


def faulty_pairs(normal: Array, anomalous: Array, **slip: Any) -> Any:
    lead = slip.get("sign", 1) * slip.get("pair", np.subtract.outer)(anomalous, normal)
    wins = np.sum(
        (lead > 0) + slip.get("tie", 0.5) * (lead == 0) + slip.get("loss", 0) * (lead < 0)
    )
    counts = {
        "pairs": lead.size,
        "nothing": 1,
        "samples": len(normal) + len(anomalous),
        "anomalies": len(anomalous),
        "normal": len(normal),
        "ratio": len(normal) / len(anomalous),
    }
    return wins / counts[slip.get("divide", "pairs")]


def two_groups(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, 4.0]), np.array([2.0, 5.0])
    yield np.array([1.0, 3.0, 6.0]), np.array([3.0, 7.0])
    yield np.array([2.0, 2.0, 2.0]), np.array([2.0, 2.0, 2.0])
    for n, m in (4, 4), (5, 3), (3, 7):
        yield distinct(rng, (n,)), distinct(rng, (m,)) + 1.5
    yield rng.integers(0, 5, 20) / 4, rng.integers(2, 8, 9) / 4


PAIRS_WON = Function(
    id="pairs_won",
    reference=pairs_won,
    off_limits=[nn.roc_auc, nn.roc_curve],
    inputs=two_groups,
    mistakes=variations(
        faulty_pairs,
        (
            "losses-counted",
            "You count half for a loss, as well as for a tie. A loss is 0.",
            {"loss": 0.5},
        ),
        (
            "no-brackets",
            "You divide by one length and multiply by the other. Put brackets round their product.",
            {"divide": "ratio"},
        ),
        ("ties-lost", "You count a tie as nothing. It counts as half.", {"tie": 0}),
        ("ties-won", "You count a tie as a win. It counts as half.", {"tie": 1}),
        ("ties-twice", "You count a tie as a win, and as half a win too.", {"tie": 1.5}),
        (
            "inverted",
            "You count the pairs that the normal sample wins. Count the anomaly's wins.",
            {"sign": -1},
        ),
        *either(
            "same-position-only",
            "You compare each anomaly only with the normal sample at the same position. Compare "
            "it with every one.",
            "pair",
            np.subtract,
            lambda a, b: a[: len(b)] - b[: len(a)],
        ),
        (
            "means-compared",
            "You compare with the mean of the normal scores. Compare with each of them.",
            {"pair": lambda anomalous, normal: anomalous - normal.mean()},
        ),
        (
            "count-for-fraction",
            "You return the number of wins. Divide it by the number of pairs.",
            {"divide": "nothing"},
        ),
        *either(
            "wrong-count",
            "You divide by a number of samples. The number of pairs is the two lengths multiplied.",
            "divide",
            "samples",
            "anomalies",
            "normal",
        ),
    ),
    hints=[
        "Two loops, one inside the other, go through every pair. So does comparing a column, "
        "`anomalous.reshape(-1, 1)`, with the row `normal`.",
        "Count 1 for `>` and 0.5 for `==`, and divide by the number of pairs.",
    ],
)


def denoising_pair(clean: Array, noise: Array) -> tuple[Array, Array]:
    return np.clip(clean + noise, 0, 1), clean


def pictures_and_noise(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.0, 0.5, 1.0]]), np.array([[-0.25, 0.25, 0.5]])
    for shape in (2, 3), (4, 4), (3, 6), (2, 1, 3, 3):
        yield rng.integers(0, 5, shape) / 4, quarters(rng, shape, 1) / 2


DENOISING_PAIR = Function(
    id="denoising_pair",
    reference=denoising_pair,
    given=lambda clean, noise: (np.clip(clean + noise, 0, 1), clean + noise),
    returns=("inputs", "targets"),
    inputs=pictures_and_noise,
    mistakes=[
        *spellings(
            "noisy-target",
            "Your targets are noisy, so a network would learn to keep the noise. They must be the "
            "clean pictures.",
            lambda clean, noise: (np.clip(clean + noise, 0, 1),) * 2,
        ),
        Mistake(
            "not-clipped",
            "The targets are clean now, but the inputs are no longer clipped to between 0 and 1.",
            lambda clean, noise: (clean + noise, clean),
        ),
        Mistake(
            "clipped-too-soon",
            "The targets are clean now. But you clip the noise, and it is the sum that must stay "
            "between 0 and 1.",
            lambda clean, noise: (clean + np.clip(noise, 0, 1), clean),
        ),
        Mistake(
            "no-noise",
            "The targets are clean now, but so are the inputs. They still need the noise.",
            lambda clean, noise: (clean, clean),
        ),
        Mistake(
            "noise-as-target",
            "Your targets are the noise itself. They must be the clean pictures.",
            lambda clean, noise: (np.clip(clean + noise, 0, 1), noise),
        ),
    ],
    hints=[
        "Print `clean` before and after the `+=`. How many arrays are there?",
        "`noisy = clean` gives one array a second name. `clean + noise` makes a new one.",
        "A slice of an array, such as `clean[:]`, shares its numbers too. `.copy()` doesn't.",
    ],
)

ERROR_ALLOWED = 0.025


def with_holes(x: Array, rng: np.random.Generator) -> Array:
    holed: Array = x * (rng.random(x.shape) >= 0.3)
    return holed


def mend_digits(
    clean: Array,
    damaged: Array,
    pair: Callable[[Array, Array], tuple[Array, Array]] = lambda holed, whole: (holed, whole),
    hidden: int = 128,
) -> Array:
    whole = np.vstack([clean] * 5)
    x, y = pair(with_holes(whole, np.random.default_rng(0)), whole)
    net = nn.Sequential(nn.Dense(64, hidden), nn.ReLU(), nn.Dense(hidden, 64), nn.Sigmoid(), seed=0)
    nn.train(net, x, y, loss=nn.MSE(), optimizer=nn.Adam(0.01), epochs=10, progress=False)
    return net(damaged)


def damaged_digits(rng: np.random.Generator) -> Iterator[Trial]:
    data = small_digits()
    clean, truth = data.x_train.reshape(-1, 64), rng.permutation(data.x_test.reshape(-1, 64))
    yield Trial((clean, with_holes(truth, rng)), shapes=(truth.shape,), truth=truth)


def error_of(runs: Sequence[Run]) -> float:
    return float(np.mean((runs[0].values[0] - runs[0].truth) ** 2))


def mended_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    before = np.mean((runs[0].args[1] - runs[0].truth) ** 2)
    return error_of(runs) <= ERROR_ALLOWED, (
        f"Before repair the mean squared error was {before:.4f}. Yours is {error_of(runs):.4f}; "
        f"{ERROR_ALLOWED} or less is needed."
    )


def ink_restored(runs: Sequence[Run]) -> float:
    """How bright the pixels that lost their ink are now, as a fraction of those that kept it."""
    (_, damaged), (mended,), truth = runs[0]
    inked = truth > 0.5
    return float(mended[inked & (damaged == 0)].mean() / mended[inked & (damaged > 0)].mean())


def variety(runs: Sequence[Run]) -> float:
    """How much the answers differ from one another, beside the true digits."""
    return float(runs[0].values[0].var(axis=0).sum() / runs[0].truth.var(axis=0).sum())


MEND_DIGITS = Goal(
    id="mend_digits",
    reference=mend_digits,
    trials=damaged_digits,
    measure=mended_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "unchanged",
            "You return the damaged pictures as they came.",
            lambda clean, damaged: damaged,
        ),
        Mistake(
            "no-learning",
            "Your pictures hardly follow the digits that you are given. Each training input must "
            "be a damaged copy of its own target: `damaged` holds other digits than `clean`. Then "
            "check that the network you train is the one that mends, at a learning rate near 0.01.",
            lambda clean, damaged: np.zeros_like(damaged) + clean.mean(axis=0),
            lambda runs: variety(runs) < 0.15 or error_of(runs) > 0.13,
        ),
        Mistake(
            "holes-kept",
            "Your network copies the holes, so it has never been asked to fill one. Train it on "
            "inputs with this kind of damage, and with the clean pictures as targets.",
            partial(mend_digits, pair=lambda holed, whole: (holed, holed)),
            lambda runs: error_of(runs) > 0.035 and ink_restored(runs) < 0.7,
        ),
        Mistake(
            "nearly-there",
            "That is close. Train for longer, or on several differently damaged copies.",
            partial(mend_digits, hidden=20),
            lambda runs: error_of(runs) < 0.028,
        ),
        Mistake(
            "too-blurred",
            "You fill the holes, but not accurately. First check that the training inputs have "
            "the scanner's own damage: 30% of the pixels set to 0, and no other noise. Then make "
            "the network wider, and train it for longer.",
            partial(mend_digits, hidden=8),
            lambda runs: error_of(runs) <= 0.035 or ink_restored(runs) >= 0.7,
        ),
    ],
    hints=[
        "You have clean pictures, so you can damage them yourself: multiply by "
        "`rng.random(clean.shape) >= 0.3`. The damaged ones are the inputs, the clean the targets.",
        "The damage does a bottleneck's job, so the hidden layer can be wide: try 64-128-64, with "
        "a ReLU inside and a sigmoid at the end.",
        "More examples help. `np.vstack([clean] * 5)` repeats the pictures, so that each gets five "
        "different sets of holes.",
    ],
)

EXERCISES = (
    RECONSTRUCTION_ERROR,
    USEFUL_AUTOENCODERS,
    ALARM_RATES,
    CHOOSE_THRESHOLD,
    PAIRS_WON,
    DENOISING_PAIR,
    MEND_DIGITS,
)
