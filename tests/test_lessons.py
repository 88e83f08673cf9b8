"""What each lesson's text says about its cells and its panels."""

import numpy as np
import pytest
from pytest import approx

import annlab as ann
from annlab import widgets
from tests.cells import control, play, point, press, run_lesson


def caption(panel, **settings):
    for name, value in settings.items():
        getattr(panel, name).value = value
    return panel.canvas.frame["caption"]


def test_00(capsys):
    cell = run_lesson("00")
    assert cell["rise"] / cell["run"] == approx(6, abs=0.002)
    printed = capsys.readouterr().out
    assert "m = 2.5  mean squared error = 0.102" in printed and "You double each" in printed
    assert cell["fed"] is cell["grams"] and cell["grams"][0] == 3750 + 100
    assert cell["guesses"][np.argmin(cell["errors"])] == approx(2.5)

    shapes = widgets.Broadcasting()
    assert "4 meets 3" in caption(shapes, b="(3,)")
    assert "make (3, 3)" in caption(shapes, a="(3, 1)")
    slopes = widgets.Slopes()
    assert caption(slopes, x=1, nudge=0.25).endswith("= 2.25.")
    assert caption(slopes, curve="a step at 0").endswith("= 0.")


def test_01(capsys):
    cell = run_lesson("01")
    assert cell["weak"].voltage[-1] == approx(-55, abs=0.01) and not len(cell["weak"].spike_times)
    assert np.diff(cell["strong"].spike_times) == approx([14] * 6, abs=0.5)
    assert cell["high"].sum() == 5
    low, spike, large = (cell["axon"].run(i, 100).voltage.max() for i in (2, 2.5, 10))
    assert 90 < spike - low < 100 and large - spike < 5

    neuron = widgets.SpikingNeuron()
    assert "−50 mV: no spikes" in caption(neuron, current=1.5, tau=5)
    assert "spikes a second" in caption(neuron, current=1.55, tau=30)
    assert "no spikes" in caption(neuron, threshold=-45)

    axon = widgets.ActionPotential()
    counts = [caption(axon, current=i).split(": ")[1][0] for i in (6.5, 5.5, 2.3, 2.2)]
    assert counts == ["2", "1", "1", "0"]
    assert [caption(axon, current=10, blocked=b).split(": ")[1][0] for b in (50, 95)] == ["1", "0"]


@pytest.mark.parametrize(
    ("buttons", "spikes"),
    [
        (["Excite"] * 3, 1),
        (["Excite", "Step"] * 3, 0),
        (["Excite", "Excite", "Inhibit", "Excite"], 0),
    ],
)
def test_01_only_inputs_that_arrive_together_add_up(buttons, spikes):
    panel = widgets.Synapses()
    press(panel, *buttons)
    assert panel.spikes == spikes


def test_01_inhibition_quietens_random_excitation():
    counts = []
    for inhibition in 0, 500:
        panel = widgets.Synapses()
        panel.excitation.value, panel.inhibition.value = 500, inhibition
        panel.wait(2000)
        counts.append(panel.spikes)
    assert counts[0] > 2.5 * counts[1] > 0


def test_02():
    cell = run_lesson("02")
    assert cell["total"] == 1 and (cell["w1"], cell["w2"], cell["b"]) == (2, 2, -2)
    assert np.array_equal(cell["reader"].weight, (cell["letter_x"] - cell["letter_o"]).ravel())
    assert cell["reader"].predict(cell["smudged"].ravel()) == 1
    assert set(cell["hebb4"].predict(cell["quads"])) == {-1}

    panel = widgets.NeuronViews()
    solved = ["gets 4" in caption(panel, b=b) for b in (-2.25, -2, -1.25, -1)]
    assert solved == [False, True, True, False]
    assert "gets 3" in caption(panel, b=-0.5, gate="XOR")


def test_03():
    cell = run_lesson("03")
    assert [p.mistakes[-1] == 0 for p in cell["perceptrons"].values()] == [True, True, False]
    raw, data = cell["raw"], cell["data"]
    assert cell["on_raw"].score(raw.x_test, raw.y_test) <= np.mean(raw.y_test == 0)
    assert cell["perceptron"].score(data.x_test, data.y_test) > 0.95
    assert [cell["w"][0], cell["b"]] == approx(np.polyfit(cell["flipper"], cell["kilograms"], 1))
    late = {name: scores[40:] for name, scores in cell["scores"].items()}
    assert np.ptp(late["Adaline"]) < 0.007 and np.ptp(late["perceptron"]) > 0.02
    assert max(late["perceptron"]) < 1
    loss, weights = cell["loss"], cell["weights"]
    assert weights[loss(weights).argmin()] == approx(2 / 3, abs=0.01)
    assert (loss(0.5 + cell["nudge"]) - loss(0.5)) / cell["nudge"] == approx(-1.5, abs=1e-4)
    angles, hard = np.radians(np.arange(0, 360, 0.1)), cell["hard"]
    sums = hard.x_train @ [np.cos(angles), np.sin(angles)]
    gaps = sums[hard.y_train == 1].min(axis=0) - sums[hard.y_train == 0].max(axis=0)
    assert gaps.max() < -0.1  # the species overlap in every direction


