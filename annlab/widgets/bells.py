"""A panel for lesson 13: place bells by hand, and least squares does the rest."""

import ipywidgets
import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.models import RBFNetwork
from annlab.plots.chart import GREEN, INK, PAPER, RED, Chart, Picture, number
from annlab.plots.fitted import fit_chart
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel, Pointer

XLIM = -3.6, 3.6
NARROWEST, WIDEST = 0.05, 2.0
SHOULDER = np.exp(-0.5)  # a bell's height at one width from its centre


class Bells(Panel):
    """Drag the centres and widths of an RBF network. Play moves them by gradient descent."""

    MAX_STEPS = 300

    def __init__(self) -> None:
        self.data = datasets.ripple()
        self.units = slider("Bells", 1, 40, 5, 1)
        self.width = slider("Set every width", NARROWEST, WIDEST, 0.5, 0.05)
        self.ridge = menu("Ridge", [1e-6, 0.001, 0.1, 10], 0.001)
        super().__init__(self.units, self.width, self.ridge)

    def restart(self) -> None:
        units = int(self.units.value)
        self.net = RBFNetwork(1, units, 1, seed=0)
        self.net.bells.centres = 6 * (np.arange(units)[:, None] + 0.5) / units - 3
        self.net.bells.width = self.width.value
        self.optimizer, self.steps = nn.Adam(0.02), 0
        self.held: int | None = None  # a position in `handles`
        self.solve()

    def solve(self) -> None:
        self.net.fit_readout(self.data.x_train, self.data.y_train, self.ridge.value)

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is self.units:
            self.restart()
        elif control is self.width:
            self.net.bells.width = self.width.value
        self.solve()

    def handles(self) -> Array:
        """The top of every bell, and then every shoulder, on the side that is nearer the middle."""
        centres, widths = self.net.bells.centres[:, 0], self.net.bells.width
        across = np.append(centres, centres - np.copysign(widths, centres))
        return np.column_stack([across, np.repeat([1, SHOULDER], len(centres))])

    def point(self, pointer: Pointer) -> None:
        if pointer.kind == "down":
            self.pause()
            offsets = (self.handles() - [pointer.x, pointer.y]) * [1, 1.5]
            self.held = int(np.linalg.norm(offsets, axis=1).argmin())
        if self.held is None:
            return
        bells = self.net.bells
        shoulder, unit = divmod(self.held, bells.units)
        if shoulder:
            width = np.clip(abs(pointer.x - bells.centres[unit, 0]), NARROWEST, WIDEST)
            bells.log_width[unit] = np.log(width)
        else:
            bells.centres[unit] = np.clip(pointer.x, *XLIM)
        self.held = None if pointer.kind == "up" else self.held
        self.steps = 0
        self.solve()

    def step(self) -> None:
        bells, outputs = self.net.bells, self.net.forward(self.data.x_train)
        self.net.backward(nn.MSE().gradient(outputs, self.data.y_train))
        self.optimizer.step(bells)
        bells.centres = bells.centres.clip(*XLIM)
        bells.width = bells.width.clip(NARROWEST, WIDEST)
        self.solve()
        self.steps += 1
        if self.steps % self.MAX_STEPS == 0:
            self.pause()

    def errors(self) -> tuple[float, float]:
        data = self.data
        on_training = nn.mse(self.net(data.x_train), data.y_train)
        return on_training, nn.mse(self.net(data.x_test), data.y_test)

    def draw(self) -> Picture:
        fit = fit_chart(self.net, self.data.x_train, self.data.y_train, XLIM)
        fit.width, fit.height, fit.xlabel = 2.2, 250, ""

        bells = Chart("", "x", "each unit's answer", XLIM, (0, 1.15), width=2.2, height=190)
        bells.pointer = "Drag a dot to move a centre, or a diamond to change a width."
        grid, handles = np.linspace(*XLIM, 360), self.handles()
        tops, shoulders = np.split(handles, 2)
        for answers in self.net.bells(grid[:, None]).T:
            bells.line(grid[answers > 0.002], answers[answers > 0.002], GREEN, 1.2)
        bells.dots(tops[:, 0], tops[:, 1], GREEN, 10, label="centre")
        bells.dots(shoulders[:, 0], shoulders[:, 1], INK, 8, "diamond", PAPER, "width")
        if self.held is not None:
            bells.dots(handles[self.held, 0], handles[self.held, 1], RED, 18, fill=None)

        training, test = self.errors()
        caption = (
            f"Mean squared error: {training:.3f} on these points, and {test:.3f} on new ones. The "
            "noise alone gives 0.010. The largest read-out weight is "
            f"{number(np.abs(self.net.readout.weight).max())}."
        )
        alt = "A curve through noisy points, above the bells that it is a weighted sum of."
        return Picture([fit, bells], alt, caption)
