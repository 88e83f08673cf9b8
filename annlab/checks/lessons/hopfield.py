"""Exercises for lesson 15."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from annlab.arrays import Array
from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.exercise import Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.inputs import quarters
from annlab.checks.lessons.convolution import either
from annlab.checks.observe import Args
from annlab.models import Hopfield, flip_some
from annlab.models.hopfield import hebb_weights


def signs(rng: np.random.Generator, *shape: int) -> Array:
    return rng.choice([-1.0, 1.0], shape)


def two_way(rng: np.random.Generator, units: int) -> Array:
    """Symmetric weights, with zeros on the diagonal."""
    upper = np.triu(quarters(rng, (units, units), 2), 1)
    return upper + upper.T


def hebb_memory(patterns: Array) -> Array:
    return Hopfield(patterns.shape[1]).store(patterns).weight


def faulty_memory(patterns: Array, **slip: Any) -> Any:
    count, units = patterns.shape
    table = slip.get("table", lambda x: x.T @ x)(patterns)
    divisor = {"units": units, "patterns": count, "nothing": 1, "both": count * units}
    weight = table / divisor[slip.get("divide", "units")]
    return slip.get("diagonal", lambda w: w - np.diag(w.diagonal()))(weight)


def shrinking_table(patterns: Array) -> Array:
    """The total, if it is divided by the number of units before each new table is added."""
    weights = float(patterns.shape[1]) ** np.arange(1 - len(patterns), 1)
    table: Array = (weights * patterns.T) @ patterns
    return table


HEBB_MEMORY = Function(
    id="hebb_memory",
    reference=hebb_memory,
    off_limits=[Hopfield, hebb_weights],
    inputs=lambda rng: [
        (signs(rng, *shape),) for shape in [(1, 3), (2, 3), (3, 4), (2, 5), (5, 5), (7, 4), (4, 9)]
    ],
    mistakes=variations(
        faulty_memory,
        (
            "self-links",
            "Your units feed themselves. Set the diagonal to 0.",
            {"diagonal": np.asarray},
        ),
        (
            "no-return",
            "Your result is None. End with a `return` of the weights themselves: "
            "`np.fill_diagonal` changes the array that it is given, and returns nothing.",
            {"diagonal": lambda w: np.fill_diagonal(w, 0)},
        ),
        (
            "identity-subtracted",
            "You take 1 off the diagonal, but what is there depends on the number of patterns. "
            "Set it to 0.",
            {"diagonal": lambda w: w - np.eye(len(w))},
        ),
        ("not-divided", "You don't divide the sum by the number of units.", {"divide": "nothing"}),
        *either(
            "divided-by-patterns",
            "You divide by the number of patterns. Divide only by the number of units, which is "
            "the length of one row.",
            "divide",
            "patterns",
            "both",
        ),
        (
            "patterns-compared",
            "Your table compares pattern with pattern. It needs a row and a column for each unit, "
            "so the transpose belongs on the other side.",
            {"table": lambda x: x @ x.T},
        ),
        *either(
            "one-pattern",
            "Only one of the patterns is in your weights. Add up the tables of them all.",
            "table",
            lambda x: np.outer(x[0], x[0]),
            lambda x: np.outer(x[-1], x[-1]),
        ),
        (
            "divided-in-the-loop",
            "You divide the running total after every pattern, so the earlier ones fade. Divide "
            "once, after the loop.",
            {"table": shrinking_table},
        ),
        *either(
            "one-way",
            "Half of your table is empty. Each pair of units has the same weight in both "
            "directions, [i, j] and [j, i].",
            "table",
            lambda x: np.triu(x.T @ x),
            lambda x: np.tril(x.T @ x),
        ),
        (
            "summed-first",
            "You add the patterns and then multiply, which mixes one pattern's units with "
            "another's. Make each pattern's table first.",
            {"table": lambda x: np.outer(x.sum(axis=0), x.sum(axis=0))},
        ),
    ),
    hints=[
        "Start from a table of zeros, and add `np.outer(pattern, pattern)` for each row.",
        "`np.fill_diagonal(weight, 0)` changes the array itself, and returns nothing.",
    ],
)


def hopfield_sweep(state: Array, weight: Array, bias: Array, order: Array) -> Array:
    net = Hopfield(len(state))
    net.weight, net.bias = weight, bias
    after: Array = net.update([state], order)[0]
    return after


def faulty_sweep(state: Array, weight: Array, bias: Array, order: Array, **slip: Any) -> Array:
    new = state.copy()
    for i in slip.get("turns", np.asarray)(order):
        products = (state if slip.get("stale") else new) * weight[:, i]
        field = slip.get("field", lambda terms, b: terms.sum() + b)(products, bias[i])
        if field == 0:
            new[i] = slip.get("tie", lambda old: old)(new[i])
        else:
            new[i] = slip.get("rule", lambda h, old: np.sign(h))(field, new[i])
    return new


HAND_WEIGHT = np.array([[0, 2, -3, 0], [2, 0, 1, -2], [-3, 1, 0, 2], [0, -2, 2, 0]])
HAND_STATE, HAND_ORDER = np.array([1, -1, 1, -1]), np.arange(4)
by_hand = partial(faulty_sweep, HAND_STATE, HAND_WEIGHT, np.zeros(4), HAND_ORDER)

SWEEP_BY_HAND = ByHand(
    id="sweep_by_hand",
    reference=by_hand(),
    mistakes=[
        Mistake(
            "all-at-once",
            "You work out every field from the starting state. Each unit sees the flips that were "
            "made before its turn.",
            by_hand(stale=True),
        ),
        Mistake(
            "tie-broken",
            "One of the fields is exactly 0. That unit stays as it is.",
            by_hand(tie=lambda old: 1),
        ),
        Mistake(
            "zero-state",
            "A unit is never 0. If its field is exactly 0, it stays as it is.",
            by_hand(tie=lambda old: 0),
        ),
        Mistake("zero-for-off", "Here a unit that is off is −1, and not 0.", by_hand() > 0),
        Mistake(
            "one-turn",
            "That is the state after unit 0's turn. Its flip changes the fields of the others: "
            "work out each of them from the new state.",
            by_hand(turns=lambda order: order[:1]),
        ),
        Mistake("unchanged", "That is the starting state. Some of its units flip.", HAND_STATE),
        *spellings(
            "fields-returned",
            "Those are fields. A unit takes only the sign of its field: −1 or +1.",
            HAND_STATE @ HAND_WEIGHT,
            [by_hand(turns=itemgetter(slice(i))) @ HAND_WEIGHT[:, i] for i in HAND_ORDER],
        ),
    ],
    hints=[
        "Unit 0's field is the state times column 0: multiply them entry by entry, and add up.",
        "Write the whole state out again after each turn, and use that one for the next.",
    ],
)


def sweep_inputs(rng: np.random.Generator) -> Iterator[Args]:
    for units in 2, 3, 3, 4, 5, 6, 8, 9, 12, 12, 16:
        order = rng.permutation(units)
        yield signs(rng, units), two_way(rng, units), quarters(rng, units, 2), order
    for value in -1, 1:  # the first unit to move is in a tie
        state, weight, order = signs(rng, 4), two_way(rng, 4), rng.permutation(4)
        state[order[0]], bias = value, quarters(rng, 4, 2)
        bias[order[0]] = -state @ weight[:, order[0]]
        yield state, weight, bias, order


HOPFIELD_SWEEP = Function(
    id="hopfield_sweep",
    reference=hopfield_sweep,
    off_limits=[Hopfield],
    inputs=sweep_inputs,
    mistakes=variations(
        faulty_sweep,
        (
            "all-at-once",
            "You work out every field from the starting state. Each unit must see the flips that "
            "were made before its turn.",
            {"stale": True},
        ),
        (
            "order-ignored",
            "Your units go in the order 0, 1, 2 and so on. Take them from `order`.",
            {"turns": np.sort},
        ),
        (
            "returned-early",
            "Only the first unit has its turn. Is your `return` inside the loop?",
            {"turns": lambda order: order[:1]},
        ),
        (
            "no-bias",
            "You leave the bias out of the field.",
            {"field": lambda terms, b: terms.sum()},
        ),
        (
            "bias-subtracted",
            "You subtract the bias, as if it were a threshold.",
            {"field": lambda terms, b: terms.sum() - b},
        ),
        (
            "bias-inside-the-sum",
            "You add the bias to every product, so it counts once for each unit. Add it once, "
            "after the sum.",
            {"field": lambda terms, b: np.sum(terms + b)},
        ),
        *either(
            "tie-broken",
            "When a field is exactly 0, you choose a sign. That unit should stay as it is.",
            "tie",
            lambda old: 1,
            lambda old: -1,
        ),
        (
            "tie-flipped",
            "When a field is exactly 0, you flip the unit. It should stay as it is.",
            {"tie": np.negative},
        ),
        (
            "flipped-if-negative",
            "You flip a unit whenever its field is negative, even if it is −1 already. It should "
            "take the field's sign, whatever it was before.",
            {"rule": lambda field, old: old * np.sign(field)},
        ),
        (
            "zero-state",
            "A field of exactly 0 sets your unit to 0, as `np.sign` does. It should stay as it is.",
            {"tie": lambda old: 0},
        ),
        (
            "zero-for-off",
            "A negative field sets your unit to 0. Here, off is −1.",
            {"rule": lambda field, old: field > 0},
        ),
        (
            "no-sign",
            "Your unit takes the value of its field. It should take only the sign.",
            {"rule": lambda field, old: field},
        ),
    ),
    hints=[
        "Copy the state, and loop with `for i in order`. Unit i's weights are `weight[:, i]`.",
        "Work out the field inside the loop, from the copy. Then there are three cases: above 0, "
        "below 0, and exactly 0.",
    ],
)


def hopfield_energy(states: Array, weight: Array, bias: Array) -> Array:
    net = Hopfield(len(bias))
    net.weight, net.bias = weight, bias
    return net.energy(states)


def faulty_energy(states: Array, weight: Array, bias: Array, **slip: Any) -> Any:
    pairs = slip.get("pairs", lambda s, w: np.sum((s @ w) * s, axis=1))(states, weight)
    energies = slip.get("half", -0.5) * pairs + slip.get("bias_factor", -1) * (states @ bias)
    return slip.get("after", np.asarray)(energies)


HOPFIELD_ENERGY = Function(
    id="hopfield_energy",
    reference=hopfield_energy,
    off_limits=[Hopfield],
    inputs=lambda rng: [
        (signs(rng, n, units), two_way(rng, units), quarters(rng, units, 2))
        for n, units in [(1, 2), (2, 3), (3, 2), (3, 3), (4, 4), (2, 6), (7, 5)]
    ],
    mistakes=[
        *variations(
            faulty_energy,
            (
                "no-half",
                "You count each pair twice, as (i, j) and as (j, i). Halve that sum.",
                {"half": -1},
            ),
            (
                "halved-twice",
                "Your sum over the pairs is half of what it should be. If you visit each pair only "
                "once, it needs no halving.",
                {"half": -0.25},
            ),
            (
                "pairs-sign",
                "Units that follow their weight's advice should lower the energy, and yours raise "
                "it. The sum over the pairs needs a minus sign.",
                {"half": 0.5},
            ),
            ("no-bias", "You leave out the term for the biases.", {"bias_factor": 0}),
            ("bias-sign", "The biases' term has the wrong sign: subtract it.", {"bias_factor": 1}),
            (
                "bias-halved",
                "You halve the biases' term too. Only the pairs are counted twice.",
                {"bias_factor": -0.5},
            ),
            (
                "states-mixed",
                "`states @ weight @ states.T` pairs every state with every other. You want each "
                "with itself: multiply `states @ weight` by `states`, and add up each row.",
                {"pairs": lambda s, w: s @ w @ s.T},
            ),
            (
                "fields-summed",
                "You add up the fields. Multiply each by its own unit first.",
                {"pairs": lambda s, w: np.sum(s @ w, axis=1)},
            ),
            (
                "one-total",
                "You give one number for all the states. Each row needs its own.",
                {"after": np.sum},
            ),
        ),
        Mistake(
            "biases-alone",
            "You add up the biases alone. Multiply each by its own unit first.",
            lambda s, w, b: -np.sum((s @ w) * s, axis=1) / 2 - b.sum(),
        ),
        Mistake(
            "pairs-of-all-states",
            "You add up the pairs of all the states together. Sum each row alone, with `axis=1`.",
            lambda s, w, b: -np.sum((s @ w) * s) / 2 - s @ b,
        ),
    ],
    hints=[
        "For one state `s`, the double sum is `s @ weight @ s`. A loop over the rows will do.",
        "Without a loop: `(states @ weight) * states` has one term for each unit of each state.",
    ],
)

ENERGY_GUARANTEE = Choice(
    id="energy_guarantee",
    reference="ade",
    mistakes=[
        Mistake(
            "one-way-weights",
            "Try (b) with two units, where one says “be like me” and the other “be my opposite”.",
            "b",
        ),
        Mistake(
            "all-at-once",
            "Try (c) with two units, joined by a weight of 1, that start with opposite signs.",
            "c",
        ),
        Mistake(
            "warm",
            "In (f), every flip has some chance on every turn, even one that goes uphill.",
            "f",
        ),
    ],
    hints=[
        "Go through the proof that ΔE = 2 s h, and note each thing that it assumes.",
        "The proof never asks where the weights came from, or whether the valley is a memory.",
    ],
)


def which_memory(state: Array, patterns: Array) -> tuple[int, float]:
    overlaps = patterns @ state / len(state)
    best = int(np.argmax(np.abs(overlaps)))
    return best, overlaps[best]


def faulty_which(state: Array, patterns: Array, **slip: Any) -> tuple[int, float]:
    overlaps = patterns @ state / slip.get("count", lambda x: x.shape[1])(patterns)
    best = int(np.argmax(slip.get("rank", np.abs)(overlaps)))
    return best, slip.get("report", float)(overlaps[best])


def recalled_states(rng: np.random.Generator) -> Iterator[Args]:
    for count, units, flipped in (2, 4, 1), (2, 8, 0), (3, 8, 7 / 8), (4, 16, 0.2), (5, 20, 0.8):
        while True:  # until one pattern is clearly the nearest
            patterns = signs(rng, count, units)
            state = flip_some(patterns[[rng.integers(count)]], flipped, rng)[0]
            second, first = np.sort(np.abs(patterns @ state))[-2:]
            if first > second and (which_memory(state, patterns)[1] < 0) == (flipped > 0.5):
                break
        yield state, patterns


WHICH_MEMORY = Function(
    id="which_memory",
    reference=which_memory,
    given=partial(faulty_which, rank=np.asarray, count=len),
    returns=("index", "overlap"),
    inputs=recalled_states,
    mistakes=[
        *variations(
            faulty_which,
            (
                "negatives-missed",
                "The scale is right now. But when the state is near a pattern's negative, you "
                "pick another pattern. Compare the overlaps by their size.",
                {"rank": np.asarray},
            ),
            (
                "divided-by-patterns",
                "You find the right pattern now. But an overlap is a mean over the units, and you "
                "divide by the number of patterns.",
                {"count": len},
            ),
            (
                "sign-lost",
                "You return the overlap's size. Keep its sign, which tells a pattern from its "
                "negative.",
                {"report": abs},
            ),
            (
                "clipped",
                "You cut the overlap off at 1 and −1, which only hides the fault. An overlap is a "
                "mean over the units: look at what you divide by.",
                {"count": len, "report": lambda overlap: np.clip(overlap, -1, 1)},
            ),
            (
                "weakest-overlap",
                "You pick the overlap that is nearest to 0, which is the least related pattern. "
                "The nearest pattern has the overlap of the greatest size.",
                {"rank": lambda overlaps: -np.abs(overlaps)},
            ),
            (
                "not-divided",
                "You return the sum of the products. The overlap is their mean.",
                {"count": lambda x: 1},
            ),
        ),
        Mistake(
            "negatives-numbered",
            "You treat the negatives as patterns of their own, so your index can run past the last "
            "row. Return the pattern's own row, with an overlap below 0.",
            lambda s, x: faulty_which(s, np.vstack([x, -x]), rank=np.asarray),
        ),
        *spellings(
            "lowest-overlap",
            "You now pick the lowest overlap. It should be the one that is furthest from 0.",
            partial(faulty_which, rank=np.negative),
        ),
    ],
    hints=[
        "What should the overlap be for a perfect match? And for a perfect negative?",
        "`len(patterns)` counts the rows. `np.abs` helps to choose, but keep it out of the result.",
    ],
)

COUNTRIES, COLOURS, STARTS, RATE_NEEDED = 10, 3, 30, 0.5
OTHER_COLOURS, SAME_COLOUR = 1 - np.eye(COLOURS), np.eye(COLOURS)


def colouring_costs(borders: Array, **slip: Any) -> tuple[Array, Array]:
    join = slip.get("join", np.kron)  # a block of colours for each pair of countries
    two_colours = join(np.eye(len(borders)), slip.get("within", OTHER_COLOURS))
    clashes = join(borders, slip.get("across", SAME_COLOUR))
    pair_costs = slip.get("after", np.asarray)(two_colours + clashes)
    return pair_costs, np.full(len(pair_costs), slip.get("unit_cost", -0.8))


def maps(rng: np.random.Generator) -> Iterator[Trial]:
    """Borders are drawn only between countries that differ in a hidden colouring."""
    for _ in range(3):
        hidden = rng.permutation(COUNTRIES) % COLOURS
        possible = np.argwhere(hidden[:, None] < hidden)
        borders = np.zeros((COUNTRIES, COUNTRIES))
        borders[tuple(rng.permutation(possible)[:15].T)] = 1
        units = COUNTRIES * COLOURS
        yield Trial((borders + borders.T,), ((units, units), (units,)), int(rng.integers(2**32)))


def is_two_way(run: Run) -> bool:
    return np.array_equal(run.values[0], run.values[0].T) and not run.values[0].diagonal().any()


def share_coloured(run: Run) -> float:
    """Anneal from random starts, at temperatures that suit the size of the costs."""
    if not is_two_way(run):
        return 0
    (borders,), costs, rng = run.args, run.values, np.random.default_rng(run.truth)
    temperatures = np.abs(costs[1]).max() * np.geomspace(0.4, 0.08, 400)
    states = Hopfield.from_costs(*costs).anneal(
        signs(rng, STARTS, len(costs[1])), temperatures, rng
    )
    on = states.reshape(STARTS, COUNTRIES, COLOURS) > 0
    clashes = np.sum(on * (borders @ on), axis=(1, 2))
    return float(np.mean(np.all(on.sum(axis=2) == 1, axis=1) & (clashes == 0)))


def coloured_enough(runs: Sequence[Run]) -> tuple[bool, str]:
    if not all(map(is_two_way, runs)):
        return False, "No network can be made from these costs."
    rate = float(np.mean([share_coloured(run) for run in runs]))
    return rate >= RATE_NEEDED, (
        f"{rate:.0%} of {STARTS * len(runs)} runs ended in a valid colouring; {RATE_NEEDED:.0%} "
        "or more is needed."
    )


def prices(runs: Sequence[Run], **slip: Any) -> Array:
    """The answer's costs for the pairs that the reference, with this slip, would charge for."""
    charged: Array = runs[0].values[0][colouring_costs(*runs[0].args, **slip)[0] > 0]
    return charged


