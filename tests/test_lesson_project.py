"""What lesson 19 says about its cells and its panel, on five seeds."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import annlab as ann
from annlab.checks import find
from annlab.course.material import read_notebook, shipped
from annlab.datasets.dataset import FILES
from tests.cells import code_cells, play, press, run_cell
from tests.optional import optional

STEM = "19_your_own_project"


def run(seed):
    cell, sources = {}, code_cells("lessons", STEM)
    assert "SEED = 0" in sources[0]
    for source in sources:
        run_cell(source.replace("SEED = 0", f"SEED = {seed}"), cell)
    return cell


def finished(panel, **settings):
    for name, value in settings.items():
        getattr(panel, name).value = value
    play(panel, 70)
    assert not panel.error and not panel.playing and panel.project.epochs[-1] == 60
    return panel.project


@pytest.mark.parametrize("seed", range(5))
def test_its_findings_hold_without_pytorch_and_it_leaves_no_files(seed, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    cell = run(seed)
    assert "PyTorch is not installed" in capsys.readouterr().out
    assert not [path for path in Path().iterdir() if path.name != "home"]
    baseline, means = cell["baseline"], cell["means"]
    assert baseline == approx(2 / 3, abs=0.04) and cell["too_good"] > 0.98
    assert cell["in_use"] - baseline < 0.5 * (cell["too_good"] - baseline)
    assert cell["in_use"] < means.max() - 0.05
    standard, express = cell["late"].values()
    assert standard[0] > 0.6 > 0.2 > standard[-1] and express[0] < 0.2 < 0.6 < express[-1]
    assert means[0] - baseline < 0.08 and means.max() - baseline == approx(0.21, abs=0.04)
    assert np.ptp(means[3:]) < 0.025
    missed, doubted = 1 - np.diag(cell["matrix"]) / cell["matrix"].sum(axis=1)
    assert missed > 1.2 * doubted
    wrong, island = cell["wrong"], cell["island"]
    assert wrong[island].mean() > 2.5 * wrong[~island].mean()
    assert 0.2 < cell["y_val"][wrong & island].mean() < 0.8
    assert cell["accuracy"] == approx(0.89, abs=0.03) and cell["margin"] == approx(0.02, abs=0.003)
    assert cell["model"].predict(cell["new"]).tolist() == ["on time", "late"]
    assert len(cell["wardrobe"].class_names) == 3


def test_the_pytorch_code_that_it_shows_runs_and_agrees():
    optional("torch")
    cell = run(0)
    assert cell["their_losses"] == approx(cell["our_losses"], abs=1e-4)
    assert cell["our_losses"][-1] < 0.5 * cell["our_losses"][0]
    probabilities = cell["model"].probabilities(cell["new"])
    assert cell["logits"].softmax(dim=1).numpy() == approx(probabilities, abs=1e-5)

    cells, code = (
        read_notebook(shipped("lessons", STEM)).cells,
        "".join(code_cells("lessons", STEM)),
    )
    (table,) = [one.source for one in cells if "| annlab | PyTorch |" in one.source]
    pairs = re.findall(r"^\| (?:`(.*?)` )?\| `(.*?)` \|", table, re.M)
    assert len(pairs) == 8 and all(line in code for pair in pairs for line in pair)


def test_what_the_panel_is_said_to_show():
    panel = ann.widgets.TableTrainer()
    *others, (top, most) = sorted(finished(panel).reliance.items(), key=lambda item: item[1])
    assert top == "refund" and most > 10 * others[-1][1]
    run = finished(panel, without="refund")
    ranked = sorted(run.reliance, key=run.reliance.get, reverse=True)
    assert set(ranked[:2]) == {"distance (km)", "service"} and ranked[2] == "hour"
    assert min(run.validation) == approx(100 / 8, abs=1.5)
    assert min(finished(panel, hidden=0).validation) > run.baseline - 6
    run = finished(panel, hidden=16, target="weight (kg)")
    assert min(run.validation) > 0.98 * run.baseline
    assert max(run.reliance.values()) < 0.2 * panel.draw().charts[1].xlim[1]


def test_a_table_goes_into_the_panel_and_its_best_model_comes_out():
    path = FILES / "penguins.csv"
    panel = ann.widgets.TableTrainer(path, "Body mass g", ignore="year")
    run = finished(panel, without="island")
    assert run.best_epoch < 60
    ann.save(panel.model, "model.npz")
    model = ann.load("model.npz")
    assert not {"island", "year"} & set(model.preparation.spans)
    error = np.abs(model.net(run.x_val)[:, 0] - run.y_val).mean() * model.preparation.target.spread
    assert error == approx(min(run.validation)) and error < 0.5 * run.baseline
    assert model.predict(path)[:3] == approx([3750, 3800, 3250], abs=500)
    press(panel, "Step")
    assert run.score(run.x_val, run.y_val) == run.validation[-1]


def test_the_practice_file_never_replaces_one():
    Path("mine.csv").write_text("mine")
    with pytest.raises(FileExistsError):
        ann.datasets.write_parcels("mine.csv")
    assert Path("mine.csv").read_text() == "mine"


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_last_exercise_names_each_mistake_on_other_seeds(seed):
    exercise = find("price_bicycles")
    for mistake in exercise.mistakes:
        assert exercise.evaluate(mistake.answer, seed).mistake == mistake.name
