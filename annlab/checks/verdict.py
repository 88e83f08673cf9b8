"""What a check concludes, and how that is put into words."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

Evidence = tuple[tuple[str, str], ...]

UNATTEMPTED = "unattempted"


class Finding(NamedTuple):
    """Something wrong with an answer. It has a short `name` if it was recognised."""

    name: str | None
    explanation: str


@dataclass(frozen=True)
class Verdict:
    """`mistake` is a short name, or None for a right answer and for one that isn't recognised."""

    exercise: str
    passed: bool
    mistake: str | None
    explanation: str
    evidence: Evidence = ()

    @property
    def attempted(self) -> bool:
        return self.mistake != UNATTEMPTED

    @property
    def headline(self) -> str:
        state = "correct" if self.passed else "not yet" if self.attempted else "not attempted"
        return f"{self.exercise}: {state}."

    @property
    def table(self) -> str:
        """The evidence, as labelled rows."""
        width = max((len(label) for label, _ in self.evidence), default=0) + 2
        return "\n".join(
            f"  {label:{width}}" + textwrap.indent(text, " " * (width + 2)).lstrip(" ")
            for label, text in self.evidence
        )

    @property
    def footer(self) -> str:
        return "" if self.passed else f'`ann.hint("{self.exercise}")` gives a hint.'

    @property
    def finding(self) -> str:
        return f"{self.headline} {self.explanation}".strip() + f"\n{self.table}".rstrip()

    @property
    def message(self) -> str:
        return f"{self.finding}\n{self.footer}".rstrip()


def show(value: object, with_shape: bool = False) -> str:
    """A value as a learner would type it, with enough digits to tell right from wrong."""
    if isinstance(value, list | tuple) and any(isinstance(item, np.ndarray) for item in value):
        return textwrap.shorten(f"[{', '.join(map(show, value))}]", 400)
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        return textwrap.shorten(repr(value), 200)
    if array.size > 400:
        return f"{in_words(array.shape)}, from {array.min():.4g} to {array.max():.4g}"
    text = np.array2string(
        array,
        separator=", ",
        threshold=40,
        edgeitems=3,
        formatter={"int_kind": str, "float_kind": lambda number: f"{number + 0.0:.6g}"},
    )
    one_line = " ".join(text.split())
    text = one_line if len(one_line) <= 64 else text
    return f"{text}  shape {array.shape}" if with_shape or array.size > 40 else text


def in_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"
