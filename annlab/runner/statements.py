"""Cutting a notebook into statements, and working out which of them an answer may depend on.

Jupyter drops the rest of a cell after an error. Going a statement at a time, we lose only the one.
"""

import __future__

import ast
import linecache
import re
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import NamedTuple

from annlab.checks.bytecode import nested
from annlab.checks.portable import bound

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
# With these, a statement can set a name without spelling it out.
OPAQUE = {"exec", "eval", "globals", "locals", "vars", "setattr", "__main__", "get_ipython", "*"}


class Statement(NamedTuple):
    cell: int
    code: CodeType
    mentions: set[str]  # attributes too, which errs on the side of the student
    defines: set[str]  # with `def`, `class` or `import`
    assigns: set[str]


def parse(source: str) -> tuple[str, ast.Module]:
    try:
        return source, ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        source = re.sub(r"\A\s*%%(time|capture|prun)\b.*", "", source)  # these only watch the cell
        source = TransformerManager().transform_cell(source)
        return source, ast.parse(source)


def assigned(node: ast.stmt) -> Iterator[str]:
    """The variables that it sets, and the objects that it sets a part of."""
    for part in ast.walk(node):
        if isinstance(part, ast.Global):
            yield from part.names
        elif isinstance(node, DEFINITIONS):
            continue
        elif isinstance(part, DEFINITIONS):  # inside an `if` or a `try`
            yield from bound(part)
        elif isinstance(getattr(part, "ctx", None), ast.Store):
            yield from (name.id for name in ast.walk(part) if isinstance(name, ast.Name))


def split(cell: int, source: str, earlier: list[Statement]) -> list[Statement]:
    source, module = parse(source)
    name = f"<cell {cell}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    statements = earlier[-1:]
    for node in module.body:
        lasting = (
            statements[-1].code.co_flags & __future__.annotations.compiler_flag if statements else 0
        )
        code = compile(
            ast.Module([node], []), name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | lasting
        )
        defines = bound(node) if isinstance(node, DEFINITIONS) else set()
        mentions = defines.union(*(part.co_names for part in nested(code)))
        statements.append(Statement(cell, code, mentions, defines, set(assigned(node))))
    return statements[len(earlier[-1:]) :]


def bearing_on(names: Sequence[str], statements: Sequence[Statement]) -> list[list[str]]:
    """For each statement, those of the `names` whose value or behaviour it might change.

    That takes defining something that the name relies on, or handling a variable that it relies on,
    since any call might change the contents. Merely trying a function out bears on nothing.
    """
    variables = set().union(*(statement.assigns for statement in statements))
    bodies: dict[str, set[str]] = {}
    for statement in statements:
        for name in statement.defines:
            bodies.setdefault(name, set()).update(statement.mentions)

    def changes(statement: Statement) -> set[str]:
        if statement.defines:
            return statement.defines
        reached, new = set[str](), statement.mentions
        while new := new - reached:
            reached |= new
            new = set().union(*(bodies.get(name, ()) for name in new))
        return reached & variables | reached & OPAQUE

    changed = [changes(statement) for statement in statements]
    bearing: list[list[str]] = [[] for _ in statements]
    for name in names:
        relied_on, rest = {name, *OPAQUE}, set(range(len(statements)))
        while found := {i for i in rest if changed[i] & relied_on}:
            rest -= found
            for i in found:
                bearing[i].append(name)
                relied_on |= statements[i].mentions
    return bearing
