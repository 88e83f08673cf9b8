"""Running Sphinx. Every page is made afresh, and only the lessons' outputs are kept in a cache."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from annlab.course.material import PACKAGE
from website.outputs import fingerprint
from website.pages import gather


def build(root: Path, out: Path, only: Sequence[str] = ()) -> bool:
    """Build `out`/site from the checkout at `root`. Any warning fails, and keeps the last site."""
    cache = out / "cache" / fingerprint(PACKAGE)
    for outdated in set(out.glob("cache/*")) - {cache}:
        shutil.rmtree(outdated)
    cache.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"ANNLAB_SITE_ONLY": "|".join(only)}
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        gather(root, source, only)
        command = [sys.executable, "-m", "sphinx", str(source), str(site), "--fail-on-warning"]
        command += ["--conf-dir", str(Path(__file__).parent), "--doctree-dir", f"{scratch}/trees"]
        command += ["--define", f"output_cache={cache}"]
        if subprocess.call(command, env=environment):
            return False
        shutil.rmtree(out / "site", ignore_errors=True)
        site.rename(out / "site")
    return True