def colour_first(countries: Array, colours: Array) -> Array:
    return np.kron(colours, countries)


def design_flaw(
    name: str, explanation: str, symptom: Callable[[Sequence[Run]], Any], **slip: Any
) -> Mistake:
    return Mistake(name, explanation, partial(colouring_costs, **slip), symptom)


NOTHING = np.zeros((COLOURS, COLOURS))

COLOURING_COSTS = Goal(
    id="colouring_costs",
    reference=colouring_costs,
    returns=("pair_costs", "unit_costs"),
    trials=maps,
    measure=coloured_enough,
    points=3,
    mistakes=[
        design_flaw(
            "self-links",
            "You charge a unit for being paired with itself. The diagonal must be 0.",
            lambda runs: runs[0].values[0].diagonal().any(),
            within=np.ones((COLOURS, COLOURS)),
        ),
        design_flaw(
            "one-way",
            "Your pair costs are not symmetric. Whenever you set [i, j], set [j, i] too.",
            lambda runs: not all(map(is_two_way, runs)),
            after=np.triu,
        ),
        design_flaw(
            "weights-for-costs",
            "Your pair costs are negative, which rewards those pairs. Give costs, not weights: a "
            "pair that breaks a rule costs more than 0.",
            lambda runs: runs[0].values[0].max() <= 0 > runs[0].values[0].min(),
            after=np.negative,
        ),
        design_flaw(
            "no-reward",
            "Nothing is gained by switching a unit on, so a blank map is as cheap as any. A reward "
            "is a negative unit cost.",
            lambda runs: runs[0].values[1].min() >= 0,
            unit_cost=0,
        ),
        design_flaw(
            "units-misnumbered",
            "You number the units colour by colour. Unit 3 × country + colour is wanted.",
            lambda runs: prices(runs, join=colour_first).min() > 0 >= prices(runs).min(),
            join=colour_first,
        ),
        design_flaw(
            "several-colours",
            "Nothing stops a country from taking several colours. Charge for each pair of its own "
            "three units.",
            lambda runs: prices(runs, across=NOTHING).min() <= 0,
            within=NOTHING,
        ),
        design_flaw(
            "clashes-free",
            "Some neighbours can share a colour at no cost. Charge for that at every border, and "
            "in each of the three colours.",
            lambda runs: prices(runs, within=NOTHING).min() <= 0,
            across=NOTHING,
        ),
        design_flaw(
            "all-colours-clash",
            "You charge neighbours even when their colours differ. Charge only for the same one.",
            lambda runs: prices(runs, within=NOTHING, across=OTHER_COLOURS).min() > 0,
            across=np.ones((COLOURS, COLOURS)),
        ),
        design_flaw(
            "reward-too-large",
            "A unit earns as much as breaking a rule costs, or more, so cheating pays. Make the "
            "reward smaller than every penalty.",
            lambda runs: -runs[0].values[1].min() >= prices(runs).min(),
            unit_cost=-2.5,
        ),
    ],
    hints=[
        "Two kinds of pair break a rule: two colours of one country, and the same colour in two "
        "countries with a border.",
        "Loop over two countries a and b, and two colours c and d. The entry for that pair is "
        "`pair_costs[3 * a + c, 3 * b + d]`.",
        "As with the queens, every unit needs a reward, and it must be less than the penalty.",
    ],
)

EXERCISES = (
    HEBB_MEMORY,
    SWEEP_BY_HAND,
    HOPFIELD_SWEEP,
    HOPFIELD_ENERGY,
    ENERGY_GUARANTEE,
    WHICH_MEMORY,
    COLOURING_COSTS,
)
