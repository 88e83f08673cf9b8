"""The terms of a teacher's assignment, which its handout carries in one call in its first cell."""

import ast
import base64
import json
import lzma
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from nbformat import NotebookNode

from annlab.checks import Exercise, find, plain
from annlab.checks.frozen import freeze, thaw
from annlab.course import CourseError
from annlab.course.material import code_cells

FORMAT = 1
CALL = "ann.assignment("


def pack(exercises: Iterable[Exercise], secrets: Sequence[Any]) -> str:
    frozen = [freeze(exercise, secrets) for exercise in exercises]
    return base64.b64encode(lzma.compress(plain.dumps(frozen))).decode() if frozen else ""


@dataclass
class Terms:
    """`points` lists the exercises that check themselves. `checks` packs the teacher's own."""

    title: str
    points: dict[str, float]
    hints: bool = True
    checks: str = ""
    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise CourseError("this handout was made by a newer annlab: upgrade to use it")

    @cached_property
    def own(self) -> dict[str, Exercise]:
        try:
            packed = lzma.decompress(base64.b64decode(self.checks)) if self.checks else b"[]"
        except ValueError, lzma.LZMAError:
            raise CourseError(
                "the first cell's `checks` were changed. Copy that cell from a fresh handout"
            ) from None
        return {one.id: one for one in map(thaw, plain.loads(packed))}

    @property
    def exercises(self) -> list[Exercise]:
        return [replace(self.own.get(id) or find(id), points=n) for id, n in self.points.items()]

    @property
    def call(self) -> str:
        given: dict[str, Any] = {"points": json.dumps(self.points, ensure_ascii=False)}
        given |= {"hints": self.hints, "format": self.format}
        given |= {"checks": f'"{self.checks}"'} if self.checks else {}
        lines = [
            json.dumps(self.title, ensure_ascii=False),
            *map("{0[0]}={0[1]}".format, given.items()),
        ]
        return CALL + "".join(f"\n    {line}," for line in lines) + "\n)"


def terms_in(notebook: NotebookNode) -> Terms | None:
    """Read the call without running it."""
    for source in code_cells(notebook).values():
        rest = f"\n{source}".partition(f"\n{CALL}")[2]
        if call := re.match(r".*?\)$", rest, re.M | re.S):
            with suppress(
                SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError
            ):
                node: Any = ast.parse(CALL + call[0], mode="eval").body
                named = {keyword.arg: ast.literal_eval(keyword.value) for keyword in node.keywords}
                return Terms(*map(ast.literal_eval, node.args), **named)
    return None
