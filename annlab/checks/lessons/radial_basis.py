"""Exercises for lesson 13."""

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
from annlab.checks.lessons.convolution import either
from annlab.checks.observe import Args
from annlab.models import RBFNetwork, least_squares


def sum_of_squares(differences: Array) -> Any:
    return np.sum(differences**2, axis=-1)


def length(differences: Array) -> Any:
    return np.sqrt(sum_of_squares(differences))


def city_blocks(differences: Array) -> Any:
    return np.abs(differences).sum(axis=-1)


def faulty_features(x: Array, centres: Array, width: float, **slip: Any) -> Any:
    squared = slip.get("measure", sum_of_squares)(x[:, None] - centres)
    exponent = slip.get("scale", lambda s, w: s / (2 * w**2))(squared, width)
    return slip.get("after", np.asarray)(np.exp(slip.get("sign", -1) * exponent))


def samples_and_centres(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.0, 0.0]]), np.array([[0.0, 0.0], [3.0, 4.0]]), 5.0
    for n, k, inputs in (2, 3, 1), (3, 2, 2), (3, 3, 3), (1, 4, 2), (5, 1, 3), (6, 4, 5):
        width = float(rng.choice([0.75, 1.25, 1.5, 2.5]))
        yield quarters(rng, (n, inputs), 1), quarters(rng, (k, inputs), 1), width


RBF_FEATURES = Function(
    id="rbf_features",
    reference=nn.rbf_features,
    off_limits=[nn.Distances],
    inputs=samples_and_centres,
    mistakes=[
        *variations(
            faulty_features,
            (
                "unsquared-distance",
                "You use the distance itself. The formula has its square, so take no root.",
                {"measure": length},
            ),
            (
                "squared-twice",
                "The sum of the squared differences is already the squared distance. You square it "
                "again.",
                {"measure": lambda d: sum_of_squares(d) ** 2},
            ),
            (
                "squared-too-late",
                "You add up the differences and then square, by which time some have cancelled. "
                "Square each one first.",
                {"measure": lambda d: d.sum(axis=-1) ** 2},
            ),
            (
                "mean-for-sum",
                "You average the squared differences. A squared distance is their sum.",
                {"measure": lambda d: np.mean(d**2, axis=-1)},
            ),
            *either(
                "city-blocks",
                "You add up the sizes of the differences. Add up their squares.",
                "measure",
                city_blocks,
                lambda d: city_blocks(d) ** 2,
            ),
            (
                "not-summed",
                "You make a bell for each feature. Add the squared differences over the features "
                "first, so that each sample and centre give one number.",
                {"measure": np.square},
            ),
            (
                "wrong-axis",
                "You add up over the centres. Add up over the features, which are the last axis.",
                {"measure": lambda d: np.sum(d**2, axis=1)},
            ),
            (
                "no-two",
                "You divide by the squared width. The formula divides by twice that.",
                {"scale": lambda s, w: s / w**2},
            ),
            (
                "width-not-squared",
                "You divide by twice the width. Square the width.",
                {"scale": lambda s, w: s / (2 * w)},
            ),
            (
                "two-squared",
                "You square the 2 along with the width. Square only the width.",
                {"scale": lambda s, w: s / (2 * w) ** 2},
            ),
            (
                "no-brackets",
                "You divide by 2 and then multiply by the squared width. Put brackets round all "
                "that you divide by.",
                {"scale": lambda s, w: s / 2 * w**2},
            ),
            (
                "no-minus",
                "Your answers grow with distance. The exponent needs a minus sign, outside any "
                "square.",
                {"sign": 1},
            ),
            (
                "normalised",
                "You scale each row to add up to 1. Here every bell answers on its own.",
                {"after": lambda f: f / f.sum(axis=1, keepdims=True)},
            ),
        ),
        Mistake(
            "rows-paired",
            "You subtract the centres from the samples row by row. Every sample must meet every "
            "centre: give `x` another axis first, or use a loop.",
            lambda x, centres, width: np.exp(-np.sum((x - centres) ** 2, axis=1) / (2 * width**2)),
        ),
        Mistake(
            "divided-too-late",
            "You take exp first, and divide afterwards. The division belongs inside the exponent.",
            lambda x, c, width: np.exp(-sum_of_squares(x[:, None] - c)) / (2 * width**2),
        ),
        Mistake(
            "density",
            "You divide by the constant of the normal distribution. This bell is 1 at its centre.",
            lambda x, c, width: faulty_features(x, c, width) / (width * math.sqrt(2 * math.pi)),
        ),
    ],
    hints=[
        "Start with one centre: `np.sum((x - centre) ** 2, axis=1)` has the squared distance of "
        "every sample from it. That gives one column of the result.",
        "Without a loop: `x[:, None, :] - centres` has shape (samples, centres, features). Square "
        "it, and add up along the last axis.",
    ],
)

