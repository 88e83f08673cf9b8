"""Panels for lessons 07 and 08: going down a loss surface with two parameters."""

from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets
import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.plots.chart import GREEN, INK, PINK, RED, SKY, Chart, Picture, number, tint
from annlab.plots.data import grid_points
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

SURFACES: dict[str, Callable[[Any, Any], Any]] = {
    "a narrow valley": lambda u, v: 0.25 * u**2 + 5 * v**2,
    "two hollows": lambda u, v: (u**2 - 4) ** 2 / 8 + 0.25 * u + v**2 + 0.51,
    "a plateau": lambda u, v: 2 - 2 * np.e ** (-(u**2 + v**2) / 2.2),
    "a round bowl": lambda u, v: (u**2 + v**2) / 2,
}
XLIM, YLIM = (-4, 4), (-2.5, 2.5)
STEPS = 80


@cache
def shading(surface: str) -> Array:
    heights = SURFACES[surface](*grid_points(Chart(xlim=XLIM, ylim=YLIM), 120).T)
    levels = np.floor(12 * np.sqrt(np.abs(heights) / heights.max()))
    return tint(levels.reshape(120, 120) / 15, SKY)


class Walker(nn.Layer):
    """A position on the surface, dressed as a layer so that the real optimisers can move it."""

    def __init__(self, start: tuple[float, float]) -> None:
        self.weight, self.grad_weight = np.array(start, dtype=float), np.zeros(2)


def descend(surface: str, start: tuple[float, float], optimizer: nn.Optimizer) -> Array:
    """Every position on the way. A path that has flown off stays where it got to."""
    f, walker, path, h = SURFACES[surface], Walker(start), [start], 1e-6
    for _ in range(STEPS):
        u, v = path[-1]
        if abs(u) + abs(v) < 1e3:
            rises = f(u + h, v) - f(u - h, v), f(u, v + h) - f(u, v - h)
            walker.grad_weight = np.array(rises) / (2 * h)
            optimizer.step(walker)
        path.append(tuple(walker.weight.tolist()))
    return np.array(path)


class Descent(Panel):
    """Gradient descent on a surface. Click to choose the start."""

    FIRST_LR, FIRST_STEPS = 0.05, 25

    def __init__(self, *more: ipywidgets.DOMWidget) -> None:
        self.surface = menu("Surface", SURFACES)
        self.lr = slider("Learning rate", 0.01, 0.3, self.FIRST_LR, 0.01)
        super().__init__(self.surface, self.lr, *more)

    def optimisers(self, lr: float) -> dict[str, nn.Optimizer]:
        return {"gradient descent": nn.SGD(lr)}

    def restart(self) -> None:
        self.start, self.steps = (-3.2, 1.6), float(self.FIRST_STEPS)
        self.changed(None)

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        self.paths = {
            name: descend(self.surface.value, self.start, optimizer)
            for name, optimizer in self.optimisers(self.lr.value).items()
        }

    def point(self, pointer: Pointer) -> None:
        self.start = pointer.x, pointer.y
        self.changed(None)

    def play(self) -> None:
        self.steps %= STEPS  # from the beginning, if it has reached the end
        super().play()

    def step(self) -> None:
        self.steps = min(self.steps + 1, STEPS)

    def tick(self, seconds: float) -> None:
        self.steps = min(self.steps + 12 * seconds, STEPS)
        if self.steps == STEPS:
            self.pause()

    def draw(self) -> Picture:
        land = Chart("More blue is more loss", "weight 1", "weight 2", XLIM, YLIM, True, width=1.5)
        land.pointer, land.grid = "Click or drag to choose where to start.", False
        land.image(shading(self.surface.value), XLIM, YLIM, smooth=True)
        losses = Chart("", "step", "loss", (0, STEPS), (-3.2, 2), ylog=True)
        reports = []
        for (name, path), colour in zip(self.paths.items(), (RED, GREEN, PINK), strict=False):
            u, v = path[: int(self.steps) + 1].T
            loss = SURFACES[self.surface.value](u, v)
            land.line(u, v, colour, 1.5, label=name)
            land.dots(u, v, colour, 3)
            land.dots(u[-1], v[-1], INK, 10, fill=colour)
            losses.line(np.arange(len(loss)), loss, colour)
            reports.append(f"{'over 1000' if loss[-1] > 1e3 else number(loss[-1], 2)} for {name}")
        caption = f"After {int(self.steps)} steps, the loss is {', '.join(reports)}."
        alt = "A path down a map of the loss, beside a plot of the loss at each step."
        return Picture([land, losses], alt, caption, height=330)


class OptimiserRace(Descent):
    """Three optimisers from the same start. Adam's rate means something else, so it has its own."""

    FIRST_LR, FIRST_STEPS = 0.02, 12

    def __init__(self) -> None:
        self.adam_lr = slider("Adam's rate", 0.01, 0.3, 0.2, 0.01)
        super().__init__(self.adam_lr)

    def optimisers(self, lr: float) -> dict[str, nn.Optimizer]:
        adam = nn.Adam(self.adam_lr.value)
        return {"plain": nn.SGD(lr), "momentum": nn.SGD(lr, momentum=0.9), "Adam": adam}
