"""The conditions that an answer runs under: repeatable, quiet, watched and limited in time.

These keep honest work fair. They are not a sandbox.
"""

import ctypes
import io
import random
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, Self

import numpy as np


class OutOfTime(BaseException):
    """Not an `Exception`, so that an answer's own `except Exception` lets it through."""


class Printed(io.StringIO):
    """Keeps the start of what an answer prints, and only the last state of a progress bar."""

    def write(self, text: str) -> int:
        if text.startswith("\r") and "\n" not in text:
            self.truncate(self.seek(self.getvalue().rfind("\n") + 1))
        super().write(text.lstrip("\r")[: max(0, 300 - self.tell())])
        return len(text)


@contextmanager
def no_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@contextmanager
def fixed_randomness(nearby: Iterable[object]) -> Iterator[None]:
    """Give an answer that draws random numbers the same ones at every check, then undo that.

    It might draw from either global generator, from a new one with no seed, or from one of the
    notebook's own, which is why we look through the objects `nearby`.
    """
    entropy: Any = np.random.bit_generator
    legacy: Any = np.random
    sources = [thing.bit_generator for thing in nearby if isinstance(thing, np.random.Generator)]
    states = [source.state for source in sources]
    python_state, numpy_state, randbits = random.getstate(), legacy.get_state(), entropy.randbits
    try:
        random.seed(0)
        legacy.seed(0)
        entropy.randbits = random.Random(0).getrandbits
        for source in sources:
            source.state = type(source)(0).state
        yield
    finally:
        random.setstate(python_state)
        legacy.set_state(numpy_state)
        entropy.randbits = randbits
        for source, state in zip(sources, states, strict=True):
            source.state = state


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the running code. Unlike a signal, this works on every system."""
    target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(OutOfTime)
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


class Tripwire:
    """Notes a call to one of `functions`, under any name and through any helper.

    Only those functions are watched, so the answer runs at its full speed.
    """

    def __init__(self, functions: Iterable[Any]) -> None:
        methods = [m for f in functions for m in (vars(f).values() if isinstance(f, type) else [f])]
        self.names = {m.__code__: m.__qualname__ for m in methods if hasattr(m, "__code__")}
        self.tripped = ""

    def watch(self, code: CodeType, offset: int) -> None:
        if threading.get_ident() == self.thread:  # a panel may be playing in another
            self.tripped = self.tripped or self.names[code]

    def __enter__(self) -> Self:
        start, self.thread = sys.monitoring.events.PY_START, threading.get_ident()
        # The lower numbers are those of debuggers, coverage and profilers.
        self.tool = next(n for n in (3, 4, 5) if sys.monitoring.get_tool(n) is None)
        sys.monitoring.use_tool_id(self.tool, "annlab")
        sys.monitoring.register_callback(self.tool, start, self.watch)
        for code in self.names:
            sys.monitoring.set_local_events(self.tool, code, start)
        return self

    def __exit__(self, *exception: object) -> None:
        for code in self.names:
            sys.monitoring.set_local_events(self.tool, code, sys.monitoring.events.NO_EVENTS)
        sys.monitoring.free_tool_id(self.tool)
