"""What stands in for IPython: `%magics` that could shape an answer work, and the rest do nothing.

So `%pip install` installs nothing, `!commands` don't run, and `%timeit` takes no time.
"""

import os
import shlex
from pathlib import Path
from typing import Any


def nothing(*args: Any, **keywords: Any) -> None:
    pass


class Shell:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            try:
                code = compile(line, "<%time>", "eval")
            except SyntaxError:
                code = compile(line, "<%time>", "exec")
            return eval(code, self.user_ns)
        if name == "run":
            exec(Path(last_word(line)).read_bytes(), self.user_ns)
        if name == "cd":
            os.chdir(last_word(line))
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("writefile", "file"):
            mode = "a" if {"-a", "--append"} & set(line.split()) else "w"
            with Path(last_word(line)).open(mode, encoding="utf-8") as file:
                file.write(cell)

    def getoutput(self, command: str) -> list[str]:
        return []

    system = staticmethod(nothing)


def last_word(line: str) -> str:
    return shlex.split(line)[-1]
