"""The panel for lesson 18: a generator and a discriminator, both on one plane."""

import math

import ipywidgets
import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.models import GAN, SaturatingLoss, mode_shares
from annlab.models.contest import Contest
from annlab.plots.adversaries import SHOWN, arena
from annlab.plots.chart import BLUE, GREY, INK, RED, Chart, Picture
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import NEW_ROW, Panel

DATA = {
    "Ring": lambda: datasets.clouds(2000, 0.08, test_fraction=0, classes=8),
    "Moons": lambda: datasets.moons(2000, 0.06, test_fraction=0),
    "Spirals": lambda: datasets.spirals(2000, 0.04, test_fraction=0),
}
LOSSES = {"Non-saturating": nn.BinaryCrossEntropy(), "Saturating": SaturatingLoss()}
RATES = 0, 0.0002, 0.001, 0.003, 0.005, 0.02


def player(outputs: int) -> list[nn.Layer]:
    return [nn.Dense(2, 64), nn.ReLU(), nn.Dense(64, 64), nn.ReLU(), nn.Dense(64, outputs)]


class Adversaries(Panel):
    """Train a GAN on points in a plane. A learning rate of 0 freezes that player."""

    STEPS, BATCH, ARROWS = 3, 128, 100

    def __init__(self) -> None:
        self.kind, self.loss = menu("Data", DATA), menu("Generator's loss", LOSSES)
        self.arrows = slider("Length of pulls", 0, 1, 0.3, 0.05)
        self.generator_rate = menu("Generator's rate", RATES, 0.003)
        self.discriminator_rate = menu("Discriminator's rate", RATES, 0.005)
        rates = self.generator_rate, self.discriminator_rate
        super().__init__(self.kind, self.loss, self.arrows, NEW_ROW, *rates)

    def restart(self) -> None:
        self.data = DATA[self.kind.value]()
        self.gan = GAN(player(2), player(1), noise_size=2, seed=0)
        self.contest = Contest(self.gan, self.data.x_train)
        self.changed(self.loss)

    def changed(self, control: ipywidgets.ValueWidget) -> None:
        if control is self.kind:
            self.restart()
        self.contest.generator_optimizer.lr = self.generator_rate.value
        self.contest.discriminator_optimizer.lr = self.discriminator_rate.value
        self.contest.generator_loss = LOSSES[self.loss.value]

    def step(self) -> None:
        self.contest.play([1.0] * self.STEPS, self.BATCH)

    def pulls(self, fakes: Array) -> Array:
        """Which way each fake should move to lower its own loss, and how strongly."""
        logits = self.gan.discriminator.forward(fakes)
        slopes = len(fakes) * self.contest.generator_loss.slope(logits, np.ones_like(logits))
        return -self.gan.discriminator.backward(slopes)

    def losses_chart(self) -> Chart:
        history = self.contest.history
        every = slice(None, None, 1 + len(history.steps) // 300)
        losses = history.discriminator_loss[every], history.generator_loss[every]
        ylim = (-1 if min(losses[1], default=0) < 0 else 0), 3
        chart = Chart("", "steps", "loss", (0, max([200, *history.steps[-1:]])), ylim)
        chart.line(chart.limits()[0], math.log(2), GREY, 1, dashed=True, label="ln 2")
        chart.line(history.steps[every], losses[0], BLUE, 1.5, label="discriminator")
        chart.line(history.steps[every], losses[1], RED, 1.5, label="generator")
        return chart

    def draw(self) -> Picture:
        x, fakes = self.data.x_train, self.gan.sample(SHOWN)
        plane, starts = arena(self.gan, x, fakes, view=x), fakes[: self.ARROWS]
        plane.width, pulls = 1.25, self.pulls(starts)
        pulls /= np.maximum(1, np.linalg.norm(pulls, axis=1, keepdims=True))  # none is too long
        ends = np.stack([starts, starts + self.arrows.value * pulls], axis=1)
        plane.segments(ends[..., 0], ends[..., 1], colour=INK, width=0.8, label="pull")

        real, fake = (nn.sigmoid(self.gan.discriminator(s)).mean() for s in (x[:SHOWN], fakes))
        caption = (
            f"After {max(self.contest.history.steps[-1:], default=0):,} steps, the discriminator "
            f"gives real points a mean probability of {real:.2f}, and fakes {fake:.2f}."
        )
        if self.kind.value == "Ring":
            shares = mode_shares(fakes, x, self.data.y_train)
            caption += f" Modes covered: {np.sum(shares >= 0.03)} of 8."
        alt = "Real and fake points on a plane shaded by the discriminator, and the two losses."
        return Picture([plane, self.losses_chart()], alt, caption, 400)
