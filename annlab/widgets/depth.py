"""Panels for lesson 09: what width and depth can fit, and what depth does to the gradient."""

import itertools
from typing import Any

import ipywidgets
import numpy as np

from annlab import nn
from annlab.nn.epoch import Task
from annlab.plots.chart import BLUE, GREY, RED, Chart, Picture, number, span
from annlab.widgets.activations import ActivationMenu
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel


class WidthAndDepth(Panel):
    """Train networks of different shapes on one wiggly curve."""

    STEPS = 20  # in each frame

    def __init__(self, activation: Any = None) -> None:
        self.x = np.linspace(-2, 2, 128, dtype=np.float32).reshape(-1, 1)
        self.y = np.sin((self.x + 2) ** 2)
        self.depth = slider("Hidden layers", 1, 6, 1, 1)
        self.width = slider("Width", 2, 32, 4, 1)
        self.seed = slider("Seed", 0, 9, 0, 1)
        self.activation = ActivationMenu("ReLU", activation)
        super().__init__(self.depth, self.width, self.seed, self.activation.control)

    def restart(self) -> None:
        sizes = [1, *[int(self.width.value)] * int(self.depth.value)]
        hidden = [
            (nn.Dense(*pair, "he"), self.activation.new()) for pair in itertools.pairwise(sizes)
        ]
        self.net = nn.Sequential(
            *itertools.chain(*hidden), nn.Dense(sizes[-1], 1), seed=int(self.seed.value)
        )
        # Spread the first layer's corners along the curve. With no biases, all would be at 0.
        self.net[0].bias = -self.net[0].weight[0] * np.linspace(
            -1.8, 1.8, sizes[1], dtype=np.float32
        )
        self.task, self.optimizer = Task(self.net, self.x, self.y, nn.MSE()), nn.Adam(0.01)
        self.losses = [self.task.evaluate().loss]

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        self.restart()

    def step(self) -> None:
        every_row = np.tile(np.arange(len(self.x)), self.STEPS)
        *_, score = self.task.learn(every_row, len(self.x), self.optimizer)
        self.losses.append(score.loss)
        if len(self.losses) % 250 == 1:
            self.pause()

    def draw(self) -> Picture:
        fit = Chart("", "x", "y", (-2, 2), (-1.6, 1.6), width=1.5)
        fit.line(self.x[:, 0], self.y[:, 0], GREY, dashed=True, label="target")
        fit.line(self.x[:, 0], self.net(self.x)[:, 0], RED, label="network")
        steps = self.STEPS * np.arange(len(self.losses))
        xlim = 0, 1.05 * max(1000, int(steps[-1]))  # with room for the last label
        losses = Chart("", "step", "mean squared error", xlim, (-4, 0.6), ylog=True)
        losses.line(steps, self.losses, BLUE)
        losses.dots(steps[-1], self.losses[-1], BLUE, 5)
        caption = (
            f"{self.net.n_parameters:,} parameters. After {steps[-1]:,} steps, the mean squared "
            f"error is {number(self.losses[-1], 2)}."
        )
        return Picture([fit, losses], "A network's fit to a wiggly curve, and its loss.", caption)


class GradientFlow(Panel):
    """The size of each layer's gradient in a new network, before any training."""

    WIDTH = 32

    def __init__(self, activation: Any = None) -> None:
        self.depth = slider("Layers", 2, 20, 10, 1)
        self.scale = slider("Size of the weights", 0.25, 3, 1, 0.25)
        self.activation = ActivationMenu("sigmoid", activation)
        self.remedy = menu("Remedy", ["none", "batch normalisation", "residual links"])
        rng = np.random.default_rng(0)
        self.x, self.t = rng.normal(size=(2, 64, self.WIDTH))
        self.weights = rng.normal(size=(20, self.WIDTH, self.WIDTH)) / np.sqrt(self.WIDTH)
        super().__init__(self.depth, self.scale, self.activation.control, self.remedy)

    def gradient_sizes(self) -> list[float]:
        """Each layer's root mean square gradient. ReLUs get He's weights, others Xavier's."""
        gain = self.scale.value * (2**0.5 if "ReLU" in self.activation.control.value else 1)
        layers = [nn.Dense(self.WIDTH, self.WIDTH) for _ in range(int(self.depth.value))]
        blocks: list[Any] = []
        for layer, weight in zip(layers, self.weights, strict=False):
            layer.weight = gain * weight
            norm = [nn.BatchNorm(self.WIDTH)] * (self.remedy.value == "batch normalisation")
            block = [layer, *norm, self.activation.new()]
            blocks += [nn.Residual(*block)] if self.remedy.value == "residual links" else block
        net = nn.Sequential(*blocks)
        net.forward(self.x)
        net.backward(self.t / len(self.x))  # the same gradient goes in, whatever came out
        return [float(np.sqrt(np.mean(layer.grad_weight**2))) for layer in layers]

    def draw(self) -> Picture:
        sizes = self.gradient_sizes()
        numbers, powers = np.arange(1, len(sizes) + 1), np.log10(np.maximum(sizes, 1e-29))
        chart = Chart(
            "", "layer, counted from the input", "size of its gradient", width=2, ylog=True
        )
        chart.xlim, chart.ylim = (0.3, len(sizes) + 0.7), span([*powers, -8, 1])
        chart.xticks = [(i, str(i)) for i in numbers[:: 1 + len(sizes) // 13].tolist()]
        chart.yticks = [(at, f"1e{number(at)}" if at else "1") for at, _ in chart.ticks()[1]]
        chart.bars(numbers, sizes, BLUE, base=1e-30)
        caption = (
            f"The first layer's gradient is {number(sizes[0], 2)}, and the last layer's is "
            f"{number(sizes[-1], 2)}."
        )
        return Picture([chart], "A bar for each layer, showing the size of its gradient.", caption)
