"""Making a workbook from its solutions. `python -m annlab.course.workbook` rewrites exercises/.

What stands between the two markers is replaced by `...`, or by its `### GIVEN` lines if it has any.
"""

import copy
import re

from nbformat import NotebookNode

from annlab.checks import LESSONS, find
from annlab.course.material import read_notebook, shipped, to_bytes
from annlab.files import write_whole

FORMAT = 1

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.M | re.S)
GIVEN = re.compile(r"^( *)### GIVEN (.*\n)", re.M)


def defines(source: str, name: str) -> bool:
    return bool(re.search(rf"^((def|class)\s+{name}\b|{name}\s*(:[^=\n]+)?=[^=])", source, re.M))


def blank(block: re.Match[str]) -> str:
    indent, body = block.groups()
    if given := GIVEN.findall(body):
        return "".join(spaces + line for spaces, line in given).rstrip()
    if indent:
        return f"{indent}...  # your code here"
    name = re.findall(r"^(\w+) =", body, re.M)[-1]
    return f"{name} = ...  # your answer here"


def without_answers(solutions: NotebookNode) -> NotebookNode:
    workbook = copy.deepcopy(solutions)
    for cell in workbook.cells:
        cell.source = SOLUTION.sub(blank, cell.source)
        if re.search(r"#+\s*((BEGIN|END)\s+SOLUTION|GIVEN)", cell.source, re.I):
            raise ValueError(f"a solution marker is misspelt or unpaired in:\n{cell.source}")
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
