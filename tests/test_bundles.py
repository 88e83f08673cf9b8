"""The Gradescope autograder and the GitHub workflow, each run from the wheel that it carries."""

import json
import os
import re
import shlex
import subprocess
import sys
import zipfile

import pytest
from wheel.wheelfile import WheelFile

from annlab.cli import main
from tests.classes import STEM, hand_in, notebook, on_linux, with_answer

pytestmark = [pytest.mark.kernel, on_linux]


def install(wheel, folder):
    """As pip would, but with our packages for its dependencies, so that no network is needed."""
    with WheelFile(wheel) as archive:  # which checks every hash
        archive.extractall(folder)
    return os.environ | {"PYTHONPATH": str(folder)}


def autograder(tmp_path, lesson):
    assert main(["gradescope", lesson, "--out", "autograder.zip"]) == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    (wheel,) = (root / "source").glob("*.whl")
    assert f"./{wheel.name}" in (root / "source" / "setup.sh").read_text()
    python = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"'.encode()
    hand_in(root / "source", {"venv/bin/python": python})
    (root / "source/venv/bin/python").chmod(0o755)
    environment = install(wheel, root / "source/venv/lib") | {"AUTOGRADER": str(root)}

    def submit(content):
        hand_in(root / "submission", {"any name.ipynb": content})
        subprocess.run(["bash", root / "source/run_autograder"], env=environment, check=True)
        return json.loads((root / "results" / "results.json").read_bytes())

    return root, submit


def test_gradescope_grades_a_workbook_with_the_installed_answers_out_of_reach(tmp_path):
    root, submit = autograder(tmp_path, "06")
    package = root / "source/venv/lib/annlab"
    private = [root / "source/assignment.toml", package / "checks/lessons/losses.py"]
    private.append(package / "notebooks/solutions" / f"{STEM}.ipynb")
    peeks = [f"open({str(path)!r})" for path in private]
    summed = with_answer("mse", "def mse(a, b): return ((a - b) ** 2).sum()")
    results = submit(notebook(*peeks, "import annlab; raise Exception(annlab.__file__)", *summed))
    assert (
        all(path.exists() for path in private) and results["output"].count("PermissionError") == 3
    )
    assert str(package) in results["output"]
    assert [
        (one["name"], one["score"]) for one in results["tests"] if one["score"] < one["max_score"]
    ] == [("mse", 0)]
    assert {one["visibility"] for one in results["tests"]} == {"visible"}
    assert "damaged" in submit(b"{")["output"]


def test_gradescope_grades_ones_own_assignment(tmp_path):
    main(["new", "hinge"])
    _, submit = autograder(tmp_path, "hinge")
    solutions = (tmp_path / "hinge").rename("elsewhere") / "solutions.ipynb"
    results = submit(solutions.read_bytes())
    assert sum(one["score"] for one in results["tests"]) == 7 and "why_margin" in results["output"]


def test_the_workflows_commands_check_the_handout(tmp_path):
    assert main(["release", "06", "--out", "repo", "--only", "mse", "--github"]) == 0
    repository = tmp_path / "repo"
    workflow = (repository / ".github/workflows/annlab.yml").read_text()
    pip, check = map(shlex.split, re.findall(r"run: (.*)", workflow))
    environment = install(repository / pip[-1], tmp_path / "installed")
    assert not list((tmp_path / "installed").rglob("solutions/*"))
    call = {"args": [sys.executable, "-m", *check], "cwd": repository, "env": environment}
    assert subprocess.run(**call).returncode == 1
    handout = repository / check[-1]
    handout.write_text(
        handout.read_text().replace("...  # your", "return np.mean((pred - target) ** 2) #")
    )
    assert subprocess.run(**call).returncode == 0
