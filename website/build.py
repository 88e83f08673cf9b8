"""Running Sphinx. Every page is made afresh, and only the lessons' outputs are kept in a cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from annlab.course.material import PACKAGE
from website.pages import gather


def fingerprint(library: Path) -> str:
    """Changes with whatever decides a lesson's outputs, apart from the lesson's own code."""
    digest = hashlib.sha256(f"{version('numpy')} {version('matplotlib')}".encode())
    for path in sorted(library.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(library).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def build(root: Path, out: Path, only: Sequence[str] = ()) -> bool:
    """Build `out`/site from the checkout at `root`. Any warning fails, and keeps the last site."""
    cache = out / "cache" / fingerprint(PACKAGE)
    for outdated in set(out.glob("cache/*")) - {cache}:
        shutil.rmtree(outdated)
    cache.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {
        "ANNLAB_SITE_ONLY": "|".join(only),
        # This Python's kernel must come before any that the user has registered.
        "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
    }
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        gather(root, source, only)
        command = [sys.executable, "-m", "sphinx", str(source), str(site), "--fail-on-warning"]
        command += ["--conf-dir", str(Path(__file__).parent), "--doctree-dir", f"{scratch}/trees"]
        command += ["--define", f"nb_execution_cache_path={cache}"]
        if subprocess.call(command, env=environment):
            return False
        shutil.rmtree(out / "site", ignore_errors=True)
        site.rename(out / "site")
    return True
