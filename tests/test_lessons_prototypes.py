"""What lessons 13 and 14 say about their cells and panels, and that it holds on other seeds."""

import numpy as np
import pytest
from pytest import approx

import annlab as ann
from annlab import widgets
from annlab.widgets.robot import learned_models, steer
from annlab.widgets.unfolding import ISLANDS
from tests.cells import play, point, press, run_lesson
from tests.test_lessons import caption

each_seed = pytest.mark.parametrize("seed", range(5))


@pytest.fixture(scope="module")
def thirteen():
    return run_lesson("13")


@pytest.fixture(scope="module")
def fourteen():
    return run_lesson("14")


def test_13_bells_and_digits(thirteen):
    assert np.sign(thirteen["weights"]).tolist() == [-1, 1, -1]
    assert thirteen["features"] @ thirteen["weights"] == approx(thirteen["heights"])
    scores = list(thirteen["accuracies"].values())
    assert scores == sorted(scores) and scores[-1] == approx(0.96, abs=0.006)
    assert 780_000 < thirteen["reader"].n_parameters < 800_000


@each_seed
def test_13_widths_and_spirals(seed):
    data = ann.datasets.ripple(seed=seed)
    nets = (
        ann.RBFNetwork(1, 20, 1).fit(data.x_train, data.y_train, width, seed=seed)
        for width in (0.05, 0.25, 2)
    )
    narrow, good, wide = (ann.mse(net(data.x_test), data.y_test) for net in nets)
    assert good < 0.025 and min(narrow, wide) > 0.1

    data = ann.datasets.spirals(400, seed=seed)
    nets = (ann.RBFNetwork(2, k, 2).fit(data.x_train, data.y_train, seed=seed) for k in (5, 40))
    few, many = (ann.accuracy(net.predict(data.x_test), data.y_test) for net in nets)
    assert few < 0.8 and many >= 0.97


@each_seed
def test_13_sunspots(thirteen, seed):
    windows, following, year, past = (thirteen[n] for n in ("windows", "following", "year", "past"))
    net = ann.RBFNetwork(4, 30, 1).fit(windows[past], following[past], seed=seed)
    forecast = thirteen["forecasts"]["RBF network"] = net(windows)[:, 0]
    network, linear, persistence = thirteen["forecast_errors"](1921, 1955).values()
    assert network < 0.85 * linear and network < 0.55 * persistence
    network, linear, persistence = thirteen["forecast_errors"](1956, 2008).values()
    assert linear < network < persistence

    x, y, when = thirteen["sun"].windows(9)
    longer = ann.least_squares(x[when <= 1920], y[when <= 1920])
    cycles = (when > 1920) & (when <= 1955)
    assert ann.mse(longer(x[cycles]), y[cycles]) ** 0.5 < 14.5

    familiarity, misses = net.bells(windows).max(axis=1), np.abs(forecast - following)
    strange = familiarity < familiarity[past].min()
    assert 1957 < year[misses.argmax()] < 1961 and strange[misses.argmax()]
    assert misses[strange].mean() > 1.5 * misses[~past & ~strange].mean()


def test_13_the_drift(thirteen):
    degrees, (network, linear) = np.degrees(thirteen["angles"]), thirteen["guesses"].values()
    angles, measured = thirteen["measured"]
    assert degrees[network.argmin()] == approx(90, abs=20)
    assert np.abs(np.interp(angles, degrees, network) - measured).mean() < 1
    assert np.interp(55, degrees, linear) > 0.4 * np.interp(55, degrees, network)


def test_13_the_arm(thirteen):
    network, linear, none = (path[-1] for path in thirteen["paths"].values())
    assert network == approx(110, abs=3) and none < 55 and none < linear < 65

    panel = widgets.RobotArm(thirteen["models"])
    play(panel, ticks=40)
    press(panel, "Shove")
    panel.advance(15)
    assert np.degrees(panel.arm.angle) < 95
    panel.advance(200)
    assert np.degrees(panel.arm.angle) == approx(110, abs=3)
    point(panel, "down", -1, 0)
    assert panel.target.value == -90


@each_seed
def test_13_the_arm_is_held_at_every_angle_that_it_was_trained_on(seed):
    targets, misses = np.radians([0, 45, 90, 110, 135, 180, -180]), []
    for model in learned_models(seed).values():
        arms = ann.datasets.Arm(np.zeros(len(targets)))
        for _ in range(300):
            steer(arms, targets, model)
        misses.append(np.degrees(np.abs(arms.angle - targets)))
    network, linear, none = misses
    assert network[:-1].max() < 4 and network[-1] > 20
    assert min(none[-2], linear[-2]) > 40


def drag(panel, handle, to):
    point(panel, "down", *panel.handles()[handle], chart=1)
    for kind in "drag", "up":
        point(panel, kind, to, 0.8, chart=1)


