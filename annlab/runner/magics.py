"""What stands in for IPython: `%magics` that could shape an answer work, and the rest do nothing.

So `%pip install` installs nothing, `!commands` don't run, and `%timeit` takes no time.
"""

import json
import os
import shlex
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from annlab.runner.statements import parse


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
            for source in sources_in(next(word for word in shlex.split(line) if word[0] != "-")):
                exec(parse(source)[0], self.user_ns)
        if name == "pylab":
            exec("import matplotlib, numpy, pylab\nfrom pylab import *", self.user_ns)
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


def sources_in(name: str) -> list[str]:
    """The code of a script, whose `.py` may be left off, or of each cell of a notebook."""
    path = Path(name if Path(name).is_file() else f"{name}.py")
    if path.suffix != ".ipynb":
        return [decode_source(path.read_bytes())]
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def last_word(line: str) -> str:
    return shlex.split(line)[-1]
