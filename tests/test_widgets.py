"""Every panel, driven from Python. test_browser.py drives them through JupyterLab."""

import base64
import gc
import itertools
import json
import weakref

import ipywidgets
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances

import annlab as ann
from annlab import widgets
from annlab.plots.chart import Chart
from annlab.plots.data import half_plane
from tests.cells import play, point, press

PANELS = [getattr(widgets, name) for name in widgets.__all__ if name not in ("Panel", "Pointer")]
each_panel = pytest.mark.parametrize("make", PANELS)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def picture(panel):
    assert not panel.error
    frame = {key: panel.canvas.frame[key] for key in ("charts", "caption")}
    assert "nan" not in frame["caption"]
    return json.dumps(frame, allow_nan=False), panel.canvas.frame["blob"]


def extremes(control):
    if isinstance(control, ipywidgets.Dropdown):
        return control.options
    if isinstance(control, ipywidgets.Text):
        return "", "Zoë's 2nd <b>.name İ " * 3
    return (False, True) if isinstance(control.value, bool) else (control.min, control.max)


def exercise_everything(panel):
    press(panel, *[c.description for c in panel.controls[len(panel.initial) : -1]])
    for index, chart in enumerate(panel.draw().charts):
        for x, y in itertools.product(*chart.limits()) if chart.pointer else ():
            for kind in "down", "drag", "up":
                point(panel, kind, x, y, index)
                picture(panel)


@each_panel
@pytest.mark.slow
def test_the_extremes_of_every_control_draw_and_reset_undoes_them(make):
    panel = make()
    start = picture(panel)
    rng = np.random.default_rng(0)
    options = [extremes(control) for control in panel.initial]
    # In step, which reaches every option of every control, and then mixed at random.
    combinations = [[one[i % len(one)] for one in options] for i in range(max(map(len, options)))]
    combinations += [[one[rng.integers(len(one))] for one in options] for _ in range(12)]
    for combination in combinations:
        for control, value in zip(panel.initial, combination, strict=True):
            control.value = value
            picture(panel)
        exercise_everything(panel)
        if panel.play_button in panel.controls:
            play(panel, ticks=3)
            picture(panel)
        press(panel, "Reset")
        assert picture(panel) == start and not panel.playing


@each_panel
def test_every_control_is_labelled_and_redraws_once(make):
    panel = make()
    assert all(control.description for control in panel.controls)
    for control in panel.initial:
        serial = panel.canvas.frame["serial"]
        control.value = next(value for value in extremes(control) if value != control.value)
        assert panel.canvas.frame["serial"] == serial + 1


@each_panel
def test_static_readers_get_a_still_picture_with_alt_text(make):
    data, metadata = make()._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in data
    assert f'alt="{metadata["image/png"]["alt"][:8]}' in data["text/html"]


@each_panel
def test_closing_frees_the_panel_and_all_its_widgets(make):
    before = len(_instances)
    panel = make()
    alive = weakref.ref(panel)
    panel.close()
    del panel
    gc.collect()
    assert len(_instances) == before and alive() is None


def test_an_error_is_shown_and_pauses_until_the_next_action():
    class Fragile(widgets.DeltaDescent):
        def tick(self, seconds):
            raise ValueError("too hot")

    panel = Fragile()
    play(panel, ticks=3)
    assert not panel.playing and "ValueError: too hot" in panel.canvas.frame["error"]
    press(panel, "Step")
    assert panel.canvas.frame["error"] == ""


def test_a_point_can_be_added_and_dragged():
    panel = widgets.PerceptronTrainer()
    panel.points.value = "Empty"
    for kind, x in ("down", 1), ("up", 1), ("down", 1.05), ("drag", 2), ("up", 2), ("drag", 3):
        point(panel, kind, x, 0)
    assert panel.x.tolist() == [[2, 0]]


@pytest.mark.parametrize(
    ("weight", "bias", "area"),
    [((1, 1), -1, 0.5), ((0, 1), -0.25, 0.75), ((0, 0), 0, 1), ((0, 0), -1, 0), ((-1, 0), 5, 1)],
)
def test_the_shaded_side_of_a_boundary_is_where_the_neuron_fires(weight, bias, area):
    x, y = half_plane(Chart(xlim=(0, 1), ylim=(0, 1)), np.array(weight), bias)[0].T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == pytest.approx(area)


def test_figures_show_labels_as_text_and_name_bad_input():
    figure = ann.plots.curves([1, 2], {"y": [3, 3]}, xlabel=r"$\bad$", alt='<b> "x"')
    assert 'alt="&lt;b&gt; &quot;x&quot;"' in figure._repr_mimebundle_()[0]["text/html"]
    with pytest.raises(ValueError, match="one length"):
        ann.plots.curves([1, 2], {"y": [3]})
    with pytest.raises(ValueError, match="two features"):
        ann.plots.dataset(ann.datasets.penguins())


def test_a_late_echo_from_the_browser_does_not_undo_a_drag():
    slider = widgets.Slopes().x
    for x in 1.44, 1.51:
        slider.snap(x)
    slider.set_state({"value": 1.4500000000000002})
    assert slider.value == 1.5
    slider.set_state({"value": 1.4500000000000002})  # this time, the user has moved it
    assert slider.value == pytest.approx(1.45)
