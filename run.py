"""Run annlab from this folder, on a machine that has nothing but Python.

    python3 run.py start    open the course (any other annlab command works too)
    python3 run.py test     run the tests (further arguments go to pytest)
    python3 run.py site     build the course as a website, in build/site

The first run installs what it needs into .venv, beside this file. Later runs need no network.
"""

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The commands that work on this folder: the extra that each needs, and what Python then runs.
TOOLS = {"test": ("[dev]", ["-P", "-m", "pytest"]), "site": ("[site]", ["-m", "website"])}


def installer() -> list[str]:
    """Make the environment, and return a command that installs into it."""
    # Debian and Ubuntu ship Python without ensurepip, but an outside installer will do as well.
    if importlib.util.find_spec("ensurepip"):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        return [str(PYTHON), "-m", "pip", "install", "--quiet"]
    venv.create(VENV, symlinks=os.name != "nt")
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    if shutil.which("uv"):
        return ["uv", "pip", "install", "--quiet", "--python", str(PYTHON)]
    sys.exit(
        "This Python has no way to install packages. On Debian or Ubuntu, run\n"
        "    sudo apt install python3-venv\nand then this command again."
    )


def is_current() -> bool:
    """The Python that the environment was made from may be another, or may have been removed."""
    version = [str(PYTHON), "-c", "import sys; print(sys.version)"]
    return (
        PYTHON.exists()
        and subprocess.run(version, capture_output=True, text=True).stdout.strip() == sys.version
    )


def install(extras: str) -> None:
    """Install annlab, unless that was done for this folder and this list of dependencies."""
    state = hashlib.sha256(bytes(HERE) + (HERE / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = {name: VENV / f"annlab{name}-{state}" for name in ("", "[site]", "[dev]")}
    enough = list(done)[list(done).index(extras) :]  # each includes those before it
    if PYTHON.exists() and any(done[name].exists() for name in enough):
        return
    print(f"Installing annlab into {VENV}. This takes a minute or two, once.", flush=True)
    if not is_current():
        shutil.rmtree(VENV, ignore_errors=True)
    if subprocess.call([*installer(), "--editable", f".{extras}"], cwd=HERE):
        sys.exit("The installation failed: see above. The first run needs a network connection.")
    done[extras].touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 14):
        sys.exit(f"annlab needs Python 3.14 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    tool = TOOLS.get(arguments[0])
    extras, command = tool or ("", ["-P", "-m", "annlab", arguments[0]])
    install(extras)
    child = subprocess.Popen([PYTHON, *command, *arguments[1:]], cwd=HERE if tool else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child, which decides
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
