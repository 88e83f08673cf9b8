"""A panel for lesson 14: a self-organising map spreads itself over points on a plane."""

from collections.abc import Callable

import ipywidgets
import numpy as np

from annlab.arrays import Array
from annlab.models import SOM
from annlab.plots.chart import GREEN, INK, SKY, Chart, Picture
from annlab.plots.maps import draw_net, height_chart
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import NEW_ROW, Panel, Pointer

ISLANDS = np.array([-0.6 - 0.55j, 0.6 - 0.4j, -0.1 + 0.6j])

# Each says which points of a square, written as complex numbers, are inside it.
SHAPES: dict[str, Callable[[Array], Array]] = {
    "Square": lambda z: np.abs(z) < 2,
    "Three islands": lambda z: np.abs(z[:, None] - ISLANDS).min(axis=1) < 0.33,
    "Ring": lambda z: np.abs(np.abs(z) - 0.8) < 0.2,
    "Triangle": lambda z: z.imag < 1 - 2 * np.abs(z.real),
}
GRIDS = {"Grid of 10 × 10": (10, 10), "Chain of 60": (1, 60)}


class UnfoldingMap(Panel):
    """Kohonen's rule, a sample at a time, while the learning rate and the radius shrink."""

    SAMPLES = 5000

    def __init__(self) -> None:
        self.shape, self.grid = menu("Data", SHAPES), menu("Map", GRIDS)
        self.first = slider("First radius", 0, 8, 4, 0.25)
        self.last = slider("Last radius", 0, 4, 0.5, 0.25)
        self.seed = slider("Seed", 0, 9, 0, 1)
        super().__init__(self.shape, self.grid, self.seed, NEW_ROW, self.first, self.last)

    def restart(self) -> None:
        rng = np.random.default_rng(int(self.seed.value))
        square = rng.uniform(-1, 1, (5 * self.SAMPLES, 2)).astype(np.float32)
        self.x = square[SHAPES[self.shape.value](square @ [1, 1j])][: self.SAMPLES]
        rows, columns = GRIDS[self.grid.value]
        self.som = SOM(2, rows, columns)
        self.som.centres = rng.uniform(-0.5, 0.5, (self.som.units, 2))
        self.done, self.owed = 0, 0.0
        self.pulled: Array | None = None  # the winner's old place, and the sample that it won

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        self.restart()

    def schedule(self, done: Array | int) -> tuple[Array, Array]:
        """The learning rate and the radius after this many samples."""
        left, last = 1 - np.asarray(done) / self.SAMPLES, min(self.first.value, self.last.value)
        return 0.01 + 0.49 * left**2, last + (self.first.value - last) * left**3

    def show_one(self, sample: Array, lr: Array | float) -> None:
        self.pulled = np.vstack([self.som.centres[self.som.predict([sample])], sample])
        self.som.learn([sample], lr, self.schedule(self.done)[1])

    def point(self, pointer: Pointer) -> None:
        if pointer.kind != "up":
            self.show_one(np.array([pointer.x, pointer.y]), lr=0.5)

    def step(self) -> None:
        if self.done < self.SAMPLES:
            self.show_one(self.x[self.done], self.schedule(self.done)[0])
            self.done += 1

    def advance(self, samples: float) -> None:
        rows = np.arange(self.done, min(self.done + int(samples), self.SAMPLES))
        if len(rows):
            self.som.learn(self.x[rows], *self.schedule(rows))
            self.done, self.pulled = self.done + len(rows), None

    def tick(self, seconds: float) -> None:
        """Start slowly, since the first few samples do most of the untangling."""
        samples, self.owed = divmod(self.owed + seconds * min(8 + self.done, 700), 1)
        self.advance(samples)
        if self.done == self.SAMPLES:
            self.pause()

    def draw(self) -> Picture:
        limits, shown = (-1.1, 1.1), self.x[:700]
        plane = Chart("Among the data", "x₁", "x₂", limits, limits, True, width=1.4, grid=False)
        plane.pointer = "Click or drag to show the map samples of your own."
        plane.dots(shown[:, 0], shown[:, 1], SKY, 1.5)
        draw_net(plane, self.som)
        if self.pulled is not None:
            plane.line(self.pulled[:, 0], self.pulled[:, 1], GREEN, 2.5, arrow=True)
            plane.dots(self.pulled[1, 0], self.pulled[1, 1], INK, 14, fill=None)
        lr, radius = self.schedule(self.done)
        caption = (
            f"After {self.done:,} of {self.SAMPLES:,} samples: learning rate {lr:.2f}, radius "
            f"{radius:.2f}. Quantisation error {self.som.quantisation_error(shown):.3f}, "
            f"topographic error {self.som.topographic_error(shown):.0%}."
        )
        alt = "A net of units among points on a plane, and the same units as a shaded grid."
        heights = height_chart(self.som, "On the grid: the U-matrix")
        return Picture([plane, heights], alt, caption, height=390)
