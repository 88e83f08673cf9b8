"""Taking one function out of the module that declares an exercise, and leaving the answers behind.

`use` has to run beside a student's answer, and `measure` in a handout, where that module can't go.
"""

import ast
import dis
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from annlab.checks.bytecode import nested

NAME = "portable"


class NotPortable(ValueError):
    """The message says what to change."""


def bound(statement: ast.stmt) -> set[str]:
    """The names that a statement at the top of a module gives values to."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    names, waiting = set(), list[ast.AST]([statement])
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):  # these keep their names
            waiting += ast.iter_child_nodes(node)
    return names


def read_by(statement: ast.stmt) -> set[str]:
    code = compile(ast.Module([statement], []), "", "exec")
    steps = (step for part in nested(code) for step in dis.get_instructions(part))
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


def spelt_out(statement: ast.ImportFrom) -> list[ast.alias]:
    """A `*` would bring everything along, the catalogue of answers included."""
    if statement.names[0].name != "*":
        return statement.names
    module = sys.modules[str(statement.module)]
    names = getattr(module, "__all__", vars(module))
    return [ast.copy_location(ast.alias(name), statement) for name in names if name[0] != "_"]


def one_name_each(module: ast.Module) -> Iterator[ast.stmt]:
    """The statements, with `from m import a, b` made into two."""
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom):
            for alias in spelt_out(statement):
                single = ast.ImportFrom(statement.module, [alias], statement.level)
                yield ast.copy_location(single, statement)
        else:
            yield statement


def lines_of(statement: ast.stmt) -> range:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)


def code_of(function: Any) -> CodeType | None:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__code__", None)


def expression(function: Any, module: ast.Module) -> str:
    """How to write `function` at the top of its module."""
    if isinstance(function, partial):
        given = [*map(repr, function.args), *(f"{k}={v!r}" for k, v in function.keywords.items())]
        arguments = ", ".join([expression(function.func, module), *given])
        return f"__import__('functools').partial({arguments})"
    if function.__globals__.get(function.__name__) is function:
        return str(function.__name__)
    line = function.__code__.co_firstlineno
    found = [one for one in ast.walk(module) if isinstance(one, ast.Lambda) and one.lineno == line]
    if function.__closure__ or function.__name__ != "<lambda>" or len(found) != 1:
        raise NotPortable(f"make the function on line {line} a `def` at the top level of its file")
    return ast.unparse(found[0])


def source_of(function: Callable[..., Any], secrets: Iterable[Any] = ()) -> str:
    """Source for `function` and all that it needs, which must include none of the `secrets`."""
    if hasattr(function, "revived_from"):
        return str(function.revived_from)
    code = code_of(function)
    if not code or not Path(code.co_filename).is_file():
        raise NotPortable(f"{function!r} has no source: wrap it in a `def`")
    module = ast.parse(Path(code.co_filename).read_bytes())
    chosen = ast.parse(f"{NAME} = {expression(function, module)}").body
    statements, wanted = list(one_name_each(module)), set[str]()
    while missing := set().union(*map(read_by, chosen)) - wanted:
        wanted |= missing
        chosen = [one for one in statements if bound(one) & wanted] + chosen[-1:]
    if "__file__" in wanted:
        raise NotPortable(
            f"{code.co_name} needs a file beside {Path(code.co_filename).name}, which students "
            "don't have. Give it the data as an argument, or as a trial's `truth`"
        )
    for secret in secrets:
        methods = vars(secret).values() if isinstance(secret, type) else [secret]
        hidden = (
            one for one in map(code_of, methods) if one and one.co_filename == code.co_filename
        )
        for line in (one.co_firstlineno for one in hidden):
            if any(line in lines_of(one) for one in chosen[:-1]):
                raise NotPortable(
                    f"{code.co_name} needs the reference on line {line}, which students must not "
                    "be given"
                )
    return "\n".join(map(ast.unparse, chosen))


def revive(source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__name__": __name__}
    code = compile(source, "<frozen check>", "exec")  # named so as not to be the learner's
    exec(code, namespace)
    function: Callable[..., Any] = namespace[NAME]
    vars(function)["revived_from"] = source
    return function


def library_names(functions: Iterable[Any]) -> list[str]:
    """Those of the `functions` that a student's process has too, as names to find them by."""
    names = []
    for one in functions:
        module = getattr(inspect.getmodule(one), "__name__", "")
        name = getattr(one, "__qualname__", "<")
        is_public = module.startswith("annlab.") and not module.startswith("annlab.checks")
        if is_public and "<" not in name:
            names.append(f"{module}:{name}")
    return names
