import numpy as np
import pytest
from numpy.testing import assert_allclose

import annlab as ann
from annlab import widgets
from tests.cells import control, play, point, press, run_cell


def swish(z):
    return z * ann.sigmoid(z)


class Sine:
    def forward(self, x):
        self.x = x
        return np.sin(x)

    def backward(self, grad_out):
        return grad_out * np.cos(self.x)


def draw_points(panel, label, *positions):
    panel.label.value = label
    for x, y in positions:
        point(panel, "down", x, y, chart=1)
        point(panel, "up", x, y, chart=1)


@pytest.mark.parametrize("own", [None, swish, Sine, Sine()])
@pytest.mark.parametrize("source", ["spirals", "hills", "only my points"])
def test_the_code_builds_and_trains_the_very_same_network(source, own):
    panel = widgets.Playground(own)
    panel.source.value, panel.classes.value, panel.features["sin 2x₁"].value = source, 3, True
    panel.optimiser.value, panel.penalty.value, panel.widths[1].value = "momentum", "L1", 7
    draw_points(panel, 1, (1, 1), (0, 2))
    draw_points(panel, 0, (-1, -1))
    press(panel, "New weights", *["Step"] * 3)
    cell = run_cell(panel.code, {"np": np, "ann": ann, "swish": swish, "Sine": Sine})
    assert not panel.error and cell["history"].epochs == 3
    assert_allclose(
        cell["net"](cell["inputs"]), panel.net(panel.inputs(panel.data.x_train)), atol=1e-5
    )


def test_drawn_points_of_a_new_class_are_learned():
    panel = widgets.Playground()
    panel.source.value = "only my points"
    play(panel, ticks=2)
    assert "click or drag" in panel.canvas.frame["caption"]
    corners = [(-2, -2), (2, -2), (0, 2), (0, 0)]
    for label, corner in enumerate(corners):
        draw_points(panel, label, corner)
    press(panel, "Pause")
    play(panel, ticks=200)
    assert panel.net.predict(corners).tolist() == [0, 1, 2, 3]


def test_changing_how_to_train_keeps_the_network_but_changing_its_shape_does_not():
    panel = widgets.Playground()
    press(panel, "Step")
    net = panel.net
    panel.lr.value, panel.optimiser.value, panel.show_test.value = 0.01, "Adam", True
    draw_points(panel, 0, (1, 1))
    assert panel.net is net and panel.experiment.epochs == 1
    panel.depth.value = 1
    assert panel.net is not net and len(net) == 5


def test_an_exploding_run_pauses_says_so_and_recovers():
    panel = widgets.Playground()
    panel.source.value, panel.lr.value = "ramp", 10
    control(panel, "Activation").value = "identity"
    play(panel, ticks=20)
    assert not panel.playing and not panel.error and "exploded" in panel.canvas.frame["caption"]
    panel.lr.value = 0.03
    play(panel, ticks=30)
    assert panel.experiment.scores[1].loss < 0.01


def test_a_click_on_a_neuron_enlarges_its_map():
    panel = widgets.Playground()
    point(panel, "down", 0.5, -1.7)
    assert panel.draw().charts[1].title == "Neuron 2 of column 1"
    point(panel, "down", 1.5, -5)
    assert panel.draw().charts[1].title == "Its output"


@pytest.mark.parametrize("own", [swish, Sine])
@pytest.mark.parametrize("name", ["Activations", "Folding", "GradientFlow", "WidthAndDepth"])
def test_a_learners_own_activation_drops_into_the_other_panels(name, own):
    mine, usual = getattr(widgets, name)(own), getattr(widgets, name)()
    assert control(mine, "Activation").value == f"your {own.__name__}"
    assert mine.canvas.frame["blob"] != usual.canvas.frame["blob"]
