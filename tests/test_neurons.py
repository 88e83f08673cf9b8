import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import annlab as ann

BIPOLAR_AND = ann.datasets.logic_gate("AND", bipolar=True)


def test_hebb_learns_the_published_weights_for_and():
    hebb = ann.Hebb().fit(*BIPOLAR_AND)
    assert [*hebb.weight, hebb.bias] == [2, 2, -2]


def test_perceptron_follows_fausetts_example():
    x, t = [[1, 1], [1, 0], [0, 1], [0, 0]], [1, -1, -1, -1]
    perceptron = ann.Perceptron(lr=1, margin=0.2).fit(x, t)
    assert [*perceptron.weight, perceptron.bias] == [2, 3, -4]
    assert len(perceptron.mistakes) == 10 and perceptron.mistakes[-1] == 0
    assert perceptron.predict(x).tolist() == t


def test_adaline_finds_the_least_squares_weights_for_and():
    adaline = ann.Adaline().fit(*BIPOLAR_AND)
    assert_allclose([*adaline.weight, adaline.bias], [0.5, 0.5, -0.5], atol=1e-6)
    assert np.all(np.diff(adaline.losses) <= 1e-12)


def test_hodgkin_huxley_rests_and_fires_at_the_published_values():
    axon = ann.HodgkinHuxley()
    assert axon.run(0, 200).voltage[-1] == pytest.approx(-65.0, abs=0.05)
    assert np.diff(axon.run(10, 150).spike_times)[-1] == pytest.approx(14.64, rel=0.01)
    assert [len(axon.run(2.24 * k, 100).spike_times) for k in (0.99, 1.01)] == [0, 1]
    lasts = [axon.run(6.26 * k, 1000).spike_times[-1] > 950 for k in (0.99, 1.01)]
    assert lasts == [False, True]


@pytest.mark.parametrize("v", [-40, -55])
def test_gate_rates_are_smooth_where_the_formula_reads_zero_over_zero(v):
    rates = ann.neurons.hodgkin_huxley.gate_rates
    assert_allclose(rates(v), rates(v + 1e-7), rtol=1e-6)


@given(st.floats(1.6, 10), st.floats(5, 30))
def test_simulated_firing_rate_matches_the_exact_one(current, tau):
    cell = ann.IntegrateAndFire(tau=tau)
    first_spike = cell.run(current, 100, dt=0.005).spike_times[0]
    assert 1000 / first_spike == pytest.approx(cell.firing_rate(current), rel=0.01)


@pytest.mark.parametrize("dt", [0.1, 5, 10])
def test_the_threshold_current_itself_never_fires(dt):
    cell = ann.IntegrateAndFire()
    assert len(cell.run(cell.threshold_current, 2000, dt).spike_times) == 0


@given(st.integers(0, 10**6), st.integers(1, 5), st.floats(0.01, 10))
def test_perceptron_converges_on_separable_data(seed, inputs, lr):
    rng = np.random.default_rng(seed)
    x, w = rng.normal(size=(40, inputs)), rng.normal(size=inputs)
    z = x @ w / np.linalg.norm(w) + 0.3
    x, y = x[abs(z) > 0.2], z[abs(z) > 0.2] > 0
    assume(0 < y.sum() < len(y))
    assert ann.Perceptron(lr, epochs=2000, seed=seed).fit(x, y).score(x, y) == 1


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 4))
def test_delta_rule_steps_against_the_slope_of_half_the_mean_squared_error(seed, n, inputs):
    rng = np.random.default_rng(seed)
    x, t, params = rng.normal(size=(n, inputs)), rng.normal(size=n), rng.normal(size=inputs + 1)

    def loss(p):
        return np.mean((t - x @ p[:-1] - p[-1]) ** 2) / 2

    slope = [(loss(params + h) - loss(params - h)) / 2e-6 for h in 1e-6 * np.eye(inputs + 1)]
    w, b = ann.delta_update(params[:-1], params[-1], x, t, lr=1)
    assert_allclose(params - [*w, b], slope, atol=1e-6)


@pytest.mark.parametrize("learner", [ann.Hebb, ann.Perceptron, ann.Adaline])
@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (False, True), ("no", "yes")])
def test_any_two_labels_work_and_nothing_given_is_changed(learner, names):
    x = BIPOLAR_AND[0].astype(float)
    x.flags.writeable = False
    y = [names[0]] * 3 + [names[1]]
    assert learner().fit(x, y).predict(x).tolist() == y
    assert learner().fit(x.tolist(), np.c_[y]).score(x, np.c_[y]) == 1


def test_step_fires_at_equality_and_a_layer_has_a_column_for_each_neuron():
    assert_array_equal(ann.step([1, 2, 3], 2), [0, 1, 1])
    layer = ann.Neuron([[1, 1, -1], [1, 1, -1]], bias=[-2, -1, 0])
    assert layer([[0, 0], [1, 0], [1, 1]]).tolist() == [[0, 0, 1], [0, 1, 0], [1, 1, 0]]


RAW = ann.datasets.penguins(["Adelie", "Gentoo"])


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: ann.Perceptron().fit([1, 2], [0, 1]), "reshape"),
        (lambda: ann.Perceptron().fit([[1], [np.nan]], [0, 1]), r"NaN or infinity at \[1, 0\]"),
        (lambda: ann.Perceptron().fit([[1], [2]], [0, np.nan]), "y holds NaN"),
        (lambda: ann.Perceptron().fit([[1], [2], [3]], [0, 1, 2]), "two classes"),
        (lambda: ann.Perceptron().fit([[1], [2]], [0, 1, 1]), "each of the 2 samples"),
        (lambda: ann.Perceptron().fit([], []), "empty"),
        (lambda: ann.Perceptron().fit([["a"], ["b"]], [0, 1]), "only numbers"),
        (lambda: ann.Perceptron(lr=0).fit(*BIPOLAR_AND), "learning rate"),
        (lambda: ann.Adaline(epochs=0).fit(*BIPOLAR_AND), "epochs"),
        (lambda: ann.Adaline().fit(RAW.x_train, RAW.y_train), "Standardise"),
        (lambda: ann.Hebb().predict([[1, 1]]), "call fit"),
        (lambda: ann.Neuron([1, 2])([1, 2, 3]), "takes 2 inputs"),
        (lambda: ann.Neuron([1, 2], [1, 2]), "one bias"),
        (lambda: ann.perceptron_update([1], 0, [1], -1, 1), "0 or 1"),
        (lambda: ann.IntegrateAndFire().run(2), "duration"),
        (lambda: ann.IntegrateAndFire().run(2, 1e12), "10,000,000 steps"),
        (lambda: ann.IntegrateAndFire().run(2, 100, dt=50), "below tau"),
        (lambda: ann.HodgkinHuxley().run(10, 50, dt=1), "smaller dt"),
    ],
)
def test_bad_input_is_named(action, cause):
    with pytest.raises((ValueError, RuntimeError), match=cause):
        action()