NEAR = 2.5 - 3 * math.exp(-2)

RBF_OUTPUTS = ByHand(
    id="rbf_outputs",
    reference=(NEAR, 0.5),
    within=0.006,
    mistakes=[
        Mistake(
            "silent-far-away",
            "The first is right. Far away every bell answers 0, but the read-out has more than "
            "bells in it.",
            (NEAR, 0),
        ),
        *spellings(
            "no-bias", "You left out the read-out's bias.", (NEAR - 0.5, 0), (NEAR - 0.5, 0.5)
        ),
        Mistake(
            "bias-per-bell",
            "You added the bias for each bell. It is added once.",
            (NEAR + 0.5, 1),
        ),
        Mistake(
            "ones-far-away",
            "The first is right. Far away the exponent is very negative, so a bell answers 0, and "
            "not 1.",
            (NEAR, -0.5),
        ),
        Mistake(
            "silent-at-centre",
            "At its own centre a bell has an exponent of 0, and exp(0) is not 0.",
            (NEAR - 2, 0.5),
        ),
        Mistake(
            "unsquared-distance",
            "You put the distance into the exponent. It takes the squared distance.",
            (2.5 - 3 * math.exp(-5 / 12.5), 0.5),
        ),
        Mistake(
            "no-two",
            "You divided by the squared width, and not by twice that.",
            (2.5 - 3 * math.exp(-4), 0.5),
        ),
        Mistake(
            "width-not-squared",
            "You divided by twice the width. Square the width first.",
            (2.5 - 3 * math.exp(-5), 0.5),
        ),
        Mistake(
            "nearest-only",
            "You used only the nearer bell. The other one answers too, if faintly.",
            (2.5, 0.5),
        ),
        Mistake("sign-lost", "The second weight is negative.", (2.5 + 3 * math.exp(-2), 0.5)),
    ],
    hints=[
        "For each bell: find the squared distance by Pythagoras, divide by twice the squared "
        "width, change the sign, and take exp.",
        "Then multiply each bell's answer by its weight, add those up, and add the bias.",
    ],
)

SPIKY_FIT = Choice(
    id="spiky_fit",
    reference="ad",
    mistakes=[
        Mistake(
            "narrower",
            "With (b), each bell would reach even less far, and the gaps would grow.",
            "b",
        ),
        Mistake(
            "more-ridge",
            "With (c), the spikes would be lower, but a gap where no bell answers stays a gap, "
            "whatever the weights.",
            "c",
        ),
        Mistake(
            "longer",
            "With (e), nothing would improve. Least squares has already found the best read-out "
            "for these bells.",
            "e",
        ),
        Mistake(
            "inputs-stretched",
            "With (f), the samples would be ten times as far apart, and the bells no wider. That "
            "is like making them narrower.",
            "f",
        ),
    ],
    hints=["What counts is the width, compared with the distance from one centre to the next."],
)


def neighbour_widths(centres: Array) -> Array:
    return np.asarray(faulty_widths(centres))


def faulty_widths(centres: Array, **slip: Any) -> Any:
    ordered = np.sort(slip.get("measure", length)(centres[:, None] - centres), axis=1)
    return slip.get("pick", lambda table: table[:, 1])(ordered)


def some_centres(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([[0.0, 0.0], [6.0, 8.0], [3.0, 4.0], [3.0, 6.0]]),)
    for shape in (3, 1), (3, 2), (3, 3), (5, 2), (4, 6):
        yield (distinct(rng, shape) / 4,)
    yield (distinct(rng, (6, 2)) * 5000,)


