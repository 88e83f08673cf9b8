"""The Hopfield network, and what lesson 15 says about its cells and panels."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import annlab as ann
from annlab import widgets
from annlab.checks.lessons.hopfield import faulty_sweep, signs, two_way
from tests.cells import control, play, point, press, run_lesson
from tests.test_lessons import caption

five_seeds = pytest.mark.parametrize("seed", range(5))
any_network = given(st.integers(1, 12), st.integers(0, 2**32), st.sampled_from([1, 0.1, 1e-9, 1e9]))


def random_network(units, rng, scale=1):
    """Its weights are quarters, so that ties are common."""
    net = ann.Hopfield(units)
    net.weight, net.bias = scale * two_way(rng, units), scale * rng.integers(-2, 3, units) / 4
    return net


def every_state(units):
    return np.array(list(itertools.product([-1, 1], repeat=units)))


@any_network
def test_every_flip_lowers_the_energy_by_twice_the_field(units, seed, scale):
    rng = np.random.default_rng(seed)
    net, states = random_network(units, rng, scale), signs(rng, 8, units)
    for unit in rng.integers(units, size=3 * units):
        after = net.update(states, [unit])
        change, flipped = net.energy(after) - net.energy(states), after[:, unit] != states[:, unit]
        fields = states @ net.weight[:, unit] + net.bias[unit]
        assert np.all(change[flipped] < 0) and np.all(change[~flipped] == 0)
        assert change / scale == approx(-2 * flipped * np.abs(fields) / scale, abs=1e-9)
        states = after


@any_network
def test_recall_ends_in_a_local_minimum_and_leaves_the_cue_alone(units, seed, scale):
    rng = np.random.default_rng(seed)
    net, cues = random_network(units, rng, scale), signs(rng, 4, units)
    kept, rested = cues.copy(), net.recall(cues, seed)
    assert np.array_equal(cues, kept) and not net.restless(rested).any()
    for state, energy in zip(rested, net.energy(rested), strict=True):
        assert net.energy(state * (1 - 2 * np.eye(units))).min() >= energy - 1e-9 * scale


@any_network
def test_turns_match_a_plain_loop_and_rounding_breaks_no_tie(units, seed, scale):
    rng = np.random.default_rng(seed)
    state, order = signs(rng, units), rng.integers(units, size=30)
    exact, scaled = (random_network(units, np.random.default_rng(seed), s) for s in (1, scale))
    expected = faulty_sweep(state, exact.weight, exact.bias, order)
    assert np.array_equal(scaled.update([state], order)[0], expected)


def test_float32_weights_break_no_guarantee():
    rng, net = np.random.default_rng(0), ann.Hopfield(30)
    net.weight = (0.1 * two_way(rng, 30)).astype(np.float32)
    cues = signs(rng, 50, 30)
    assert np.all(net.energy(net.recall(cues)) <= net.energy(cues))


def test_hebbs_weights_and_the_energy_of_a_worked_example():
    net = ann.Hopfield(3).store([[1, 1, -1], [1, -1, 1]])
    assert 3 * net.weight == approx(np.array([[0, 0, 0], [0, 0, -2], [0, -2, 0]]))
    assert net.energy([[1, 1, -1], [1, 1, 1]]) == approx([-2 / 3, 2 / 3])


@given(st.integers(1, 6), st.integers(0, 2**32))
def test_the_energy_is_the_cost_plus_a_constant(units, seed):
    rng = np.random.default_rng(seed)
    pairs, singles, states = two_way(rng, units), rng.normal(size=units), every_state(units)
    on = (states + 1) / 2
    costs = np.sum((on @ np.triu(pairs)) * on, axis=1) + on @ singles
    assert np.ptp(ann.Hopfield.from_costs(pairs, singles).energy(states) - costs) < 1e-9


def test_warm_sweeps_visit_states_as_boltzmann_says():
    rng = np.random.default_rng(0)
    net, states = random_network(3, rng), np.ones((20_000, 3))
    for _ in range(30):
        states = net.sweep(states, 2, rng)
    seen = [np.all(states == state, axis=1).mean() for state in every_state(3)]
    assert seen == approx(ann.softmax(-net.energy(every_state(3)) / 2), abs=0.012)


@five_seeds
def test_damaged_pictures_come_back(seed):
    emblems = ann.datasets.emblems()
    net, noisy = ann.Hopfield(784).store(emblems), ann.flip_some(emblems, 0.3, seed)
    assert ann.overlap(noisy, emblems) == approx(0.4, abs=0.002)
    halves = np.where(np.arange(28)[:, None] < 14, emblems, -1)
    assert all(np.array_equal(net.recall(cues, seed), emblems) for cues in (noisy, halves))


@five_seeds
def test_capacity_collapses_between_loads_of_a_tenth_and_a_fifth(seed):
    def mean_overlap(load, rule="hebb"):
        patterns = signs(np.random.default_rng(seed), round(500 * load), 500)
        rested = ann.Hopfield(500).store(patterns, rule).recall(patterns[:40], seed)
        return ann.overlap(rested, patterns[:40]).mean()

    assert mean_overlap(0.1) > 0.99 and mean_overlap(0.13) > 0.9 and 0.3 < mean_overlap(0.2) < 0.7
    assert mean_overlap(0.5, "projection") == 1


@five_seeds
def test_annealing_solves_the_queens_far_more_often_than_descent(seed):
    net = ann.Hopfield.from_costs(ann.queen_attacks(8), -0.9)
    starts = signs(np.random.default_rng(seed), 100, 8, 8)
    cooled = net.anneal(starts, np.linspace(0.25, 0.1, 300), seed)
    assert ann.queens_solved(net.recall(starts, seed)).mean() < 0.15
    assert ann.queens_solved(cooled).mean() > 0.9


def test_equal_cues_in_one_batch_make_separate_runs():
    net = ann.Hopfield.from_costs(ann.queen_attacks(8), -0.9)
    assert len(np.unique(net.recall(np.ones((20, 64))), axis=0)) > 15


@pytest.mark.parametrize(("n", "count"), [(1, 1), (3, 0), (4, 2), (6, 4), (8, 92)])
def test_the_known_numbers_of_solutions(n, count):
    boards = 2 * np.eye(n)[list(itertools.permutations(range(n)))] - 1
    assert ann.queens_solved(boards).sum() == count
    assert not ann.queens_solved(-np.ones((1, n, n))).any()


def test_it_round_trips_through_a_file():
    patterns = signs(np.random.default_rng(0), 3, 16)
    for net in ann.Hopfield(16).store(patterns), ann.Hopfield.from_costs(ann.queen_attacks(4), -1):
        ann.save(net, "memory.npz")
        loaded = ann.load("memory.npz")
        assert repr(loaded) == "Hopfield(16)" and np.array_equal(loaded(patterns), net(patterns))
        assert np.array_equal(loaded.weight, net.weight) and np.array_equal(loaded.bias, net.bias)


def with_weight(weight):
    net = ann.Hopfield(2)
    net.weight = weight
    return net


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda net: net.store([[0, 1, 1, 0]]), "np.where"),
        (lambda net: net.store([[1, 1, 1, 1]], "oja"), "hebb, projection"),
        (lambda net: net.recall([1, 1, 1, 1]), r"give \[state\]"),
        (lambda net: net.recall(np.ones((2, 2))), r"give \[state\]"),
        (lambda net: net.recall(np.ones((2, 5))), r"Hopfield\(5\)"),
        (lambda net: net.recall(1), "one sample in each row"),
        (lambda net: net.energy([[1, 1, 1, np.nan]]), "NaN"),
        (lambda net: net.update(np.ones((1, 4)), [4]), "from 0 to 3"),
        (lambda net: net.sweep(np.ones((1, 4)), -1), "0 or more"),
        (lambda net: net.anneal(np.ones((1, 4)), 0.5), "for each sweep"),
        (lambda net: net.backward(np.ones((1, 4))), "store"),
        (lambda net: net.from_costs(np.ones((2, 3)), 1), r"\(units, units\)"),
        (lambda net: net.from_costs(np.zeros((2, 2)), [1, 2, 3]), "each of the 2"),
        (lambda _: with_weight([[0, 1], [-1, 0]]).recall([[1, 1]]), "symmetric"),
        (lambda _: with_weight([[-1, 0], [0, 0]]).recall([[1, 1]]), "itself"),
        (lambda _: ann.flip_some([[1, 1]], 30), "between 0 and 1"),
        (lambda _: ann.overlap([[1, 1]], [[1, 1, 1]]), "one shape"),
        (lambda _: ann.queens_solved(np.ones((8, 8))), "boards, n, n"),
        (lambda _: ann.plots.boards({"a": np.ones((2, 3))}), "square"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call(ann.Hopfield(4))


def test_lesson_15():
    cell = run_lesson("15")
    assert cell["fields"].tolist() == [4, 2, -2, -2, 2]
    net, emblems, energies = cell["net"], cell["emblems"], np.array(cell["energies"])
    assert np.diff(energies, axis=0).max() <= 0 and np.ptp(energies[-1]) == approx(0)
    assert not net.restless(cell["blend"]).any()
    assert net.energy(cell["blend"])[0] > net.energy(emblems).max()
    assert len(np.unique(cell["rows"]["hebb"], axis=0)) == 1
    assert np.array_equal(cell["rows"]["projection"], cell["digits"])

    small, large = (np.array(shares) for shares in cell["kept"].values())
    assert large[cell["loads"] < 0.125].min() > 0.95 and large[cell["loads"] > 0.175].max() < 0.2
    assert np.diff(large).min() < np.diff(small).min()

    assert 4e9 < math.comb(64, 8) < 5e9 and 1 / ann.sigmoid(-0.9 / 0.2) == approx(90, abs=2)
    assert np.isin((cell["failures"] > 0).sum(axis=(1, 2)), [6, 7]).mean() > 0.9
    rates = list(cell["solved"].values())
    assert rates == sorted(rates) and 0 < rates[0] < 0.1 and rates[-1] > 0.93


def settled(panel, ticks=150):
    play(panel, ticks)
    assert not panel.playing
    return caption(panel)


def test_a_scribble_heals_and_a_negative_and_digits_behave_as_the_lesson_says():
    panel = widgets.Recall()
    clean = ann.datasets.emblems()[0]
    for kind, x, y in ("down", 2, -6), ("drag", 26, -6), ("drag", 2, -13), ("up", 2, -13):
        point(panel, kind, x, y)
    assert np.all(panel.state[0, 5:7, 2:26] == -1)
    assert "in memory 0" in settled(panel) and np.array_equal(panel.state[0], clean)
    assert np.diff(panel.energies).max() <= 0
    lowest = panel.energies[-1]

    control(panel, "Pixels").value = 0.8
    assert "negative of memory 0" in settled(panel) and panel.energies[-1] == approx(lowest)
    control(panel, "Pixels").value, control(panel, "Memories").value = 0, "Digits"
    assert "spurious" in settled(panel)
    control(panel, "Rule").value = "Projection"
    point(panel, "down", 3.5, 1.3, chart=1)
    assert "in memory 3" in caption(panel)


def test_queens_stick_when_cold_and_are_solved_when_warm():
    panel = widgets.Queens()
    assert "Stuck" in settled(panel, 10)
    stuck = panel.cost()
    point(panel, "down", 0.5, -0.5)
    assert panel.cost() > stuck

    def solutions(temperature):
        panel.temperature.value, count = temperature, 0
        for _ in range(6):
            press(panel, "Scatter")
            for _ in range(250):
                panel.step()
                if ann.queens_solved(panel.board)[0]:
                    count += 1
                    break
        return count

    assert solutions(0.17) >= 5 and solutions(1) <= 1 and solutions(0.01) <= 2
