"""annlab: neural networks in plain NumPy, and the course built on them.

    import annlab as ann

Everything in `annlab.nn`, `annlab.neurons` and `annlab.models` is here too, as `ann.Dense` and so
on. Each part loads when it is first used, so the import itself takes no time.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annlab import checks, datasets, models, neurons, nn, plots, widgets  # noqa: F401
    from annlab.course.notebook import assignment, check, course_map, hint, solution  # noqa: F401
    from annlab.export import to_onnx, to_torch  # noqa: F401
    from annlab.models import *  # noqa: F403
    from annlab.neurons import *  # noqa: F403
    from annlab.nn import *  # noqa: F403
    from annlab.storage import load, save  # noqa: F401

PACKAGES = "checks", "datasets", "models", "neurons", "nn", "plots", "widgets"


def _homes() -> dict[str, str]:
    """The module that each of the top-level names comes from."""
    homes = dict.fromkeys(
        ["assignment", "check", "course_map", "hint", "solution"], "course.notebook"
    )
    homes |= dict.fromkeys(["load", "save"], "storage")
    homes |= dict.fromkeys(["to_onnx", "to_torch"], "export")
    for package in "nn", "neurons", "models":
        homes |= dict.fromkeys(import_module(f"annlab.{package}").__all__, package)
    return homes


def __dir__() -> list[str]:
    return sorted([*PACKAGES, *_homes()])


def __getattr__(name: str) -> object:
    if name in PACKAGES:
        return import_module(f"annlab.{name}")
    if name == "__all__":
        return __dir__()
    if not name.startswith("_") and name in (homes := _homes()):
        return globals().setdefault(name, getattr(import_module(f"annlab.{homes[name]}"), name))
    raise AttributeError(f"annlab has nothing called {name!r}")
