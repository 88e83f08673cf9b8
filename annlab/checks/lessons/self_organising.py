"""Exercises for lesson 14."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import distinct, quarters
from annlab.checks.lessons.convolution import Slips, either
from annlab.checks.lessons.radial_basis import city_blocks, length, sum_of_squares
from annlab.checks.observe import Args
from annlab.models import SOM
from annlab.nn.distances import nearest


def untied(rng: np.random.Generator, n: int, *shape: int) -> tuple[Array, Array]:
    """n samples, and centres of this `shape`, with no sample equally far from two centres."""
    while True:
        x, centres = quarters(rng, (n, shape[-1]), 8), quarters(rng, shape, 8)
        squared = sum_of_squares(x[:, None] - centres.reshape(-1, shape[-1]))
        if np.diff(np.sort(squared, axis=1), axis=1).all():
            return x, centres


def best_matching_units(x: Array, centres: Array) -> Array:
    return np.asarray(faulty_winners(x, centres))


def faulty_winners(x: Array, centres: Array, **slip: Any) -> Any:
    table = slip.get("measure", sum_of_squares)(x[:, None] - centres)
    return slip.get("pick", np.argmin)(table, axis=slip.get("axis", 1))


def contests(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.0, 0.0], [5.0, 1.0]]), np.array([[3.0, 0.0], [2.0, 2.0], [-4.0, 4.0]])
    for n, k, inputs in (4, 3, 1), (1, 4, 2), (3, 3, 3), (8, 4, 2), (12, 5, 4):
        yield untied(rng, n, k, inputs)


BEST_MATCHING_UNITS = Function(
    id="best_matching_units",
    reference=best_matching_units,
    off_limits=[nearest],
    inputs=contests,
    mistakes=[
        *variations(
            faulty_winners,
            (
                "furthest",
                "You pick the furthest unit. The winner has the smallest distance.",
                {"pick": np.argmax},
            ),
            *either(
                "distance-for-unit",
                "You return how far away the winner is. Return its number: `argmin`, not `min`.",
                "pick",
                np.min,
                lambda table, axis: np.sqrt(table.min(axis)),
            ),
            (
                "wrong-axis",
                "You find each unit's nearest sample. Find each sample's nearest unit.",
                {"axis": 0},
            ),
            (
                "summed-over-units",
                "You add up over the units. Add up over the features, which are the last axis.",
                {"measure": lambda d: np.sum(d**2, axis=1)},
            ),
            (
                "no-axis",
                "You give one position for the whole table. Each sample needs its own winner.",
                {"axis": None},
            ),
            (
                "city-blocks",
                "You add up the sizes of the differences. Add up their squares.",
                {"measure": city_blocks},
            ),
            *either(
                "not-squared",
                "You add up the differences as they are, so those of opposite signs cancel. Square "
                "each one first.",
                "measure",
                lambda d: d.sum(axis=-1),
                lambda d: -d.sum(axis=-1),
                lambda d: d.sum(axis=-1) ** 2,
            ),
            (
                "counted-from-one",
                "You number the units from 1. Number them from 0.",
                {"pick": lambda table, axis: table.argmin(axis) + 1},
            ),
        ),
        Mistake(
            "weighted-sum",
            "You pick the largest weighted sum, which favours centres that are far from 0. Pick "
            "the smallest distance.",
            lambda x, centres: (x @ centres.T).argmax(axis=1),
        ),
        Mistake(
            "centre-for-unit",
            "You return the winners' centres. Return their numbers.",
            lambda x, centres: centres[faulty_winners(x, centres)],
        ),
    ],
    hints=[
        "The lesson's first loop finds the winner for one sample. Do that for each, or make a "
        "table of squared distances with a row for each sample.",
        "`x[:, None, :] - centres` has shape (samples, units, features). Square it, add up along "
        "the last axis, and take `argmin` along the axis of the units.",
    ],
)


def after_two(
    move: Callable[[Array, Array], Array] = lambda x, c: c + (x - c) / 4,
    winners: Sequence[int | slice] = (0, 0),
) -> Array:
    centres = np.array([[0.0, 0.0], [8.0, 4.0]])
    for sample, winner in zip(np.array([[4.0, 0.0], [5.0, 1.0]]), winners, strict=False):
        centres[winner] = move(sample, centres[winner])
    return centres


CENTRES_AFTER_TWO = ByHand(
    id="centres_after_two",
    reference=after_two(),
    mistakes=[
        Mistake(
            "old-centres",
            "You gave the second sample to unit 1. Measure again, from where the units are after "
            "the first sample.",
            after_two(winners=(0, 1)),
        ),
        Mistake(
            "one-sample",
            "That is where they are after the first sample. Carry on.",
            after_two(winners=[0]),
        ),
        Mistake(
            "first-move-lost",
            "You moved the winner from its old centre for the second sample. It carries on from "
            "where the first one left it.",
            after_two(lambda x, c: x / 4),
        ),
        Mistake(
            "both-move",
            "You moved both units. Only the winner moves.",
            after_two(winners=[slice(None)] * 2),
        ),
        Mistake(
            "furthest-wins",
            "You moved the unit that is further away. The nearer one wins.",
            after_two(winners=(1, 1)),
        ),
        *spellings(
            "not-a-difference",
            "You added a quarter of the sample. Add a quarter of the way from the centre to it.",
            after_two(lambda x, c: c + x / 4),
        ),
        *spellings(
            "moved-away",
            "You moved the winner away from the sample. The difference is x − c.",
            after_two(lambda x, c: c - (x - c) / 4),
            after_two(lambda x, c: c - (x - c) / 4, (0, 1)),
        ),
        Mistake(
            "too-far",
            "You moved the winner three quarters of the way. The learning rate is the part that it "
            "covers.",
            after_two(lambda x, c: x + (c - x) / 4),
        ),
    ],
    hints=[
        "Find both squared distances for the first sample, and move the nearer unit.",
        "For the second sample, use that unit's new centre, both to find the winner and to move "
        "it.",
    ],
)


def faulty_bell(squared: Array, radius: float, slip: dict[str, Any]) -> Any:
    return np.exp(slip.get("sign", -1) * squared / slip.get("divisor", lambda r: 2 * r**2)(radius))


BELL_SLIPS: Slips = [
    ("no-two", "You divide by the squared radius. Divide by twice that.", {"divisor": np.square}),
    (
        "radius-not-squared",
        "You divide by twice the radius. Square the radius.",
        {"divisor": lambda r: 2 * r},
    ),
    (
        "two-squared",
        "You square the 2 along with the radius. Square only the radius.",
        {"divisor": lambda r: (2 * r) ** 2},
    ),
    (
        "no-brackets",
        "You divide by 2 and then multiply by the squared radius. Put brackets round all that you "
        "divide by.",
        {"divisor": lambda r: 2 / r**2},
    ),
    (
        "no-minus",
        "Your shares grow with distance. The exponent needs a minus sign, outside any square.",
        {"sign": 1},
    ),
]


def grid_shares(rows: int, columns: int, winner: Sequence[int], radius: float) -> Array:
    return np.asarray(faulty_shares(rows, columns, winner, radius))


def faulty_shares(
    rows: int, columns: int, winner: Sequence[int], radius: float, **slip: Any
) -> Any:
    places = np.indices((rows, columns)).transpose(1, 2, 0)
    squared = slip.get("measure", sum_of_squares)(places - slip.get("place", np.array)(winner))
    return slip.get("after", np.asarray)(faulty_bell(squared, radius, slip))


def grids(rng: np.random.Generator) -> Iterator[Args]:
    yield 2, 3, [0, 1], 1.5
    yield 3, 4, [1, 2], 1.25
    for rows, columns in (1, 5), (3, 3), (4, 2), (3, 5), (6, 4):
        winner = [int(rng.integers(rows)), int(rng.integers(columns))]
        yield rows, columns, winner, float(rng.choice([0.75, 1.25, 2.5, 3]))


GRID_SHARES = Function(
    id="grid_shares",
    reference=grid_shares,
    off_limits=[SOM.neighbourhood],
    inputs=grids,
    mistakes=variations(
        faulty_shares,
        (
            "row-for-column",
            "You swapped the winner's row and column. The row comes first.",
            {"place": lambda winner: np.array(winner)[::-1]},
        ),
        (
            "counted-from-one",
            "Your peak is one row and one column early. Both are counted from 0.",
            {"place": lambda winner: np.array(winner) - 1},
        ),
        (
            "unsquared-distance",
            "You use the distance on the grid. The formula has its square.",
            {"measure": length},
        ),
        (
            "squared-twice",
            "The sum of the squared steps is already the squared distance. You square it again.",
            {"measure": lambda d: sum_of_squares(d) ** 2},
        ),
        *either(
            "city-blocks",
            "You add the steps down to the steps across. By Pythagoras, add their squares.",
            "measure",
            city_blocks,
            lambda d: city_blocks(d) ** 2,
        ),
        (
            "numbers-for-places",
            "You subtract the units' numbers. Units in neighbouring rows are close, though their "
            "numbers are not: compare the rows, and the columns.",
            {"measure": lambda d: (d[..., 0] * d.shape[1] + d[..., 1]) ** 2},
        ),
        *BELL_SLIPS,
        (
            "normalised",
            "Your shares add up to 1. Leave them as they are, with 1 for the winner.",
            {"after": lambda h: h / h.sum()},
        ),
        (
            "whole-numbers",
            "Every share but the winner's was rounded down to 0. Store them in an array of floats.",
            {"after": np.floor},
        ),
    ),
    hints=[
        "For the unit in row i and column j, the squared distance is `(i - winner[0]) ** 2 + (j - "
        "winner[1]) ** 2`.",
        "Two loops will do. Or make i a column, with `np.arange(rows).reshape(-1, 1)`, and j a "
        "row.",
    ],
)


def chain_update(centres: Array, sample: Array, lr: float, radius: float) -> Array:
    return np.asarray(faulty_update(centres, sample, lr, radius))


def faulty_update(centres: Array, sample: Array, lr: float, radius: float, **slip: Any) -> Any:
    winner = slip.get("pick", np.argmin)(slip.get("measure", sum_of_squares)(sample - centres))
    gaps = slip.get("gaps", lambda c, w: np.abs(np.arange(len(c)) - w))(centres, winner)
    shares = slip.get("shares", lambda g, r: faulty_bell(g**2, r, slip))(gaps, radius)
    towards = slip.get("towards", lambda x, c, w: x - c)(sample, centres, winner)
    shares = shares if "flat" in slip else shares[:, None]
    return slip.get("kept", 1) * centres + slip.get("rate", lr) * shares * towards


def chains(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.0], [4.0], [2.0]]), np.array([1.5]), 0.5, 1.5
    for units, inputs in (2, 2), (3, 2), (3, 3), (5, 2), (7, 4):
        (sample,), centres = untied(rng, 1, units, inputs)
        yield centres, sample, float(rng.choice([0.25, 0.5])), float(rng.choice([0.75, 1.5, 2.5]))


CHAIN_UPDATE = Function(
    id="chain_update",
    reference=chain_update,
    off_limits=[SOM.learn],
    inputs=chains,
    mistakes=variations(
        faulty_update,
        (
            "neighbours-among-inputs",
            "You measure the neighbourhood between the centres. Measure it along the chain: it is "
            "the difference between two units' numbers.",
            {"gaps": lambda c, w: length(c - c[w])},
        ),
        (
            "winner-only",
            "Only your winner moves. Every unit moves, by its share.",
            {"shares": lambda g, r: g == 0},
        ),
        (
            "all-alike",
            "All your units move by the same fraction. Multiply by each one's share.",
            {"shares": lambda g, r: np.ones(len(g))},
        ),
        (
            "cut-off",
            "You move the units within the radius fully, and the rest not at all. Use the bell.",
            {"shares": lambda g, r: g <= r},
        ),
        (
            "unsquared-distance",
            "You put the distance along the chain into the exponent. Square it first.",
            {"shares": lambda g, r: np.exp(-g / (2 * r**2))},
        ),
        (
            "winner-not-summed",
            "You look for the winner among the single features. Add up each unit's squared "
            "differences first, so that it has one distance.",
            {"measure": np.square},
        ),
        *BELL_SLIPS,
        (
            "flat-shares",
            "Your shares are a flat array, so they line up with the features. Make them a column, "
            "so that each one multiplies its own unit's row.",
            {"flat": True},
        ),
        *either(
            "distance-for-unit",
            "You use the winner's distance as its number. That is `argmin`, not `min`.",
            "pick",
            np.min,
            lambda squared: np.sqrt(squared.min()),
        ),
        (
            "winners-direction",
            "You move every unit in the winner's direction. Each moves from its own centre towards "
            "the sample.",
            {"towards": lambda x, c, w: x - c[w]},
        ),
        (
            "towards-winner",
            "You move the units towards the winner. They move towards the sample.",
            {"towards": lambda x, c, w: c[w] - c},
        ),
        (
            "moved-away",
            "Your units move away from the sample. The difference is `sample - centres`.",
            {"towards": lambda x, c, w: c - x},
        ),
        (
            "not-a-difference",
            "You add a part of the sample. Add a part of the way from the centre to it.",
            {"towards": lambda x, c, w: x},
        ),
        ("furthest", "Your winner is the furthest unit. It is the nearest.", {"pick": np.argmax}),
        ("no-learning-rate", "You don't multiply by `lr`.", {"rate": 1}),
        ("only-the-change", "You return the moves. Add them to the centres.", {"kept": 0}),
    ),
    hints=[
        "There are three steps: find the winner, work out each unit's share, and move them all.",
        "`np.arange(len(centres)) - winner` has the distances along the chain. Make the shares a "
        "column, so that each one multiplies its own unit's row.",
    ],
)


def k_means_step(x: Array, centres: Array) -> Array:
    return faulty_step(x, centres)


def faulty_step(
    x: Array,
    centres: Array,
    middle: Callable[[Array], Any] = lambda won: won.mean(axis=0),
    idle: Callable[[Array], Any] = np.asarray,
) -> Array:
    winners, moved = faulty_winners(x, centres), centres.copy()
    for unit, centre in enumerate(centres):
        moved[unit] = middle(x[winners == unit]) if unit in winners else idle(centre)
    return moved


def only_until_a_dead_unit(x: Array, centres: Array) -> Array:
    alive = np.isin(np.arange(len(centres)), faulty_winners(x, centres))
    return np.where(alive.cumprod()[:, None], faulty_step(x, centres), centres)


def lone_samples_ignored(x: Array, centres: Array) -> Array:
    wins = np.bincount(faulty_winners(x, centres), minlength=len(centres))
    return np.where(wins[:, None] > 1, faulty_step(x, centres), centres)


def with_a_dead_unit(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.0, 2.0], [2.0, 4.0], [9.0, 5.0]]), np.array([[1.0, 1.0], [8.0, 8.0]])
    for n, k, inputs in (5, 2, 1), (6, 2, 2), (8, 3, 3), (14, 3, 2):
        x, centres = untied(rng, n, k, inputs)
        yield x, np.insert(centres, rng.integers(k), 50 + distinct(rng, (inputs,)), axis=0)


K_MEANS_STEP = Function(
    id="k_means_step",
    reference=k_means_step,
    given=partial(faulty_step, middle=np.mean, idle=lambda centre: np.nan),
    inputs=with_a_dead_unit,
    mistakes=[
        Mistake(
            "dead-unit",
            "The means are right now. But a unit that wins nothing takes the mean of no samples, "
            "which is NaN. Leave it where it is.",
            partial(faulty_step, idle=lambda centre: np.nan),
        ),
        Mistake(
            "no-axis",
            "Dead units are safe now. But your mean still mixes all the features into one number. "
            "Each feature needs its own.",
            partial(faulty_step, middle=np.mean),
        ),
        *spellings(
            "wrong-axis",
            "You take a mean for each sample. A centre needs one for each feature, and that is "
            "taken down the rows.",
            partial(faulty_step, middle=partial(np.mean, axis=1)),
        ),
        Mistake(
            "break-for-continue",
            "After a dead unit, none of the later ones moves. `break` ends the whole loop, and "
            "`continue` skips just one turn.",
            only_until_a_dead_unit,
        ),
        Mistake(
            "lone-sample",
            "A unit that wins just one sample stays where it was. It should move to that sample.",
            lone_samples_ignored,
        ),
        Mistake(
            "dead-unit-zeroed",
            "You put a unit that wins nothing at 0. It should stay where it was.",
            partial(faulty_step, idle=np.zeros_like),
        ),
        Mistake(
            "sum-for-mean",
            "You add up the samples that a unit wins. Take their mean.",
            partial(faulty_step, middle=lambda won: won.sum(axis=0)),
        ),
        Mistake(
            "median",
            "You take the median of the samples that a unit wins. Take their mean.",
            partial(faulty_step, middle=lambda won: np.median(won, axis=0)),
        ),
    ],
    hints=[
        "Print `won` and `won.mean()` inside the loop. How many numbers should a centre have?",
        "Now add a centre that is far from every sample. What is `len(won)` for it?",
    ],
)


def torn_fraction(x: Array, grid: Array) -> float:
    return float(faulty_tears(x, grid))


def faulty_tears(x: Array, grid: Array, **slip: Any) -> Any:
    order = sum_of_squares(x[:, None] - grid.reshape(-1, grid.shape[2])).argsort(axis=1)
    pairs = order[:, slip.get("ranks", [0, 1])]
    rows, columns = slip.get("place", lambda unit, shape: divmod(unit, shape[1]))(pairs, grid.shape)
    down, across = np.diff(rows)[:, 0], np.diff(columns)[:, 0]
    torn = slip.get("torn", lambda a, b: (abs(a) > 1) | (abs(b) > 1))(down, across)
    return slip.get("combine", np.mean)(torn)


def tangled_maps(rng: np.random.Generator) -> Iterator[Args]:
    yield np.array([[0.25], [1.25], [4.0]]), np.array([[[0.0], [5.0], [1.0], [2.0]]])
    for n, *shape in (5, 1, 4, 2), (7, 2, 3, 2), (9, 4, 2, 1), (9, 3, 3, 3), (11, 3, 4, 2):
        yield untied(rng, n, *shape)
    for shape in [3, 5, 3], [5, 3, 4]:  # enough samples to meet every kind of pair
        yield rng.normal(size=(101, shape[2])), rng.normal(size=shape)


TORN_FRACTION = Function(
    id="torn_fraction",
    reference=torn_fraction,
    off_limits=[SOM.topographic_error],
    inputs=tangled_maps,
    mistakes=variations(
        faulty_tears,
        (
            "corners-torn",
            "You count two units that meet at a corner as torn. They touch.",
            {"torn": lambda a, b: abs(a) + abs(b) > 1},
        ),
        (
            "both-directions",
            "You count a tear only if both the rows and the columns are far apart. Either is "
            "enough.",
            {"torn": lambda a, b: (abs(a) > 1) & (abs(b) > 1)},
        ),
        (
            "signed-steps",
            "You miss the tears in which the step is negative. Take the size of each step.",
            {"torn": lambda a, b: (a > 1) | (b > 1)},
        ),
        (
            "signed-steps",
            "You miss the tears in which the step is negative. Take the size of each step.",
            {"torn": lambda a, b: (a < -1) | (b < -1)},
        ),
        (
            "numbers-for-places",
            "You compare the units' numbers. Units in neighbouring rows touch, though their "
            "numbers are far apart: turn each number into a row and a column.",
            {"place": lambda unit, shape: (unit, unit)},
        ),
        (
            "divided-by-rows",
            "You find a unit's row by dividing by the number of rows. Divide by the length of a "
            "row, which is the number of columns.",
            {"place": lambda unit, shape: divmod(unit, shape[0])},
        ),
        (
            "furthest",
            "You take the two furthest units. `argsort` puts the nearest first.",
            {"ranks": [-1, -2]},
        ),
        (
            "winner-skipped",
            "You take the second and third nearest units. The winner is at position 0.",
            {"ranks": [1, 2]},
        ),
        (
            "count-for-fraction",
            "You return the number of torn samples. Return their fraction.",
            {"combine": np.sum},
        ),
        (
            "inverted",
            "You return the fraction whose two units do touch. Return the rest.",
            {"combine": lambda torn: 1 - torn.mean()},
        ),
    ),
    hints=[
        "`grid.reshape(-1, grid.shape[2])` lists the centres row by row. For one sample, "
        "`np.argsort(squared_distances)[:2]` then has the numbers of the nearest two.",
        "Unit u is in row `u // columns` and column `u % columns`. A pair is torn if the rows "
        "differ by more than 1, or the columns do.",
    ],
)

READING_A_MAP = Choice(
    id="reading_a_map",
    reference="be",
    mistakes=[
        Mistake(
            "grid-as-ruler",
            "In (a), the two pairs are equally far apart on the grid. But one step across a ridge "
            "covers far more of the data than one within a valley.",
            "a",
        ),
        Mistake(
            "ridge-as-cluster",
            "In (c), it is the other way round. Units are far apart where there are few samples to "
            "draw them in.",
            "c",
        ),
        Mistake(
            "axes-as-features",
            "In (d), nothing ties a direction on the grid to a feature. Another run may give the "
            "same map turned round, or bent.",
            "d",
        ),
        Mistake(
            "low-error-as-order",
            "In (f), remember the run with a radius of 0. The quantisation error takes no notice "
            "of the grid.",
            "f",
        ),
    ],
    hints=["The shading is the distance between neighbours' centres. Where do centres crowd?"],
)

TOWNS, LONGEST = 60, 1.1


def trip_length(towns: Array, order: Array) -> float:
    stops = towns[order.astype(int)]
    return float(length(stops - np.roll(stops, 1, axis=0)).sum())


def good_length(towns: Array) -> float:
    """The length of a trip that can't be shortened by reversing any one stretch of it (2-opt)."""
    table, order = length(towns[:, None] - towns), np.arange(len(towns))
    while True:
        following = np.roll(order, -1)
        legs = table[order, following]
        saved = legs[:, None] + legs - table[order][:, order] - table[following][:, following]
        i, j = divmod(int(np.triu(saved, 1).argmax()), len(towns))
        if i == j or saved[i, j] < 1e-9:
            return float(legs.sum())
        order[i + 1 : j + 1] = order[j:i:-1]


