"""The checking engine. It shows nothing and writes no files.

An answer is run on generated inputs (`observe`), which leaves plain data. That data is compared
with the reference, then with each known mistake, then with the general `slips`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from annlab.checks.by_hand import ByHand, Choice, Written
from annlab.checks.exercise import Exercise, Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.verdict import Verdict

if TYPE_CHECKING:
    from annlab.checks.catalogue import LESSONS, Lesson, evaluate, find

__all__ = [
    "LESSONS",
    "ByHand",
    "Choice",
    "Exercise",
    "Function",
    "Goal",
    "Lesson",
    "Mistake",
    "Run",
    "Trial",
    "Verdict",
    "Written",
    "evaluate",
    "find",
    "spellings",
    "variations",
]


def __getattr__(name: str) -> object:
    """The catalogue loads on first use, so that a process can observe without its references."""
    if name in __all__:
        return getattr(import_module("annlab.checks.catalogue"), name)
    raise AttributeError(f"annlab.checks has nothing called {name!r}")
