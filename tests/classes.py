"""Making submissions, and grading them as a teacher would."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from annlab.cli import main
from tests.cells import code_cells

STEM = "06_softmax_and_loss"
SOLVED = code_cells("solutions", STEM)
BLANK = code_cells("exercises", STEM)
FULL = "9"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
ANYWHERE = [] if sys.platform == "linux" else ["--unconfined"]


def notebook(*sources, **metadata):
    cells = [s if isinstance(s, dict) else nbformat.v4.new_code_cell(s) for s in sources]
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
    ).encode()


def with_answer(id, code, cells=SOLVED):
    assert any(cell.startswith(f"def {id}(") for cell in cells)
    return [code if cell.startswith(f"def {id}(") else cell for cell in cells]


def with_scratch(*scratch):
    """The solved workbook, with other cells after its first answer."""
    return notebook(*SOLVED[:3], *scratch, *SOLVED[3:])


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def grades(out):
    header, *rows = rows_of(out / "grades.csv")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def grade(submissions, out, *options, lesson="06"):
    arguments = ["grade", lesson, submissions, "--out", out, *options, *ANYWHERE]
    assert main([str(argument) for argument in arguments]) == 0
    return grades(out)


def command(home, *arguments):
    """The keywords for `subprocess` that run annlab as a user whose files are in `home`."""
    return {
        "args": [sys.executable, "-m", "annlab", *map(str, arguments)],
        "env": os.environ | {"HOME": str(home), "XDG_STATE_HOME": str(home), "TMPDIR": str(home)},
        "cwd": home,
    }


def run(home, *arguments):
    done = subprocess.run(**command(home, *arguments), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def as_csv(rows, separator=",", encoding="utf-8"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode(encoding)


def fails(capsys, *arguments):
    """The message with which annlab refuses these arguments."""
    assert main([str(argument) for argument in arguments]) == 2
    return capsys.readouterr().err