def town_maps(rng: np.random.Generator) -> Iterator[Trial]:
    for _ in range(4):
        towns = rng.random((TOWNS, 2))
        yield Trial((towns,), shapes=((TOWNS,),), truth=good_length(towns))


def ring_winners(towns: Array, first: float = 20, last: float = 0.5, units: int = 180) -> Array:
    rng = np.random.default_rng(0)
    centres, numbers = rng.random((units, 2)), np.arange(units)
    gaps = np.minimum(numbers, units - numbers)
    for radius in np.geomspace(first, last, 2000):
        towards = towns[rng.integers(len(towns))] - centres
        shares = np.exp(-(gaps[numbers - sum_of_squares(towards).argmin()] ** 2) / (2 * radius**2))
        centres += 0.7 * shares[:, None] * towards
    return nearest(towns, centres)


def round_trip(towns: Array, **settings: Any) -> Array:
    return np.argsort(ring_winners(towns, **settings))


def visits_each_once(runs: Sequence[Run]) -> bool:
    return all(np.array_equal(np.sort(run.values[0]), np.arange(TOWNS)) for run in runs)


def detour(runs: Sequence[Run], read: Callable[[Array], Array] = np.asarray) -> float:
    """How many times as long as the good trips these are."""
    total = sum(trip_length(run.args[0], read(run.values[0])) for run in runs)
    return float(total / sum(run.truth for run in runs))


