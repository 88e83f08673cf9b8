"""Making a workbook from its solutions. `python -m annlab.course.workbook` rewrites exercises/.

What stands between the two markers is replaced by `...`, or by its `### GIVEN` lines if it has any.
"""

import copy
import re

from nbformat import NotebookNode

from annlab.checks import LESSONS, find
from annlab.course import CourseError
from annlab.course.material import read_notebook, shipped, to_bytes
from annlab.files import write_whole

FORMAT = 1

WRITE_HERE = "*Double-click here, and write your answer in place of this line.*"
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION *\n(.*?)^ *### END SOLUTION *$", re.M | re.S)
GIVEN = re.compile(r"^( *)### GIVEN (.*\n)", re.M)


def defines(source: str, name: str) -> bool:
    return bool(re.search(rf"^((def|class)\s+{name}\b|{name}\s*(:[^=\n]+)?=[^=])", source, re.M))


def answers(source: str, name: str) -> bool:
    """Does it give `name` a value in any of the ways that students do, or check that exercise?"""
    unpacked = rf"(\w+, *)*{name} *(, *\w+ *)*=[^=]"
    imported = rf"from +(?!annlab)[\w.]+ +import\b.*\b{name}\b"
    checked = rf" *(\w+\.)?check\( *.{name}. *,"
    other_ways = f"^({unpacked}|{imported}|{checked})"
    return name in source and (defines(source, name) or bool(re.search(other_ways, source, re.M)))


def blank(block: re.Match[str]) -> str:
    indent, body = block.groups()
    if given := GIVEN.findall(body):
        return "".join(spaces + line for spaces, line in given).rstrip()
    if indent:
        return f"{indent}...  # your code here"
    if names := re.findall(r"^(\w+) =", body, re.M):
        return f"{names[-1]} = ...  # your answer here"
    signatures = re.findall(r"^(?:def|class) .*:$", body, re.M)[-1:]
    return "\n    ".join([*signatures, "...  # your code here"])


def without_answers(solutions: NotebookNode) -> NotebookNode:
    workbook = copy.deepcopy(solutions)
    for cell in workbook.cells:
        cell.source = SOLUTION.sub(blank if cell.cell_type == "code" else WRITE_HERE, cell.source)
        if re.search(r"#+\s*((BEGIN|END)\s+SOLUTION|GIVEN\b)", cell.source, re.I):
            raise CourseError(f"a solution marker is misspelt or unpaired in:\n{cell.source}")
        if hidden := re.search(r"BEGIN\s+(HIDDEN\s+TESTS|MARK\s+SCHEME)", cell.source, re.I):
            raise CourseError(
                f"students would see what follows {hidden[0]}. Delete it: only solution markers "
                "hide anything, and answers are graded by exercises.py"
            )
    return workbook


def worked_answer(id: str) -> str:
    """The cell of the solutions that answers exercise `id`, without its markers."""
    exercise = find(id)
    for lesson in LESSONS:
        if any(other is exercise for other in lesson.exercises):
            for cell in read_notebook(shipped("solutions", lesson.stem)).cells:
                if cell.cell_type == "code" and defines(cell.source, id):
                    return SOLUTION.sub(lambda block: GIVEN.sub("", block[2]).rstrip(), cell.source)
    raise ValueError(f"{id} is worked through in its lesson, and has no other solution")


if __name__ == "__main__":
    for stem in (lesson.stem for lesson in LESSONS):
        workbook = without_answers(read_notebook(shipped("solutions", stem)))
        write_whole(shipped("exercises", stem), to_bytes(workbook))