NEIGHBOUR_WIDTHS = Function(
    id="neighbour_widths",
    reference=neighbour_widths,
    inputs=some_centres,
    mistakes=[
        *variations(
            faulty_widths,
            (
                "itself",
                "Every width is 0, because each centre's nearest centre is itself. Leave that one "
                "out.",
                {"pick": lambda table: table[:, 0]},
            ),
            (
                "no-root",
                "You return squared distances. Take the root.",
                {"measure": sum_of_squares},
            ),
            (
                "city-blocks",
                "You add up the sizes of the differences. A distance is the root of the sum of "
                "their squares.",
                {"measure": city_blocks},
            ),
            (
                "furthest",
                "You take the furthest centre. Take the nearest.",
                {"pick": lambda table: table[:, -1]},
            ),
            *either(
                "mean-distance",
                "You average the distances to the other centres. Take the smallest.",
                "pick",
                lambda table: table.mean(axis=1),
                lambda table: table[:, 1:].mean(axis=1),
            ),
            *either(
                "one-for-all",
                "You give one number for all the centres. Each needs its own.",
                "pick",
                lambda table: table[:, 1].min(),
                lambda table: table[:, 1].mean(),
            ),
            *either(
                "not-far-enough",
                "You hide a centre from itself with a fixed number, but real distances can be "
                "larger than that. `np.inf` is larger than any.",
                "pick",
                *(
                    partial(lambda t, cap: t[:, 1].clip(max=cap), cap=c)
                    for c in (1, 10, 100, 999, 1000)
                ),
            ),
        ),
        *spellings(
            "wrong-axis",
            "You sort along one axis and pick along the other. Sort each row, and take the second "
            "column.",
            lambda c: np.sort(length(c[:, None] - c), axis=0)[:, 1],
            lambda c: np.sort(length(c[:, None] - c), axis=1)[1],
        ),
        Mistake(
            "nan",
            "Your widths are NaN. If you multiplied `np.eye` by `np.inf`, its zeros became NaN. "
            "Use `np.fill_diagonal` instead.",
            lambda c: (length(c[:, None] - c) + np.eye(len(c)) * np.inf).min(axis=1),
        ),
        Mistake(
            "position-for-distance",
            "You return which centre is nearest. Return how far away it is: `min`, not `argmin`.",
            lambda c: (length(c[:, None] - c) + np.diag(np.full(len(c), np.inf))).argmin(axis=1),
        ),
    ],
    hints=[
        "Make the table of distances from every centre to every centre. What is on its diagonal?",
        "Either sort each row and take its second entry, or put `np.inf` on the diagonal with "
        "`np.fill_diagonal` and take each row's minimum.",
    ],
)


def ridge_readout(features: Array, y: Array, ridge: float) -> Array:
    return np.asarray(faulty_readout(features, y, ridge))


def faulty_readout(features: Array, y: Array, ridge: float, **slip: Any) -> Any:
    n, k = features.shape
    strength = slip.get("strength", lambda ridge, n: ridge)(ridge, n)
    left = features.T @ features + strength * slip.get("pattern", np.eye)(k)
    return slip.get("solve", np.linalg.solve)(left, features.T @ y)


def features_and_targets(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]]), np.array([2.0, 1.0, -1.0]), 0.5
    for (n, k), ridge in ((3, 1), 2.0), ((3, 3), 0.25), ((5, 2), 0.0), ((6, 4), 0.1), ((7, 3), 3.0):
        features = rng.integers(1, 5, (n, k)) / 16 + 0.75 * np.eye(n, k)  # no column repeats others
        yield features, quarters(rng, n), ridge


