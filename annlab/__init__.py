"""annlab: neural networks in plain NumPy, and the course built on them.

    import annlab as ann

Plots, widgets and checks load on first use, so that the import itself stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from annlab import datasets, neurons
from annlab.neurons import (
    Adaline,
    Hebb,
    HodgkinHuxley,
    IntegrateAndFire,
    Neuron,
    Perceptron,
    delta_update,
    perceptron_update,
    step,
)

__all__ = [
    "Adaline",
    "Hebb",
    "HodgkinHuxley",
    "IntegrateAndFire",
    "Neuron",
    "Perceptron",
    "check",
    "checks",
    "course_map",
    "datasets",
    "delta_update",
    "hint",
    "neurons",
    "perceptron_update",
    "plots",
    "solution",
    "step",
    "widgets",
]

if TYPE_CHECKING:
    from annlab import checks, plots, widgets
    from annlab.course.notebook import check, course_map, hint, solution
else:

    def __getattr__(name: str) -> object:
        if name in ("checks", "plots", "widgets"):
            return import_module(f"annlab.{name}")
        if name in ("check", "course_map", "hint", "solution"):
            return getattr(import_module("annlab.course.notebook"), name)
        raise AttributeError(f"annlab has nothing called {name!r}")

    def __dir__() -> list[str]:
        return __all__
