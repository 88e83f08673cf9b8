"""What the panels of lessons 16 and 17 share: a box to type in, and a model to read it."""

import copy

import ipywidgets
import numpy as np

from annlab import nn
from annlab.arrays import Array
from annlab.datasets import Dataset
from annlab.models import CharacterModel
from annlab.plots.chart import BLUE, RED, Chart


def text_box(label: str, value: str) -> ipywidgets.Text:
    return ipywidgets.Text(value, description=label, layout={"width": "170px"})


def readable(text: str, alphabet: str, most: int) -> tuple[str, str]:
    """What can be used of typed `text`, and a sentence about anything that can't."""
    letters = [c if c in alphabet else c.lower() for c in text]
    known = [c for c in letters if len(c) == 1 and c in alphabet]
    remarks = [
        " Characters that the model can't read here are left out." * (len(known) < len(text)),
        f" Only the first {most} letters fit." * (len(known) > most),
    ]
    return "".join(known[:most]), "".join(remarks)


def own_copy(model: CharacterModel) -> CharacterModel:
    """A panel keeps showing the model as it was given, and never disturbs its layers."""
    if not isinstance(model, CharacterModel):
        raise TypeError(
            f"this panel needs an ann.CharacterModel, not a {type(model).__name__}. Wrap a network "
            "as ann.CharacterModel(*net, alphabet=...)"
        )
    return copy.deepcopy(model)


def briefly_trained(model: CharacterModel, data: Dataset) -> CharacterModel:
    nn.train(
        model,
        data.x_train,
        data.y_train,
        loss=nn.CrossEntropy(),
        optimizer=nn.Adam(0.01, clip=1),
        epochs=5,
        schedule=nn.cosine_decay,
        progress=False,
    )
    return model


def chances_chart(title: str, p: Array, alphabet: str, width: float) -> Chart:
    """A bar for each character, with the likeliest in orange."""
    chart = Chart(title, "character", "probability", (-0.8, len(p) - 0.2), (0, 1.05), width=width)
    chart.xticks, chart.grid = list(enumerate(alphabet)), False
    others = np.delete(np.arange(len(p)), p.argmax())
    chart.bars(others, p[others], BLUE)
    chart.bars(p.argmax(), p.max(), RED)
    return chart