RIDGE_READOUT = Function(
    id="ridge_readout",
    reference=ridge_readout,
    off_limits=[least_squares],
    inputs=features_and_targets,
    mistakes=[
        *variations(
            faulty_readout,
            (
                "no-ridge",
                "That is plain least squares. Add the ridge to the diagonal.",
                {"strength": lambda ridge, n: 0},
            ),
            (
                "ridge-everywhere",
                "You add the ridge to every entry. It belongs only on the diagonal: multiply it by "
                "`np.eye(k)`.",
                {"pattern": lambda k: 1},
            ),
            (
                "ridge-subtracted",
                "You subtract the ridge, which rewards large weights. Add it.",
                {"strength": lambda ridge, n: -ridge},
            ),
            (
                "ridge-squared",
                "You square the ridge. Add it as it is.",
                {"strength": lambda ridge, n: ridge**2},
            ),
            (
                "mean-for-sum",
                "You scale by the number of samples. This loss is a sum, so there is no need.",
                {"strength": lambda ridge, n: ridge * n},
            ),
            (
                "not-solved",
                "You multiply by the matrix on the left. To undo it, use `np.linalg.solve`.",
                {"solve": np.matmul},
            ),
            *either(
                "divided",
                "You divide by the matrix entry by entry, which does not solve the equations. Use "
                "`np.linalg.solve`.",
                "solve",
                lambda left, right: right / left,
                lambda left, right: (1 / left) @ right,
            ),
        ),
        Mistake(
            "eye-of-samples",
            "Your `np.eye` has a row for each sample. It needs one for each bell, and there are "
            "`features.shape[1]` of those.",
            lambda f, y, ridge: np.linalg.solve(f.T @ f + ridge * np.eye(len(f)), f.T @ y),
        ),
        Mistake(
            "features-as-they-are",
            "Solving with `features` itself works only if there are as many bells as samples. "
            "Multiply both sides by `features.T` first.",
            lambda features, y, ridge: np.linalg.solve(features + ridge * np.eye(len(y)), y),
        ),
    ],
    hints=[
        "Build the two sides first. The left is a k × k matrix, and the right has k numbers.",
        "`features.T @ features` is the first term on the left, and k is `features.shape[1]`. "
        "`np.linalg.solve(left, right)` finds the weights.",
    ],
)


def centre_gradient(x: Array, centres: Array, width: float, grad_out: Array) -> Array:
    return np.asarray(faulty_gradient(x, centres, width, grad_out))


def faulty_gradient(x: Array, centres: Array, width: float, grad_out: Array, **slip: Any) -> Any:
    answers = faulty_features(x, centres, width) ** slip.get("answers", 1)
    shares = answers * grad_out ** slip.get("chained", 1) / slip.get("divisor", np.square)(width)
    differences = slip.get("difference", np.asarray)(x[:, None] - centres)
    terms = shares[:, :, None] * slip.get("sign", 1) * differences
    total = slip.get("combine", partial(np.sum, axis=0))(terms)
    return centres + slip["step"] * total if "step" in slip else total


CENTRE_GRADIENT = Function(
    id="centre_gradient",
    reference=centre_gradient,
    off_limits=[nn.Distances.backward],
    inputs=lambda rng: [
        (x, centres, width, quarters(rng, (len(x), len(centres)), 2))
        for x, centres, width in samples_and_centres(rng)
    ],
    mistakes=variations(
        faulty_gradient,
        (
            "wrong-sign",
            "Your signs are reversed. A bell answers more when its centre moves towards the "
            "sample, so the difference is `x - c`.",
            {"sign": -1},
        ),
        (
            "no-chain-rule",
            "You give the slope of the bells' answers. For that of the loss, multiply each by its "
            "entry of `grad_out`.",
            {"chained": 0},
        ),
        (
            "no-answer",
            "You leave out the bell's own answer. The slope of exp is exp again, so it stays as a "
            "factor.",
            {"answers": 0},
        ),
        (
            "two-kept",
            "You divide by twice the squared width. That 2 cancels against the one from the "
            "square.",
            {"divisor": lambda w: 2 * w**2},
        ),
        ("width-not-squared", "You divide by the width. Divide by its square.", {"divisor": float}),
        *either(
            "distance-for-difference",
            "Your slope has a distance or a square in it. It takes the plain difference, `x - c`, "
            "which keeps a sign for each input.",
            "difference",
            np.square,
            np.abs,
            lambda d: length(d)[..., None] * np.ones_like(d),
            lambda d: sum_of_squares(d)[..., None] * np.ones_like(d),
        ),
        *either(
            "centres-returned",
            "Your result has the centres themselves added in. Return only their gradient, starting "
            "from zeros.",
            "step",
            1,
            -1,
        ),
        ("no-width", "You don't divide by the squared width.", {"divisor": lambda w: 1}),
        (
            "mean-for-sum",
            "You average over the samples. Add them up: any averaging is already in `grad_out`.",
            {"combine": partial(np.mean, axis=0)},
        ),
        (
            "wrong-axis",
            "You add up over the centres, which gives a row for each sample. Add up over the "
            "samples.",
            {"combine": partial(np.sum, axis=1)},
        ),
        (
            "not-summed",
            "You give every sample's part. A centre is shared by all the samples, so add their "
            "parts up.",
            {"combine": np.asarray},
        ),
        (
            "overwritten",
            "Only the last sample counts in your result. In a loop, add with `+=`.",
            {"combine": lambda terms: terms[-1]},
        ),
    ),
    hints=[
        "For sample i and centre j, the part is `grad_out[i, j]` times the slope in the task. Row "
        "j of the result is the sum of those over i.",
        "Two loops will do. Or give the (n, k) table a third axis, with `[:, :, None]`, multiply "
        "it by the (n, k, inputs) differences, and add up along axis 0.",
    ],
)


