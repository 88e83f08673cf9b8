"""The playground's controls, and what each of them sets off."""

import math
from typing import Any

import ipywidgets
import numpy as np

from annlab import nn
from annlab.arrays import Array, as_table
from annlab.datasets import Dataset
from annlab.plots.chart import Picture, number
from annlab.widgets.activations import ActivationMenu
from annlab.widgets.controls import checkbox, menu, slider
from annlab.widgets.panel import NEW_ROW, Panel, Pointer
from annlab.widgets.playground import charts
from annlab.widgets.playground.experiment import (
    CLASSIFICATION,
    FEATURES,
    OPTIMISERS,
    OWN,
    PENALTIES,
    REGRESSION,
    Experiment,
    Problem,
    Recipe,
)

RATES = 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10
MAX_DRAWN = 300


class Playground(Panel):
    """Build a small network, and watch every neuron as it learns. `activation` adds your own.

    Afterwards, `net` is the trained network, `inputs(x)` turns points into its input features,
    `data` holds the points, and `code` builds and trains it with the present settings.
    """

    def __init__(self, activation: Any = None) -> None:
        self.source = menu("Data", [*CLASSIFICATION, *REGRESSION, OWN])
        self.classes = menu("Classes", [2, 3, 4, 5])
        self.noise = slider("Noise", 0, 0.6, 0.1, 0.05)
        self.share = menu("For training (%)", range(10, 100, 10), 70)
        self.label = menu("Draw class", range(5), 1)
        self.features = {name: checkbox(name, name in ("x₁", "x₂")) for name in FEATURES}
        self.depth = menu("Hidden layers", range(7), 2)
        self.widths = [menu(f"Width {i + 1}", range(1, 9), 4) for i in range(6)]
        self.activation = ActivationMenu("tanh", activation)
        self.optimiser = menu("Optimiser", OPTIMISERS)
        self.lr = menu("Learning rate", RATES, 0.1)
        self.batch = slider("Batch size", 1, 50, 10, 1)
        self.penalty = menu("Regularisation", PENALTIES)
        self.strength = menu("Its strength", RATES[2:9], 0.01)
        self.show_test, self.sharp = checkbox("Show test points"), checkbox("Sharp edges")
        self.training = self.optimiser, self.lr, self.batch, self.penalty, self.strength
        super().__init__(
            *(self.source, self.classes, self.noise, self.share, self.label, NEW_ROW),
            *(*self.features.values(), self.show_test, self.sharp, NEW_ROW),
            *(self.depth, *self.widths, self.activation.control, NEW_ROW),
            *self.training,
            self.button("New weights", self.new_weights),
            self.button("New data", self.new_data),
            self.button("Erase my points", self.erase),
        )

    @property
    def net(self) -> nn.Sequential:
        return self.experiment.net

    @property
    def data(self) -> Dataset:
        return self.experiment.data

    @property
    def code(self) -> str:
        return self.experiment.code()

    def inputs(self, x: Array) -> Array:
        return self.experiment.inputs(as_table(x))

    def problem(self) -> Problem:
        noise, test_fraction = round(self.noise.value, 2), (100 - self.share.value) / 100
        return Problem(
            self.source.value, self.classes.value, noise, test_fraction, self.data_seed, self.drawn
        )

    def recipe(self) -> Recipe:
        optimiser, lr, batch, penalty, strength = (control.value for control in self.training)
        return Recipe(optimiser, lr, int(batch), penalty, strength)

    def restart(self) -> None:
        self.seed = self.data_seed = 0
        self.drawn: tuple[tuple[float, float, int], ...] = ()
        self.rebuild()

    def rebuild(self) -> None:
        """Start again with a new network, and hide the controls that don't apply to it."""
        if not any(box.value for box in self.features.values()):
            self.features["x₁"].value = True  # a network needs an input
        features = [name for name, box in self.features.items() if box.value]
        widths = [control.value for control in self.widths[: self.depth.value]]
        problem = self.problem()
        self.experiment = Experiment(
            features, widths, self.activation.new(), problem.outputs, self.seed
        )
        self.experiment.face(problem)
        self.experiment.follow(self.recipe())
        self.chosen: charts.Neuron | None = None
        for i, control in enumerate(self.widths):
            control.layout.display = None if i < len(widths) else "none"
        self.classes.disabled = problem.regression

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control in self.training and not self.experiment.diverged:
            self.experiment.follow(self.recipe())
        elif control not in (self.label, self.show_test, self.sharp):
            self.rebuild()

    def new_weights(self) -> None:
        self.seed += 1
        self.rebuild()

    def new_data(self) -> None:
        self.data_seed += 1
        self.rebuild()

    def erase(self) -> None:
        self.drawn = ()
        self.rebuild()

    def point(self, pointer: Pointer) -> None:
        if pointer.chart == 0 and pointer.kind == "down":
            self.chosen = charts.neuron_at(self.experiment, pointer.x, pointer.y)
        if pointer.chart != 1 or pointer.kind == "up" or len(self.drawn) >= MAX_DRAWN:
            return
        at = round(pointer.x, 2), round(pointer.y, 2)
        if pointer.kind == "down" or not self.drawn or math.dist(at, self.drawn[-1][:2]) > 0.2:
            self.drawn += ((*at, self.label.value),)
            if self.problem().outputs == self.experiment.problem.outputs:
                self.experiment.face(self.problem())
            else:  # a new class needs an output of its own
                self.rebuild()

    def step(self) -> None:
        self.experiment.run(epochs=1)

    def tick(self, seconds: float) -> None:
        steps = len(self.data.x_train) / self.batch.value * len(self.experiment.dense)
        affordable, watchable = int(200 / (steps + 1)), 1 + self.experiment.epochs // 100
        self.experiment.run(epochs=max(1, min(4, affordable, watchable)))
        if self.experiment.diverged:
            self.pause()

    def caption(self) -> str:
        if self.experiment.diverged:
            return "The loss has exploded. Choose a lower learning rate, which starts afresh."
        reports = [
            f"{name} loss {number(score.loss)}"
            + ("" if score.accuracy is None else f", accuracy {score.accuracy:.0%}")
            for name, score in zip(("training", "test"), self.experiment.scores, strict=True)
            if score
        ]
        if not reports:
            return "Choose a class to draw, and click or drag on the large map."
        return (
            f"Epoch {self.experiment.epochs}: {'; '.join(reports)}. In the network, orange is "
            "positive and blue negative, and a thicker line is a larger weight."
        )

    def draw(self) -> Picture:
        with np.errstate(all="ignore"):  # a run that has exploded is still worth a look
            four = [
                charts.network(self.experiment, self.chosen),
                charts.plane(self.experiment, self.chosen, self.show_test.value, self.sharp.value),
                charts.losses(self.experiment),
                charts.gradients(self.experiment),
            ]
        alt = (
            "A network with a small map for each neuron, a large map of its output over the data, "
            "its losses by epoch, and the size of each layer's gradient."
        )
        return Picture(four, alt, self.caption(), height=340)
