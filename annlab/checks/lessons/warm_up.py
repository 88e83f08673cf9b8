"""Exercises for lesson 00."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand
from annlab.checks.exercise import Mistake, spellings
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import TABLE_SHAPES, distinct, quarters
from annlab.checks.observe import Args


def arrays(rng: np.random.Generator) -> Iterator[Args]:
    yield (np.array([3.0, 7.0, 4.0]),)
    for shape in [(4,), (4,), (5,), (8,), (30,), (2, 2), (2, 3), (3, 2), (1, 4), (5, 4)]:
        yield (distinct(rng, shape),)
    yield (np.array([2, 9, 4, 4, 3]),)
    yield (-np.abs(distinct(rng, (6,))) - 1,)
    yield (rng.normal(0, 1000, 12),)
    yield (rng.normal(0, 0.1, 12),)


def tables(rng: np.random.Generator) -> Iterator[Args]:
    for shape in TABLE_SHAPES:
        yield (distinct(rng, shape),)
    yield (np.array([[1, 2, 8], [0, 5, 5]]),)
    yield (rng.normal(0, 1000, (4, 6)),)


DEMONSTRATION = Function(
    id="square",
    reference=lambda x: x**2,
    inputs=arrays,
    points=0,
    mistakes=[
        Mistake(
            "doubled",
            "You double each number, but squaring multiplies it by itself.",
            lambda x: x * 2,
        ),
        Mistake("power-of-two", "You raise 2 to the power x. Swap them round.", lambda x: 2.0**x),
        Mistake("square-root", "That is the square root, which undoes a square.", np.sqrt),
    ],
    hints=["The square of 3 is 3 × 3.", "Python writes a power with two stars."],
)


def rescale(x: Array, axis: int | None = None) -> Array:
    low, high = x.min(axis, keepdims=True), x.max(axis, keepdims=True)
    scaled: Array = (x - low) / (high - low)
    return scaled


RESCALE = Function(
    id="rescale",
    reference=rescale,
    inputs=arrays,
    mistakes=[
        Mistake(
            "divided-by-max",
            "You shift correctly, but divide by the largest value. After the shift, the largest "
            "value is smaller than it was: divide by the width of the range.",
            lambda x: (x - x.min()) / x.max(),
        ),
        Mistake(
            "no-shift",
            "You divide without subtracting the smallest value first, so that doesn't become 0.",
            lambda x: x / np.ptp(x),
        ),
        Mistake(
            "only-divided",
            "Dividing by the largest value makes that 1, but the smallest doesn't become 0. "
            "Shift first, then divide by the width of the range.",
            lambda x: x / x.max(),
        ),
        Mistake(
            "no-division",
            "The smallest value is now 0, but you haven't divided to make the largest 1.",
            lambda x: x - x.min(),
        ),
        *spellings(
            "brackets",
            "Python divides before it subtracts. Both the top and the bottom of the fraction "
            "need brackets.",
            lambda x: x - x.min() / np.ptp(x),
            lambda x: (x - x.min()) / x.max() - x.min(),
            lambda x: x - x.min() / x.max() - x.min(),
        ),
        Mistake(
            "shifted-by-mean",
            "You subtract the mean, which puts 0 in the middle. Here 0 belongs at the smallest "
            "value.",
            lambda x: (x - x.mean()) / np.ptp(x),
        ),
        Mistake(
            "shifted-by-max",
            "You subtract the largest value, so that becomes 0. It is the smallest that should.",
            lambda x: (x - x.max()) / np.ptp(x),
        ),
        *(
            Mistake(
                "along-an-axis",
                "You rescale each row or column by itself. Use the smallest and largest value of "
                "the whole array.",
                partial(rescale, axis=axis),
            )
            for axis in (0, -1)
        ),
        Mistake(
            "positions-for-values",
            "`argmin` and `argmax` give positions. You need the values themselves.",
            lambda x: (x - x.argmin()) / (x.argmax() - x.argmin()),
        ),
        Mistake(
            "ends-for-extremes",
            "You take the first value as the smallest and the last as the largest, but the array "
            "isn't sorted.",
            lambda x: (x - x[0]) / (x[-1] - x[0]),
        ),
        Mistake(
            "example-numbers",
            "You use the example's 10 and 30. Ask `x` for its own smallest and largest value.",
            lambda x: (x - 10) / 20,
        ),
    ],
    hints=[
        "Do it in two moves. First shift all the values so that the smallest becomes 0.",
        "After the shift, the largest value is `x.max() - x.min()`. What turns that into 1?",
    ],
)

BROADCAST_SHAPE = ByHand(
    id="broadcast_shape",
    reference=(5, 4, 3),
    mistakes=[
        *spellings(
            "kept-one-shape",
            "That is the shape of one of the two arrays. Here each is stretched by the other.",
            (5, 1, 3),
            (4, 1),
        ),
        *spellings(
            "aligned-left",
            "Line the shapes up at their right-hand ends, not their left.",
            (4, 1, 3),
            (9, 2, 3),
        ),
        Mistake(
            "lengths-added",
            "Lengths are never added. An axis of length 1 is stretched to match the other.",
            (5, 5, 4),
        ),
        *spellings(
            "axis-dropped",
            "Broadcasting never removes an axis: the result has as many as the longer shape.",
            (4, 3),
            (5, 3),
            (5, 4),
        ),
        *spellings(
            "smaller-length",
            "Where a 1 meets another length, the 1 is stretched, so the other length wins.",
            (5, 1, 1),
            (5, 4, 1),
            (1, 4, 3),
            (1, 1, 1),
        ),
        *spellings(
            "axes-reordered",
            "The lengths are right, but not their order. Broadcasting never moves an axis.",
            (5, 3, 4),
            (4, 5, 3),
            (3, 4, 5),
        ),
        Mistake(
            "size-for-shape",
            "That is how many numbers the result holds. A shape gives the length of each axis.",
            60,
        ),
        Mistake(
            "text",
            "Give a tuple of numbers, without quotation marks. These two shapes don't clash: a "
            "length of 1 fits any other.",
            "error",
        ),
    ],
    hints=[
        "Write one shape under the other, lined up on the right. Fill the gap on the left with 1.",
        "Now go column by column. Wherever one of the two lengths is 1, the other one wins.",
    ],
)


def row_ranges(table: Array, axis: int | None = 1, keep: Any = False, low: int = 1) -> Array:
    ranges: Array = table.max(axis, keepdims=keep) - low * table.min(axis, keepdims=keep)
    return ranges


ROW_RANGES = Function(
    id="row_ranges",
    reference=row_ranges,
    inputs=tables,
    mistakes=[
        Mistake(
            "wrong-axis",
            "You have one value for each column. The axis that you name is the one that "
            "disappears, and the rows have to stay.",
            partial(row_ranges, axis=0),
        ),
        Mistake(
            "no-axis",
            "You have one value for the whole table. Say which axis to work along.",
            partial(row_ranges, axis=None),
        ),
        Mistake(
            "largest-only",
            "Those are the largest values. Subtract the smallest from each.",
            partial(row_ranges, low=0),
        ),
        Mistake(
            "extra-axis",
            "You return a table with an axis of length 1, where a flat array is wanted. Leave "
            "out `keepdims`.",
            partial(row_ranges, keep=True),
        ),
        *spellings(
            "one-axis-missing",
            "One of your two ends comes from the whole table. Both need an `axis`.",
            lambda table: table.max(axis=1) - table.min(),
            lambda table: table.max() - table.min(axis=1),
        ),
        Mistake(
            "last-minus-first",
            "You subtract each row's first value from its last, but the rows aren't sorted.",
            lambda table: table[:, -1] - table[:, 0],
        ),
        Mistake(
            "positions-for-values",
            "`argmax` and `argmin` give positions. You need the values themselves.",
            lambda table: table.argmax(axis=1) - table.argmin(axis=1),
        ),
        Mistake(
            "two-rows-only",
            "You handle rows 0 and 1, as in the example, but a table may have any number of rows.",
            lambda table: [np.ptp(table[0]), np.ptp(table[1])],
        ),
    ],
    hints=[
        "`.max` and `.min` take an `axis`, as `.mean` does. The axis that you name disappears.",
        "You want to go from shape `(rows, columns)` to `(rows,)`. Axes are counted from 0.",
    ],
)


def centre_rows(table: Array) -> Array:
    centred: Array = table - table.mean(axis=1, keepdims=True)
    return centred


CENTRE_ROWS = Function(
    id="centre_rows",
    reference=centre_rows,
    given=lambda table: table - table.mean(axis=1),
    inputs=tables,
    mistakes=[
        Mistake(
            "wrong-axis",
            "The error has gone, but now it is the columns that have a mean of 0. The axis was "
            "right before: the trouble is the shape of the means.",
            lambda table: table - table.mean(axis=0),
        ),
        Mistake(
            "no-axis",
            "You subtract the mean of the whole table, but each row has a mean of its own.",
            lambda table: table - table.mean(),
        ),
        Mistake(
            "sum-for-mean",
            "The shapes line up now, but you subtract each row's sum, not its mean.",
            lambda table: table - table.sum(axis=1, keepdims=True),
        ),
        Mistake(
            "means-only",
            "You return the means themselves. Subtract them from the table.",
            lambda table: table.mean(axis=1, keepdims=True),
        ),
        Mistake(
            "means-rounded",
            "You round the means. A table of whole numbers can have a result with fractions.",
            lambda table: table - table.mean(axis=1, keepdims=True).round(),
        ),
    ],
    hints=[
        "Print the shape of `means` for a table with 2 rows and 3 columns. How does it line up "
        "with `(2, 3)`, starting from the right?",
        "You need the means as a column, of shape `(rows, 1)`. `.mean` has an option for that.",
        "`reshape` works too, if you keep its result: it leaves the original's shape as it was.",
    ],
)

SLOPE_BY_HAND = ByHand(
    id="slope_by_hand",
    reference=15.25,
    within=0.006,
    mistakes=[
        Mistake("no-division", "That is the rise. A slope is the rise divided by the run.", 7.625),
        Mistake("run-over-rise", "You divided the run by the rise: turn it over.", 0.5 / 7.625),
        Mistake("times-run", "You multiplied the rise by the run. Divide instead.", 3.8125),
        Mistake(
            "exact-slope",
            "That is the slope at x = 2 itself. The question asks for the estimate from a nudge "
            "of 0.5, which is a little different.",
            12,
        ),
        *spellings(
            "height-for-rise",
            "You used the curve's height. The rise is the difference between two heights.",
            15.625,
            31.25,
            8,
            16,
            6.25,
        ),
        Mistake("squared", "You used x², as the lesson did. This curve is x³.", 4.5),
        Mistake("nudged-both-ways", "You nudged x both ways. Go from 2 to 2.5.", 12.25),
        Mistake("nudged-left", "You nudged x to the left. Go from 2 to 2.5.", 9.25),
        Mistake("divided-by-x", "The run is how far x moved, not where it ended up.", 3.05),
        Mistake(
            "brackets",
            "Python divides before it subtracts. Put brackets around the rise.",
            2.5**3 - 2**3 / 0.5,
        ),
        *spellings(
            "rounded",
            "That is close. Keep every digit as you work, and give two decimals.",
            15,
            15.2,
            15.24,
            15.26,
            15.3,
        ),
    ],
    hints=[
        "You need the curve's height at two places: x = 2 and x = 2.5.",
        "The rise is the second height minus the first. The run is 0.5.",
    ],
)


def slopes(x: Array, y: Array) -> Array:
    return np.diff(y) / np.diff(x)


def curves(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([1.0, 3.0]), np.array([2.0, 8.0])
    for n in 3, 3, 4, 5, 8, 25:
        yield np.sort(distinct(rng, (n,))), quarters(rng, n, limit=9)
    yield np.array([1, 3, 7, 8]), np.array([5, 6, 6, 1])
    yield np.cumsum(rng.uniform(0.2, 2, 10)), rng.normal(0, 1000, 10)


SLOPES = Function(
    id="slopes",
    reference=slopes,
    inputs=curves,
    mistakes=[
        Mistake(
            "no-division",
            "Those are the rises. Divide each by its run: the x values aren't always 1 apart.",
            lambda x, y: np.diff(y),
        ),
        Mistake(
            "run-over-rise",
            "You divide the run by the rise. A slope is the change in y over the change in x.",
            lambda x, y: np.diff(x) / np.diff(y),
        ),
        *spellings(
            "even-spacing",
            "You use one run for every pair, but the x values aren't evenly spaced.",
            lambda x, y: np.diff(y) / (x[1] - x[0]),
            lambda x, y: np.diff(y) / np.diff(x).mean(),
        ),
        *spellings(
            "positions-for-changes",
            "You divide values of y or x themselves. A slope divides two changes: from each "
            "point to the next.",
            lambda x, y: y / x,
            lambda x, y: y[1:] / x[1:],
            lambda x, y: np.diff(y) / x[1:],
            lambda x, y: np.diff(y) / x[:-1],
        ),
        Mistake(
            "ends-only",
            "That is one slope, from the first point to the last. Give one for each pair of "
            "neighbours.",
            lambda x, y: (y[-1] - y[0]) / (x[-1] - x[0]),
        ),
        *spellings(
            "brackets",
            "Python divides before it subtracts. Put brackets around the rise, and the run.",
            lambda x, y: y[1:] - y[:-1] / x[1:] - x[:-1],
            lambda x, y: np.diff(y) / x[1:] - x[:-1],
            lambda x, y: y[1:] - y[:-1] / np.diff(x),
        ),
        Mistake(
            "wrapped-around",
            "Your first slope joins the last point to the first, because position -1 means the "
            "last. With n points there are only n - 1 pairs of neighbours.",
            lambda x, y: (y - np.roll(y, 1)) / (x - np.roll(x, 1)),
        ),
        Mistake(
            "one-short",
            "The last pair of neighbours is missing. With n points there are n - 1 pairs.",
            lambda x, y: slopes(x, y)[:-1],
        ),
        Mistake(
            "one-too-many",
            "There is a spare 0 at the end. With n points there are only n - 1 pairs.",
            lambda x, y: np.append(slopes(x, y), 0),
        ),
        Mistake(
            "from-the-first",
            "You measure every slope from the first point. Measure each from the point before.",
            lambda x, y: (y[1:] - y[0]) / (x[1:] - x[0]),
        ),
        Mistake(
            "colon-missing",
            "You subtract the last point from every other. `[-1]` is the last value, and `[:-1]` "
            "is all but the last.",
            lambda x, y: (y[1:] - y[-1]) / (x[1:] - x[-1]),
        ),
    ],
    hints=[
        "`y[1:]` is every value but the first, and `y[:-1]` is every value but the last.",
        "Subtracting one of those from the other gives all the rises at once. Do the same for x.",
    ],
)


def best_slope(x: Array, y: Array) -> float:
    return float(x @ y / (x @ x))


def scattered_lines(rng: np.random.Generator) -> Iterator[Trial]:
    for slope in 1.73, -3.38, 0.44, 4.62, -0.86, 2.27:
        x = rng.uniform(0.2, 4, 30).round(2)
        y = (slope + rng.uniform(-0.03, 0.03)) * x + rng.normal(0, 0.5, 30)
        yield Trial((x, y.round(2)), shapes=((),))


def excess_error(run: Run) -> float:
    """How much larger the answer's mean squared error is than the least possible, as a fraction."""
    x, y = run.args
    yours, least = (np.mean((m * x - y) ** 2) for m in (run.values[0], best_slope(x, y)))
    return float(yours / least - 1)