def test_03_the_perceptron_settles_only_if_a_line_exists():
    panel = widgets.PerceptronTrainer()
    play(panel, ticks=100)
    assert not panel.playing and "nothing left to learn" in caption(panel)
    assert max(np.diff(panel.wrong_counts)) > 0
    point(panel, "down", *panel.x[panel.y == 0].mean(axis=0))
    point(panel, "up", 0, 0)
    control(panel, "Updates").value = 60
    play(panel, ticks=100)
    assert panel.playing and panel.y[-1] == 1 and len(panel.y) == 25


def test_03_the_learning_rate_decides_how_descent_ends():
    panel = widgets.DeltaDescent()
    press(panel, *["Step"] * 4)
    errors = {}
    for panel.lr.value in 0.3, 1, 1.8, 2.05:
        errors[panel.lr.value] = panel.error_at(*panel.path().T)
    assert errors[1][1] == approx(errors[1][-1])
    assert max(np.diff(errors[0.3])) < 0 and max(np.diff(errors[1.8])) < 0
    assert min(np.diff(errors[2.05])) > 0


def test_04():
    cell = run_lesson("04")
    assert np.allclose(cell["y"], 6 * cell["x"] - 1)
    assert ann.sigmoid_grad(0) / ann.sigmoid_grad(10) > 5000
    assert cell["active"].mean() == approx(0.5, abs=0.02) and cell["dead"].sum() > 50
    panel = widgets.Activations()
    assert caption(panel, z=0).endswith("slope is 0.25.") and "0.00665" in caption(panel, z=5)
    assert ann.bipolar_sigmoid(2 * cell["x"]) == approx(cell["family"]["tanh"])
    assert np.sign(np.diff(cell["bent"]))[[0, 60, -1]].tolist() == [0, 1, -1]
    control(panel, "Activation").value = "step"
    assert caption(panel, z=0.5).endswith("slope is 0.")
    assert "slope is −" in caption(widgets.Activations(cell["swish"]), z=-3)


def test_05():
    cell = run_lesson("05")
    assert np.array_equal(ann.step(cell["hidden"] @ cell["w2"] + cell["b2"]), cell["labels"])
    assert cell["values"][0, 0] == -3.5 and cell["reader"].n_parameters == 23_860
    rings = cell["rings"]
    two, three, many = (
        ann.accuracy(n(rings.x_train), rings.y_train) for n in cell["trained"].values()
    )
    assert two < 0.92 and min(three, many) > 0.97
    assert cell["recurrent"][5] > 0.3
    fires = [neuron(cell["cases"]).tolist() for neuron in cell["halves"].values()]
    assert fires == [[0, 1, 1, 1], [1, 1, 1, 0]]

    panel = widgets.Folding()
    assert "60 of the 60" not in caption(panel)
    panel.angles[0].value, panel.angles[1].value = 45, 225
    assert "60 of the 60" in caption(panel)
    control(panel, "Activation").value = "identity"
    for panel.angles[1].value in range(0, 360, 15):
        assert "60 of the 60" not in caption(panel)


def test_05_the_diagram_has_a_line_for_every_weight_that_it_labels():
    net = ann.Sequential(ann.Dense(2, 3), ann.ReLU(), ann.Dense(3, 1))
    net[0].weight, net[2].weight = [[9, 0.1, 0], [1, -2, 1]], [[1], [5], [-2]]
    lines = [line for line in ann.plots.network(net).axes[0].lines if line.get_linestyle() == "-"]
    assert len(lines) == 9 and lines[4].get_linewidth() == lines[8].get_linewidth()


def test_06():
    cell = run_lesson("06")
    assert np.isinf(cell["huge"]).all() and np.log(0.01) / np.log(0.5) == approx(6.6, abs=0.1)
    assert ann.accuracy(cell["layer"](cell["three"].x_test), cell["three"].y_test) > 0.9
    first, shifted, doubled, even = ann.softmax(cell["batch"])
    assert first == approx(shifted) and doubled.max() > first.max() and np.ptp(even) == 0
    assert first[1] / first[0] == approx(np.e)
    panel = widgets.Logits()
    assert caption(panel) == caption(panel, shift=4)
    for logit in panel.logits:
        logit.value = 2
    assert "1.10 nats" in caption(panel)


