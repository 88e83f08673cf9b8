"""The checking engine. It shows nothing and writes no files.

An answer is run on generated inputs (`observe`), which leaves plain data. That data is compared
with the reference, then with each known mistake, then with the general `slips`.
"""

from annlab.checks.by_hand import ByHand, Choice
from annlab.checks.catalogue import LESSONS, Lesson, evaluate, find
from annlab.checks.exercise import Exercise, Mistake, spellings, variations
from annlab.checks.function import Function
from annlab.checks.goal import Goal, Run, Trial
from annlab.checks.verdict import Verdict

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
    "evaluate",
    "find",
    "spellings",
    "variations",
]
