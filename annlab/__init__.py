"""annlab: neural networks in plain NumPy, and the course built on them.

    import annlab as ann

Everything in `annlab.nn` and `annlab.models` is here too, as `ann.Dense` and so on. What needs more
than NumPy loads on first use, so that the import itself stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from annlab import datasets, models, neurons, nn
from annlab.models import *  # noqa: F403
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
from annlab.nn import *  # noqa: F403

LAZY = {
    "check": "course.notebook",
    "course_map": "course.notebook",
    "hint": "course.notebook",
    "solution": "course.notebook",
    "load": "storage",
    "save": "storage",
}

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
    "load",
    "models",
    "neurons",
    "nn",
    "perceptron_update",
    "plots",
    "save",
    "solution",
    "step",
    "widgets",
]
__all__ += nn.__all__
__all__ += models.__all__

if TYPE_CHECKING:
    from annlab import checks, plots, widgets
    from annlab.course.notebook import check, course_map, hint, solution
    from annlab.storage import load, save
else:

    def __getattr__(name: str) -> object:
        if name in ("checks", "plots", "widgets"):
            return import_module(f"annlab.{name}")
        if name in LAZY:
            return getattr(import_module(f"annlab.{LAZY[name]}"), name)
        raise AttributeError(f"annlab has nothing called {name!r}")

    def __dir__() -> list[str]:
        return __all__