def close_to_best(runs: Sequence[Run]) -> tuple[bool, str]:
    worst = max(runs, key=excess_error)
    return excess_error(worst) <= 0.01, (
        f"On the worst of {len(runs)} data sets, your slope of {worst.values[0]:.4g} has an error "
        f"{excess_error(worst):,.1%} above the least possible; up to 1% is allowed."
    )


def found(runs: Sequence[Run]) -> Array:
    return np.array([run.values[0] for run in runs])


def best(runs: Sequence[Run]) -> Array:
    return np.array([best_slope(*run.args) for run in runs])


def searched_coarsely(runs: Sequence[Run]) -> bool:
    """Is each slope the nearest point to the best one, on some even grid from -5 to 5?"""
    spacings = 10 / np.arange(4, 500)[:, None]
    nearest = np.round((best(runs) + 5) / spacings) * spacings - 5
    return bool(np.isclose(nearest, found(runs)).all(axis=1).any())


def searched_narrowly(runs: Sequence[Run]) -> bool:
    """Is each slope as near to the best one as some range allows, which leaves out others?"""
    allowed = best(runs).clip(found(runs).min(), found(runs).max())
    return np.allclose(found(runs), allowed, 0, 0.06) and np.abs(allowed - best(runs)).max() > 0.3


BEST_SLOPE = Goal(
    id="best_slope",
    reference=best_slope,
    trials=scattered_lines,
    measure=close_to_best,
    points=2,
    mistakes=[
        Mistake(
            "largest-error",
            "You pick the candidate with the largest error. You want the smallest.",
            lambda x, y: -5 * np.sign(best_slope(x, y)),
            within=0.11,
        ),
        Mistake(
            "ignores-input",
            "You return the same slope for every data set. Check that each miss is squared, and "
            "that you return the best candidate, not the first or the last. If you keep the least "
            "error so far, it must start large, and change whenever a candidate beats it.",
            lambda x, y: 5.0,
            lambda runs: np.ptp(found(runs)) == 0,
        ),
        Mistake(
            "error-for-slope",
            "You return the smallest error itself. Return the slope that gave it.",
            lambda x, y: np.mean((best_slope(x, y) * x - y) ** 2),
            within=0.02,
        ),
        Mistake(
            "position-for-slope",
            "You return the position of the best candidate. Use it to look the candidate up.",
            lambda x, y: round(100 * (best_slope(x, y) + 5)),
            lambda runs: (
                np.all(found(runs) % 1 == 0)
                and found(runs).min() >= 0
                and np.corrcoef(found(runs), best(runs))[0, 1] > 0.99
            ),
        ),
        Mistake(
            "negated",
            "Your slopes have the wrong sign. A miss is the line's height minus y.",
            lambda x, y: -best_slope(x, y),
            within=0.06,
        ),
        Mistake(
            "no-negative-slopes",
            "You do well when the points rise, but never try a negative slope.",
            lambda x, y: max(0, best_slope(x, y)),
            within=0.11,
        ),
        Mistake(
            "mean-of-ratios",
            "Averaging y / x gives the points near x = 0 too much say. Search for the slope with "
            "the least mean squared error.",
            lambda x, y: np.mean(y / x),
        ),
        Mistake(
            "two-points",
            "You use only the first and the last point. Every point should count.",
            lambda x, y: (y[-1] - y[0]) / (x[-1] - x[0]),
        ),
        Mistake(
            "free-intercept",
            "That is the slope of the best line that may cross the y axis anywhere. This line "
            "has to pass through (0, 0).",
            lambda x, y: np.polyfit(x, y, 1)[0],
        ),
        Mistake(
            "misses-cancel",
            "You make the misses add up to zero, but misses above and below then cancel out. "
            "Square each one before you take the mean.",
            lambda x, y: y.sum() / x.sum(),
            within=0.006,
        ),
        Mistake(
            "coarse-search",
            "You find the best of your candidates, but they are too far apart. Try more of them.",
            lambda x, y: round(2 * best_slope(x, y)) / 2,
            searched_coarsely,
        ),
        Mistake(
            "neighbours",
            "Between two close points, a little scatter makes a wild slope. Compare one line with "
            "all the points, by its mean squared error.",
            lambda x, y: slopes(x, y).mean(),
        ),
        Mistake(
            "wrong-axis",
            "You always pick one of the first few candidates. Do you have an error for each point? "
            "You need one for each candidate: look at the axis that you average over.",
            lambda x, y: -5 + 0.01 * x.argmin(),
            lambda runs: found(runs).max() < -4,
        ),
        Mistake(
            "narrow-range",
            "Your candidates don't reach far enough. They have to run from -5 to 5.",
            lambda x, y: np.clip(best_slope(x, y), 2, 3),
            searched_narrowly,
        ),
    ],
    hints=[
        "Try many slopes and keep the best. `np.linspace(-5, 5, 1001)` makes the candidates.",
        "For one candidate `m`, the misses are `m * x - y`. Square them, then take the mean.",
        "Collect one error for each candidate. `np.argmin` gives the position of the smallest, "
        "and the candidate at that position is your answer.",
    ],
)

EXERCISES = (RESCALE, BROADCAST_SHAPE, ROW_RANGES, CENTRE_ROWS, SLOPE_BY_HAND, SLOPES, BEST_SLOPE)
