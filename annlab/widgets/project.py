"""The panel for lesson 19: a table in, and a trained model out."""

import copy
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.datasets import Dataset, from_table
from annlab.datasets.parcels import parcel_columns
from annlab.datasets.preparation import Numbers, TablePreparation
from annlab.datasets.reading import read_table
from annlab.models import Predictor
from annlab.nn.training import Snapshot
from annlab.plots.chart import BLUE, GREY, INK, RED, Chart, Picture, number
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel

NOTHING = "(nothing)"
EPOCHS = 60
ROWS_A_STEP, ROWS_SCORED = 2500, 1000  # so that a large table, too, answers at once
BARS = 8


class Project:
    """A network that learns from `data`, less one column. It never sees the test rows."""

    def __init__(self, data: Dataset, without: str, hidden: int) -> None:
        whole = preparation_of(data)
        columns = tuple(one for one in whole.columns if one.name != without) or whole.columns
        self.preparation = replace(whole, columns=columns)
        x = np.hstack([data.x_train[:, whole.spans[column.name]] for column in columns])
        held = min(ROWS_SCORED, max(1, len(x) // 4))
        self.x_val, self.x = np.split(x, [held])
        self.y_val, self.y = np.split(data.y_train, [held])
        self.classes = len(data.class_names)

        inputs, outputs = x.shape[1], self.classes or 1
        layers = [nn.Dense(inputs, hidden), nn.ReLU()] if hidden else []
        self.net = nn.Sequential(*layers, nn.Dense(hidden or inputs, outputs), seed=0)
        self.optimizer, self.rng = nn.Adam(0.01), np.random.default_rng(0)
        guess = np.bincount(self.y).argmax() if self.classes else np.median(self.y)
        self.baseline = self.error(guess, self.y_val)
        self.epochs, self.training, self.validation = [0.0], list[float](), list[float]()
        self.record()

    def error(self, answers: Any, y: Array) -> float:
        """The percentage that is wrong, or the mean distance from the truth in its own units."""
        if isinstance(target := self.preparation.target, Numbers):
            return float(np.abs(answers - y).mean()) * target.spread
        return 100 * float(np.mean(answers != y))

    def score(self, x: Array, y: Array) -> float:
        return self.error(self.net.predict(x) if self.classes else self.net(x)[:, 0], y)

    def learn(self) -> None:
        rows = self.rng.permutation(len(self.x))[:ROWS_A_STEP]
        loss = nn.CrossEntropy() if self.classes else nn.MSE()
        options: dict[str, Any] = {"epochs": 1, "batch_size": 64, "progress": False}
        nn.train(
            self.net, self.x[rows], self.y[rows], loss=loss, optimizer=self.optimizer, **options
        )
        self.epochs.append(self.epochs[-1] + len(rows) / len(self.x))
        self.record()

    def record(self) -> None:
        self.training.append(self.score(self.x[:ROWS_SCORED], self.y[:ROWS_SCORED]))
        self.validation.append(self.score(self.x_val, self.y_val))
        if self.validation[-1] <= min(self.validation):
            self.best, self.best_epoch = Snapshot(self.net), self.epochs[-1]
            self.reliance = {name: self.harm(span) for name, span in self.preparation.spans.items()}

    def harm(self, features: slice) -> float:
        """How much the error grows when each row is given another row's value of one column."""
        x = self.x_val.copy()
        x[:, features] = np.roll(x[:, features], 1, axis=0)  # the rows are in random order
        return self.score(x, self.y_val) - self.validation[-1]

    def best_model(self) -> Predictor:
        net, best = copy.deepcopy((self.net, self.best))  # as one, so that they stay linked
        best.restore()
        return Predictor(net, self.preparation)


def preparation_of(data: Dataset) -> TablePreparation:
    assert isinstance(data.preparation, TablePreparation)
    return data.preparation


class TableTrainer(Panel):
    """Train a network on a table. The arguments are those of `ann.datasets.from_table`.

    `panel.model` is the best model so far, ready to predict or to be saved.
    """

    def __init__(self, source: Any = None, target: str | None = None, **options: Any) -> None:
        if source is None:
            source, target = parcel_columns(), target or "arrived"
        if target is None:
            raise TypeError('name the column to predict: TableTrainer("my.csv", target="price")')
        self.table, self.options = read_table(source, [target], options.get("sheet")), options
        target = self.table.find(target)
        self.prepared = {target: from_table(self.table, target, **options)}
        columns = preparation_of(self.prepared[target]).columns
        targets = [one.name for one in columns if getattr(one, "kind", "") != "date"]
        self.target = menu("Predict", [target, *targets])
        self.without = menu("Leave out", [NOTHING, *(one.name for one in columns), target])
        self.hidden = slider("Hidden units", 0, 64, 16, 2)
        super().__init__(self.target, self.without, self.hidden)

    @property
    def model(self) -> Predictor:
        return self.project.best_model()

    def restart(self) -> None:
        if (target := self.target.value) not in self.prepared:
            options = {name: value for name, value in self.options.items() if name != "task"}
            self.prepared[target] = from_table(self.table, target, **options)
        self.project = Project(self.prepared[target], self.without.value, round(self.hidden.value))

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        self.restart()

    def step(self) -> None:
        self.project.learn()
        if self.project.epochs[-2] < EPOCHS <= self.project.epochs[-1]:
            self.pause()

    def draw(self) -> Picture:
        run, least = self.project, min(self.project.validation)
        measure, unit = ("error (% wrong)", "%") if run.classes else ("mean error", "")
        end = max(10, run.epochs[-1])
        top = 1.1 * max(1.3 * run.baseline, *run.validation, *run.training) or 1
        curves = Chart(
            "", "epoch", measure, (-0.02 * end, 1.02 * end), (-0.03 * top, top), width=1.4
        )
        curves.line([0, end], run.baseline, GREY, dashed=True, label="baseline")
        curves.line(run.epochs, run.training, BLUE, label="training")
        curves.line(run.epochs, run.validation, RED, label="validation")
        curves.dots(run.best_epoch, least, INK, 9, fill=None, label="best")

        trained = len(run.epochs) > 1
        caption = f"With the same answer for every row, the error is {number(run.baseline)}{unit}. "
        if trained:
            caption += f"The best network so far has {number(least)}{unit}, "
            caption += f"on {len(run.y_val):,} validation rows."
        else:
            caption += "Press Play to train the network."
        alt = "The error by epoch beside a baseline, and how far the network relies on each column."
        return Picture([curves, reliance_chart(run, trained)], alt, caption, 310)


def reliance_chart(run: Project, trained: bool) -> Chart:
    """The columns stay in the table's order, so that the bars don't swap places in training."""
    reliance = run.reliance
    strongest = sorted(reliance, key=lambda name: -reliance[name])[:BARS]
    shown = {name: max(0, harm) * trained for name, harm in reliance.items() if name in strongest}
    longest = max(*shown.values(), run.baseline / 5) or 1  # so that mere noise stays short
    extra = "rise in the error if the column is shuffled"
    chart = Chart("What it relies on", extra, "", (0, 1.05 * longest), (-len(shown), 0), width=1.1)
    chart.yticks, chart.grid = [], False
    for row, (name, harm) in enumerate(shown.items()):
        chart.area([0, harm, harm, 0], -row - np.array([0.12, 0.12, 0.88, 0.88]), BLUE, 0.35)
        chart.text(0.02 * longest, -row - 0.5, name[:36], size=12, align="left")
    return chart
