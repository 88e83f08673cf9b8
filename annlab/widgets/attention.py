"""The panel for lesson 17: where each letter of your own text looks."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from annlab import datasets, nn
from annlab.datasets.words import decode
from annlab.models import CharacterModel
from annlab.models.characters import tempered
from annlab.plots.chart import BLUE, Chart, Picture
from annlab.plots.sequences import grid_chart
from annlab.widgets.controls import menu, slider
from annlab.widgets.panel import Panel
from annlab.widgets.text_models import briefly_trained, chances_chart, own_copy, readable, text_box


@cache
def quick_solvers() -> dict[str, CharacterModel]:
    def solver(*positions: nn.Positions) -> CharacterModel:
        layers = nn.Embedding(27, 32), *positions, nn.SelfAttention(32), nn.Dense(32, 27)
        return CharacterModel(*layers, seed=0)

    return {
        "next in the alphabet": briefly_trained(solver(), datasets.next_in_alphabet()),
        "reversal": briefly_trained(solver(nn.Positions(8, 32)), datasets.letters_reversed()),
    }


class AttentionMap(Panel):
    """The first attention layer of a model, or of each of several that are given by name."""

    STEPS = 12

    def __init__(
        self,
        models: CharacterModel | Mapping[str, CharacterModel] | None = None,
        text: str = "networks",
    ) -> None:
        models = quick_solvers() if models is None else models
        named = models if isinstance(models, Mapping) else {"yours": models}
        if not named:
            raise ValueError("give at least one model, as {name: model}")
        self.models = {name: own_copy(model) for name, model in named.items()}
        for model in self.models.values():
            model.attention(model.alphabet[0])  # refuse now any that has none
        self.text, self.choice = text_box("Text", text), menu("Model", self.models)
        self.choice.disabled = len(named) == 1
        self.row = slider("Row", 0, self.STEPS - 1, 2, 1)
        super().__init__(self.text, self.choice, self.row)

    def prepared(self, model: CharacterModel) -> tuple[str, str]:
        """The typed text, in the form that the model was trained on."""
        steps, end = min(self.STEPS, model.max_steps or self.STEPS), model.alphabet[0]
        if not model.sees_ahead:
            text, remark = readable(self.text.value, model.alphabet[1:], steps - 1)
            return end + text, remark
        text, remark = readable(self.text.value, model.alphabet, steps)
        return text.ljust(steps if model.max_steps else 1, end), remark

    def draw(self) -> Picture:
        model = self.models[self.choice.value]
        text, remark = self.prepared(model)
        row, maps = min(int(self.row.value), len(text) - 1), model.attention(text)
        charts = []
        for head, weights in enumerate(maps):
            title, width = (f"Head {head}", 0.7) if len(maps) > 1 else ("Attention", 1.1)
            chart = Chart(title, "key: is read", "" if head else "query: reads", width=width)
            grid_chart(chart, weights, text, text)
            left, right = -0.5, len(text) - 0.5
            heights = np.array([0.5, 0.5, -0.5, -0.5, 0.5]) - row
            chart.line([left, right, right, left, left], heights, BLUE)
            charts.append(chart)
        logits = model.logits(model.encode(text))[0]
        output = chances_chart(
            f"Output of row {row}", tempered(logits[row], 1), model.alphabet, 1.4
        )
        output.height = 170 if len(maps) > 2 else None
        mean = maps[:, row].mean(axis=0)
        answer = decode(logits.argmax(axis=1), model.alphabet)
        verdict = (
            f"The answer to “{text}” is “{answer}”."
            if model.sees_ahead
            else f"After “{text[: row + 1]}”, the favourite is “{answer[row]}”."
        )
        caption = (
            f"{verdict} Row {row}, “{text[row]}”, reads "
            f"most from “{text[mean.argmax()]}” in column {mean.argmax()}: {mean.max():.0%}"
            f"{', averaged over the heads' * (len(maps) > 1)}.{remark}"
        )
        alt = "A table of how much each letter reads each other one, and one row's output."
        return Picture([*charts, output], alt, caption, height=230 if len(maps) > 2 else 330)