def test_07():
    cell = run_lesson("07")
    assert (cell["w"].grad, cell["a"].grad) == (12, 6)
    dense = cell["dense"]
    assert (dense.grad_weight[2, 0], dense.grad_bias[0], cell["grad_inputs"][0, 2]) == (11, 5, -5.5)
    assert not ann.gradient_check(cell["Square"](), cell["inputs"])
    assert cell["losses"][5:50] == approx([0.25] * 45, abs=0.02) and cell["losses"][-1] < 0.001
    assert cell["history"].epochs == len(cell["losses"])

    descent = widgets.Descent()
    descent.steps = 80
    assert "over 1000" not in caption(descent, lr=0.19) and "over 1000" in caption(descent, lr=0.22)
    caption(descent, lr=0.1, surface="two hollows")
    ends = []
    for start in -3, 3:
        point(descent, "down", start, 1)
        ends.append(descent.paths["gradient descent"][-1, 0])
    assert ends == approx([-2.1, 1.9], abs=0.1)


def test_07_the_panels_numbers_are_the_true_gradients():
    panel = widgets.Backpropagation()
    net = ann.Sequential(ann.Dense(2, 2), ann.ReLU(), ann.Dense(2, 1))
    for panel.x1.value in 1.5, -1:
        net[0].weight, net[2].weight = panel.w1, panel.w2[:, None]
        net.backward(ann.MSE().gradient(net.forward([panel.x]), [panel.target.value]))
        assert panel.grad_w1 == approx(net[0].grad_weight)
        assert panel.grad_w2 == approx(net[2].grad_weight.ravel())
    assert not panel.grad_w1[:, 0].any() and panel.grad_w2[0] == 0 != panel.grad_w2[1]
    press(panel, "Reset")
    play(panel, ticks=200)
    assert panel.loss < 0.01


def test_08(capsys):
    cell = run_lesson("08")
    assert "diverged" in capsys.readouterr().out and cell["from_zeros"].val_accuracy[-1] < 0.12
    whole, medium, small = (run.val_loss[-1] for run in cell["by_batch"].values())
    sgd, momentum, adam = (run.val_loss[-1] for run in cell["by_optimiser"].values())
    assert whole > medium > small and sgd > 1.5 * max(momentum, adam)
    assert small == approx(adam, rel=0.15)
    large, he, xavier, tiny = (spreads[-1] for spreads in cell["spreads"].values())
    assert 500 < large < 2000 and 0.3 < he < 2 and 0.005 < xavier < 0.1 and 1e-8 < tiny < 5e-7
    accuracies = cell["plain"].val_accuracy[10:]
    assert np.ptp(accuracies) < 0.02 and cell["history"].epochs < 32
    plain, decay, dropout, more = (run.val_loss for run in cell["remedies"].values())
    assert cell["plain"].accuracy[-1] == 1 and plain[-1] > 1.15 * min(plain)
    assert 2 * min(more) < max(min(decay), min(dropout)) < min(plain)
    assert decay[-1] < 0.9 * min(plain[-1], dropout[-1])
    confusion = ann.confusion_matrix(cell["predictions"], cell["mnist"].y_test)
    assert np.trace(confusion) / 2000 == approx(0.96, abs=0.008)
    assert confusion[4, 9] + confusion[9, 4] > 3 * (2000 - np.trace(confusion)) / 45


@pytest.mark.parametrize("alike", [False, True])
def test_08_a_repair_that_passes_is_told_of_weights_that_still_start_alike(alike):
    def repair(x, y, x_new):
        net = ann.Sequential(
            ann.BatchNorm(64), ann.Dense(64, 32), ann.Sigmoid(), ann.Dense(32, 10), seed=0
        )
        if alike:
            net[1].weight[:] = 0.1
        options = {"optimizer": ann.Adam(0.01), "epochs": 15, "progress": False}
        ann.train(net, x / 255, y, loss=ann.CrossEntropy(), **options)
        return net.predict(x_new / 255)

    verdict = ann.checks.evaluate("repaired_run", repair)
    assert verdict.passed and ("one fault is left" in verdict.message) == alike


@pytest.mark.parametrize("epochs", [5, 100])
def test_08_stopping_by_hand_is_a_remedy_for_wrong_labels(epochs):
    def learn(x, y, x_new):
        net = ann.Sequential(ann.Dense(64, 64, "he"), ann.ReLU(), ann.Dense(64, 10), seed=0)
        options = {"optimizer": ann.Adam(0.005), "epochs": epochs, "progress": False}
        ann.train(net, x, y, loss=ann.CrossEntropy(), **options)
        return net.predict(x_new)

    verdict = ann.checks.evaluate("learn_despite_noise", learn)
    assert verdict.mistake == {5: None, 100: "overfitted"}[epochs]
    assert verdict.passed == (epochs == 5)