def forecast_pairs(series: Array, past: int) -> tuple[Array, Array]:
    return faulty_pairs(series, past)


def faulty_pairs(
    series: Array, past: int, ahead: int = 1, first: int = 0, spare: int = 1, size: int = 0
) -> tuple[Array, Array]:
    starts = range(first, len(series) - past + 1 - spare)
    windows = [series[start : start + past + size] for start in starts]
    return np.array(windows), np.array([series[start + past - 1 + ahead] for start in starts])


FORECAST_PAIRS = Function(
    id="forecast_pairs",
    reference=forecast_pairs,
    given=partial(faulty_pairs, ahead=0, spare=0),
    returns=("windows", "targets"),
    inputs=lambda rng: [
        (distinct(rng, (n,)), past) for n, past in [(4, 2), (5, 1), (5, 3), (6, 5), (9, 4), (12, 3)]
    ],
    mistakes=[
        Mistake(
            "target-in-window",
            "Each target is still the last value of its own window. It must be the one after.",
            partial(faulty_pairs, ahead=0),
        ),
        Mistake(
            "past-the-end",
            "The targets are right now, but the last window has no value after it. Stop one window "
            "sooner.",
            partial(faulty_pairs, spare=0),
        ),
        *spellings(
            "short-windows",
            "The target has left its window, but the window is now one value short of `past`.",
            partial(faulty_pairs, ahead=0, spare=0, size=-1),
        ),
        Mistake(
            "last-pair-lost",
            "You stop one window too soon. The last value of the series is a target too.",
            partial(faulty_pairs, spare=2),
        ),
        Mistake(
            "two-ahead",
            "You skip a value between each window and its target. The slice stops just before "
            "`start + past`, so that is the target's position.",
            partial(faulty_pairs, ahead=2, spare=2),
        ),
        Mistake(
            "first-pair-lost",
            "You skip the first window, which starts at position 0.",
            partial(faulty_pairs, first=1),
        ),
        Mistake(
            "long-windows",
            "Your windows have one value too many, and it is the target.",
            partial(faulty_pairs, size=1),
        ),
    ],
    hints=[
        "Try it on `np.arange(5)` with `past=2`. Where else can you see each target?",
        "The slice `start : start + past` stops just before position `start + past`. Once the "
        "targets have moved, how many windows have one?",
    ],
)

ERROR_ALLOWED = 15
SEASONS = 3


def populations(rng: np.random.Generator, crowding: float, colonies: int, seasons: int) -> Array:
    """Hénon's map, a chaotic rule with a memory of two steps, as counted with a little error."""
    values = list(rng.uniform(-0.1, 0.1, (2, colonies)))
    for _ in range(50 + seasons):
        values.append(1 - crowding * values[-1] ** 2 + 0.3 * values[-2])
    counts: Array = 150 + 100 * np.array(values[-seasons:]).T
    return (counts + rng.normal(0, 0.3, counts.shape)).round(1)


def beetle_counts(rng: np.random.Generator) -> Iterator[Trial]:
    crowding = rng.uniform(1.37, 1.4)
    others = populations(rng, crowding, 200, 2 + SEASONS)
    history = populations(rng, crowding, 1, 500)[0]
    yield Trial((history, others[:, :2].copy()), ((200, SEASONS),), truth=others[:, 2:])


def with_bells(x: Array, y: Array, units: int = 40, width: float | None = None) -> RBFNetwork:
    return RBFNetwork(2, units, 1).fit(x, y, width)


def forecast_beetles(
    history: Array,
    recent: Array,
    learn: Callable[[Array, Array], nn.Layer] = with_bells,
    slide: Callable[[Array, Array], Array] = lambda window, new: np.hstack([window[:, 1:], new]),
) -> Array:
    model, forecasts = learn(*forecast_pairs(history, 2)), []
    for _ in range(SEASONS):
        forecasts.append(model(recent))
        recent = slide(recent, forecasts[-1])
    return np.hstack(forecasts)


