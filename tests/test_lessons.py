"""What each lesson's text says about its cells and its panels."""

import numpy as np
import pytest
from pytest import approx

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
