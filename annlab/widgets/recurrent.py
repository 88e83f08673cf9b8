"""Panels for lesson 16: a network that writes names, and a gradient's way back through time."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from annlab import datasets, nn
from annlab.arrays import Array
from annlab.models import CharacterModel
from annlab.plots.chart import BLUE, GREY, INK, RED, Chart, Picture, number
from annlab.plots.sequences import grid_chart
from annlab.widgets.controls import Slider, slider
from annlab.widgets.panel import Panel
from annlab.widgets.text_models import briefly_trained, chances_chart, own_copy, readable, text_box


@cache
def quick_writer() -> CharacterModel:
    model = CharacterModel(nn.Embedding(27, 16), nn.RNN(16, 64), nn.Dense(64, 27), seed=0)
    return briefly_trained(model, datasets.first_names())


class NameWriter(Panel):
    """Type the start of a word, and let `model` finish it. Any of the `known` words are marked."""

    WORDS, LONGEST = 10, 14

    def __init__(self, model: CharacterModel | None = None, known: Iterable[str] = ()) -> None:
        self.model = own_copy(quick_writer() if model is None else model)
        if len(self.model) < 2:
            raise ValueError("the panel shows what goes into the last layer, so it needs two")
        self.known = set(datasets.first_names().train_words if model is None else known)
        self.start = text_box("Start", "mar")
        self.temperature = slider("Temperature", 0.1, 3, 1, 0.1)
        self.seed = slider("Seed", 0, 20, 0, 1)
        super().__init__(self.start, self.temperature, self.seed)

    def draw(self) -> Picture:
        model, temperature = self.model, self.temperature.value
        most = min(self.LONGEST, model.max_steps or self.LONGEST) - 1
        start, remark = readable(self.start.value, model.alphabet[1:], most)
        text = model.alphabet[0] + start
        states = model[:-1](model.encode(text))[0]
        state = Chart("The state after each letter", "unit", "letter read", width=1.15)
        grid_chart(state, states / max(1, np.abs(states).max()), text, ())

        p = model.next_probabilities(start, temperature)
        chances = chances_chart("What comes next", p, model.alphabet, 1.5)

        self.words = model.sample(
            self.WORDS, temperature, start, int(self.seed.value), self.LONGEST
        )
        listing = Chart("Samples", xlim=(0, 1), ylim=(-self.WORDS, 0.6), bare=True, width=0.55)
        for row, word in enumerate(self.words):
            old = word in self.known
            listing.text(0.12, -row, word + " *" * old, GREY if old else INK, 14, "left")

        caption = f"After “{text}”, the favourite is “{model.alphabet[p.argmax()]}”, at "
        caption += f"{p.max():.0%}. In the state, orange is positive and blue negative."
        if self.known:
            caption += " A star marks a sample that is in the training data."
        alt = "The network's state, its probabilities for the next letter, and ten finished words."
        return Picture([state, chances, listing], alt, caption + remark)


class GradientThroughTime(Panel):
    """How much of the last state's gradient reaches each earlier input, in cells that are new."""

    STEPS, INPUTS, HIDDEN = 40, 8, 32

    def __init__(self) -> None:
        self.scale = slider("Plain cell: size of U", 0.5, 4, 1, 0.1)
        self.keep_bias = slider("GRU: keep bias", 0, 8, 0, 0.5)
        self.x = np.random.default_rng(0).normal(size=(16, self.STEPS + 1, self.INPUTS))
        super().__init__(self.scale, self.keep_bias)

    def reach(self, cell: nn.RNN | nn.GRU, scale: float = 1) -> Array:
        """The size of each input's gradient, as a fraction of the last one's, counting back."""
        net = nn.Sequential(cell, nn.LastStep(), seed=0)
        cell.recurrent_weight *= scale
        grad_x = net.backward(np.ones_like(net.forward(self.x)))
        sizes: Array = np.sqrt(np.mean(grad_x**2, axis=(0, 2)))[::-1]
        return sizes / float(sizes[0])

    def restart(self) -> None:
        for control in self.scale, self.keep_bias:
            self.changed(control)

    def changed(self, control: Slider) -> None:
        if control is self.scale:
            self.plain = self.reach(nn.RNN(self.INPUTS, self.HIDDEN), control.value)
        else:
            self.gated = self.reach(nn.GRU(self.INPUTS, self.HIDDEN, control.value))

    def draw(self) -> Picture:
        limits = (0, self.STEPS), (-12.5, 9)
        chart = Chart("", "steps back from the end", "size of gradient", *limits, ylog=True)
        chart.width, back = 2, np.arange(self.STEPS + 1)
        chart.yticks = [
            (power, f"1e{number(power)}" if power else "1") for power in range(-12, 9, 4)
        ]
        chart.line([0, self.STEPS], [1, 1], GREY, 1, dashed=True)
        chart.line(back, self.plain, BLUE, label="plain cell")
        chart.line(back, self.gated, RED, label="GRU")
        caption = (
            f"Over {self.STEPS} steps, the gradient is multiplied by {number(self.plain[-1], 2)} "
            f"in the plain cell, and by {number(self.gated[-1], 2)} in the GRU."
        )
        return Picture([chart], "The gradient's size at each step back, for two cells.", caption)
