"""The Hopfield network: units of -1 or +1 that all feed one another, until none wants to change."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from annlab.arrays import Array, as_numbers, as_samples
from annlab.nn.layer import Layer, Parameter, ShapeError, whole_number

Seed = int | np.random.Generator | None

TIE = 1e-14  # a field this small, beside the weights, is 0 with a rounding error


def hebb_weights(patterns: Array) -> Array:
    """Join two units as strongly as they agree, over all the patterns."""
    weight: Array = patterns.T @ patterns / patterns.shape[1]
    return weight


def projection_weights(patterns: Array) -> Array:
    """The smallest weights with patterns @ weight = patterns, however alike the patterns are."""
    weight = np.linalg.pinv(patterns, rcond=1e-10) @ patterns
    symmetric: Array = (weight + weight.T) / 2  # it is already, but for rounding
    return symmetric


RULES = {"hebb": hebb_weights, "projection": projection_weights}


class Hopfield(Layer):
    """A state s has the energy -s @ weight @ s / 2 - s @ bias, which no update can raise.

    States come one to a row. They may be pictures: each value is then one of the `units`.
    """

    weight = Parameter()
    bias = Parameter()

    def __init__(self, units: int) -> None:
        self.units = whole_number(units, "units")
        self.shapes = {"weight": (self.units, self.units), "bias": (self.units,)}
        self.weight, self.bias = np.zeros((units, units)), np.zeros(units)

    def store(self, patterns: ArrayLike, rule: str = "hebb") -> Self:
        """Make these patterns the network's memories, in place of any that it had."""
        if rule not in RULES:
            raise ValueError(f"unknown rule {rule!r}: choose from {', '.join(RULES)}")
        self.weight, self.bias = RULES[rule](self.rows(patterns)), np.zeros(self.units)
        np.fill_diagonal(self.weight, 0)
        return self

    @classmethod
    def from_costs(cls, pair_costs: ArrayLike, unit_costs: ArrayLike) -> Self:
        """A network whose energy is the total cost of the units that are on, plus a constant.

        Unit i costs unit_costs[i], and having both i and j on costs pair_costs[i, j] more. A unit
        counts (s + 1) / 2 times, and multiplying that out gives the weights and biases.
        """
        pairs, singles = as_numbers(pair_costs, "pair_costs"), as_numbers(unit_costs, "unit_costs")
        require_two_way(pairs, "pair_costs")
        if singles.shape not in ((), (len(pairs),)):
            raise ShapeError(
                f"unit_costs must be one number, or one for each of the {len(pairs)} units, but "
                f"has shape {singles.shape}"
            )
        net = cls(len(pairs))
        net.weight, net.bias = -pairs / 4, -singles / 2 - pairs.sum(axis=1) / 4
        return net

    def energy(self, states: ArrayLike) -> Array:
        """The energy of each state: shape (n,)."""
        s = self.rows(states)
        energies: Array = -np.sum((s @ self.weight) * s, axis=1) / 2 - s @ self.bias
        return energies

    def restless(self, states: ArrayLike) -> Array:
        """Whether each unit would flip if it had the next turn. A state with none is stable."""
        s = self.rows(states)
        # Twice the tie, so that no rounding can make `recall` wait for a flip that never comes.
        wrong: Array = s * (s @ self.weight + self.bias) < -2 * self.tie()
        return wrong.reshape(np.shape(states))

    def update(self, states: ArrayLike, order: ArrayLike) -> Array:
        """The states after the units in `order` have each had a turn, one after another."""
        s, turns = self.rows(states), np.ravel(order)
        if not np.isin(turns, np.arange(self.units)).all():
            raise ValueError(f"order must hold the numbers of units, from 0 to {self.units - 1}")
        return self.after_turns(s, np.tile(turns.astype(int), (len(s), 1))).reshape(
            np.shape(states)
        )

    def recall(self, cues: ArrayLike, seed: Seed = 0) -> Array:
        """Give every unit a turn, in random order, again and again until none changes."""
        require_two_way(self.weight, "weight")
        s, rng = self.rows(cues), np.random.default_rng(seed)
        moving = np.arange(len(s))
        while len(moving := moving[self.restless(s[moving]).any(axis=1)]):
            s[moving] = self.after_turns(s[moving], self.shuffled(len(moving), rng))
        return s.reshape(np.shape(cues))

    def sweep(self, states: ArrayLike, temperature: float = 0, seed: Seed = 0) -> Array:
        """Give every unit one turn, in random order.

        Above a temperature of 0, a flip that changes the energy by ΔE has the chance
        sigmoid(-ΔE / temperature). Adding logistic noise to the field has just that effect.
        """
        if not 0 <= temperature < np.inf:
            raise ValueError(f"a temperature must be a number, 0 or more, not {temperature}")
        s, rng = self.rows(states), np.random.default_rng(seed)
        noise = rng.logistic(0, temperature / 2, s.shape)
        return self.after_turns(s, self.shuffled(len(s), rng), noise).reshape(np.shape(states))

    def anneal(self, states: ArrayLike, temperatures: Iterable[float], seed: Seed = 0) -> Array:
        """Make one sweep at each of the temperatures, and then settle as `recall` does."""
        rng = np.random.default_rng(seed)
        if not np.iterable(temperatures):
            raise TypeError("give a temperature for each sweep, such as np.linspace(1, 0.1, 100)")
        for temperature in temperatures:
            states = self.sweep(states, temperature, rng)
        return self.recall(states, rng)

    def shuffled(self, n: int, rng: np.random.Generator) -> Array:
        """An order of turns for each of `n` states. With one for all, their runs would be alike."""
        return rng.permuted(np.tile(np.arange(self.units), (n, 1)), axis=1)

    def after_turns(self, s: Array, orders: Array, noise: Array | float = 0) -> Array:
        """Each unit in turn flips if its field has the other sign. `orders` has a row per state.

        A flip changes every field by twice a weight. Flips are few, so adding that is far quicker
        than working out a field afresh for each turn.
        """
        s, weight, tie = s.copy(), self.weight, self.tie()
        fields = s @ weight + self.bias + noise
        places = orders.T + self.units * np.arange(len(s))  # in the flattened table, for `take`
        for units, place in zip(orders.T, places, strict=True):
            (flips,) = (s.take(place) * fields.take(place) < -tie).nonzero()
            if len(flips):
                i = units[flips]
                s[flips, i] *= -1
                fields[flips] += 2 * s[flips, i, None] * weight[i]
        return s

    def tie(self) -> float:
        """How near to 0 a field must be for its unit to stay as it is."""
        return TIE * float(self.units * np.linalg.norm(self.weight) + np.linalg.norm(self.bias))

    def rows(self, states: ArrayLike) -> Array:
        """A copy of `states`, with shape (n, units)."""
        s = as_numbers(states, "states")
        if s.shape == (self.units,) or s.size == self.units != s[0].size:
            raise ShapeError(f"{self} takes one state in each row: for a single one, give [state]")
        if as_samples(s)[0].size != self.units:
            raise ShapeError(
                f"{self} takes {self.units} values for each state, but shape {s.shape} has "
                f"{s[0].size}: make it Hopfield({s[0].size})"
            )
        if np.any(np.abs(s) != 1):
            raise ValueError(
                f"a unit is -1 or +1, not {s[np.abs(s) != 1][0]:g}. For pixels from 0 to 1, use "
                "np.where(x > 0.5, 1, -1)"
            )
        return s.reshape(len(s), -1).copy()

    def forward(self, x: Array) -> Array:
        return self.recall(x)

    def backward(self, grad_out: Array) -> Array:
        raise TypeError("a Hopfield network has no gradient to learn from: use store(patterns)")


def require_two_way(links: Array, name: str) -> None:
    """The two conditions without which the units may chase one another for ever."""
    if links.shape != (len(np.atleast_1d(links)),) * 2:
        raise ShapeError(f"{name} must have the shape (units, units), not {links.shape}")
    if not np.array_equal(as_numbers(links, name), links.T):
        raise ValueError(
            f"{name} must be symmetric, the same from i to j as from j to i: use (a + a.T) / 2"
        )
    if links.diagonal().any():
        raise ValueError(f"{name} must not link a unit to itself: use np.fill_diagonal(a, 0)")
