"""The panel for lesson 06: from logits to probabilities to a loss."""

import numpy as np

from annlab import nn
from annlab.plots.chart import BLUE, GREY, RED, Chart, Picture, number
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel

SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


class Logits(Panel):
    """Move three logits, and follow them through softmax to the cross-entropy."""

    def __init__(self) -> None:
        self.logits = [
            slider(name, -4, 4, z, 0.1) for name, z in zip(SPECIES, (2, 0, 1), strict=True)
        ]
        self.shift = slider("Add to all", -4, 4, 0, 0.1)
        self.truth = menu("True class", SPECIES, "Gentoo")
        super().__init__(*self.logits, self.shift, self.truth)

    def draw(self) -> Picture:
        z = np.array([control.value for control in self.logits]) + self.shift.value
        p, true = nn.softmax(z), SPECIES.index(self.truth.value)
        loss = nn.cross_entropy([p], [true])
        charts = [
            Chart("Logits", "", "logit", (-0.6, 2.6), (-10.5, 10.5)),
            Chart("After softmax", "", "probability", (-0.6, 2.6), (0, 1.1)),
        ]
        for chart, values, gap in zip(charts, (z, p), (1, 0.05), strict=True):
            chart.xticks = list(enumerate(SPECIES))
            for i, value in enumerate(values):
                chart.bars(i, value, RED if i == true else BLUE)
                label = "< 0.001" if values is p and value < 0.001 else number(round(value, 3))
                chart.text(i, value + (gap if value >= 0 else -gap), label, size=12)

        chances = np.geomspace(1e-4, 1, 120)
        curve = Chart("Loss", "probability of the truth", "loss (nats)", (-0.03, 1.03), (-0.3, 9))
        curve.line(chances, -np.log(chances), BLUE)
        curve.line([p[true], p[true], -1], [-1, loss, loss], GREY, 1, dashed=True)
        curve.dots(p[true], loss, RED, 10)
        caption = (
            f"The true class, {SPECIES[true]}, gets a probability of {p[true]:.3g}. The loss is "
            f"−ln of that: {loss:.2f} nats, or {loss / np.log(2):.2f} bits."
        )
        alt = "Bars for three logits, bars for their probabilities, and the resulting loss."
        return Picture([*charts, curve], alt, caption, height=260)
