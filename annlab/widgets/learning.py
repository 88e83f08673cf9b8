"""Panels for lesson 03: the perceptron rule and the delta rule, one update at a time."""

import ipywidgets
import numpy as np

from annlab import datasets
from annlab.arrays import Array
from annlab.neurons import delta_update, perceptron_update, step
from annlab.plots.chart import BLUE, GREEN, GREY, INK, RED, SKY, Chart, Picture, number, tint
from annlab.plots.data import draw_boundary, draw_classes, half_plane
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer


def starting_points(name: str) -> tuple[Array, Array]:
    if name == "Empty":
        return np.empty((0, 2)), np.empty(0, dtype=int)
    if name in ("AND", "XOR"):
        x, y = datasets.logic_gate(name)
        return x.astype(float), y
    if name == "Penguins":
        species, features = ["Adelie", "Gentoo"], ["flipper length", "body mass"]
        data = datasets.penguins(species, features, test_fraction=0).standardised()
        return data.x_train.astype(float), data.y_train
    data = datasets.clouds(24, noise=0.65, test_fraction=0, seed=21)
    return data.x_train * np.array([1.1, 0.8]) + np.array([0.9, 0.6]), data.y_train


class PerceptronTrainer(Panel):
    """Add and move points, and step through the perceptron's updates."""

    MAX_POINTS, MAX_UPDATES = 500, 2000

    def __init__(self) -> None:
        self.points = menu("Points", ["Two clouds", "AND", "XOR", "Penguins", "Empty"])
        self.label = menu("A click adds class", [1, 0])
        self.speed = slider("Updates a second", 1, 60, 3, 1)
        super().__init__(self.points, self.label, self.speed)

    def restart(self) -> None:
        self.x, self.y = starting_points(self.points.value)
        self.w, self.b = np.zeros(2), 0.0
        self.before = self.w, self.b
        self.visited = -1  # the point that caused the last update
        self.held: int | None = None
        self.owed = 0.0
        self.wrong_counts = [len(self.wrong())]

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is self.points:
            self.restart()

    def wrong(self) -> Array:
        """Which points the neuron gets wrong, summed just as `perceptron_update` does."""
        return np.flatnonzero(step([x.dot(self.w) + self.b for x in self.x]) != self.y)

    def point(self, pointer: Pointer) -> None:
        at = np.array([pointer.x, pointer.y])
        if pointer.kind == "down":
            distances = np.linalg.norm(self.x - at, axis=1)
            if distances.min(initial=np.inf) < 0.15:
                self.held = int(distances.argmin())
            elif len(self.x) < self.MAX_POINTS:
                self.x, self.y = np.vstack([self.x, at]), np.append(self.y, self.label.value)
                self.held = len(self.x) - 1
        elif pointer.kind == "up":
            self.held = None
        elif self.held is not None:
            self.x[self.held] = at
        self.wrong_counts[-1] = len(self.wrong())

    def step(self) -> None:
        """Go on through the points to the next mistake, and learn from it."""
        wrong = self.wrong()
        if len(wrong):
            i = self.visited = int(wrong[np.searchsorted(wrong, self.visited + 1) % len(wrong)])
            self.before = self.w, self.b
            self.w, self.b = perceptron_update(self.w, self.b, self.x[i], self.y[i], lr=1)
            self.wrong_counts.append(len(self.wrong()))
        if not self.wrong_counts[-1] or len(self.wrong_counts) > self.MAX_UPDATES:
            self.pause()

    def tick(self, seconds: float) -> None:
        steps, self.owed = divmod(self.owed + seconds * self.speed.value, 1)
        for _ in range(int(steps)):
            self.step()

    def draw(self) -> Picture:
        plane = Chart("", "x₁", "x₂", (-3.6, 3.6), (-3, 3), equal=True, width=1.3)
        plane.pointer = "Click to add a point. Drag a point to move it."
        draw_boundary(plane, self.w, self.b)
        _, old = half_plane(plane, *self.before)
        plane.line(old[:, 0], old[:, 1], GREY, 1.5, dashed=True, label="before")
        draw_classes(plane, self.x, self.y, ["class 0", "class 1"], 8 if len(self.x) < 99 else 5)
        plane.line([0, self.w[0]], [0, self.w[1]], GREEN, arrow=True, label="w")

        updates, wrong = len(self.wrong_counts) - 1, self.wrong_counts[-1]
        progress = Chart("", "updates", "points that are wrong", (0, max(10, updates)))
        progress.ylim = -0.2, max(4, *self.wrong_counts) * 1.08
        progress.line(np.arange(updates + 1), self.wrong_counts, BLUE)
        progress.dots(updates, wrong, BLUE)

        caption = "With all weights 0, every sum is 0 and the neuron fires everywhere."
        if updates:
            plane.dots(self.x[self.visited, 0], self.x[self.visited, 1], INK, 20, fill=None)
            how = "added to" if self.y[self.visited] else "subtracted from"
            caption = f"Update {updates}: the ringed point was wrong, so it was {how} the weights."
        caption += (
            f" Now w = ({number(self.w[0])}, {number(self.w[1])}) and b = {number(self.b)}, "
            f"with {wrong} of {len(self.x)} points wrong."
        )
        if len(self.x) and not wrong:
            caption += " There is nothing left to learn."
        alt = "Points of two classes with a perceptron's boundary, and its count of wrong points."
        return Picture([plane, progress], alt, caption, height=350)


