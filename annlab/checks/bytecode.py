"""What a function's compiled code tells us, even when its source can't be read."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType


def is_blank(answer: object) -> bool:
    """Is it `...`, a function that does nothing, or a class with such a method?"""
    if isinstance(answer, type):
        return any(inspect.isfunction(item) and is_blank(item) for item in vars(answer).values())
    if not inspect.isfunction(answer):
        return answer is ...
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or ("_CONST" in step.opname and step.argrepr in ("None", "Ellipsis"))
        for step in dis.get_instructions(answer)
    )


def unread_parameters(answer: object, count: int) -> list[str]:
    """Which of its first `count` parameters a function never reads."""
    if not inspect.isfunction(answer):
        return []
    code = answer.__code__
    read = set(code.co_cellvars)
    for step in dis.get_instructions(answer):
        if "LOAD_FAST" in step.opname:
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: min(count, code.co_argcount)] if name not in read]


def nested(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function, class and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)