def test_13_the_bells():
    panel = widgets.Bells()
    assert panel.errors()[1] > 0.05
    for unit, centre in enumerate([-2.35, -0.8, 0.6, 0.8, 2.35]):
        drag(panel, unit, centre)
    drag(panel, 5 + 2, 0.4)
    assert panel.net.bells.width[2] == approx(0.2) and panel.errors()[1] < 0.02

    press(panel, "Reset")
    play(panel, ticks=panel.MAX_STEPS)
    bells = panel.net.bells
    assert not panel.playing and panel.errors()[1] < 0.02
    assert bells.centres[bells.width.argmin(), 0] == approx(0.6, abs=0.1)

    errors = []
    for ridge in 1e-6, 0.1, 10:
        caption(panel, units=40, width=0.2, ridge=ridge)
        errors.append((*panel.errors(), np.abs(panel.net.readout.weight).max()))
    loose, firm, stiff = errors
    assert loose[0] < firm[0] and firm[1] < 0.75 * loose[1] and loose[2] > 10 and stiff[0] > 0.05


def test_14_competition(fourteen):
    assert fourteen["centres"][0] == approx([0.032, 0.096, 0.68, 0.984])
    near, far = (layer.hits(fourteen["clouds"]).tolist() for layer in fourteen["layers"].values())
    assert near == [100, 100, 100] and far == [300, 0, 0]
    assert (
        fourteen["counts"][2].max() == fourteen["counts"][:, fourteen["counts"][2].argmax()].sum()
    )
    gains = -np.diff(fourteen["errors"])
    assert gains.min() > 0 and gains[0] > 3 * gains[1]
    tangled, bunched, spread = fourteen["stages"].values()
    square = fourteen["square"]
    assert tangled.topographic_error(square) > 0.5 and spread.topographic_error(square) < 0.02
    assert bunched.quantisation_error(square) > 2 * spread.quantisation_error(square)


@each_seed
def test_14_penguins(fourteen, seed):
    birds, raw, species = (fourteen[name] for name in ("birds", "raw", "species"))
    clusters = (ann.Competitive(4, 3).fit(x, seed=seed).predict(x) for x in (birds, raw))
    scaled, unscaled = (ann.confusion_matrix(c, species).max(axis=0).sum() / 342 for c in clusters)
    assert scaled > 0.9 and unscaled < 0.72

    # With so few samples a map's fit draws nothing at random, so leave some birds out instead.
    som = ann.SOM(4, 10, 14).fit(np.random.default_rng(seed).permutation(birds)[: 342 - 10 * seed])
    kinds = species[ann.Distances.forward(som, birds).argmin(axis=0)].reshape(10, 14)
    steps = np.linalg.norm(np.diff(som.grid, axis=1), axis=2)
    gentoo, border = np.diff(kinds == 2, axis=1), np.diff(kinds, axis=1) != 0
    assert steps[gentoo].mean() > 1.5 * steps[border & ~gentoo].mean()
    assert steps[gentoo].mean() > 2 * steps[~border].mean()
    assert np.corrcoef(som.centres[:, 2], som.centres[:, 3])[0, 1] > 0.9


def test_14_digits(fourteen):
    quantisation, topographic, read = np.transpose(list(fourteen["scores"].values()))
    assert np.all(np.diff(quantisation) > 0) and np.all(np.diff(topographic) < 0) and read[2] > 0.78
    som, mnist = fourteen["digit_map"], fourteen["mnist"]
    winners = som.predict(mnist.x_train)
    heights = [som.u_matrix().ravel()[winners[mnist.y_train == d]].mean() for d in range(10)]
    assert np.argmin(heights) == 1


def unfolded(panel, **settings):
    caption(panel, **settings)
    panel.advance(panel.SAMPLES)
    return panel.som.quantisation_error(panel.x), panel.som.topographic_error(panel.x)


@each_seed
def test_14_the_unfolding_map(seed):
    panel = widgets.UnfoldingMap()
    good, loose = unfolded(panel, seed=seed), unfolded(panel, first=0)
    stiff = unfolded(panel, first=4, last=3)
    assert good[1] < 0.02 and stiff[1] < 0.02 and loose[1] > 0.85
    assert loose[0] < 1.2 * good[0] and 2.5 < stiff[0] / good[0] < 3.1

    unfolded(panel, last=0.5, shape="Three islands")
    ashore = np.abs((panel.som.centres @ [1, 1j])[:, None] - ISLANDS).min(axis=1) < 0.33
    heights = panel.som.u_matrix().ravel()
    assert 0.75 < ashore.mean() < 1 and heights[~ashore].mean() > 2 * heights[ashore].mean()


def test_14_a_narrow_start_leaves_a_twist_on_some_seeds_and_a_click_pulls():
    panel = widgets.UnfoldingMap()
    torn = [unfolded(panel, seed=seed, first=1)[1] for seed in range(5)]
    assert min(torn) < 0.05 and max(torn) > 0.15
    press(panel, "Reset")
    winner = panel.som.predict([[1, 1]])[0]
    before = panel.som.centres[winner].copy()
    point(panel, "down", 1, 1)
    assert panel.som.centres[winner] == approx((before + 1) / 2)