class DeltaDescent(Panel):
    """Fit a line to penguins with the delta rule, and watch it move down the error's bowl."""

    MAX_STEPS = 60

    def __init__(self) -> None:
        birds = datasets.penguins(features=["flipper length", "body mass"], test_fraction=0)
        table = birds.standardised().x_train.astype(float)
        self.x, self.t = table[:, :1], table[:, 1]
        # The error at each (w, b) is |t - w x - b|², which needs only these few products.
        columns = np.column_stack([self.x, np.ones(len(table)), self.t])
        self.products = columns.T @ columns / len(table)
        w, b = np.meshgrid(np.linspace(-2, 3, 100), np.linspace(2.5, -2.5, 100))
        self.bowl = tint(np.floor(2.5 * np.sqrt(self.error_at(w, b)) - 1) / 11, SKY)
        self.lr = slider("Learning rate", 0.05, 2.2, 0.3, 0.05)
        super().__init__(self.lr)

    def error_at(self, w: Array, b: Array) -> Array:
        mix = np.stack([w, b, -np.ones_like(w)], axis=-1)
        errors: Array = np.sum(mix @ self.products * mix, axis=-1)
        return errors

    def restart(self) -> None:
        self.start, self.steps = (-1.2, 1.7), 1.0

    def point(self, pointer: Pointer) -> None:
        self.start = pointer.x, pointer.y

    def step(self) -> None:
        self.steps = min(self.steps + 1, self.MAX_STEPS)

    def tick(self, seconds: float) -> None:
        self.steps = min(self.steps + 4 * seconds, self.MAX_STEPS)
        if self.steps == self.MAX_STEPS:
            self.pause()

    def path(self) -> Array:
        w, b = np.array(self.start[:1]), self.start[1]
        path = [self.start]
        for _ in range(int(self.steps)):
            w, b = delta_update(w, b, self.x, self.t, self.lr.value)
            path.append((w[0], b))
        return np.array(path)

    def draw(self) -> Picture:
        ws, bs = self.path().T
        labels = "flipper length (standardised)", "body mass (standardised)"
        fit = Chart("The line", *labels, xlim=(-2.5, 2.5), ylim=(-3, 3))
        fit.dots(self.x[:, 0], self.t, BLUE, 3)
        fit.line([-3, 3], ws[-1] * np.array([-3, 3]) + bs[-1], RED, 2.5)

        bowl = Chart("Its error: more blue is worse", "weight", "bias", (-2, 3), (-2.5, 2.5), True)
        bowl.pointer = "Click or drag to choose where to start."
        bowl.image(self.bowl, (-2, 3), (-2.5, 2.5), smooth=True)
        bowl.line(ws, bs, INK, 1.2)
        bowl.dots(ws, bs, INK, 4)
        bowl.dots(ws[-1], bs[-1], RED, 10)

        first, last = self.error_at(ws[[0, -1]], bs[[0, -1]])
        caption = (
            f"After step {len(ws) - 1}, the weight is {number(round(ws[-1], 2))} and the bias "
            f"{number(round(bs[-1], 2))}. The mean squared error has gone from {number(first)} "
            f"to {number(last)}."
        )
        alt = "A line through a cloud of penguins, and its path down a map of the error."
        return Picture([fit, bowl], alt, caption, height=320)