def errors(runs: Sequence[Run]) -> Array:
    """The root mean squared error for each season ahead."""
    roots: Array = np.sqrt(np.mean((runs[0].values[0] - runs[0].truth) ** 2, axis=0))
    return roots


def close_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    listed = ", ".join(f"{error:.1f}" for error in errors(runs))
    return bool(errors(runs).max() <= ERROR_ALLOWED), (
        f"Your errors for the three seasons are {listed}. Each must be {ERROR_ALLOWED} or less."
    )


def first_is_linear(runs: Sequence[Run]) -> bool:
    recent, first = runs[0].args[1], runs[0].values[0][:, :1]
    return nn.mse(least_squares(recent, first)(recent), first) < 0.01


FORECAST_BEETLES = Goal(
    id="forecast_beetles",
    reference=forecast_beetles,
    trials=beetle_counts,
    measure=close_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "persistence",
            "You repeat the latest count. If you trained a network, check that its target is the "
            "value after the window, and not the last one in it.",
            lambda history, recent: recent[:, [1, 1, 1]],
            lambda runs: nn.mse(runs[0].values[0][:, 0], runs[0].args[1][:, 1]) < 25,
        ),
        Mistake(
            "flat",
            "Your forecasts hardly depend on the counts. If the bells are far narrower than the "
            "gaps between the counts, only the bias is left. Look at the size of the numbers.",
            partial(forecast_beetles, learn=partial(with_bells, width=0.1)),
            lambda runs: np.subtract(*np.percentile(runs[0].values[0][:, 0], [80, 20])) < 15,
        ),
        Mistake(
            "linear",
            "Your forecast is a linear function of the two counts, but the rule is curved.",
            partial(forecast_beetles, learn=least_squares),
            first_is_linear,
        ),
        Mistake(
            "not-moved-on",
            "You give one forecast for all three seasons. Put each forecast into the window, and "
            "ask again.",
            partial(forecast_beetles, slide=lambda window, new: window),
            lambda runs: np.ptp(runs[0].values[0], axis=1).max() < 1e-3,
        ),
        Mistake(
            "window-muddled",
            "The first season is good, so the fault is in moving the window on. The new window is "
            "the later of the two old counts, and then your forecast.",
            partial(forecast_beetles, slide=lambda window, new: np.hstack([new, window[:, 1:]])),
            lambda runs: errors(runs)[0] < 8 and errors(runs)[1] > 8 * max(errors(runs)[0], 2),
        ),
        Mistake(
            "reshaped",
            "Your forecasts are good, but in the wrong places. `reshape` keeps the order of the "
            "numbers: to turn a row for each season into a column, transpose.",
            lambda history, recent: forecast_beetles(history, recent).T.reshape(-1, SEASONS),
            lambda runs: nn.mse(runs[0].values[0].reshape(SEASONS, -1).T, runs[0].truth) < 30**2,
        ),
        Mistake(
            "wrong-rule",
            "Even the first season is far out. Train on windows of two counts, oldest first, as in "
            "`recent`. Make the bells wide enough to overlap, and undo any scaling at the end.",
            lambda history, recent: forecast_beetles(history, recent[:, ::-1]),
            lambda runs: errors(runs)[0] > 35,
        ),
        Mistake(
            "errors-grow",
            "You have the outline of the rule. But each season magnifies the error of the last, so "
            "the first must be very close. Try more bells, and wider ones.",
            partial(forecast_beetles, learn=partial(with_bells, width=10)),
            lambda runs: errors(runs)[0] <= 35,
        ),
    ],
    hints=[
        "Make a table from `history`: two counts in each row, and the one after them as the "
        "target. Fit an `ann.RBFNetwork` to it.",
        "`net(recent)` is the first forecast, as a column. For the second, the window is the later "
        "column of `recent` and then that forecast: `np.hstack` joins them.",
        "The counts run to about 280, so a width of 1 is far too narrow. Forty bells with the "
        "default width do well.",
    ],
)

EXERCISES = (
    RBF_FEATURES,
    RBF_OUTPUTS,
    SPIKY_FIT,
    NEIGHBOUR_WIDTHS,
    RIDGE_READOUT,
    CENTRE_GRADIENT,
    FORECAST_PAIRS,
    FORECAST_BEETLES,
)