def short_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    if not visits_each_once(runs):
        return False, f"A trip must list each of the numbers from 0 to {TOWNS - 1} exactly once."
    return detour(runs) <= LONGEST, (
        f"On {len(runs)} maps, your trips are {detour(runs):.2f} times as long as the check's own. "
        f"At most {LONGEST} is allowed."
    )


ROUND_TRIP = Goal(
    id="round_trip",
    reference=round_trip,
    trials=town_maps,
    measure=short_enough,
    seconds=60,
    points=3,
    mistakes=[
        Mistake(
            "units-for-towns",
            "You return each town's winning unit. Sort the towns by those, with `np.argsort`.",
            ring_winners,
            lambda runs: not visits_each_once(runs) and detour(runs, np.argsort) < 2,
        ),
        Mistake(
            "towns-missed",
            "Some towns are missing from your trip. Find a unit for each town, and not a town for "
            "each unit.",
            lambda towns: np.arange(len(towns)) // 2 * 7 % len(towns),
            lambda runs: not visits_each_once(runs),
        ),
        Mistake(
            "as-given",
            "You visit the towns in the order that they came.",
            lambda towns: np.arange(len(towns)),
        ),
        Mistake(
            "ranks-for-order",
            "Your ring is good, but you give each town's position in the trip. Give the town for "
            "each position.",
            lambda towns: np.argsort(round_trip(towns)),
            lambda runs: detour(runs, np.argsort) < 1.5,
        ),
        Mistake(
            "tangled",
            "Your trip leaps about, so neighbours on the ring have not become alike. Measure the "
            "neighbourhood along the ring, and start with a wide radius.",
            partial(round_trip, first=0.1, last=0.1),
            lambda runs: detour(runs) > 2.6,
        ),
        Mistake(
            "too-coarse",
            "Your trip has the right outline, but wastes distance. Have a few units for each town, "
            "shrink the radius from wide to below 1, and make sure that the ring's ends are "
            "joined.",
            partial(round_trip, units=6, first=2),
            lambda runs: detour(runs) <= 2.6,
        ),
    ],
    hints=[
        "Start from the update for a chain. On a ring of n units, two whose numbers differ by d "
        "are `np.minimum(d, n - d)` apart, where d is not negative.",
        "Use about 3 units for each town. Show the ring 2,000 towns at random, with a learning "
        "rate of 0.7, while the radius falls from 20 to 0.5: `np.geomspace(20, 0.5, 2000)` gives "
        "such radii.",
        "At the end, find each town's winner. `np.argsort(winners)` lists the towns in their order "
        "around the ring.",
    ],
)

EXERCISES = (
    BEST_MATCHING_UNITS,
    CENTRES_AFTER_TWO,
    GRID_SHARES,
    CHAIN_UPDATE,
    K_MEANS_STEP,
    TORN_FRACTION,
    READING_A_MAP,
    ROUND_TRIP,
)