def test_08_the_race():
    race = widgets.OptimiserRace()
    plain, momentum, adam = race.paths.values()
    assert plain[-1, 0] < -1 and momentum[:, 0].max() > 0.1 and abs(momentum[-1]).max() < 0.1
    assert abs(adam[1] - adam[0]) == approx([0.2, 0.2])
    race.lr.value = 0.15
    assert np.argmin([np.linalg.norm(path[-1]) for path in race.paths.values()]) == 0
    race.lr.value = 0.25
    assert abs(race.paths["plain"][-1]).max() > 100 and abs(race.paths["momentum"][-1]).max() < 0.1
    press(race, "Reset")
    race.surface.value = "a plateau"
    left = [np.linalg.norm(path[-1]) for path in race.paths.values()]
    assert min(left[:2]) > 2.5 and left[2] < 0.3


def trained_playground(ticks, widths, **settings):
    panel = widgets.Playground()
    panel.depth.value = len(widths)
    for menu, width in zip(panel.widths, widths, strict=False):
        menu.value = width
    for name, value in settings.items():
        (panel.features.get(name) or getattr(panel, name)).value = value
    play(panel, ticks)
    return panel.experiment


def test_08_the_playground():
    assert trained_playground(100, [], **{"x₁²": True, "x₂²": True}).scores[1].accuracy > 0.95
    spirals = trained_playground(350, [8, 8], source="spirals", optimiser="Adam", lr=0.01)
    assert spirals.scores[1].accuracy > 0.95
    noisy = trained_playground(300, [8] * 3, source="moons", noise=0.6, share=10)
    _, training, test = np.array(noisy.log).T
    assert training[-1] < 0.05 and test[-1] > 2 * test.min()


def test_09():
    cell = run_lesson("09")
    misses = np.abs(cell["lines"]["the wave"] - cell["lines"]["the network"])
    assert misses[np.abs(cell["wider"]) < 3].mean() < 0.1 and misses.max() > 1
    curve, rough, close = cell["traces"].values()
    assert abs(close - curve).max() < 0.04 and abs(rough - curve).max() > 0.3
    assert cell["start"].grad == approx(1.018, abs=0.0005)
    spirals = cell["spirals"]
    wide, deep = (ann.accuracy(cell[n](spirals.x_train), spirals.y_train) for n in ("wide", "deep"))
    assert wide < 0.99 <= deep
    assert np.sum(cell["folds"]["4 layers"] == 1) == 8
    assert cell["deep_on_spirals"].mean() > cell["wide_on_spirals"].mean() + 0.015
    assert cell["contest"](cell["spirals"], [2, 39, 2], epochs=200)[1].mean() > 0.985
    assert cell["wide_on_digits"].mean() > cell["deep_on_digits"].mean() + 0.01
    for (_, labels), (training, test) in cell["memory"].items():
        assert training > 0.98 and (test > 0.9 if labels == "true" else test < 0.25)
    codes, y = cell["two_numbers"], cell["y_low"]
    distances = np.linalg.norm(codes[:, None] - codes, axis=2) + 1e9 * np.eye(len(y))
    assert np.mean(y[distances.argmin(axis=1)] == y) > 0.98
    plain, *remedied = (max(run.val_accuracy) for run in cell["runs"].values())
    assert plain < 0.15 and min(remedied) > 0.85


def test_09_gradients_vanish_unless_remedied():
    panel = widgets.GradientFlow()

    def sizes(**settings):
        caption(panel, **settings)
        return np.log10(panel.gradient_sizes())

    assert 11 < np.ptp(sizes(depth=20)) < 13.5
    assert all(np.ptp(sizes(remedy=remedy)) < 2 for remedy in panel.remedy.options[1:])
    control(panel, "Activation").value = "ReLU"
    assert np.ptp(sizes(remedy="none")) < 1.5
    assert sizes(scale=2).min() > 3 and sizes(scale=0.5).max() < -5


def test_09_width_against_depth():
    def loss(depth, width):
        results = []
        for seed in range(5):
            panel = widgets.WidthAndDepth()
            caption(panel, depth=depth, width=width, seed=seed)
            for _ in range(50):
                panel.step()
            results.append(panel.losses[-1])
        return np.array(results)

    tiny, wide, deep, thin = loss(1, 4), loss(1, 32), loss(3, 6), loss(6, 2)
    assert min(*tiny, *thin) > 0.15 and max(wide) < 0.07
    assert min(deep) < 0.03 and np.median(deep) > 0.07
